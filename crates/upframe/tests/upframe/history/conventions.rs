//! Every declared convention gives the same picture. The scene is a fence before a wall and a starry sky, seen in 3D.

use upframe::glam::{DVec2, DVec3, Mat4, Vec2, Vec4, dvec2, dvec3};
use upframe::{
    BufferKind, Camera, CameraJitter, DepthEncoding, Frame, Image, MotionConvention, MotionCoverage, MotionUnit,
};

use super::rig::*;

super::on_every_rig!(
    every_depth_encoding_gives_the_same_picture,
    every_motion_convention_gives_the_same_picture,
    missing_motion_comes_from_the_cameras,
    stars_without_motion_stay_points,
    interleaved_views_match_each_alone,
);

const LAST: u32 = 9;
const NEAR: f32 = 0.5;
const FAR: f32 = 200.0;

fn perspective() -> Camera {
    Camera::perspective(0.7, 1.5, NEAR, FAR)
}

fn lenses() -> [Camera; 3] {
    let shifted = Mat4::from_translation([0.3, -0.1, 0.0].into()) * perspective().projection;
    [perspective(), Camera { projection: shifted, ..perspective() }, Camera::orthographic(9.0, 6.0, NEAR, FAR)]
}

fn placed(lens: Camera, t: f32) -> Camera {
    let turn = if lens.is_orthographic() { 0.0 } else { 0.07 };
    lens.look_at([0.09 * t, 0.02 * t, 0.0], [(0.09 + turn) * t, 0.02 * t, -10.0])
}

/// Without `ground`, there is only the sky.
fn view(lens: Camera, ground: bool) -> impl Scene {
    move |x: f32, y: f32, t: f32| {
        let [now, before] = [t, (t - 1.0).max(0.0)]
            .map(|t| placed(lens, t))
            .map(|camera| camera.projection.as_dmat4() * camera.view.as_dmat4());
        let half = dvec2(48.0, -32.0);
        let clip = (dvec2(x.into(), y.into()) - half.abs()) / half;
        let [eye, further] = [0.0, 0.5].map(|depth| now.inverse().project_point3(clip.extend(depth)));
        let ray = (further - eye).normalize();
        let at = |z: f64| eye + ray * ((z - eye.z) / ray.z);
        let (post, back) = (at(-4.0), at(-10.0));
        let (world, point) = if ground && post.x.rem_euclid(1.1) < 0.2 {
            (post.extend(1.0), coloured([0.7, 0.2, 0.1]))
        } else if ground && (back.y < 0.0 || lens.is_orthographic()) {
            (back.extend(1.0), wall(back.x as f32 * 9.0, back.y as f32 * 9.0))
        } else {
            let star = ((ray * 9.0).rem_euclid(DVec3::ONE) - dvec3(0.5, 0.5, 0.0)).truncate().length() < 0.12;
            (ray.extend(0.0), grey(if star { 1.0 } else { 0.02 }))
        };
        let last = before * world;
        let motion: DVec2 = (last.truncate().truncate() / last.w - clip) * half;
        let distance = if world.w == 0.0 { f32::INFINITY } else { -(placed(lens, t).view * world.as_vec4()).z };
        Point { motion: motion.as_vec2().into(), distance, ..point }
    }
}

fn frame(lens: Camera, t: u32) -> Frame<Image> {
    film(&view(lens, true), t).camera(placed(lens, t as f32))
}

/// Replaces the linear depth with what `camera` projects.
fn with_depth_buffer(mut frame: Frame<Image>, camera: Camera) -> Frame<Image> {
    let project = |distance: f32| {
        if distance.is_finite() {
            camera.projection.project_point3([0.0, 0.0, -distance].into()).z
        } else {
            camera.depth.ends()[1]
        }
    };
    let depth = changed(&frame.remove(BufferKind::LinearDepth).unwrap(), project);
    frame.depth(depth).camera(camera)
}

/// The lens with its depth z replaced by `scale` z + `shift`.
fn remapped(lens: Camera, scale: f32, shift: f32, depth: DepthEncoding) -> Camera {
    let remap = Mat4::from_cols(Vec4::X, Vec4::Y, Vec4::Z * scale, Vec4::new(0.0, 0.0, shift, 1.0));
    Camera { projection: remap * lens.projection, depth, ..lens }
}

fn every_depth_encoding_gives_the_same_picture(rig: &Rig) {
    let infinite = Camera::perspective(0.7, 1.5, NEAR, f32::INFINITY);
    for (lens, finite) in [(perspective(), perspective()), (infinite, perspective()), (lenses()[2], lenses()[2])] {
        let wanted = rig.at(LAST, |t| frame(finite, t));
        let reversed = remapped(lens, -1.0, 1.0, DepthEncoding::Reversed);
        for encoded in [lens, reversed, remapped(lens, 2.0, -1.0, DepthEncoding::MinusOneToOne)] {
            let projected = |t: u32| with_depth_buffer(frame(finite, t), placed(encoded, t as f32));
            below("difference", error(&rig.at(LAST, projected), &wanted, everywhere), 2e-3);
        }
    }
    let without_camera = rig.at(LAST, |t| {
        let mut frame =
            with_depth_buffer(frame(perspective(), t), remapped(infinite, -1.0, 1.0, DepthEncoding::Reversed));
        (frame.settings.camera, frame.settings.depth_encoding) = (None, Some(DepthEncoding::Reversed));
        frame
    });
    below("without a camera", error(&without_camera, &rig.at(LAST, |t| frame(perspective(), t)), everywhere), 4e-3);
}

fn every_motion_convention_gives_the_same_picture(rig: &Rig) {
    let wanted = rig.at(LAST, |t| frame(perspective(), t));
    let declared = |convention: MotionConvention, store: &dyn Fn(Vec2, u32) -> Vec2| {
        let result = rig.at(LAST, |t| {
            let mut frame = frame(perspective(), t);
            frame.settings.motion = convention;
            for vector in buffer(&mut frame, BufferKind::Motion).samples_mut().chunks_mut(2) {
                store(Vec2::from_slice(vector), t).write_to_slice(vector);
            }
            frame
        });
        below(&format!("{convention:?}"), error(&result, &wanted, everywhere), 2e-3);
    };
    let (plain, size) = (MotionConvention::default(), Vec2::from(RENDER.to_f32()));
    declared(MotionConvention { unit: MotionUnit::Uv, ..plain }, &|motion, _| motion / size);
    declared(MotionConvention::CLIP_VELOCITY, &|motion, _| motion / size * Vec2::new(-2.0, 2.0));
    let shift = |t: u32| -Vec2::new(camera_jitter(t).x, camera_jitter(t).y);
    declared(MotionConvention { jittered: true, ..plain }, &|motion, t| motion + shift(t.max(1) - 1) - shift(t));

    let scene = sliding([1.3, -0.4]);
    let large = rig.at(LAST, |t| {
        let mut frame = film(&scene, t);
        frame.set(
            BufferKind::Motion,
            film_at(&scene, t, OUTPUT, CameraJitter::default()).remove(BufferKind::Motion).unwrap(),
        );
        frame.settings.motion.at_output_size = true;
        frame
    });
    below("at the output size", error(&large, &rig.at(LAST, |t| film(&scene, t)), everywhere), 2e-3);
}

fn missing_motion_comes_from_the_cameras(rig: &Rig) {
    for lens in lenses() {
        let wanted = rig.at(LAST, |t| frame(lens, t));
        for coverage in [MotionCoverage::WithoutSky, MotionCoverage::WithoutCamera, MotionCoverage::Everything] {
            let result = rig.at(LAST, |t| {
                let mut frame = frame(lens, t);
                let (depth, mut motion) =
                    (buffer(&mut frame, BufferKind::LinearDepth).clone(), frame.remove(BufferKind::Motion).unwrap());
                for (vector, distance) in motion.samples_mut().chunks_mut(2).zip(depth.samples()) {
                    if coverage == MotionCoverage::WithoutCamera || distance.is_infinite() {
                        vector.fill(0.0);
                    }
                }
                frame.settings.motion.coverage = coverage;
                // `Everything` stands here for a frame with no motion buffer at all, and with a projected depth.
                if coverage == MotionCoverage::Everything {
                    with_depth_buffer(frame, placed(lens, t as f32))
                } else {
                    frame.motion(motion)
                }
            });
            below(&format!("{coverage:?}"), error(&result, &wanted, everywhere), 3e-3);
        }
    }
}

fn stars_without_motion_stay_points(rig: &Rig) {
    let sky = view(perspective(), false);
    let frame = |t: u32| {
        let mut frame = film(&sky, t).camera(placed(perspective(), t as f32)).motion(Image::new(RENDER, 2).unwrap());
        frame.settings.motion.coverage = MotionCoverage::WithoutSky;
        frame
    };
    let (result, wanted) = (rig.at(19, frame), truth(&sky, 19));
    below("error", shown_error(&result, &wanted), 0.7 * shown_error(&resize(&frame(19)), &wanted));
}

fn interleaved_views_match_each_alone(rig: &Rig) {
    let [left, _, right] = lenses();
    let (mut one, mut other) = (rig.start(), rig.start());
    let results = (0..4).map(|t| [one.next(&frame(left, t)), other.next(&frame(right, t))]).last().unwrap();
    assert!(results == [left, right].map(|lens| rig.at(3, |t| frame(lens, t))));
}

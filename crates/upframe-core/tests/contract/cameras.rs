//! Reprojection and jitter, over every kind of camera.

use fastrand::Rng;
use upframe_core::glam::camera::rh::proj::{directx, opengl};
use upframe_core::glam::{DVec3, DVec4, EulerRot, Mat4, Quat, Vec3, Vec4, dvec2, dvec3, vec3};
use upframe_core::{Camera, CameraJitter, DepthEncoding, Size};

use crate::refused;

/// Each kind of lens, right- and left-handed, with its near plane at 0.5 and any far plane at 100.
pub fn lenses() -> Vec<Camera> {
    let reverse = Mat4::from_translation(Vec3::Z) * Mat4::from_scale(vec3(1.0, 1.0, -1.0));
    let standard = [
        Camera::perspective(1.0, 2.0, 0.5, 100.0).projection,
        Camera::perspective(1.0, 2.0, 0.5, f32::INFINITY).projection,
        Camera::orthographic(8.0, 4.0, 0.5, 100.0).projection,
        directx::frustum(-0.1, 0.9, -0.1, 0.4, 0.5, 100.0),
    ];
    let signed = [opengl::perspective(1.0, 2.0, 0.5, 100.0), opengl::orthographic(-2.0, 6.0, -1.0, 3.0, 0.5, 100.0)];
    let mirror = Mat4::from_scale(vec3(1.0, 1.0, -1.0));
    let both_ways = |lens| [(lens, DepthEncoding::Standard), (reverse * lens, DepthEncoding::Reversed)];
    (standard.into_iter().flat_map(both_ways).chain(signed.map(|lens| (lens, DepthEncoding::MinusOneToOne))))
        .flat_map(|(lens, depth)| [Camera::new(Mat4::IDENTITY, lens, depth), Camera::new(mirror, lens * mirror, depth)])
        .collect()
}

fn random(rng: &mut Rng) -> Vec3 {
    vec3(rng.f32(), rng.f32(), rng.f32()) * 2.0 - 1.0
}

/// Two neighbouring frames of one lens, about `distance` from the origin.
pub fn two_frames(rng: &mut Rng, lens: Camera, distance: f32) -> [Camera; 2] {
    let (place, angles) = (random(rng) * distance, random(rng) * 3.0);
    [(); 2].map(|()| {
        let [yaw, pitch, roll] = (angles + random(rng) * 0.05).to_array();
        let turn = Mat4::from_quat(Quat::from_euler(EulerRot::YXZ, yaw, pitch, roll));
        Camera { view: lens.view * turn * Mat4::from_translation(-place - random(rng) * 0.3), ..lens }
    })
}

fn project(camera: &Camera, world: DVec4) -> DVec3 {
    (camera.projection.as_dmat4() * (camera.view.as_dmat4() * world)).project()
}

/// A point (`w` = 1) or direction (`w` = 0) of the world in front of `camera`, which is `lens` moved.
fn in_front(rng: &mut Rng, lens: &Camera, camera: &Camera, w: f64) -> DVec4 {
    let ahead = (random(rng) * vec3(1.0, 1.0, 20.0) - vec3(0.0, 0.0, 23.0)).as_dvec3().extend(w);
    camera.view.as_dmat4().inverse() * (lens.view.as_dmat4() * ahead)
}

#[test]
fn a_still_point_goes_to_where_the_last_camera_saw_it() {
    let mut rng = Rng::with_seed(1);
    for lens in lenses() {
        for distance in [1.0, 1e3, 1e6].repeat(20) {
            let [now, mut before] = two_frames(&mut rng, lens, distance);
            before.projection = Mat4::from_scale(vec3(1.05, 1.05, 1.0)) * before.projection;
            let point = in_front(&mut rng, &lens, &now, 1.0);
            let found = now.clip_to_prev_clip(&before).as_dmat4().project_point3(project(&now, point));
            let expected = project(&before, point);
            assert!(found.abs_diff_eq(expected, 5e-6), "{found} for {expected}, {distance} away, with {lens:?}");
        }
    }
}

#[test]
fn the_sky_is_a_direction() {
    let mut rng = Rng::with_seed(2);
    for lens in lenses().into_iter().filter(|lens| !lens.is_orthographic()) {
        let far = f64::from(lens.depth.ends()[1]);
        let infinite = project(&lens, DVec4::NEG_Z).z == far;
        for distance in [1.0, 1e6].repeat(20) {
            let [now, before] = two_frames(&mut rng, lens, distance);
            let star = in_front(&mut rng, &lens, &now, 0.0);
            let (pixel, expected) = (project(&now, star).with_z(far), project(&before, star).truncate());
            let agrees = |matrix: Mat4| matrix.as_dmat4().project_point3(pixel).truncate().abs_diff_eq(expected, 5e-6);
            assert!(agrees(now.sky_to_prev_clip(&before)), "{lens:?}");
            assert_eq!(agrees(now.clip_to_prev_clip(&before)), infinite, "{lens:?}");
        }
    }
}

#[test]
fn a_still_camera_moves_nothing_at_all() {
    for lens in lenses() {
        let [camera, _] = two_frames(&mut Rng::with_seed(3), lens, 1e6);
        assert_eq!(camera.clip_to_prev_clip(&camera), Mat4::IDENTITY);
    }
}

#[test]
fn a_jittered_pixel_centre_sees_what_lay_at_its_offset() {
    let (render, mut rng) = (Size::fixed(200, 100), Rng::with_seed(4));
    let pixel = |camera: &Camera, point| (project(camera, point) * dvec3(100.0, -50.0, 1.0)).to_array();
    for lens in lenses() {
        let jittered =
            Camera { projection: CameraJitter { x: 0.25, y: -0.125 }.apply(lens.projection, render), ..lens };
        let point = in_front(&mut rng, &lens, &lens, 1.0);
        let ([x, y, z], [jittered_x, jittered_y, jittered_z]) = (pixel(&lens, point), pixel(&jittered, point));
        assert!(dvec2(x - jittered_x, y - jittered_y).abs_diff_eq(dvec2(0.25, -0.125), 1e-4), "{lens:?}");
        assert_eq!(z, jittered_z);
    }
}

#[test]
fn broken_matrices_are_named() {
    let good = Camera::perspective(1.0, 2.0, 0.5, 100.0).look_at([1.0, 2.0, 3.0], [0.0; 3]);
    good.check().unwrap();
    Camera::orthographic(1e6, 1e6, 0.0, 1e7).check().unwrap();
    refused(Camera { view: Mat4::NAN, ..good }.check(), "view matrix");
    refused(Camera { projection: Mat4 { z_axis: Vec4::ZERO, ..good.projection }, ..good }.check(), "projection matrix");
    assert!(refused(Camera { view: good.view.transpose(), ..good }.check(), "view matrix").contains("transposed"));
}

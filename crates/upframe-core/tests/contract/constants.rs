//! Streamline's constants.

use fastrand::Rng;
use upframe_core::glam::{Mat4, Vec2, Vec3, vec2, vec3};
use upframe_core::streamline::Constants;
use upframe_core::{
    Camera, DepthEncoding, FrameSettings, JitterOffset, MotionConvention, MotionCoverage, MotionUnit, Result, Size,
};

use crate::cameras::{lenses, two_frames};
use crate::refused;

fn settings(camera: Camera) -> FrameSettings {
    FrameSettings { camera: Some(camera), ..FrameSettings::default() }
}

fn constants(settings: FrameSettings, previous: Option<&Camera>) -> Result<Constants> {
    Constants::new(&settings, previous, Size::fixed(128, 64), Size::fixed(256, 128))
}

fn moving_cameras() -> impl Iterator<Item = [Camera; 2]> {
    let mut rng = Rng::with_seed(5);
    lenses().repeat(10).into_iter().map(move |lens| two_frames(&mut rng, lens, 5.0))
}

#[test]
fn the_matrices_are_inverses_and_carry_no_jitter() {
    for [now, before] in moving_cameras() {
        let plain = constants(settings(now), Some(&before)).unwrap();
        assert!((plain.clip_to_prev_clip * plain.prev_clip_to_clip).abs_diff_eq(Mat4::IDENTITY, 1e-5), "{plain:?}");
        assert!((plain.camera_view_to_clip * plain.clip_to_camera_view).abs_diff_eq(Mat4::IDENTITY, 1e-5));
        assert_eq!(plain.camera_view_to_clip, now.projection);

        let jitter_offset = JitterOffset { x: 0.25, y: -0.5 };
        let jittered = constants(FrameSettings { jitter_offset, ..settings(now) }, Some(&before));
        assert_eq!(jittered, Ok(Constants { jitter_offset, ..plain }));
    }
}

#[test]
fn memory_reads_as_row_major_matrices_that_multiply_a_row_vector() {
    let times = |row: [f32; 4], matrix: Mat4| {
        let memory = matrix.to_cols_array();
        [0, 1, 2, 3].map(|column| (0..4).map(|k| row[k] * memory[4 * k + column]).sum::<f32>())
    };
    for [now, before] in moving_cameras() {
        let constants = constants(settings(now), Some(&before)).unwrap();
        let world = (constants.camera_pos + 4.0 * constants.camera_fwd + constants.camera_up).extend(1.0);
        let clip = times(times(world.into(), now.view), constants.camera_view_to_clip);
        let expected = before.projection * (before.view * world);
        assert!(expected.abs_diff_eq(times(clip, constants.clip_to_prev_clip).into(), 1e-4), "{constants:?}");
    }
}

#[test]
fn every_lens_gives_its_planes_and_axes() {
    let placed = Camera::perspective(1.0, 1.0, 1.0, 2.0).look_at([1.0, 2.0, 3.0], [5.0, 2.0, 3.0]).view;
    let (mut infinite, mut off_centre) = (0, 0);
    for lens in lenses() {
        let found = constants(settings(Camera { view: lens.view * placed, ..lens }), None).unwrap();
        let axes = [found.camera_pos, found.camera_fwd, found.camera_up, found.camera_right];
        for (axis, expected) in axes.into_iter().zip([vec3(1.0, 2.0, 3.0), Vec3::X, Vec3::Y, Vec3::Z]) {
            assert!(axis.abs_diff_eq(expected, 1e-6), "{found:?}");
        }
        assert!(vec2(found.camera_near, found.camera_aspect_ratio).abs_diff_eq(vec2(0.5, 2.0), 1e-4), "{found:?}");
        assert_eq!(found.depth_inverted, lens.depth == DepthEncoding::Reversed);
        assert_eq!(found.orthographic_projection, lens.is_orthographic());
        match found.camera_far {
            1e30 => infinite += 1,
            far => assert!((far - 100.0).abs() < 0.01, "{found:?}"),
        }
        match found.camera_fov {
            fov if (fov - 0.8_f32.atan() - 0.2_f32.atan()).abs() < 1e-5 => off_centre += 1,
            fov => assert!((fov - if lens.is_orthographic() { 0.0 } else { 1.0 }).abs() < 1e-5, "{found:?}"),
        }
    }
    assert_eq!((infinite, off_centre), (4, 4));
}

#[test]
fn an_orthographic_near_plane_may_be_at_or_behind_the_camera() {
    for near in [0.0, -10.0] {
        let found = constants(settings(Camera::orthographic(2.0, 2.0, near, 10.0)), None).unwrap();
        assert!(found.camera_near < 1e-3 && (found.camera_far - 10.0).abs() < 1e-4, "{found:?}");
    }
}

#[test]
fn a_cut_ignores_the_last_camera() {
    let camera = lenses()[0];
    let cut = constants(FrameSettings { reset: true, ..settings(camera) }, Some(&Camera { view: Mat4::NAN, ..camera }));
    assert_eq!(cut, constants(settings(camera), None));
    let cut = cut.unwrap();
    assert!(cut.reset && cut.clip_to_prev_clip == Mat4::IDENTITY && cut.prev_clip_to_clip == Mat4::IDENTITY);
    assert!(!constants(settings(camera), Some(&camera)).unwrap().reset);
}

#[test]
fn each_motion_convention_reaches_the_same_fraction_of_the_frame() {
    // The point was 16 render pixels to the left and 4 below.
    let plain = MotionConvention::default();
    for (motion, stored) in [
        (plain, vec2(-16.0, 4.0)),
        (MotionConvention { y_up: true, ..plain }, vec2(-16.0, -4.0)),
        (MotionConvention { unit: MotionUnit::Uv, ..plain }, vec2(-0.125, 0.0625)),
        (MotionConvention { unit: MotionUnit::Uv, forwards: true, ..plain }, vec2(0.125, -0.0625)),
        (MotionConvention::CLIP_VELOCITY, vec2(0.25, 0.125)),
    ] {
        let scale = constants(FrameSettings { motion, ..settings(lenses()[0]) }, None).unwrap().mvec_scale();
        assert_eq!(stored * scale, vec2(-0.125, 0.0625), "{motion:?}");
    }
}

#[test]
fn what_describes_no_camera_is_named() {
    let camera = lenses()[0];
    refused(constants(FrameSettings::default(), None), "camera");
    refused(constants(settings(camera), Some(&Camera { view: Mat4::ZERO, ..camera })), "view matrix");
    refused(constants(settings(Camera { depth: DepthEncoding::Reversed, ..camera }), None), "camera near and far");
    let motion = MotionConvention { coverage: MotionCoverage::WithoutCamera, ..MotionConvention::default() };
    refused(constants(FrameSettings { motion, ..settings(camera) }, None), "motion");

    let good = constants(settings(camera), None).unwrap();
    for (bad, field) in [
        (Constants { prev_clip_to_clip: Mat4::NAN, ..good }, "previous clip to clip"),
        (Constants { jitter_offset: JitterOffset { x: 0.0, y: 0.51 }, ..good }, "jitter offset"),
        (Constants { motion_scale: Vec2::X, ..good }, "motion scale y"),
        (Constants { camera_pos: Vec3::INFINITY, ..good }, "camera position"),
        (Constants { camera_up: Vec3::Y * 1.002, ..good }, "camera up"),
        (Constants { camera_near: 0.0, ..good }, "camera near and far"),
        (Constants { camera_far: f32::INFINITY, ..good }, "camera near and far"),
        (Constants { camera_fov: 50.0, ..good }, "camera field of view"),
        (Constants { orthographic_projection: true, ..good }, "camera field of view"),
        (Constants { camera_aspect_ratio: -1.0, ..good }, "camera aspect ratio"),
    ] {
        refused(bad.check(), field);
    }
}

//! Filling a frame and its guides.

use upframe_core::{BufferKind, Camera, DepthEncoding, Frame, specular_albedo};

#[test]
fn each_kind_keeps_its_own_buffer() {
    let frame = Frame::from_tags(BufferKind::ALL.map(|kind| (kind, kind))).unwrap();
    assert_eq!(frame.map(|kind, &held| kind == held).buffers().filter(|(_, same)| **same).count(), 20);

    let built = Frame::new(3).depth(0).motion(1).normals(5).roughness(6).albedo(7).specular_albedo(8);
    let built = built.specular_motion(10).normal_roughness(14).reactive(29).specular_hit_distance(42).linear_depth(49);
    assert_eq!(built.buffers().filter(|&(kind, &number)| u32::from(kind) == number).count(), 12);
}

#[test]
fn declared_depth_wins_over_the_cameras() {
    let camera = Camera { depth: DepthEncoding::MinusOneToOne, ..Camera::orthographic(1.0, 1.0, 0.0, 1.0) };
    let mut settings = Frame::new(()).camera(camera).settings;
    assert_eq!(settings.resolved_depth_encoding(), DepthEncoding::MinusOneToOne);
    settings.depth_encoding = Some(DepthEncoding::Standard);
    assert_eq!(settings.resolved_depth_encoding(), DepthEncoding::Standard);
}

#[test]
fn specular_albedo_matches_the_published_fit() {
    for [f0, roughness, cosine, expected] in
        [[0.04, 0.0, 1.0, 0.04167], [0.04, 0.5, -0.5, 0.05578], [1.0, 1.0, 1.0, 0.32740], [1.0, 0.0, 1.0, 1.04165]]
    {
        let found = specular_albedo([f0; 3], roughness, cosine);
        assert!(found.iter().all(|value| (value - expected).abs() < 1e-5), "{found:?} for {expected}");
    }
    assert_eq!(specular_albedo([0.0; 3], 0.3, 0.1), [0.0; 3]);
    for step in 0..51 * 51 {
        let [found, ..] = specular_albedo([1.0; 3], (step / 51) as f32 / 50.0, (step % 51) as f32 / 50.0);
        assert!((0.0..1.2).contains(&found), "{found} at step {step}");
    }
}

use glam::Vec3;
use upframe_core::{BufferKind, JitterOffset, Size};
use upframe_scenes::Scene;
use upframe_scenes::measure::{mean_brightness, mse};

use crate::mean_of_frames;

const SIZE: Size = Size::fixed(16, 12);

#[test]
fn the_mean_of_noisy_frames_converges_to_the_truth() {
    for scene in [Scene::room(), Scene::random_lit(1, SIZE), Scene::random_lit(2, SIZE)] {
        let truth = scene.path_truth(4, SIZE, 2048);
        let [few, many] =
            [4, 24].map(|side| mean_of_frames(side, |jitter| scene.path_trace(4, SIZE, jitter, 1).colour));
        let errors = [&few, &many].map(|mean| mse(mean, &truth).unwrap());
        assert!(errors[1] < errors[0] / 8.0, "{errors:?}");
        let ratio = mean_brightness(&many).unwrap() / mean_brightness(&truth).unwrap();
        assert!((ratio - 1.0).abs() < 0.02, "{ratio}");
    }
}

#[test]
fn guides_describe_the_surfaces_that_the_depth_does() {
    let mut sky = 0;
    for seed in 0..100 {
        let frame =
            Scene::random_lit(seed, Size::fixed(96, 96)).path_trace(seed as u32 % 30, SIZE, JitterOffset::default(), 2);
        let guides = frame.guides.as_ref().unwrap();
        assert!(frame.frame().get(BufferKind::SpecularHitDistance).is_some());
        assert!(frame.colour.samples().iter().all(|v| v.is_finite() && *v >= 0.0), "colour of {seed}");
        for shares in [&guides.albedo, &guides.specular_albedo, &guides.roughness] {
            assert!(shares.samples().iter().all(|v| (0.0..=1.0).contains(v)), "guides of {seed}");
        }
        for (normal, depth) in guides.normals.samples().chunks(3).zip(frame.depth.samples()) {
            assert!((Vec3::from_slice(normal).length() - f32::from(depth.is_finite())).abs() < 1e-3);
            sky += u32::from(depth.is_infinite());
        }
    }
    assert!(sky > 0);
}

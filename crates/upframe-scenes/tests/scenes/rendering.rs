use glam::{Vec2, Vec3, vec2};
use upframe_core::{CameraJitter, JitterOffset, Size};
use upframe_scenes::Scene;
use upframe_scenes::measure::{mse, psnr};

use crate::mean_of_frames;

const SIZE: Size = Size::fixed(48, 40);
const STILL: JitterOffset = JitterOffset { x: 0.0, y: 0.0 };

fn near(a: &[f32], b: &[f32], tolerance: f32) -> bool {
    a.iter().zip(b).all(|(a, b)| a == b || (a - b).abs() <= tolerance * a.abs().max(b.abs()))
}

#[test]
fn motion_leads_to_the_same_point_of_the_last_frame() {
    let (mut found, mut found_unmoved, mut tried) = (0, 0, 0);
    let mut rng = fastrand::Rng::with_seed(1);
    for seed in 0..40 {
        let scene = Scene::random(seed, SIZE);
        let (now, before) = (scene.render(9, SIZE, STILL), scene.render(8, SIZE, STILL));
        for _ in 0..12 {
            let (x, y) = (rng.u32(..SIZE.width()), rng.u32(..SIZE.height()));
            let motion = Vec2::from_slice(now.motion.pixel(x, y));
            // Jitter puts the only pixel of a 1x1 frame anywhere.
            let place = (vec2(x as f32, y as f32) + 0.5 + motion) / Vec2::from(SIZE.to_f32());
            let there = scene.render(8, Size::ONE, JitterOffset { x: 0.5 - place.x, y: 0.5 - place.y });
            if motion.length() > 0.5 {
                tried += 1;
                found += u32::from(near(there.colour.samples(), now.colour.pixel(x, y), 0.02));
                found_unmoved += u32::from(near(before.colour.pixel(x, y), now.colour.pixel(x, y), 0.02));
            }
        }
    }
    // The rest were hidden, or their shading changed.
    assert!(tried > 200 && found * 100 > tried * 65, "{found} of {tried}");
    assert!(found_unmoved * 100 < tried * 35, "{found_unmoved} of {tried}");
}

#[test]
fn the_matrices_and_depth_give_the_motion_of_still_things_and_the_sky() {
    let scenes = std::iter::once(Scene::showcase()).chain((0..20).map(|seed| Scene::random(seed, SIZE)));
    let (mut agreed, mut all, mut sky) = (0, 0, 0);
    for scene in scenes {
        let (now, before) = (scene.render(5, SIZE, CameraJitter::halton(5, 32)), scene.render(4, SIZE, STILL).camera);
        let to_clip = vec2(2.0, -2.0) / Vec2::from(SIZE.to_f32());
        for (x, y) in (0..SIZE.height()).flat_map(|y| (0..SIZE.width()).map(move |x| (x, y))) {
            let clip = (vec2(x as f32 - now.jitter.x, y as f32 - now.jitter.y) + 0.5) * to_clip + vec2(-1.0, 1.0);
            let (ray, depth) =
                (now.camera.projection.inverse().project_point3(clip.extend(0.0)), now.depth.pixel(x, y)[0]);
            let point: Vec3 = ray * (depth.min(1e6) / -ray.z);
            let last = (before.projection * before.view * now.camera.view.inverse()).project_point3(point);
            let agrees =
                ((last.truncate() - clip) / to_clip).distance(Vec2::from_slice(now.motion.pixel(x, y))) < 0.005;
            assert!(agrees || depth.is_finite());
            (agreed, all, sky) = (agreed + u32::from(agrees), all + 1, sky + u32::from(depth.is_infinite()));
        }
    }
    assert!(sky > 500 && agreed * 10 > all * 7, "{agreed} of {all}, {sky} in the sky");
}

#[test]
fn the_truth_is_the_mean_of_jittered_frames() {
    let scene = Scene::showcase();
    let mean = mean_of_frames(32, |jitter| scene.render(2, SIZE, jitter).colour);
    let [coarse, fine] = [16, 1024].map(|samples| psnr(mse(&scene.truth(2, SIZE, samples), &mean).unwrap()));
    assert!(fine > 48.0 && fine > coarse + 8.0, "{coarse} dB, then {fine} dB");
}

#[test]
fn every_seed_gives_usable_pixels() {
    let size = Size::fixed(13, 11);
    for seed in 0..200 {
        let frame = Scene::random(seed, Size::fixed(96, 96)).render(seed as u32 % 40, size, STILL);
        assert!(frame.colour.samples().iter().all(|v| v.is_finite() && *v >= 0.0), "colour of {seed}");
        assert!(frame.depth.samples().iter().all(|v| *v > 0.0), "depth of {seed}");
        assert!(frame.motion.samples().iter().all(|v| v.is_finite()), "motion of {seed}");
    }
}

#[test]
fn pixels_depend_on_the_seed_and_not_on_the_threads() {
    let run = |seed, threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            let scene = Scene::random(seed, SIZE);
            let lit = Scene::random_lit(seed, SIZE);
            (
                scene.render(3, SIZE, STILL),
                scene.truth(3, SIZE, 8),
                lit.path_trace(3, SIZE, STILL, 2),
                lit.path_truth(3, SIZE, 2),
            )
        })
    };
    assert!(run(1, 1) == run(1, 3));
    assert!(run(1, 1) != run(2, 1));
}

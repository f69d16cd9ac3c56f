//! Things that move, appear and vanish.

use upframe::{CameraJitter, Frame, Image};

use super::rig::*;

super::on_every_rig!(
    the_strip_that_enters_a_fast_pan_has_no_streaks,
    a_red_box_leaves_no_trail,
    a_thin_bright_line_is_gone_in_three_frames,
    a_cut_leaves_no_trace,
    what_moves_without_vectors_leaves_little_trail,
    a_still_fence_is_sharp_and_steady,
    frames_without_jitter_beat_a_resize,
    a_long_slow_pan_stays_stable,
);

fn the_strip_that_enters_a_fast_pan_has_no_streaks(rig: &Rig) {
    let (scene, strip) = (sliding([17.3, 0.0]), |x: f32, _| x < 17.0);
    let (result, wanted) = (rig.at(6, |t| film(&scene, t)), truth(&scene, 6));
    below("strip", error(&result, &wanted, strip), 1.15 * error(&resize(&film(&scene, 6)), &wanted, strip));
}

/// The wall's red is even, so any more is a trail.
fn redness(image: &Image, area: impl Fn(f32, f32) -> bool) -> f32 {
    values(image, area).iter().step_by(3).map(|red| red - 0.1).fold(0.0, f32::max)
}

fn a_red_box_leaves_no_trail(rig: &Rig) {
    for speed in [1.3, 4.4] {
        let scene = |x: f32, y: f32, t: f32| {
            let inside = (x - 10.0 - speed * t).abs() < 8.0 && (y - 32.0).abs() < 10.0;
            if inside {
                Point { motion: [-speed, 0.0], distance: 3.0, ..coloured([1.0, 0.0, 0.0]) }
            } else {
                wall(x, y)
            }
        };
        let result = rig.at(15, |t| film(&scene, t));
        below("trail", redness(&result, |x, _| x < 2.0 + speed * 15.0 - 4.0), 0.05);
    }
}

fn a_thin_bright_line_is_gone_in_three_frames(rig: &Rig) {
    let scene = |x: f32, y: f32, t: f32| {
        if t < 24.0 && (x + 0.3 * y - 50.0).abs() < 0.7 {
            Point { distance: 5.0, albedo: Some([0.0; 3]), ..grey(5.0) }
        } else {
            wall(x, y)
        }
    };
    let results = rig.all(28, |t| film(&scene, t));
    let line = |image: &Image| values(image, everywhere).iter().step_by(3).map(|red| red - 0.1).sum::<f32>();
    below("left of the line", line(&results[27]) / line(&results[23]), 0.05 * rig.slack());
}

fn a_cut_leaves_no_trace(rig: &Rig) {
    let first = |x: f32, y: f32, _| coloured([0.5 + 0.4 * (0.9 * x).sin() * (0.7 * y).sin(), 0.2, 0.1]);
    let second = |x, y, _| wall(x, y);
    let frame = |t: u32| if t < 20 { film(&first, t) } else { film(&second, t) };
    assert!(rig.at(20, |t| frame(t).reset(t == 20)) == rig.start().next(&frame(20)));
    below("three frames after", redness(&rig.at(23, frame), everywhere), 0.05);
}

fn what_moves_without_vectors_leaves_little_trail(rig: &Rig) {
    for (reactive, length, limit) in [(1.0, 4.0, 0.05), (0.0, 13.0, 0.08 * rig.slack())] {
        let scene = |x: f32, y: f32, t: f32| {
            if (x - 10.0 - 3.0 * t).hypot(y - 32.0) < 6.0 {
                Point { reactive, ..coloured([1.0, 0.2, 0.1]) }
            } else {
                wall(x, y)
            }
        };
        below("particle", redness(&rig.at(19, |t| film(&scene, t)), |x, _| x < 61.0 - length), limit);

        let belt =
            |x: f32, y: f32, t: f32| Point { reactive, ..grey(0.4 + 0.3 * (0.4 * (x - 2.5 * t) + 0.1 * y).sin()) };
        let limit = if reactive > 0.0 { 0.025 } else { 0.07 * rig.slack() };
        below("belt", error(&rig.at(19, |t| film(&belt, t)), &truth(&belt, 19), everywhere), limit);
    }
}

fn a_still_fence_is_sharp_and_steady(rig: &Rig) {
    let scene =
        |x: f32, y: f32, _| if (x + 0.08 * y) % 5.3 < 1.1 { Point { distance: 3.0, ..grey(0.03) } } else { grey(0.6) };
    let (results, wanted) = (rig.all(64, |t| film(&scene, t)), truth(&scene, 0));
    let resized = error(&resize(&film(&scene, 63)), &wanted, everywhere);
    let cycle = &results[32..];
    below(
        "error",
        cycle.iter().map(|result| error(result, &wanted, everywhere)).fold(0.0, f32::max),
        0.4 * resized * rig.slack(),
    );
    below(
        "shimmer",
        cycle.windows(2).map(|pair| error(&pair[0], &pair[1], everywhere)).fold(0.0, f32::max),
        0.2 * resized * rig.slack().powi(2),
    );
    below(
        "lost light",
        (mean(&results[63], everywhere) / mean(&wanted, everywhere) - 1.0).abs(),
        if rig.denoises { 0.05 } else { 0.03 * rig.slack() },
    );
}

fn frames_without_jitter_beat_a_resize(rig: &Rig) {
    // A still camera shows nothing new after its first frame, so there a resize is matched; a moving one does.
    let (scene, render, size) = (upframe_scenes::Scene::showcase(), OUTPUT, OUTPUT.scaled(2.0).unwrap());
    for moves in [0, 1] {
        let (mut run, mut result) = (rig.start(), Image::<f32>::new(size, 3).unwrap());
        let frames: Vec<_> = (0..16).map(|t| scene.render(t * moves, render, CameraJitter::default())).collect();
        let (still, facing) =
            (Image::<f32>::new(render, 2).unwrap(), Image::from_fn(render, |_, _| [0.0_f32, 0.0, 1.0]));
        for rendered in &frames {
            let frame = rendered.frame().albedo(rendered.colour.view()).normals(facing.view());
            run.0.upscale(&if moves == 0 { frame.motion(still.view()) } else { frame }, result.view_mut()).unwrap();
        }
        let (wanted, resized) =
            (scene.truth(15 * moves, size, 16), resize_to(&Frame::new(frames[15].colour.clone()), size));
        below("error", shown_error(&result, &wanted), [1.001, 1.0][moves as usize] * shown_error(&resized, &wanted));
    }
}

fn a_long_slow_pan_stays_stable(rig: &Rig) {
    // It swings to and fro, so that no pixel leaves the frame and the history grows old.
    let offset = |t: f32| 6.0 * (0.07 * t).sin();
    let scene = |x: f32, y: f32, t: f32| Point { motion: [offset(t - 1.0) - offset(t), 0.0], ..wall(x - offset(t), y) };
    let results = rig.all(300, |t| film(&scene, t));
    // The error rises and falls with the speed, so whole swings are compared.
    let error_at = |t: u32| error(&results[t as usize], &truth(&scene, t), everywhere);
    let swing = |start: u32| (start..start + 90).step_by(3).map(error_at).sum::<f32>();
    below("the third swing against the first", swing(210), 1.1 * swing(30));
}

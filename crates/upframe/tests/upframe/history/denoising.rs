//! What breaks other denoisers.

use std::cell::RefCell;

use upframe::{AnyDevice, BufferKind, Camera, CameraJitter, Frame, Image};
use upframe_scenes::{Scene as Traced, measure};

use super::rig::*;

crate::devices::on_both_back_ends!(
    texture_stays_pinned_and_error_falls_as_samples_rise,
    clean_input_is_not_harmed,
    a_mirror_follows_its_reflection,
    a_lamp_that_goes_out_and_a_moving_shadow_settle,
    fireflies_neither_blotch_nor_lose_their_light,
    one_still_frame_with_albedo_and_normals_is_denoised,
    a_metal_with_only_a_diffuse_albedo_is_denoised,
    packed_roughness_equals_unpacked,
    a_transparency_layer_is_laid_on_top,
    path_traced_scenes_keep_their_brightness,
);

/// The wall's texture under `light`.
fn lit(point: Point, light: f32) -> Point {
    let [r, g, b, _] = point.colour;
    Point { colour: [r * light, g * light, b * light, 1.0], albedo: Some([r, g, b]), ..point }
}

/// Multiplies each pixel by the mean of `samples` paths, each of which finds the light with this `chance`.
fn noisy(mut frame: Frame<Image>, t: u32, chance: f32, samples: u32) -> Frame<Image> {
    let rng = RefCell::new(fastrand::Rng::with_seed(t.into()));
    let path = |_| if rng.borrow_mut().f32() < chance { (0.5 + rng.borrow_mut().f32()) / chance } else { 0.0 };
    for pixel in buffer(&mut frame, BufferKind::InputColour).samples_mut().chunks_mut(4) {
        let factor = (0..samples).map(path).sum::<f32>() / samples as f32;
        pixel[..3].iter_mut().for_each(|value| *value *= factor);
    }
    frame
}

fn texture_stays_pinned_and_error_falls_as_samples_rise(device: &AnyDevice) {
    let scene = |x: f32, y: f32, t: f32| lit(sliding([0.3, 0.1])(x, y, t), 1.0 + 0.4 * (0.08 * (x - 0.3 * t)).sin());
    let wanted = truth(&scene, 23);
    let errors = [1, 8, 64].map(|samples| {
        error(&Rig::denoiser(device).at(23, |t| noisy(film(&scene, t), t, 0.4, samples)), &wanted, everywhere)
    });
    assert!(errors[0] > errors[1] && errors[1] > errors[2], "{errors:?}");
    below(
        "one sample against a clean frame, resized",
        errors[0],
        0.8 * error(&resize(&film(&scene, 23)), &wanted, everywhere),
    );
}

fn clean_input_is_not_harmed(device: &AnyDevice) {
    let scene = |x: f32, y: f32, t: f32| {
        lit(sliding([0.3, 0.1])(x, y, t), if (x - 0.3 * t + y - 0.1 * t) % 23.0 < 9.0 { 0.3 } else { 1.2 })
    };
    let [denoised, upscaled] = [Rig::denoiser(device), Rig::temporal(device)]
        .map(|rig| error(&rig.at(23, |t| film(&scene, t)), &truth(&scene, 23), everywhere));
    below("against the temporal upscaler", denoised, 1.3 * upscaled);

    let still = film_at(&scene, 0, OUTPUT, CameraJitter::default());
    below("one frame", error(&Rig::denoiser(device).start().next(&still), still.colour(), everywhere), 0.03);
}

fn a_mirror_follows_its_reflection(device: &AnyDevice) {
    // The camera slides sideways before a mirror at distance 2, which shows a pattern 6 behind it.
    let lens = Camera::perspective(0.7, 1.5, 0.1, 100.0);
    let pixels = |distance: f32| 0.12 * 32.0 / 0.35_f32.tan() / distance;
    let scene = |x: f32, y: f32, t: f32| {
        let pattern = 0.5 + 0.4 * (0.45 * (x + pixels(8.0) * t)).sin() * (0.3 * y).sin();
        Point { distance: 2.0, motion: [pixels(2.0), 0.0], albedo: Some([0.0; 3]), ..grey(pattern) }
    };
    let mirror = |guide: Option<BufferKind>| {
        let result = Rig::denoiser(device).at(15, |t| {
            let mut frame = noisy(film(&scene, t), t, 0.8, 4)
                .specular_albedo(Image::from_fn(RENDER, |_, _| [0.9; 3]))
                .roughness(Image::from_fn(RENDER, |_, _| [0.0]))
                .camera(lens.look_at([0.12 * t as f32, 0.0, 0.0], [0.12 * t as f32, 0.0, -1.0]));
            match guide {
                Some(kind @ BufferKind::SpecularMotion) => {
                    frame.set(kind, Image::from_fn(RENDER, |_, _| [pixels(8.0) / 2.0, 0.0]))
                }
                Some(kind) => frame.set(kind, Image::from_fn(RENDER, |_, _| [6.0])),
                None => {}
            }
            frame
        });
        error(&result, &truth(&scene, 15), everywhere)
    };
    for guide in [BufferKind::SpecularMotion, BufferKind::SpecularHitDistance] {
        // The pattern's own root mean square is 0.2.
        below(&format!("{guide}"), mirror(Some(guide)), (0.8 * mirror(None)).min(0.1));
    }
}

fn a_lamp_that_goes_out_and_a_moving_shadow_settle(device: &AnyDevice) {
    let lamp = |x: f32, y: f32, t: f32| lit(wall(x, y), if t < 20.0 && x < 40.0 { 2.0 } else { 0.4 });
    let (result, lit_by_it) =
        (Rig::denoiser(device).at(24, |t| noisy(film(&lamp, t), t, 0.5, 1)), |x: f32, _| x < 36.0);
    let [on, off] = [0, 24].map(|t| mean(&truth(&lamp, t), lit_by_it));
    below("left of the lamp's light", (mean(&result, lit_by_it) - off) / (on - off), 0.08);

    let shadow = |x: f32, y: f32, t: f32| lit(wall(x, y), if (x - 3.0 * t).abs() < 16.0 { 0.15 } else { 1.2 });
    let (result, wanted) = (Rig::denoiser(device).at(19, |t| noisy(film(&shadow, t), t, 0.5, 1)), truth(&shadow, 19));
    let depth = mean(&wanted, |x, _| x < 28.0) - mean(&wanted, |x, _| (x - 52.0).abs() < 6.0);
    for (what, centre) in [("left of the shadow", 23.0), ("missing of the shadow", 52.0)] {
        let area = |x: f32, _| (x - centre).abs() < 6.0;
        below(what, (mean(&result, area) - mean(&wanted, area)).abs() / depth, 0.12);
    }
}

fn fireflies_neither_blotch_nor_lose_their_light(device: &AnyDevice) {
    // A third of the light comes by one path in fifty.
    let scene = |x: f32, y: f32, _| lit(wall(x, y), 1.0);
    let results = Rig::denoiser(device).all(48, |t| {
        let (mut frame, rare) = (noisy(film(&scene, t), t, 0.7, 1), noisy(film(&scene, t), t + 1000, 0.02, 1));
        let colour = buffer(&mut frame, BufferKind::InputColour).samples_mut();
        colour.iter_mut().zip(rare.colour().samples()).for_each(|(common, rare)| *common += (rare - *common) / 3.0);
        frame
    });
    let wanted = truth(&scene, 0);
    let light = results[24..].iter().map(|result| mean(result, everywhere)).sum::<f32>() / 24.0;
    below("lost light", (light / mean(&wanted, everywhere) - 1.0).abs(), 0.03);
    below("worst blotch", worst(&results[47], &wanted, everywhere), 0.3);
}

fn one_still_frame_with_albedo_and_normals_is_denoised(device: &AnyDevice) {
    let scene = |x: f32, y: f32, _| lit(wall(x, y), 1.0 + 0.4 * (0.08 * x).sin());
    let clean = film_at(&scene, 0, OUTPUT, CameraJitter::default());
    let mut frame = noisy(clean.clone(), 0, 0.5, 1);
    for kind in [BufferKind::LinearDepth, BufferKind::Motion, BufferKind::Reactive, BufferKind::SpecularAlbedo] {
        frame.remove(kind);
    }
    let mut run = Rig::denoiser(device).start();
    let result = run.next(&frame);
    below("error", error(&result, clean.colour(), everywhere), 0.2 * error(frame.colour(), clean.colour(), everywhere));
    assert!(run.next(&frame) == result, "without motion, frames are unrelated");
}

fn a_metal_with_only_a_diffuse_albedo_is_denoised(device: &AnyDevice) {
    let scene = |x: f32, _, _| Point { albedo: Some([0.0; 3]), ..grey(0.5 + 0.2 * (0.1 * x).sin()) };
    let result = Rig::denoiser(device).at(11, |t| {
        let mut frame = noisy(film(&scene, t), t, 0.5, 1);
        frame.remove(BufferKind::SpecularAlbedo);
        frame
    });
    below("error", error(&result, &truth(&scene, 11), everywhere), 0.055);
}

fn packed_roughness_equals_unpacked(device: &AnyDevice) {
    let frame = |t: u32| noisy(film(&sliding([0.3, 0.1]), t), t, 0.5, 1);
    let roughness = |x: u32| x as f32 / 48.0;
    let unpacked = Rig::denoiser(device).at(2, |t| frame(t).roughness(Image::from_fn(RENDER, |x, _| [roughness(x)])));
    let packed = Rig::denoiser(device).at(2, |t| {
        let mut frame =
            frame(t).with(BufferKind::NormalRoughness, Image::from_fn(RENDER, |x, _| [0.0, 0.0, 1.0, roughness(x)]));
        frame.remove(BufferKind::Normals);
        frame
    });
    assert!(packed == unpacked);
}

fn a_transparency_layer_is_laid_on_top(device: &AnyDevice) {
    let covered = |separate: bool| {
        Rig::denoiser(device).at(5, |t| {
            let layer = Image::from_fn(RENDER, |_, _| [0.3, 0.0, 0.0, if separate { 1.0 } else { 0.25 }]);
            let frame = film(&|_, _, _| grey(0.4), t).with(BufferKind::TransparencyLayer, layer);
            if separate {
                frame.with(BufferKind::TransparencyOpacity, Image::from_fn(RENDER, |_, _| [0.25]))
            } else {
                frame
            }
        })
    };
    for separate in [false, true] {
        below(
            "difference",
            worst(&covered(separate), &Image::from_fn(OUTPUT, |_, _| [0.6, 0.3, 0.3]), everywhere),
            3e-3,
        );
    }
}

/// These scenes are not trained on. The random ones are crops so small that one lamp's rim can be a few per cent of them.
/// Some of their lights pulse, which is followed a frame or two late, so the light is summed over many frames.
fn path_traced_scenes_keep_their_brightness(device: &AnyDevice) {
    let size = upframe::Size::fixed(160, 96);
    let lost = |scene: Traced| {
        let (mut run, mut result) = (Rig::denoiser(device).start(), Image::<f32>::new(size, 3).unwrap());
        let (mut light, mut wanted) = (0.0, 0.0);
        for t in 0..24 {
            run.0.upscale(&scene.path_trace(t, size, camera_jitter(t), 1).frame(), result.view_mut()).unwrap();
            if t >= 6 {
                light += measure::mean_brightness(&result).unwrap();
                wanted += measure::mean_brightness(&scene.path_truth(t, size, 8)).unwrap();
            }
        }
        (light / wanted - 1.0).abs() as f32
    };
    below("the room", lost(Traced::room()), 0.03);
    below("crops, on average", (1..=6).map(|seed| lost(Traced::random_lit(seed, size))).sum::<f32>() / 6.0, 0.03);
}

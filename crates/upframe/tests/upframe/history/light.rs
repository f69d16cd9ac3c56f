//! Extremes of light, exposure, alpha and sharpening.

use upframe::{BufferKind, Image, Size, convert, f16};

use super::rig::*;

super::on_every_rig!(
    bad_values_do_little_harm_and_pass,
    a_sun_is_bright_and_finite_with_no_dark_ring,
    a_scaled_scene_gives_the_scaled_picture,
    a_dim_ramp_has_no_bands,
    an_exposure_step_is_followed,
    alpha_is_reconstructed_without_a_fringe,
    a_highlight_smaller_than_a_pixel_is_steady_and_keeps_its_light,
    full_sharpening_is_bounded,
);

fn bad_values_do_little_harm_and_pass(rig: &Rig) {
    let scene = sliding([0.6, 0.3]);
    let clean = rig.all(17, |t| film(&scene, t));
    let kinds: Vec<_> = film(&scene, 0).buffers().map(|(kind, _)| kind).collect();
    for (kind, bad) in
        kinds.into_iter().flat_map(|kind| [f32::NAN, f32::INFINITY, -f32::INFINITY].map(|bad| (kind, bad)))
    {
        let spoilt = rig.all(17, |t| {
            let mut frame = film(&scene, t);
            if t == 10 {
                buffer(&mut frame, kind).pixel_mut(24, 16).fill(bad);
            }
            frame
        });
        assert!(spoilt.iter().flat_map(Image::samples).all(|value| value.is_finite()), "{bad} in {kind}");
        let far = |x: f32, y: f32| (x - 49.0).hypot(y - 33.0) > 8.0;
        below(&format!("{bad} in {kind}, far off"), worst(&spoilt[10], &clean[10], far), 0.03);
        below(&format!("{bad} in {kind}, later"), worst(&spoilt[16], &clean[16], everywhere), 0.1);
    }
}

fn a_sun_is_bright_and_finite_with_no_dark_ring(rig: &Rig) {
    for speed in [0.0, 0.7] {
        let radius = |x: f32, y: f32, t: f32| (x - 40.0 - speed * t).hypot(y - 32.0);
        let scene = |x, y, t| Point {
            motion: [-speed, 0.0],
            albedo: Some([0.0; 3]),
            ..grey(if radius(x, y, t) < 6.0 { 1e6 } else { 0.5 })
        };
        let (mut run, mut halves) = (rig.start(), Image::<f16>::new(OUTPUT, 4).unwrap());
        for t in 0..16 {
            run.0.upscale(&film(&scene, t).map(|_, image| image.view()), halves.view_mut()).unwrap();
            let mut result = Image::new(OUTPUT, 4).unwrap();
            convert(halves.view(), result.view_mut()).unwrap();
            let (sky, ring) = (changed(&result, |value| value.min(0.5)), |x, y| radius(x, y, t as f32) < 10.0);
            below("darkening around it", 1.0 - mean(&sky, ring) / 0.5, 0.005);
            below("darkening of any one pixel", worst(&sky, &changed(&sky, |_| 0.5), everywhere) / 0.5, 0.15);
            below("sun", -mean(&result, |x, y| radius(x, y, t as f32) < 2.0), -6e4);
        }
        let floats = rig.at(15, |t| film(&scene, t));
        below("sun in floats", (mean(&floats, |x, y| radius(x, y, 15.0) < 2.0) / 1e6 - 1.0).abs(), 0.1);
    }
}

fn a_scaled_scene_gives_the_scaled_picture(rig: &Rig) {
    let picture = |factor: f32| {
        let mut result = rig.at(9, |t| {
            let mut frame = film(&sliding([0.6, 0.3]), t);
            brighten(buffer(&mut frame, BufferKind::InputColour), factor);
            frame
        });
        brighten(&mut result, 1.0 / factor);
        result
    };
    for factor in [1e3, 1e-3] {
        below("difference", worst(&picture(factor), &picture(1.0), everywhere), 3e-3);
    }
}

fn a_dim_ramp_has_no_bands(rig: &Rig) {
    let scene = |x: f32, _, _| Point { albedo: Some([0.5; 3]), ..grey(1e-4 * (1.0 + x / 96.0)) };
    let result = rig.at(23, |t| film(&scene, t));
    let row: Vec<f32> = (16..80).map(|x| result.pixel(x, 30)[1] / 1e-4 * 96.0).collect();
    below("step", row.windows(2).map(|pair| (pair[1] - pair[0] - 1.0).abs()).fold(0.0, f32::max), 0.6);
}

fn an_exposure_step_is_followed(rig: &Rig) {
    let scene = sliding([0.6, 0.3]);
    let steady = rig.all(16, |t| film(&scene, t));
    let stepped = |declare: &dyn Fn(&mut upframe::Frame<Image>, f32), t: usize| {
        let mut result = rig.at(t as u32, |t| {
            let (mut frame, factor) = (film(&scene, t), if t < 12 { 1.0 } else { 8.0 });
            brighten(buffer(&mut frame, BufferKind::InputColour), factor);
            declare(&mut frame, factor);
            frame
        });
        brighten(&mut result, 1.0 / 8.0);
        error(&result, &steady[t], everywhere)
    };
    below("as pre-exposure", stepped(&|frame, factor| frame.settings.pre_exposure = factor, 12), 1e-3);
    below("as exposure", stepped(&|frame, factor| frame.settings.exposure = Some(0.8 / factor), 12), 0.01);
    let as_buffer = |frame: &mut upframe::Frame<Image>, factor: f32| {
        frame.set(BufferKind::Exposure, Image::from_fn(Size::ONE, |_, _| [0.8 / factor]));
    };
    below("as an exposure buffer", stepped(&as_buffer, 12), 0.01);
    below("undeclared", stepped(&|_, _| (), 14), 0.01);
}

fn alpha_is_reconstructed_without_a_fringe(rig: &Rig) {
    for paint in [[0.8, 0.5, 0.2], [0.0; 3]] {
        let scene = |x: f32, y: f32, t: f32| {
            if (x - 35.0 - 0.6 * t).hypot(y - 32.0) < 18.0 {
                Point { motion: [-0.6, 0.0], distance: 2.0, ..coloured(paint) }
            } else {
                Point { colour: [0.0; 4], distance: f32::INFINITY, ..grey(0.0) }
            }
        };
        let (result, wanted) = (rig.at(23, |t| film(&scene, t)), truth(&scene, 23));
        let alpha = |image: &Image| Image::from_fn(OUTPUT, |x, y| [image.pixel(x, y)[3]; 3]);
        let resized = error(&alpha(&resize(&film(&scene, 23))), &alpha(&wanted), everywhere);
        below("alpha", error(&alpha(&result), &alpha(&wanted), everywhere), 0.8 * resized);
        // Over its own colour, the disc must vanish.
        let over = Image::from_fn(OUTPUT, |x, y| {
            [0, 1, 2].map(|c| result.pixel(x, y)[c] + paint[c] * (1.0 - result.pixel(x, y)[3]))
        });
        below("fringe", worst(&over, &Image::from_fn(OUTPUT, |_, _| paint), everywhere), 0.06);
    }
}

fn a_highlight_smaller_than_a_pixel_is_steady_and_keeps_its_light(rig: &Rig) {
    // Spots a third of a render pixel in area, at every phase of the grid.
    let spot = |x: f32, y: f32| (x % 7.37 - 3.0).hypot(y % 7.21 - 3.0) < 0.65;
    let scene = |x, y, _| Point { albedo: Some([0.0; 3]), ..grey(if spot(x, y) { 3.0 } else { 0.1 }) };
    let results = rig.all(64, |t| film(&scene, t));
    let wanted = mean(&truth(&scene, 0), everywhere) - 0.1;
    let light = results[32..].iter().map(|result| mean(result, everywhere) - 0.1).sum::<f32>() / 32.0;
    below("lost light", (light / wanted - 1.0).abs(), 0.25);
    let shimmer = |pair: &[Image]| error(&pair[0], &pair[1], everywhere);
    let raw = shimmer(&[40, 41].map(|t| resize(&film(&scene, t))));
    below("shimmer", results[32..].windows(2).map(shimmer).fold(0.0, f32::max), 0.45 * raw * rig.slack());
}

fn full_sharpening_is_bounded(rig: &Rig) {
    let scene =
        |x: f32, y: f32, _| if y < 32.0 { grey([0.0, 100.0, 0.5, 0.0][x as usize / 24 % 4]) } else { wall(x, y) };
    let (mut plain, mut sharpened) = (rig.start(), rig.sharpened(1.0));
    let (plain, sharp) =
        (0..12).map(|t| (plain.next(&film(&scene, t)), sharpened.next(&film(&scene, t)))).last().unwrap();
    assert!(values(&sharp, everywhere).iter().all(|value| (0.0..=140.0).contains(value)));
    let contrast = |image: &Image| error(image, &changed(image, |_| 0.35), |_, y| y > 40.0);
    assert!(contrast(&sharp) > 1.005 * contrast(&plain));
}

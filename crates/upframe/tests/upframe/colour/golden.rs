//! Against the reference shader's own output.

use serde_json::Value;
use upframe::colour::{Meter, Options};
use upframe::{AnyDevice, Image};

use super::{encode, gap, peak, pixels, resolve};
use crate::shared::{channels, data, with_shared_files};

fn file(name: &Value, names: &[&str]) -> Option<Image> {
    channels(data("colour").join(name.as_str()?), names)
}

fn colour(name: &Value) -> Image {
    file(name, &["R", "G", "B"]).unwrap()
}

fn options(params: &Value) -> Options {
    let number = |name: &str| params[name].as_f64().unwrap() as f32;
    let (flag, text) = (|name: &str| params[name].as_bool().unwrap(), |name: &str| params[name].as_str().unwrap());
    Options {
        curve: text("curve").parse().unwrap(),
        mode: text("mode").parse().unwrap(),
        enlargement: text("enlargement").parse().unwrap(),
        debug: text("debug").parse().unwrap(),
        compare: text("compare").parse().unwrap(),
        passthrough: flag("passthrough"),
        apply: flag("apply"),
        swap: flag("swap"),
        detail: number("detail"),
        colour: number("colour"),
        guard: number("guard"),
        split: number("split"),
        zoom: number("zoom"),
        ..Options::manual(number("white_point"))
    }
}

fn is_masked(mask: &Option<Image>, pixel: usize) -> bool {
    mask.as_ref().is_some_and(|mask| mask.samples()[pixel] == 0.0)
}

fn compare(found: &Image, name: &Value, relative: f32, absolute: f32) {
    let (expected, mask) = (colour(name), file(name, &["mask"]));
    assert_eq!(found.size(), expected.size(), "{name}");
    for (i, (found, expected)) in pixels(found).zip(pixels(&expected)).enumerate() {
        assert!(
            is_masked(&mask, i) || gap(found, expected) <= relative * peak(expected) + absolute,
            "{name}, {i}: {found:?} for {expected:?}"
        );
    }
}

fn every_case(device: &AnyDevice) {
    let list: Value = serde_json::from_slice(&std::fs::read(data("colour/cases.json")).unwrap()).unwrap();
    let cases = list["cases"].as_array().unwrap();
    assert_eq!(cases.len(), 26);
    for case in cases {
        let (options, frame) = (options(&case["params"]), colour(&case["frame"]));
        compare(&encode(device, options, &frame), &case["encode"], 0.0, 1e-5);
        if let Some(reduced) = case.get("downsample") {
            let model_scale = case["model_size"][0].as_f64().unwrap() as f32 / frame.size().width() as f32;
            compare(&encode(device, Options { model_scale, ..options }, &frame), reduced, 0.0, 2e-5);
        }
        let proxy = colour(case.get("downsample").unwrap_or(&case["encode"]));
        let output = resolve(device, options, &frame, &proxy, &colour(&case["answer"]));
        compare(&output, &case["resolve"], 5e-4, 2e-6 * options.white_point);
    }
}

fn tiles(device: &AnyDevice) {
    let mut tiles = Image::<f32>::new(Meter::TILES, 2).unwrap();
    Meter::on(device.share()).tiles(colour(&"frame.exr".into()).view(), tiles.view_mut()).unwrap();
    for (channel, name) in ["meter.exr", "calibrate.exr"].into_iter().enumerate() {
        let (expected, mask) = (file(&name.into(), &["Y"]).unwrap(), file(&name.into(), &["mask"]));
        for (i, (found, expected)) in pixels(&tiles).zip(expected.samples()).enumerate() {
            assert!(
                is_masked(&mask, i) || (found[channel] - expected).abs() <= 1e-5 * expected,
                "{name}: {found:?} for {expected}"
            );
        }
    }
}

with_shared_files!(every_case, tiles);

//! Two trained models, against what ONNX Runtime makes of them.

use upframe::colour::{Bridge, to_oklab};
use upframe::{Frame, Image, Size};
use upframe_onnx::{Onnx, Options};

use crate::{gap, noise};

const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data");

/// Every `step`th pixel. A file of one channel comes as grey.
fn read(name: &str, step: usize) -> Image {
    let layer = exr::prelude::read_first_flat_layer_from_file(format!("{DATA}/{name}.exr")).unwrap().layer_data;
    let list = &layer.channel_data.list;
    let planes =
        ["R", "G", "B"].map(|name| &list.iter().find(|channel| channel.name == *name).unwrap_or(&list[0]).sample_data);
    Image::from_fn(Size::new((layer.size.0 / step) as u32, (layer.size.1 / step) as u32).unwrap(), |x, y| {
        planes.map(|plane| plane.value_by_flat_index((y as usize * layer.size.0 + x as usize) * step).to_f32())
    })
}

#[test]
#[ignore = "needs ../shared"]
fn both_match_their_recorded_outputs_with_and_without_tiles() {
    for (name, about) in
        [("waifu2x-photo-x2", "NCHW RGB, range 0..1, 2x"), ("espcn-luma-x3", "NCHW luma, range 0..1, 3x")]
    {
        let load = |tile| {
            Onnx::load_with(format!("{DATA}/models/{name}.onnx"), Options { tile, ..Options::default() }).unwrap()
        };
        let (whole, tiled) = (load(None), load(Some(32)));
        assert!(whole.to_string().starts_with(about), "{whole}");
        let found = whole.answer(&read(&format!("models/{name}.input"), 1)).unwrap();
        assert!(gap(&found, &read(&format!("models/{name}.output"), 1)) < 1e-5, "{name}");
        let picture = noise(45, 35);
        assert!(gap(&tiled.answer(&picture).unwrap(), &whole.answer(&picture).unwrap()) < 1e-4, "{tiled:?}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_photograph_keeps_its_highlights_and_hues() {
    let (desk, mut model) =
        (read("openexr/ScanLines/Desk", 6), Onnx::load(format!("{DATA}/models/waifu2x-photo-x2.onnx")).unwrap());
    let mut output = desk.clone();
    Bridge::new().enhance(&Frame::new(desk.view()), &mut model, output.view_mut()).unwrap();
    let (mut turns, mut gains) = (Vec::new(), Vec::new());
    for (before, after) in desk.samples().as_chunks().0.iter().zip(output.samples().as_chunks().0) {
        let ([lightness, a, b], after) = (to_oklab(*before), to_oklab(*after));
        if lightness > 1.5 && a.hypot(b) > 0.05 * lightness {
            gains.push((after[0] / lightness - 1.0).abs());
            turns.push((a * after[2] - b * after[1]).atan2(a * after[1] + b * after[2]).abs().to_degrees());
        }
    }
    let mean = |values: &[f32]| values.iter().sum::<f32>() / values.len() as f32;
    assert!(
        turns.len() > 500 && mean(&gains) < 0.01 && mean(&turns) < 4.0,
        "{} {} {}",
        turns.len(),
        mean(&gains),
        mean(&turns)
    );
    assert!(output != desk);
}

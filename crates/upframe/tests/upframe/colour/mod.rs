//! The colour bridge.

mod golden;
mod invariants;
mod use_cases;
mod white;

use upframe::colour::{Bridge, Options};
use upframe::{AnyDevice, Frame, Image, Sample, Size};

fn size(width: u32, height: u32) -> Size {
    Size::new(width, height).unwrap()
}

fn luminance(colour: &[f32]) -> f32 {
    0.2126 * colour[0] + 0.7152 * colour[1] + 0.0722 * colour[2]
}

fn peak(colour: &[f32]) -> f32 {
    colour[..3].iter().fold(0.0, |peak, value| value.abs().max(peak))
}

/// The largest difference of a colour channel; NaN if one is.
fn gap(a: &[f32], b: &[f32]) -> f32 {
    (0..3).map(|c| (a[c] - b[c]).abs()).max_by(f32::total_cmp).unwrap()
}

fn pixels(image: &Image) -> impl Iterator<Item = &[f32]> {
    image.samples().chunks(image.channels() as usize)
}

fn bridge(device: &AnyDevice, options: Options) -> Bridge<AnyDevice> {
    Bridge::on(device.share()).with_options(options).unwrap()
}

fn encode<T: Sample>(device: &AnyDevice, options: Options, frame: &Image) -> Image<T> {
    let mut proxy = Image::new(options.model_size(frame.size()).unwrap(), 3).unwrap();
    bridge(device, options).encode(&Frame::new(frame.view()), proxy.view_mut()).unwrap();
    proxy
}

fn resolve<T: Sample>(
    device: &AnyDevice,
    options: Options,
    frame: &Image,
    proxy: &Image<T>,
    answer: &Image<T>,
) -> Image {
    let mut output = Image::new(frame.size(), frame.channels()).unwrap();
    bridge(device, options).resolve(&Frame::new(frame.view()), proxy.view(), answer.view(), output.view_mut()).unwrap();
    output
}

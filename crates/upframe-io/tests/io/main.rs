//! `upframe-io` as its callers use it.

mod fuzz;
mod passes;
mod round_trip;
mod samples;
mod sequences;
mod windows;

use exr::prelude::{
    AnyChannel, AnyChannels, Encoding, FlatSamples, Image, ImageAttributes, Layer, LayerAttributes, Text, WritableImage,
};
use tempfile::TempPath;

/// Asserts a refusal whose message holds each of `words`.
#[track_caller]
fn refused<T, E: ToString>(result: Result<T, E>, words: &[&str]) {
    let message = result.map(|_| ()).map_err(|error| error.to_string()).expect_err("it should be refused");
    words.iter().for_each(|word| assert!(message.contains(word), "{word:?} is not in {message:?}"));
}

/// A part of 8x4 float channels, each holding its place in `names`, counted from 1.
fn part(names: &[&str]) -> Layer<AnyChannels<FlatSamples>> {
    let channel = |(index, name): (usize, &&str)| {
        AnyChannel::new(Text::from_slice_unchecked(name.as_bytes()), FlatSamples::F32(vec![index as f32 + 1.0; 32]))
    };
    let channels = AnyChannels::sort(names.iter().enumerate().map(channel).collect());
    Layer::new((8, 4), LayerAttributes::default(), Encoding::SMALL_LOSSLESS, channels)
}

/// Saves parts with the `exr` crate's own writer, in a display window of `display`.
fn save(parts: Vec<Layer<AnyChannels<FlatSamples>>>, display: (usize, usize)) -> TempPath {
    let path = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    Image::from_layers(ImageAttributes::with_size(display), parts).write().to_file(&path).unwrap();
    path
}

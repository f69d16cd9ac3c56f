//! The scenes and measures, through the public interface.

mod helpers;
mod measures;
mod paths;
mod rendering;

use upframe_core::{Image, JitterOffset};

/// The mean of frames whose jitters fill the pixel, one in each of `side`² rows and columns.
fn mean_of_frames(side: u32, render: impl Fn(JitterOffset) -> Image) -> Image {
    let count = side * side;
    let offset = |coarse: u32, fine: u32| ((coarse * side + fine) as f32 + 0.5) / count as f32 - 0.5;
    let frames =
        (0..count).map(|i| render(JitterOffset { x: offset(i / side, i % side), y: offset(i % side, i / side) }));
    let add = |mut sum: Image, frame: Image| {
        sum.samples_mut().iter_mut().zip(frame.samples()).for_each(|(sum, value)| *sum += value);
        sum
    };
    let mut mean = frames.reduce(add).unwrap();
    mean.samples_mut().iter_mut().for_each(|sum| *sum /= count as f32);
    mean
}

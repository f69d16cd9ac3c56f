//! How far a result is from the truth.
//!
//! Every function takes linear RGB or RGBA images, ignores alpha, and refuses pictures of unlike sizes or with values
//! that are not finite. All but [`mean_brightness`] judge the pictures as [`display`] shows them. A sequence's figure
//! is the mean of its frames' figures, and its PSNR comes from the mean of their [`mse`].

mod flip;

use glam::Vec3A;
use upframe_core::{Error, Image, Result};

use crate::pixels::Pixels;

/// Linear light as it is shown, 0 to 1: x / (1 + x), then the sRGB curve.
pub fn display(linear: f32) -> f32 {
    let x = compress(linear);
    if x < 0.003_130_8 { 12.92 * x } else { 1.055 * x.powf(1.0 / 2.4) - 0.055 }
}

/// The light that [`display`] shows as a finished picture's linear value, so that its tones are not compressed twice.
pub fn light_of_finished(linear: f32) -> f32 {
    let x = linear.clamp(0.0, 0.999_999);
    x / (1.0 - x)
}

/// A [`flip_map`] as an sRGB picture: black for no error, through purple and orange, to pale yellow for the most.
pub fn heat_map(errors: &Image) -> Image<u8> {
    const RAMP: [[f32; 3]; 5] =
        [[0.0; 3], [80.0, 20.0, 130.0], [190.0, 50.0, 110.0], [250.0, 140.0, 60.0], [255.0, 255.0, 200.0]];
    Image::from_fn(errors.size(), |x, y| {
        let place = errors.pixel(x, y)[0].clamp(0.0, 1.0) * 4.0;
        let step = (place as usize).min(3);
        Vec3A::from(RAMP[step]).lerp(RAMP[step + 1].into(), place - step as f32).to_array().map(|value| value as u8)
    })
}

fn compress(linear: f32) -> f32 {
    let x = linear.clamp(0.0, f32::MAX);
    x / (1.0 + x)
}

/// The mean squared error.
pub fn mse(result: &Image, truth: &Image) -> Result<f64> {
    check(&[("truth", truth), ("result", result)])?;
    Ok(mean(errors(result, truth).map(|error| error * error)))
}

/// The peak signal-to-noise ratio, in decibels, of a mean squared error.
pub fn psnr(mse: f64) -> f64 {
    -10.0 * mse.log10()
}

/// The mean squared error of the change between two consecutive frames.
pub fn flicker(results: [&Image; 2], truths: [&Image; 2]) -> Result<f64> {
    check(&[("truth", truths[1]), ("result", results[1]), ("last truth", truths[0]), ("last result", results[0])])?;
    let changes = errors(results[0], truths[0]).zip(errors(results[1], truths[1])).map(|(before, now)| now - before);
    Ok(mean(changes.map(|change| change * change)))
}

/// The mean of [`flip_map`].
pub fn flip(result: &Image, truth: &Image) -> Result<f64> {
    Ok(mean(flip_map(result, truth)?.samples().iter().map(|&error| f64::from(error))))
}

/// Each pixel's perceived error, 0 to 1, in one channel: LDR FLIP at 67 pixels a degree.
pub fn flip_map(result: &Image, truth: &Image) -> Result<Image> {
    check(&[("truth", truth), ("result", result)])?;
    // FLIP would undo the sRGB curve first, so it is never applied.
    let shown =
        |image: &Image| Pixels::compute(image.size(), |x, y| Vec3A::from_slice(image.pixel(x, y)).map(compress));
    Ok(flip::errors(&shown(result), &shown(truth)).image(|&error| [error]))
}

/// The mean of linear R, G and B, each held between 0 and 8 so that a sun does not decide it.
pub fn mean_brightness(image: &Image) -> Result<f64> {
    check(&[("picture", image)])?;
    Ok(mean(rgb(image).map(|value| f64::from(value.clamp(0.0, 8.0)))))
}

fn check(images: &[(&str, &Image)]) -> Result<()> {
    let (first, size) = (images[0].0, images[0].1.size());
    for &(name, image) in images {
        if image.channels() < 3 {
            return Err(Error::invalid(format!("the {name}'s channel count"), image.channels(), "3 or 4"));
        }
        if image.size() != size {
            return Err(Error::invalid(format!("the {name}'s size"), image.size(), format!("the {first}'s, {size}")));
        }
        if let Some((i, value)) = rgb(image).enumerate().find(|(_, value)| !value.is_finite()) {
            let (x, y) = (i / 3 % size.width() as usize, i / 3 / size.width() as usize);
            return Err(Error::invalid(format!("the {name}'s pixel ({x}, {y})"), value, "a finite value"));
        }
    }
    Ok(())
}

fn rgb(image: &Image) -> impl Iterator<Item = f32> {
    image.samples().chunks_exact(image.channels() as usize).flat_map(|pixel| [pixel[0], pixel[1], pixel[2]])
}

fn errors(result: &Image, truth: &Image) -> impl Iterator<Item = f64> {
    rgb(result).zip(rgb(truth)).map(|(result, truth)| f64::from(display(result) - display(truth)))
}

fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (sum, count) = values.fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}

//! ONNX files as users have them: two trained ones, and small ones written here for each convention.

mod conventions;
mod trained;
mod writer;

use upframe::{Image, Size};

fn noise(width: u32, height: u32) -> Image {
    let mut random = fastrand::Rng::with_seed(5);
    Image::from_fn(Size::new(width, height).unwrap(), |_, _| [(); 3].map(|()| random.f32()))
}

/// The largest difference; NaN if there is one.
fn gap(a: &Image, b: &Image) -> f32 {
    assert_eq!(a.size(), b.size());
    a.samples().iter().zip(b.samples()).map(|(a, b)| (a - b).abs()).max_by(f32::total_cmp).unwrap()
}

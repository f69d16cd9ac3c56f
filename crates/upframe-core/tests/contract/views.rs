//! Sizes, and views of a caller's memory.

use upframe_core::{Describe, Encoding, Image, ImageInfo, Layout, Rect, SampleType, Size, View};

use crate::refused;

#[test]
fn sizes_are_read_and_bounded() {
    for text in ["1920x1080", "1920 X 1080", "1920×1080"] {
        assert_eq!(text.parse(), Ok(Size::fixed(1920, 1080)));
    }
    for text in ["0x1", "1x16385", "1080p", "-1x4", ""] {
        refused(text.parse::<Size>(), "size");
    }
    assert_eq!(Size::fixed(3, 1).scaled(0.5), Ok(Size::fixed(2, 1)));
    refused(Size::ONE.scaled(f64::NAN), "scale");
    refused(Size::ONE.scaled(1e300), "size");
}

#[test]
fn a_crop_touches_only_its_rectangle() {
    let mut image = Image::from_fn(Size::fixed(4, 3), |_, _| [0_u8]);
    let mut crop = image.view_mut().crop(Rect { x: 2, y: 1, size: Size::fixed(2, 2) }).unwrap();
    for y in 0..2 {
        crop.row_mut(y).fill(y as u8 + 1);
    }
    assert_eq!(image.samples(), [0, 0, 0, 0, 0, 0, 1, 1, 0, 0, 2, 2]);
    refused(image.view().crop(Rect { x: u32::MAX, y: 0, size: Size::ONE }), "rectangle");
}

#[test]
fn memory_that_does_not_fit_its_layout_is_refused() {
    let (samples, size) = ([0.0_f32; 14], Size::fixed(2, 2));
    View::strided(&samples, size, 3, 8).unwrap();
    refused(View::new(&samples, size), "pixels");
    refused(View::strided(&samples, size, 3, 9), "pixels");
    refused(View::strided(&samples, size, 3, 5), "row stride");
    refused(View::strided(&samples, size, 3, usize::MAX), "row stride");
    refused(View::strided(&samples, size, 5, 10), "channels");
    let misaligned = &View::new(&samples[..8], size).unwrap().into_bytes()[1..];
    refused(View::from_bytes(misaligned, Layout::tight(ImageInfo::linear(size, 1), SampleType::F32)), "pixels");
}

#[test]
fn only_integer_colour_is_srgb_by_default() {
    assert_eq!(View::new(&[0_u8; 3], Size::ONE).unwrap().info().encoding, Encoding::Srgb);
    assert_eq!(View::new(&[0_u16; 1], Size::ONE).unwrap().info().encoding, Encoding::Linear);
    assert_eq!(View::new(&[0_f32; 3], Size::ONE).unwrap().info().encoding, Encoding::Linear);
}

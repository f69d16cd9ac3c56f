//! Windows, colour spaces and sizes.

use exr::meta::MetaData;
use exr::prelude::{AttributeValue, IntegerBounds, Vec2};
use upframe_core::glam::{Mat4, Vec3};
use upframe_core::{BufferKind, Describe, Image, Size};
use upframe_io::*;

use crate::{part, refused, save};

#[test]
fn a_result_has_its_frames_windows_scaled() {
    let mut part = part(&["R", "G", "B", "Z"]);
    part.attributes.layer_position = Vec2(-2, 3);
    let identity = AttributeValue::Matrix4x4(Mat4::IDENTITY.to_cols_array());
    part.attributes.other.extend(["viewMatrix", "projectionMatrix"].map(|name| (name.into(), identity.clone())));
    let (path, folder) = (save(vec![part], (10, 10)), tempfile::tempdir().unwrap());
    let options = WriteOptions { overwrite: true, ..Default::default() };

    for (purpose, held) in [(Purpose::Colour, Size::fixed(8, 4)), (Purpose::Upscale, Size::fixed(12, 10))] {
        let file = FrameFile::read(&path, &purpose.into()).unwrap();
        assert_eq!(file.size(), held);
        let metadata = file.metadata().resized(Size::fixed(20, 20)).unwrap();
        assert_eq!(metadata.size(), held.scaled(2.0).unwrap());
        let white = Image::from_fn(metadata.size(), |_, _| [1.0_f32; 3]);
        for metadata in [&metadata, file.metadata()] {
            write_result(folder.path().join("a.exr"), &[(white.view(), metadata)], &options).unwrap();
            let header = MetaData::read_from_file(folder.path().join("a.exr"), true).unwrap().headers.remove(0);
            assert_eq!(header.data_window(), IntegerBounds::new((-4, 6), (16, 8)));
            assert_eq!(header.shared_attributes.display_window, IntegerBounds::new((0, 0), (20, 20)));
        }

        write_result(folder.path().join("a.png"), &[(white.view(), &metadata)], &options).unwrap();
        let shown = Image::from_fn(Size::fixed(20, 20), |x, y| [255 * u8::from(x < 12 && (6..14).contains(&y)); 3]);
        assert_eq!(
            FrameFile::read(folder.path().join("a.png"), &purpose.into()).unwrap().pixels().colour(),
            &Pixels::U8(shown)
        );
    }

    let file = FrameFile::read(&path, &ReadOptions::default()).unwrap();
    let depth = file.pixels().get(BufferKind::LinearDepth).unwrap().to_linear();
    assert_eq!([depth.pixel(7, 3), depth.pixel(8, 3), depth.pixel(7, 2)], [[4.0], [f32::INFINITY], [f32::INFINITY]]);
    assert_eq!(file.pixels().colour().to_linear().pixel(11, 9), [1.0, 2.0, 3.0]);
    // The display window's left edge is two of twelve pixels in.
    let edge = file.frame().settings.camera.unwrap().projection.project_point3(Vec3::new(-1.0, 1.0, 0.0));
    assert!(edge.abs_diff_eq(Vec3::new(-2.0 / 3.0, 1.0, 0.0), 1e-6));
}

#[test]
fn acescg_stays_in_openexr_and_is_converted_for_png() {
    let mut part = part(&["R", "G", "B"]);
    let texts = [
        ("colorInteropID", "lin_ap1_scene"),
        ("cryptomatte/0/name", "x"),
        ("an attribute with a name longer than 31 bytes", "kept"),
    ];
    part.attributes.other.extend(texts.map(|(name, value)| (name.into(), AttributeValue::Text(value.into()))));
    let file = FrameFile::read(save(vec![part], (8, 4)), &ReadOptions::default()).unwrap();
    // The first column of the ACEScg to BT.709 matrix.
    assert!(file.metadata().to_bt709().unwrap().x_axis.abs_diff_eq(Vec3::new(1.70505, -0.13026, -0.02400), 1e-4));

    let (folder, red) = (tempfile::tempdir().unwrap(), Image::from_fn(file.size(), |_, _| [0.25_f32, 0.0, 0.0]));
    let [exr, again, png] = ["a.exr", "b.exr", "a.png"].map(|name| {
        write_result(folder.path().join(name), &[(red.view(), file.metadata())], &WriteOptions::default()).unwrap();
        FrameFile::read(folder.path().join(name), &ReadOptions::default()).unwrap()
    });
    assert_eq!(texts.map(|(name, _)| exr.metadata().text(name).is_some()), [true, false, true]);
    assert_eq!(texts.map(|(name, _)| png.metadata().text(name).is_some()), [false, false, true]);
    assert_eq!(exr.pixels().colour(), &Pixels::F32(red));
    assert!((png.pixels().colour().to_linear().pixel(0, 0)[0] - 0.426).abs() < 0.004);
    assert_eq!(std::fs::read(exr.path()).unwrap(), std::fs::read(again.path()).unwrap());
}

#[test]
fn a_header_that_claims_a_huge_image_is_refused() {
    let path = save(vec![part(&["R", "G", "B"])], (8, 4));
    let mut bytes = std::fs::read(&path).unwrap();
    let last = bytes.windows(10).position(|name| name == b"dataWindow").unwrap() + 29;
    for (side, words) in [(1_000_000_i32, ["1000000x1000000", "16384"]), (16384, ["truncated", "again"])] {
        bytes[last..last + 8].copy_from_slice([(side - 1).to_le_bytes(); 2].as_flattened());
        std::fs::write(&path, &bytes).unwrap();
        refused(FrameFile::read(&path, &ReadOptions::default()), &words);
    }

    let mut bytes = Vec::new();
    png::Encoder::new(&mut bytes, 100_000, 100_000).write_header().unwrap();
    std::fs::write(&path, &bytes).unwrap();
    refused(FrameFile::read(&path, &ReadOptions::default()), &["100000x100000", "16384"]);
}

#[test]
fn the_image_for_a_result_needs_no_conversion() {
    let file = FrameFile::read(save(vec![part(&["R", "G", "B", "A"])], (8, 4)), &ReadOptions::default()).unwrap();
    let low = WriteOptions { precision: Precision::Low, ..Default::default() };
    let image = file.result_image(Size::ONE, "a.exr".as_ref(), &low).unwrap();
    assert!(matches!(image, Pixels::F16(_)) && image.info().channels == 4);
    // PNG needs the light above 1 and the faint colour under alpha until the very end.
    assert!(matches!(file.result_image(Size::ONE, "a.png".as_ref(), &low), Ok(Pixels::F32(_))));
}

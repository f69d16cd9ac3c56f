//! What is written is read back.

use upframe_core::glam::{Mat4, Vec3};
use upframe_core::{BufferKind, Camera, DepthEncoding, Frame, Image, JitterOffset, SampleType, Size, f16};
use upframe_io::*;

use crate::refused;

const SIZE: Size = Size::fixed(37, 21);

fn ramp<const C: usize>(start: f32) -> Image {
    Image::from_fn(SIZE, |x, y| std::array::from_fn::<_, C, _>(|c| start + x as f32 / 64.0 + y as f32 + c as f32))
}

fn colour(path: &std::path::Path) -> Pixels {
    FrameFile::read(path, &Purpose::Colour.into()).unwrap().pixels().colour().clone()
}

#[test]
fn a_frame_keeps_every_buffer_and_setting() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("new/frame.exr");
    let half = Image::from_fn(SIZE, |x, y| [x, y, 2, 1].map(|v| f16::from_f32(v as f32)));
    let (depth, motion, albedo) = (ramp::<1>(1.0), ramp::<2>(-9.0), ramp::<3>(0.0));
    let view = Mat4::from_translation(Vec3::X);
    let camera =
        Camera { view, projection: Mat4::from_scale(Vec3::new(1.0, 2.0, -0.5)), depth: DepthEncoding::Standard };
    let mut frame = Frame::new(half.view()).linear_depth(depth.view()).motion(motion.view());
    frame = frame
        .with(BufferKind::Albedo, albedo.view())
        .jitter(JitterOffset { x: 0.25, y: -0.5 })
        .camera(camera)
        .reset(true);
    (frame.settings.exposure, frame.settings.pre_exposure) = (Some(0.5), 4.0);
    write_frame(&path, &frame, &WriteOptions::default()).unwrap();

    let file = FrameFile::read(&path, &Purpose::Denoise.into()).unwrap();
    assert_eq!(file.frame().settings, frame.settings);
    assert_eq!(file.pixels().colour(), &Pixels::F16(half));
    for (kind, image) in [(BufferKind::LinearDepth, depth), (BufferKind::Motion, motion), (BufferKind::Albedo, albedo)]
    {
        assert_eq!(file.pixels().get(kind), Some(&Pixels::F32(image)));
    }
    assert_eq!(file.notes(), []);
    refused(file.require(&[Role::Normal]), &["frame.exr", "N.X", "--channel normal="]);

    let count = |purpose: Purpose| FrameFile::read(&path, &purpose.into()).unwrap().frame().buffers().count();
    assert_eq!([Purpose::Colour, Purpose::Upscale].map(count), [1, 3]);

    // The result drops the jitter, keeps the exposure and takes the frame's precision.
    let result = folder.path().join("result.exr");
    write_result(&result, &[(ramp::<4>(0.0).view(), file.metadata())], &WriteOptions::default()).unwrap();
    let result = FrameFile::read(&result, &ReadOptions::default()).unwrap();
    assert_eq!(result.frame().settings.jitter_offset, JitterOffset::default());
    assert_eq!(result.frame().settings.pre_exposure, 4.0);
    assert_eq!(result.frame().colour().layout().sample, SampleType::F16);
}

#[test]
fn png_keeps_its_integers_and_its_straight_alpha() {
    let folder = tempfile::tempdir().unwrap();
    let (path, again) = (folder.path().join("a.PNG"), folder.path().join("b.png"));
    let options = WriteOptions { overwrite: true, ..Default::default() };
    let bytes = Pixels::U8(Image::from_fn(SIZE, |x, y| [x as u8 * 7, y as u8, 255, 255]));
    let words = Pixels::U16(Image::from_fn(SIZE, |x, y| [x as u16 * 1801, y as u16, 65535]));
    for pixels in [bytes, words] {
        write_image(&path, pixels.view(), &options).unwrap();
        assert_eq!(colour(&path), pixels);
        // Through linear floats and back, not a level changes.
        let file = FrameFile::read(&path, &ReadOptions::default()).unwrap();
        write_result(&again, &[(pixels.to_linear().view(), file.metadata())], &options).unwrap();
        assert_eq!(colour(&again), pixels);
    }

    write_image(&path, Image::from_fn(Size::ONE, |_, _| [0.2_f32, 0.0, f32::NAN, 0.2]).view(), &options).unwrap();
    let mut stored = [0; 4];
    let reader = std::io::Cursor::new(std::fs::read(&path).unwrap());
    png::Decoder::new(reader).read_info().unwrap().next_frame(&mut stored).unwrap();
    assert_eq!(stored, [255, 0, 0, 51]);
    assert_eq!(colour(&path).to_linear().samples(), [0.2, 0.0, 0.0, 0.2]);
}

#[test]
fn light_too_bright_for_a_half_stays_finite() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("sun.exr");
    let options = WriteOptions { precision: Precision::Low, ..Default::default() };
    write_image(&path, Image::from_fn(Size::ONE, |_, _| [1e6_f32, 0.5, 0.0]).view(), &options).unwrap();
    assert_eq!(colour(&path).to_linear().samples(), [65504.0, 0.5, 0.0]);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.exr");
    write_image(&path, ramp::<3>(0.0).view(), &WriteOptions::default()).unwrap();
    refused(write_image(&path, ramp::<3>(1.0).view(), &WriteOptions::default()), &["a.exr", "--force"]);
    refused(
        write_image(path.with_extension("jpg"), ramp::<3>(1.0).view(), &WriteOptions::default()),
        &[".exr or .png"],
    );
    assert_eq!(colour(&path), Pixels::F32(ramp::<3>(0.0)));
    assert_eq!(folder.path().read_dir().unwrap().count(), 1);

    let ordinary = folder.path().join("ordinary");
    std::fs::write(&ordinary, "").unwrap();
    assert_eq!(path.metadata().unwrap().permissions(), ordinary.metadata().unwrap().permissions());
}

#[test]
fn a_result_records_its_fingerprint() {
    let folder = tempfile::tempdir().unwrap();
    for name in ["a.exr", "a.png"] {
        let path = folder.path().join(name);
        assert_eq!(Existing::at(&path, "é1"), Existing::Nothing);
        let options = WriteOptions { fingerprint: Some("é1".into()), overwrite: true, ..Default::default() };
        write_image(&path, ramp::<3>(0.0).view(), &options).unwrap();
        assert_eq!(["é1", "other"].map(|text| Existing::at(&path, text)), [Existing::Current, Existing::Stale]);
        assert_eq!(Fingerprint::of_file(&path).unwrap(), Fingerprint::of(std::fs::read(&path).unwrap()));

        // A result of a result does not inherit it.
        let file = FrameFile::read(&path, &ReadOptions::default()).unwrap();
        let options = WriteOptions { fingerprint: None, ..options };
        write_result(&path, &[(*file.frame().colour(), file.metadata())], &options).unwrap();
        assert_eq!(Existing::at(&path, "é1"), Existing::Foreign);
    }
    let (a, b) = (Fingerprint::of("a"), Fingerprint::of("b"));
    assert_ne!(a.then(b), b.then(a));
    // XXH3's published value for no input: farms mix machines and versions.
    assert_eq!(Fingerprint::of("").to_string(), "99aa06d3014798d86001c324468d497f");
}

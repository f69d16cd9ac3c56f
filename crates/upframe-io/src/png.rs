//! PNG files. Their alpha is straight, and a frame's is premultiplied in linear light.

use std::borrow::Cow;
use std::fs::File;
use std::io::BufReader;
use std::path::Path;
use std::sync::LazyLock;

use exr::meta::attribute::AttributeValue;
use png::{BitDepth, ColorType, Transformations};
use upframe_core::glam::{I64Vec2, Mat3, Vec3};
use upframe_core::{Describe, Encoding, Frame, Image, Sample, SampleType, Size, View};

use crate::atomic::Sink;
use crate::error::Fault;
use crate::metadata::string;
use crate::pixels::{linear_row, linear_to_srgb, stored_row};
use crate::window::Window;
use crate::write::Picture;
use crate::{Format, FrameFile, Metadata, Pixels, WriteOptions, fingerprint};

/// The chunks that say what a PNG's values mean. They pass to a PNG result untouched.
#[derive(Clone, Debug, Default)]
pub(crate) struct PngMetadata {
    profile: Option<Vec<u8>>,
    gamma: Option<png::ScaledFloat>,
    chromaticities: Option<png::SourceChromaticities>,
    density: Option<png::PixelDimensions>,
}

impl From<png::DecodingError> for Fault {
    fn from(error: png::DecodingError) -> Self {
        match error {
            png::DecodingError::IoError(error) => error.into(),
            other => Self::damaged(other),
        }
    }
}

impl From<png::EncodingError> for Fault {
    fn from(error: png::EncodingError) -> Self {
        match error {
            png::EncodingError::IoError(error) => error.into(),
            other => Self::Problem(other.to_string()),
        }
    }
}

fn open(file: BufReader<File>) -> Result<(png::Reader<BufReader<File>>, Size), Fault> {
    let mut decoder = png::Decoder::new(file);
    decoder.set_transformations(Transformations::EXPAND);
    let (width, height) = decoder.read_header_info()?.size();
    let size = Window::new("size", I64Vec2::ZERO, I64Vec2::new(width.into(), height.into()))?.size;
    Ok((decoder.read_info()?, size))
}

fn texts<'a>(info: &'a png::Info<'_>) -> impl Iterator<Item = (&'a str, String)> {
    // Blender and others put UTF-8 in the Latin-1 chunk.
    let decode = |text: &String| String::from_utf8(text.chars().map(|c| c as u8).collect()).unwrap_or(text.clone());
    let latin = info.uncompressed_latin1_text.iter().map(move |chunk| (chunk.keyword.as_str(), decode(&chunk.text)));
    latin.chain(info.utf8_text.iter().filter_map(|chunk| {
        let mut chunk_copy = chunk.clone();
        chunk_copy.decompress_text().ok()?;
        Some((chunk.keyword.as_str(), chunk_copy.get_text().ok()?))
    }))
}

pub(crate) fn fingerprint(file: BufReader<File>) -> Result<Option<String>, Fault> {
    Ok(texts(open(file)?.0.info()).find(|(key, _)| *key == fingerprint::KEY).map(|(_, text)| text))
}

pub(crate) fn read(path: &Path, file: BufReader<File>) -> Result<FrameFile, Fault> {
    let (mut reader, size) = open(file)?;
    let (colour_type, depth) = reader.output_color_type();
    let count = size.pixels() * colour_type.samples();
    let (colour, sample) = if depth == BitDepth::Sixteen {
        let mut samples = vec![0_u16; count];
        reader.next_frame(bytemuck::cast_slice_mut(&mut samples))?;
        samples.iter_mut().for_each(|value| *value = u16::from_be(*value));
        (Pixels::U16(as_colour(samples, size)?), SampleType::U16)
    } else {
        let mut samples = vec![0_u8; count];
        reader.next_frame(&mut samples)?;
        (Pixels::U8(as_colour(samples, size)?), SampleType::U8)
    };

    let (info, mut metadata) = (reader.info(), Metadata::new(size, sample));
    metadata.png = PngMetadata {
        // A grey profile does not fit the RGB result.
        profile: info.icc_profile.as_deref().filter(|_| colour_type.samples() >= 3).map(<[u8]>::to_vec),
        gamma: info.gama_chunk,
        chromaticities: info.chrm_chunk,
        density: info.pixel_dims,
    };
    for (key, value) in texts(info).filter(|(key, _)| crate::openexr::is_custom(key) && *key != fingerprint::KEY) {
        metadata.set_text(key, &value);
    }
    let frame = Frame::new(premultiplied(colour));
    let mut file = FrameFile { path: path.into(), frame, metadata, notes: Vec::new(), passes: vec!["colour".into()] };
    file.apply_blender_note()?;
    Ok(file)
}

/// Spreads grey over three channels.
fn as_colour<T: Sample>(samples: Vec<T>, size: Size) -> upframe_core::Result<Image<T>> {
    let samples = match samples.len() / size.pixels() {
        1 => samples.iter().flat_map(|&grey| [grey; 3]).collect(),
        2 => samples.as_chunks().0.iter().flat_map(|&[grey, alpha]| [grey, grey, grey, alpha]).collect(),
        _ => samples,
    };
    Image::from_vec(samples, size)
}

/// Whether an integer image covers every pixel.
fn is_opaque(image: View<'_>) -> bool {
    let unit = image.layout().sample.bytes();
    let covered = |y| image.row(y).chunks_exact(4 * unit).all(|pixel| pixel[3 * unit] & pixel[4 * unit - 1] == u8::MAX);
    image.info().channels < 4 || (0..image.info().size.height()).all(covered)
}

/// Integers cannot hold faint premultiplied colour, so a picture with transparency becomes linear floats.
fn premultiplied(colour: Pixels) -> Pixels {
    if is_opaque(colour.view()) {
        return colour;
    }
    let mut linear = colour.to_linear();
    for [red, green, blue, alpha] in linear.samples_mut().as_chunks_mut().0 {
        (*red, *green, *blue) = (*red * *alpha, *green * *alpha, *blue * *alpha);
    }
    Pixels::F32(linear)
}

pub(crate) fn encode(picture: &Picture<'_>, options: &WriteOptions, sink: &mut Sink) -> Result<(), Fault> {
    let Picture { image, metadata, windows } = *picture;
    let sample = options.precision.sample(Format::Png, metadata.sample);
    let (size, channels) = (windows.display.size, image.info().channels as usize);

    let pixel = channels * sample.bytes();
    let mut samples = vec![0; size.pixels() * pixel];
    if let Some(to) = windows.data.within(windows.display) {
        let shown = Window { start: windows.display.start + I64Vec2::new(to.x.into(), to.y.into()), size: to.size };
        let image = image.crop(shown.within(windows.held).unwrap_or(to))?;
        let rows = samples.chunks_exact_mut(size.width() as usize * pixel).skip(to.y as usize);
        let rows = rows.map(|row| &mut row[to.x as usize * pixel..][..to.size.width() as usize * pixel]);
        quantise(image, metadata.to_bt709(), sample, rows);
    }

    let mut info = png::Info::with_size(size.width(), size.height());
    info.color_type = [ColorType::Grayscale, ColorType::GrayscaleAlpha, ColorType::Rgb, ColorType::Rgba][channels - 1];
    info.bit_depth = if sample == SampleType::U16 { BitDepth::Sixteen } else { BitDepth::Eight };
    info.icc_profile = metadata.png.profile.as_deref().map(Cow::Borrowed);
    (info.source_gamma, info.source_chromaticities) = (metadata.png.gamma, metadata.png.chromaticities);
    info.pixel_dims = metadata.png.density;

    let mut encoder = png::Encoder::with_info(sink, info)?;
    encoder.set_compression(png::Compression::Fast);
    for (key, value) in
        carried_texts(metadata).into_iter().chain(options.fingerprint.clone().map(|f| (fingerprint::KEY.into(), f)))
    {
        if value.is_ascii() { encoder.add_text_chunk(key, value) } else { encoder.add_itxt_chunk(key, value) }?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(&samples)?;
    Ok(writer.finish()?)
}

/// The text attributes that PNG can hold, in a fixed order. A colour space's name would no longer be true.
fn carried_texts(metadata: &Metadata) -> Vec<(String, String)> {
    let texts = metadata.own.other.iter().filter_map(|(key, value)| match value {
        AttributeValue::Text(value) => Some((string(key), string(value))),
        _ => None,
    });
    let fits = |key: &str| key.is_ascii() && key.len() < 80 && key != "colorInteropID";
    let mut texts: Vec<_> = texts.filter(|(key, value)| fits(key) && !value.contains('\0')).collect();
    texts.sort();
    texts
}

/// Fills `rows` with big-endian sRGB integers and straight alpha.
fn quantise<'a>(image: View<'_>, matrix: Option<Mat3>, sample: SampleType, rows: impl Iterator<Item = &'a mut [u8]>) {
    let (info, own) = (image.info(), image.layout().sample);
    let channels = info.channels as usize;
    let integers = matches!(own, SampleType::U8 | SampleType::U16);
    let ready = matrix.is_none()
        && if integers {
            (info.encoding == Encoding::Srgb || channels == 1) && is_opaque(image)
        } else {
            info.encoding == Encoding::Srgb && channels < 4
        };
    let mut floats = vec![0.0; info.size.width() as usize * channels];
    for (y, row) in (0..info.size.height()).zip(rows) {
        if ready && own == SampleType::U8 && sample == own {
            row.copy_from_slice(image.row(y));
            continue;
        }
        if ready {
            stored_row(image, y, &mut floats);
        } else {
            linear_row(image, y, &mut floats);
            to_display(&mut floats, channels, matrix);
        }
        // The casts saturate, and take NaN to zero.
        if sample == SampleType::U8 {
            row.iter_mut().zip(&floats).for_each(|(to, value)| *to = (value * 255.0 + 0.5) as u8);
        } else {
            let pairs = row.as_chunks_mut().0.iter_mut();
            pairs.zip(&floats).for_each(|(to, value)| *to = ((value * 65535.0 + 0.5) as u16).to_be_bytes());
        }
    }
}

/// From premultiplied linear light to straight sRGB.
fn to_display(row: &mut [f32], channels: usize, matrix: Option<Mat3>) {
    /// Interpolating this many steps of the curve errs by under a fifth of a 16-bit level.
    const STEPS: usize = 16384;
    static CURVE: LazyLock<Vec<f32>> =
        LazyLock::new(|| (0..STEPS + 2).map(|step| linear_to_srgb(step as f32 / STEPS as f32)).collect());
    let curve = CURVE.as_slice();
    for pixel in row.chunks_exact_mut(channels) {
        let (colour, alpha) = pixel.split_at_mut(channels.min(3));
        if let (Some(matrix), 3) = (matrix, colour.len()) {
            (matrix * Vec3::from_slice(colour)).write_to_slice(colour);
        }
        let gain = alpha.first().filter(|&&alpha| alpha > 0.0 && alpha < 1.0).map_or(1.0, |alpha| alpha.recip());
        for value in colour {
            let place = (*value * gain).clamp(0.0, 1.0) * STEPS as f32;
            let step = place as u32;
            let [below, above] = [curve[step as usize], curve[step as usize + 1]];
            *value = below + (above - below) * (place - step as f32);
        }
    }
}

//! From interleaved images straight to a ZIP-compressed scan-line file.

use std::io::{Seek, SeekFrom, Write};

use exr::compression::Compression;
use exr::meta::attribute::{self, ChannelDescription, IntegerBounds, LineOrder, SampleType as Stored};
use exr::meta::header::{Header, ImageAttributes, LayerAttributes};
use exr::meta::{BlockDescription, MetaData, magic_number};
use half::slice::HalfFloatSliceExt;
use rayon::prelude::*;
use upframe_core::{Describe, Encoding, SampleType, View, f16};

use super::zip::Zip;
use crate::atomic::Sink;
use crate::error::Fault;
use crate::metadata::text;
use crate::pixels::linear_row;
use crate::window::{Window, Windows};

/// Rows in a ZIP block.
const ROWS: u32 = 16;
/// Blocks that are compressed at once, for each thread of the current `rayon` pool.
const BLOCKS_A_THREAD: usize = 2;

/// An image the size of its part's data window, and a name for each of its channels that is written.
pub(super) struct Layer<'a> {
    pub image: View<'a>,
    pub names: Vec<String>,
    /// `F16` or `F32`.
    pub sample: SampleType,
}

pub(super) struct Part<'a> {
    pub windows: Windows,
    pub shared: ImageAttributes,
    pub own: LayerAttributes,
    pub layers: Vec<Layer<'a>>,
}

impl Part<'_> {
    /// Each channel's layer and component, in the alphabetical order that the format asks for.
    fn order(&self) -> Vec<(usize, usize)> {
        let layers = self.layers.iter().enumerate();
        let mut order: Vec<_> = layers.flat_map(|(i, layer)| (0..layer.names.len()).map(move |c| (i, c))).collect();
        order.sort_by_key(|&(layer, component)| &self.layers[layer].names[component]);
        order
    }

    fn header(&self) -> Result<Header, Fault> {
        let channels = self.order().into_iter().map(|(layer, component)| {
            let layer = &self.layers[layer];
            let stored = if layer.sample == SampleType::F16 { Stored::F16 } else { Stored::F32 };
            ChannelDescription::new(text(&layer.names[component]), stored, false)
        });
        let data = bounds(self.windows.data)?;
        Ok(Header::new(text(""), data.size, channels.collect())
            .with_encoding(Compression::ZIP16, BlockDescription::ScanLines, LineOrder::Increasing)
            .with_shared_attributes(ImageAttributes {
                display_window: bounds(self.windows.display)?,
                ..self.shared.clone()
            })
            .with_attributes(self.own.clone().with_position(data.position)))
    }
}

fn bounds(window: Window) -> Result<IntegerBounds, Fault> {
    let (Ok(x), Ok(y)) = (i32::try_from(window.start.x), i32::try_from(window.start.y)) else {
        return Err(format!("a window that starts at {} is outside OpenEXR's range", window.start).into());
    };
    Ok(IntegerBounds::new((x, y), (window.size.width() as usize, window.size.height() as usize)))
}

/// Writes the file. The same parts always give the same bytes.
pub(super) fn encode(parts: &[Part<'_>], sink: &mut Sink) -> Result<(), Fault> {
    let headers = parts.iter().map(Part::header).collect::<Result<Vec<_>, _>>()?;
    let mut head = Vec::new();
    write_headers(&headers, &mut head).map_err(|error| format!("OpenEXR cannot hold this header: {error}"))?;
    let mut offset = (head.len() + 8 * headers.iter().map(|header| header.chunk_count).sum::<usize>()) as u64;
    sink.seek(SeekFrom::Start(offset))?;

    let mut packers: Vec<_> = (0..BLOCKS_A_THREAD * rayon::current_num_threads()).map(|_| Packer::default()).collect();
    for (number, part) in (0_i32..).zip(parts) {
        let data = part.windows.data;
        let tops: Vec<_> = (0..data.size.height()).step_by(ROWS as usize).collect();
        for tops in tops.chunks(packers.len()) {
            let blocks: Vec<_> =
                packers.par_iter_mut().zip(tops).map(|(packer, &top)| packer.pack(part, top)).collect();
            for (packed, &top) in blocks.into_iter().zip(tops) {
                let fields =
                    [number, (data.start.y + i64::from(top)) as i32, packed.len() as i32].map(i32::to_le_bytes);
                let fields = fields[usize::from(parts.len() == 1)..].as_flattened();
                sink.write_all(fields)?;
                sink.write_all(packed)?;
                head.extend(offset.to_le_bytes());
                offset += (fields.len() + packed.len()) as u64;
            }
        }
    }
    sink.rewind()?;
    Ok(sink.write_all(&head)?)
}

/// The `exr` crate would write custom attributes in the order of a hash map, which differs from run to run.
fn write_headers(headers: &[Header], file: &mut Vec<u8>) -> exr::error::UnitResult {
    let mut requirements = MetaData::validate(headers, false)?;
    requirements.has_long_names |=
        headers.iter().flat_map(Header::all_named_attributes).any(|(name, _)| name.len() > 31);
    magic_number::write(file)?;
    requirements.write(file)?;
    for header in headers {
        let mut attributes: Vec<_> = header.all_named_attributes().collect();
        attributes.sort_by_key(|&(name, _)| name);
        attributes.dedup_by_key(|&mut (name, _)| name);
        attributes.iter().try_for_each(|(name, value)| attribute::write(name, value, file))?;
        file.push(0);
    }
    if headers.len() > 1 {
        file.push(0);
    }
    Ok(())
}

/// Room to make one block.
#[derive(Default)]
struct Packer {
    zip: Zip,
    block: Vec<u8>,
    rows: Vec<Row>,
}

impl Packer {
    /// The block of rows from `top` on, as the file stores it.
    fn pack(&mut self, part: &Part<'_>, top: u32) -> &[u8] {
        let (Self { zip, block, rows }, order) = (self, part.order());
        rows.resize_with(part.layers.len(), Row::default);
        block.clear();
        for y in top..part.windows.data.size.height().min(top + ROWS) {
            let rows: Vec<_> = rows.iter_mut().zip(&part.layers).map(|(row, layer)| row.load(layer, y)).collect();
            for &(layer, component) in &order {
                let step = part.layers[layer].image.info().channels;
                match part.layers[layer].sample {
                    SampleType::F16 => gather::<2>(rows[layer], step, component, block),
                    _ => gather::<4>(rows[layer], step, component, block),
                }
            }
        }
        zip.compress(block)
    }
}

/// Room to convert one row.
#[derive(Default)]
struct Row {
    floats: Vec<f32>,
    halves: Vec<f16>,
}

impl Row {
    /// Row `y`, linear and in the layer's type.
    fn load<'a>(&'a mut self, layer: &Layer<'a>, y: u32) -> &'a [u8] {
        let layout = layer.image.layout();
        if layout.sample == layer.sample && layout.info.encoding == Encoding::Linear {
            return layer.image.row(y);
        }
        self.floats.resize(layout.row_bytes() / layout.sample.bytes(), 0.0);
        linear_row(layer.image, y, &mut self.floats);
        if layer.sample == SampleType::F32 {
            return bytemuck::cast_slice(&self.floats);
        }
        // Light too bright for a half stays finite.
        let most = f16::MAX.to_f32();
        self.floats.iter_mut().for_each(|x| *x = if x.is_finite() { x.clamp(-most, most) } else { *x });
        self.halves.resize(self.floats.len(), f16::ZERO);
        self.halves.convert_from_f32_slice(&self.floats);
        bytemuck::cast_slice(&self.halves)
    }
}

/// Appends one component of an interleaved row of `N`-byte values, little-endian.
fn gather<const N: usize>(row: &[u8], step: u32, component: usize, block: &mut Vec<u8>) {
    fn fixed<const N: usize, const STEP: usize>(row: &[[u8; N]], component: usize, line: &mut [[u8; N]]) {
        assert!(component < STEP, "lets the loop drop its bounds check");
        for (to, pixel) in line.iter_mut().zip(row.as_chunks::<STEP>().0) {
            *to = pixel[component];
            if cfg!(target_endian = "big") {
                to.reverse();
            }
        }
    }
    let start = block.len();
    block.resize(start + row.len() / step as usize, 0);
    let copy = [fixed::<N, 1>, fixed::<N, 2>, fixed::<N, 3>, fixed::<N, 4>][step as usize - 1];
    copy(row.as_chunks().0, component, block[start..].as_chunks_mut().0);
}

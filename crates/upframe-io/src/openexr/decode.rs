//! From a file's blocks straight into interleaved images.

use exr::meta::attribute::SampleType as Stored;
use upframe_core::{Describe, Rect, SampleType, f16};

use super::catalogue::distinct;
use super::file::{Block, ExrFile};
use super::select::Source;
use crate::error::Fault;
use crate::window::Window;
use crate::{Pixels, Role};

/// Decodes one image for each role, covering `held`. Only the parts that hold their channels are touched.
pub(super) fn decode(
    file: &mut ExrFile,
    roles: &[(Role, Vec<Source<'_>>)],
    held: Window,
) -> Result<Vec<Pixels>, Fault> {
    let parts = distinct(roles.iter().flat_map(|(_, sources)| sources).map(|(channel, _)| channel.part));
    let parts = parts.into_iter().map(|part| file.blocks(part)).collect::<Result<Vec<_>, _>>()?;
    let covered = |(channel, _): &Source<'_>| {
        parts.iter().find(|blocks| blocks.part == channel.part).and_then(|blocks| blocks.window.within(held))
    };

    let mut images = Vec::new();
    for (role, sources) in roles {
        let stored = |(c, _): &Source<'_>| file.headers()[c.part].channels.list[c.index].sample_type;
        let half = sources.iter().all(|source| stored(source) == Stored::F16);
        let mut image =
            Pixels::new(held.size, sources.len() as u32, if half { SampleType::F16 } else { SampleType::F32 })?;
        if *role == Role::Depth && covered(&sources[0]) != Some(held.size.into()) {
            match &mut image {
                Pixels::F16(image) => image.samples_mut().fill(f16::INFINITY),
                Pixels::F32(image) => image.samples_mut().fill(f32::INFINITY),
                _ => {}
            }
        }
        images.push(image);
    }

    for blocks in &parts {
        for index in 0..blocks.offsets.len() {
            let block = file.block(blocks, index)?;
            for ((_, sources), image) in roles.iter().zip(&mut images) {
                for (slot, source) in sources.iter().enumerate().filter(|(_, (c, _))| c.part == blocks.part) {
                    copy_channel(&block, source, held, image, slot);
                }
            }
        }
    }
    if let Some(rect) = covered(&roles[0].1[0]).filter(|&rect| rect != held.size.into()) {
        extend_edges(&mut images[0], rect);
    }
    Ok(images)
}

/// Copies one channel of a block to component `slot` of `image`.
fn copy_channel(block: &Block<'_>, &(channel, negate): &Source<'_>, held: Window, image: &mut Pixels, slot: usize) {
    let Block { window, channels, .. } = *block;
    let (Some(to), Some(from)) = (window.within(held), held.within(window)) else { return };

    let stored = channels.list[channel.index].sample_type;
    let (width, unit) = (window.size.width() as usize, stored.bytes_per_sample());
    let before: usize = channels.list[..channel.index].iter().map(|c| c.sample_type.bytes_per_sample()).sum();
    let step = image.info().channels as usize;
    let sign = if negate { -1.0 } else { 1.0 };
    for y in 0..to.size.height() as usize {
        let line = ((from.y as usize + y) * channels.bytes_per_pixel + before) * width + from.x as usize * unit;
        let line = &block.data[line..][..to.size.width() as usize * unit];
        let start = ((to.y as usize + y) * held.size.width() as usize + to.x as usize) * step;
        match (&mut *image, stored) {
            (Pixels::F16(image), _) => spread(line, &mut image.samples_mut()[start..], step, slot, |bytes| {
                f16::from_bits(u16::from_ne_bytes(bytes) ^ (u16::from(negate) << 15))
            }),
            (Pixels::F32(image), _) => {
                let row = &mut image.samples_mut()[start..];
                match stored {
                    Stored::F32 => spread(line, row, step, slot, |bytes| sign * f32::from_ne_bytes(bytes)),
                    Stored::F16 => spread(line, row, step, slot, |bytes| sign * f16::from_ne_bytes(bytes).to_f32()),
                    Stored::U32 => spread(line, row, step, slot, |bytes| sign * u32::from_ne_bytes(bytes) as f32),
                }
            }
            _ => {}
        }
    }
}

fn spread<T, const N: usize>(line: &[u8], row: &mut [T], step: usize, slot: usize, value: impl Fn([u8; N]) -> T) {
    assert!(slot < step, "lets the loop drop its bounds check");
    for (pixel, &bytes) in row.chunks_exact_mut(step).zip(line.as_chunks().0) {
        pixel[slot] = value(bytes);
    }
}

/// Repeats the edge of `rect` outwards, so that no filter darkens the edge of a data window.
fn extend_edges(image: &mut Pixels, rect: Rect) {
    let view = image.view_mut();
    let layout = view.layout();
    let pixel = layout.info.channels as usize * layout.sample.bytes();
    let (left, right) = (rect.x as usize * pixel, (rect.x + rect.size.width()) as usize * pixel);
    let (top, bottom) = (rect.y as usize, (rect.y + rect.size.height()) as usize);
    let (bytes, stride) = (view.into_bytes(), layout.row_stride);
    for row in bytes[top * stride..bottom * stride].chunks_exact_mut(stride) {
        (0..left).step_by(pixel).for_each(|x| row.copy_within(left..left + pixel, x));
        (right..stride).step_by(pixel).for_each(|x| row.copy_within(right - pixel..right, x));
    }
    for y in (0..top).chain(bottom..layout.info.size.height() as usize) {
        let nearest = y.clamp(top, bottom - 1) * stride;
        bytes.copy_within(nearest..nearest + stride, y * stride);
    }
}

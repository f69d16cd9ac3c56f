//! Runs a model on overlapping tiles, so that its memory does not grow with the picture.

use std::ops::Range;

use rayon::prelude::*;
use upframe::Image;

use crate::Problem;
use crate::network::{Network, Picture, luma};

/// Tiles start at multiples of this where they can, so that a model's strides fall as they would without tiles.
pub(crate) const ALIGNMENT: usize = 16;
/// Smaller pictures are padded to this, for models that mirror their edges.
const LEAST_SIDE: usize = 16;
/// The most tiles that run at once. Each also spreads over the threads that are idle.
const AT_ONCE: usize = 8;

/// What a model does to a picture's size, and the tiles chosen for it. Lengths are in input pixels.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Tiling {
    /// The input's width and height, where the model fixes them.
    pub fixed: [Option<usize>; 2],
    /// What free sides must be multiples of.
    pub multiple: usize,
    pub scale: usize,
    /// Output pixels that unpadded convolutions take off each edge.
    pub crop: usize,
    /// The largest input.
    pub window: [usize; 2],
    pub overlap: usize,
    /// How far either side of a cut two tiles are mixed.
    pub fade: usize,
}

/// A tile along one axis.
struct Span {
    /// The first pixel that it has an answer for.
    start: usize,
    /// Where it takes over from the last one and hands over to the next.
    cuts: [Option<usize>; 2],
    /// The pixels that it contributes to.
    used: Range<usize>,
}

impl Span {
    /// Its share at a position. The shares of all spans add up to 1.
    fn share(&self, at: f32, fade: usize) -> f32 {
        let past = |cut: usize| (0.5 + (at - cut as f32) / (2 * fade) as f32).clamp(0.0, 1.0);
        self.cuts[0].map_or(1.0, past) - self.cuts[1].map_or(0.0, past)
    }
}

impl Tiling {
    /// The smallest input of at least this size that the model takes, or its fixed size.
    pub fn input_size(&self, size: [usize; 2]) -> [usize; 2] {
        [0, 1].map(|axis| self.fixed[axis].unwrap_or(size[axis].next_multiple_of(self.multiple)))
    }

    /// Input pixels at each edge that get no whole answer.
    pub fn border(&self) -> usize {
        self.crop.div_ceil(self.scale)
    }

    /// The pixels that a whole window answers for.
    pub fn covered(&self, axis: usize) -> usize {
        self.window[axis] - 2 * self.border()
    }

    fn spans(&self, axis: usize, length: usize) -> Vec<Span> {
        let room = self.covered(axis) - 2 * self.overlap;
        let aligned = (1..=room).rev().find(|step| step % ALIGNMENT == 0 && step % self.multiple == 0);
        let step = aligned.unwrap_or(room);
        let count = 1 + length.saturating_sub(self.covered(axis)).div_ceil(step);
        let span = |i: usize| {
            let cuts = [i, i + 1].map(|i| (1..count).contains(&i).then_some(i * step + self.overlap));
            Span {
                start: i * step,
                cuts,
                used: cuts[0].map_or(0, |cut| cut - self.fade)..cuts[1].map_or(length, |cut| cut + self.fade),
            }
        };
        (0..count).map(span).collect()
    }

    /// Adds the model's answer to a black image, which has the picture's size or the model's scale.
    pub fn run(&self, network: &Network, picture: &Image, answer: &mut Image) -> Result<(), Problem> {
        let [width, height] = <[u32; 2]>::from(picture.size()).map(|side| side as usize);
        let (columns, rows) = (self.spans(0, width), self.spans(1, height));
        let tiles: Vec<_> = rows.iter().flat_map(|row| columns.iter().map(move |column| [column, row])).collect();
        let scale = answer.size().width() as usize / width;
        network.threads.run(|| {
            for batch in tiles.chunks(AT_ONCE) {
                let parts = batch.par_iter().map(|&tile| self.tile(network, picture, tile, scale));
                for (part, [column, row]) in parts.collect::<Result<Vec<_>, _>>()?.iter().zip(batch) {
                    for (y, values) in part.pixels.chunks(part.size[0]).enumerate() {
                        let start = ((row.used.start * scale + y) * width + column.used.start) * scale * 3;
                        answer.samples_mut()[start..]
                            .iter_mut()
                            .zip(values.as_flattened())
                            .for_each(|(sum, value)| *sum += value);
                    }
                }
            }
            Ok(())
        })
    }

    /// One tile's share of the answer, at `scale`.
    fn tile(&self, network: &Network, picture: &Image, spans: [&Span; 2], scale: usize) -> Result<Picture, Problem> {
        let (sides, border) = (<[u32; 2]>::from(picture.size()).map(|side| side as usize), self.border());
        let source = |x: usize, y: usize| {
            let pixel = picture.pixel(x.min(sides[0] - 1) as u32, y.min(sides[1] - 1) as u32);
            [pixel[0], pixel[1], pixel[2]]
        };
        let wanted =
            [0, 1].map(|axis| ((sides[axis] - spans[axis].start).max(LEAST_SIDE) + 2 * border).min(self.window[axis]));
        let size = self.input_size(wanted);
        let input = Picture::from_fn(size, |x, y| {
            source((spans[0].start + x).saturating_sub(border), (spans[1].start + y).saturating_sub(border))
        });
        let (output, is_luma) = network.run(&input)?;
        if output.size != size.map(|side| side * self.scale - 2 * self.crop) {
            return Err(Problem::Failed(format!("{size:?} pixels became {:?}, unlike smaller pictures", output.size)));
        }

        let merged = self.scale / scale;
        let corner = spans.map(|span| (span.used.start - span.start + border) * self.scale - self.crop);
        let shares = spans.map(|span| {
            let share = |i| span.share(span.used.start as f32 + (i as f32 + 0.5) / scale as f32, self.fade);
            (0..span.used.len() * scale).map(share).collect::<Vec<_>>()
        });
        Ok(Picture::from_fn([shares[0].len(), shares[1].len()], |x, y| {
            let mut mean = [0.0; 3];
            for row in 0..merged {
                for pixel in
                    &output.pixels[(corner[1] + y * merged + row) * output.size[0] + corner[0] + x * merged..][..merged]
                {
                    mean = [0, 1, 2].map(|c| mean[c] + pixel[c] / (merged * merged) as f32);
                }
            }
            if is_luma {
                let colour = source(spans[0].used.start + x / scale, spans[1].used.start + y / scale);
                mean = colour.map(|value| value + mean[0] - luma(colour));
            }
            mean.map(|value| value * shares[0][x] * shares[1][y])
        }))
    }
}

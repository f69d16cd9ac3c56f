//! Moves rows between interleaved images of any sample type and rings of float planes.

use std::ops::Range;

use half::f16;
use upframe_core::{Describe, Layout, Sample, SampleType, View};

use super::lanes::{Job, Lanes, MAX_LANES};
use super::ring::Ring;
use crate::{Real, Vector, each};

/// A sample type's conversions to and from floats.
trait Convert: Sample {
    fn to_f32(self) -> f32;
    fn load<L: Lanes>(lanes: L, from: &[Self]) -> L::F;
    fn store<L: Lanes>(lanes: L, value: L::F, to: &mut [Self]);
}

impl Convert for f32 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        self
    }

    #[inline(always)]
    fn load<L: Lanes>(lanes: L, from: &[f32]) -> L::F {
        lanes.load(from)
    }

    #[inline(always)]
    fn store<L: Lanes>(lanes: L, value: L::F, to: &mut [f32]) {
        lanes.store(value, to);
    }
}

impl Convert for f16 {
    #[inline(always)]
    fn to_f32(self) -> f32 {
        self.into()
    }

    #[inline(always)]
    fn load<L: Lanes>(lanes: L, from: &[f16]) -> L::F {
        lanes.load_half(from)
    }

    /// Finite values stay finite.
    #[inline(always)]
    fn store<L: Lanes>(lanes: L, value: L::F, to: &mut [f16]) {
        lanes.store_half(Real::select(value.is_finite(), value.within(-65504.0, 65504.0), value), to);
    }
}

macro_rules! integers {
    ($($type:ty)*) => {$(
        impl Convert for $type {
            #[inline(always)]
            fn to_f32(self) -> f32 {
                f32::from(self) / f32::from(Self::MAX)
            }

            #[inline(always)]
            fn load<L: Lanes>(lanes: L, from: &[Self]) -> L::F {
                let (from, mut floats) = (&from[..L::LEN], [0.0; MAX_LANES]);
                for i in 0..L::LEN {
                    floats[i] = f32::from(from[i]);
                }
                lanes.load(&floats) / f32::from(Self::MAX)
            }

            #[inline(always)]
            fn store<L: Lanes>(lanes: L, value: L::F, to: &mut [Self]) {
                let (to, mut whole) = (&mut to[..L::LEN], [0; MAX_LANES]);
                let value = Real::select(value.is_nan(), value.constant(0.0), value);
                lanes.store_int(value.within(0.0, 1.0).affine(Self::MAX.into(), 0.5), &mut whole);
                for i in 0..L::LEN {
                    to[i] = whole[i] as Self;
                }
            }
        }
    )*};
}
integers!(u8 u16);

/// Evaluates `$body` with `$type` standing for the sample type.
macro_rules! with_sample {
    ($sample:expr, $type:ident => $body:expr) => {
        with_sample!($sample, $type => $body; F32 f32, F16 f16, U16 u16, U8 u8)
    };
    ($sample:expr, $type:ident => $body:expr; $($name:ident $rust:ty),*) => {
        match $sample {
            $(SampleType::$name => {
                type $type = $rust;
                $body
            })*
        }
    };
}

macro_rules! with_format {
    ($layout:expr, $function:ident $arguments:tt) => {
        with_sample!($layout.sample, T => match $layout.info.channels {
            1 => $function::<L, T, 1> $arguments,
            2 => $function::<L, T, 2> $arguments,
            3 => $function::<L, T, 3> $arguments,
            _ => $function::<L, T, 4> $arguments,
        })
    };
}

/// Reads the texels at `xs` and `ys`, limited to the image, into a plane for each channel.
pub(crate) fn gather(view: &View<'_>, xs: &[i32], ys: &[i32], planes: &mut [[f32; MAX_LANES]]) {
    let (size, channels) = (view.info().size, view.info().channels as usize);
    let (last_x, last_y) = (size.width() as i32 - 1, size.height() as i32 - 1);
    with_sample!(view.layout().sample, T => {
        let (values, stride) = (bytemuck::cast_slice::<u8, T>(view.into_bytes()), view.layout().row_stride / size_of::<T>());
        for (lane, (x, y)) in xs.iter().zip(ys).enumerate() {
            let start = *y.clamp(&0, &last_y) as usize * stride + *x.clamp(&0, &last_x) as usize * channels;
            for (plane, value) in planes.iter_mut().zip(&values[start..start + channels]) {
                plane[lane] = Convert::to_f32(*value);
            }
        }
    });
}

/// Brings rows of a view into its ring.
pub(crate) struct Import<'a> {
    pub view: &'a View<'a>,
    pub ring: &'a Ring<'a>,
    pub rows: Range<i32>,
}

impl Job for Import<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        for y in self.rows {
            with_format!(self.view.layout(), import(lanes, self.view.row(y as u32), *self.ring, y));
            self.ring.pad(lanes, y);
        }
    }
}

#[inline(always)]
fn import<L: Lanes, T: Convert, const C: usize>(lanes: L, row: &[u8], ring: Ring<'_>, y: i32) {
    let mut last = [T::zeroed(); 4 * MAX_LANES];
    for (i, mut pixels) in bytemuck::cast_slice::<u8, T>(row).chunks(C * L::LEN).enumerate() {
        if pixels.len() < C * L::LEN {
            last[..pixels.len()].copy_from_slice(pixels);
            pixels = &last;
        }
        let planes = split::<L, C>(lanes, each!(|c| T::load(lanes, &pixels[c * L::LEN..])));
        for c in 0..C {
            ring.store(lanes, c, (i * L::LEN) as i32, y, planes[c]);
        }
    }
}

/// Writes the start of a ring's row to interleaved pixels.
pub(crate) struct Export<'a> {
    pub ring: &'a Ring<'a>,
    pub layout: &'a Layout,
    pub pixels: &'a mut [u8],
    pub y: i32,
}

impl Job for Export<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        with_format!(self.layout, export(lanes, *self.ring, self.pixels, self.y));
    }
}

#[inline(always)]
fn export<L: Lanes, T: Convert, const C: usize>(lanes: L, ring: Ring<'_>, row: &mut [u8], y: i32) {
    let mut last = [T::zeroed(); 4 * MAX_LANES];
    for (i, pixels) in bytemuck::cast_slice_mut::<u8, T>(row).chunks_mut(C * L::LEN).enumerate() {
        let parts = join::<L, C>(lanes, each!(|c| ring.load(lanes, c, (i * L::LEN) as i32, 0, y)));
        let short = pixels.len() < C * L::LEN;
        let to = if short { &mut last[..C * L::LEN] } else { &mut pixels[..C * L::LEN] };
        for c in 0..C {
            T::store(lanes, parts[c], &mut to[c * L::LEN..]);
        }
        if short {
            pixels.copy_from_slice(&last[..pixels.len()]);
        }
    }
}

/// Pads a ring's row.
pub(crate) struct Pad<'a>(pub &'a Ring<'a>, pub i32);

impl Job for Pad<'_> {
    #[inline(always)]
    fn run<L: Lanes>(self, lanes: L) {
        self.0.pad(lanes, self.1);
    }
}

/// From consecutive pixels to a vector for each channel.
#[inline(always)]
fn split<L: Lanes, const C: usize>(lanes: L, mut v: Vector<L::F, C>) -> Vector<L::F, C> {
    if C == 3 {
        return reorder(lanes, v, true);
    }
    for _ in 0..C / 2 {
        let from = v;
        for i in 0..C / 2 {
            (v[i], v[i + C / 2]) = lanes.deinterleave(from[2 * i], from[2 * i + 1]);
        }
    }
    v
}

/// The inverse of [`split`].
#[inline(always)]
pub(super) fn join<L: Lanes, const C: usize>(lanes: L, mut v: Vector<L::F, C>) -> Vector<L::F, C> {
    if C == 3 {
        return reorder(lanes, v, false);
    }
    for _ in 0..C / 2 {
        let from = v;
        for i in 0..C / 2 {
            (v[2 * i], v[2 * i + 1]) = lanes.interleave(from[i], from[i + C / 2]);
        }
    }
    v
}

/// Splits or joins any number of channels: each result picks its lanes from every source with constant patterns.
#[inline(always)]
fn reorder<L: Lanes, const C: usize>(lanes: L, from: Vector<L::F, C>, split: bool) -> Vector<L::F, C> {
    each!(|to| {
        let (mut vectors, mut positions) = ([0.0; MAX_LANES], [0.0; MAX_LANES]);
        for lane in 0..L::LEN {
            let flat = to * L::LEN + lane;
            let source = if split { lane * C + to } else { flat % C * L::LEN + flat / C };
            (vectors[lane], positions[lane]) = ((source / L::LEN) as f32, (source % L::LEN) as f32);
        }
        let (vectors, pattern) = (lanes.load(&vectors), lanes.pattern(lanes.load(&positions)));
        let mut result = lanes.permute(from[0], pattern);
        for c in 1..C {
            result = Real::select(vectors.above(c as f32 - 0.5), lanes.permute(from[c], pattern), result);
        }
        result
    })
}

//! What the code from `source.rs` calls. It is no module of the trainer: its text goes at the top of that code.
//!
//! The caller promises that every image has room for whole vectors of pixels, and that all pointers are valid.

#![feature(portable_simd)]
#![allow(unused, reason = "a kernel uses only some of this")]

use std::array::from_fn;
use std::simd::prelude::*;
use std::simd::*;

const LANES: usize = 16;
type V = Simd<f32, LANES>;
type M = Mask<i32, LANES>;

/// The same as in `compiled.rs`.
#[repr(C)]
pub struct Image {
    values: *mut [f32; 4],
    gradients: *mut [f32; 4],
    width: i32,
    height: i32,
}

// Functions in place of operators and methods, because the compiler takes far longer to resolve those.
macro_rules! functions {
    ($($name:ident($($argument:ident: $type:ty),*) -> $result:ty = $body:expr;)*) => {$(
        #[inline]
        fn $name($($argument: $type),*) -> $result {
            $body
        }
    )*};
}

functions! {
    splat(a: f32) -> V = V::splat(a);
    bits(a: u32) -> V = splat(f32::from_bits(a));
    uniform(uniforms: *const f32, i: usize) -> V = splat(unsafe { *uniforms.add(i) });
    neg(a: V) -> V = -a;
    abs(a: V) -> V = a.abs();
    sqrt(a: V) -> V = a.sqrt();
    floor(a: V) -> V = a.floor();
    log2(a: V) -> V = a.log2();
    exp2(a: V) -> V = a.exp2();
    isfinite(a: V) -> M = a.is_finite();
    isnan(a: V) -> M = a.is_nan();
    not(a: M) -> M = !a;
    add(a: V, b: V) -> V = a + b;
    sub(a: V, b: V) -> V = a - b;
    mul(a: V, b: V) -> V = a * b;
    div(a: V, b: V) -> V = a / b;
    min(a: V, b: V) -> V = select(lt(a, b), a, b);
    max(a: V, b: V) -> V = select(lt(b, a), a, b);
    lt(a: V, b: V) -> M = a.simd_lt(b);
    le(a: V, b: V) -> M = a.simd_le(b);
    and(a: M, b: M) -> M = a & b;
    or(a: M, b: M) -> M = a | b;
    fma(a: V, b: V, c: V) -> V = a.mul_add(b, c);
    select(mask: M, yes: V, no: V) -> V = mask.select(yes, no);
    only(mask: M, a: V) -> V = select(mask, a, splat(0.0));
    subtract_bits(a: V, from: u32, shift: u32) -> V = V::from_bits(Simd::splat(from) - (a.to_bits() >> shift));
}

/// The columns and rows of the pixels from `first` on.
#[inline]
fn position(first: usize, width: usize) -> [V; 2] {
    let pixels = V::from_array(from_fn(|lane| lane as f32)) + splat(first as f32);
    let rows = ((pixels + splat(0.5)) / splat(width as f32)).floor();
    [pixels - rows * splat(width as f32), rows]
}

/// Where each pixel's texel starts, in bytes.
#[inline]
fn offsets(image: &Image, x: V, y: V, dx: i32, dy: i32) -> Simd<i32, LANES> {
    let inside = |at: V, by: i32, size: i32| min(max(at + splat(by as f32), splat(0.0)), splat((size - 1) as f32));
    let index = fma(inside(y, dy, image.height), splat(image.width as f32), inside(x, dx, image.width));
    (unsafe { index.to_int_unchecked::<i32>() }) << 4
}

/// From texels to their four planes.
#[inline]
fn split(texels: &[[f32; 4]; LANES]) -> [V; 4] {
    let v: [V; 4] = from_fn(|k| V::from_slice(texels[4 * k..].as_flattened()));
    let ((even, odd), (more_even, more_odd)) = (v[0].deinterleave(v[1]), v[2].deinterleave(v[3]));
    let ((r, b), (g, a)) = (even.deinterleave(more_even), odd.deinterleave(more_odd));
    [r, g, b, a]
}

/// The inverse of [`split`].
#[inline]
fn join(planes: &[V; 4]) -> [[f32; 4]; LANES] {
    let (even, odd) = (planes[0].interleave(planes[2]), planes[1].interleave(planes[3]));
    let ((a, b), (c, d)) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
    unsafe { std::mem::transmute([a, b, c, d]) }
}

#[inline(never)]
fn gather(image: &Image, offsets: &[i32; LANES]) -> [V; 4] {
    let texel = |i: usize| f32x4::from_array(unsafe { *image.values.byte_offset(offsets[i] as isize) });
    let pair = |i: usize| simd_swizzle!(texel(i), texel(i + 1), [0, 1, 2, 3, 4, 5, 6, 7]);
    let four = |i: usize| simd_swizzle!(pair(i), pair(i + 2), [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15]);
    split(&unsafe { std::mem::transmute([four(0), four(4), four(8), four(12)]) })
}

/// The adjoint of [`gather`].
#[inline(never)]
fn scatter(image: &Image, offsets: &[i32; LANES], planes: [V; 4]) {
    let (gradients, texels) = (image.gradients, join(&planes));
    if !gradients.is_null() {
        for (&offset, &texel) in offsets.iter().zip(std::hint::black_box(&texels)) {
            let total = unsafe { &mut *gradients.byte_offset(offset as isize) };
            *total = (f32x4::from_array(*total) + f32x4::from_array(texel)).to_array();
        }
    }
}

#[inline]
fn store(image: &Image, first: usize, planes: [V; 4]) {
    unsafe { *image.values.add(first).cast() = join(&planes) };
}

/// The adjoint of [`store`].
#[inline]
fn stored_gradient(image: &Image, first: usize) -> [V; 4] {
    split(unsafe { &*image.gradients.add(first).cast() })
}

#[inline(never)]
fn dense<const I: usize, const O: usize>(weights: *const f32, at: usize, inputs: &[V; I]) -> [V; O] {
    let weight = |row: usize, o: usize| uniform(weights, at + row * O + o);
    let mut sums = from_fn(|o| weight(0, o));
    for i in 0..I {
        for o in 0..O {
            sums[o] = fma(inputs[i], weight(i + 1, o), sums[o]);
        }
    }
    sums
}

/// Adds to the weights' `totals`, which have room for a vector beyond the last, and returns the inputs' gradients.
#[inline(never)]
fn dense_gradient<const I: usize, const O: usize>(
    weights: *const f32,
    totals: *mut f32,
    at: usize,
    inputs: &[V; I],
    outputs: &[V; O],
) -> [V; I] {
    for first in (0..O).step_by(LANES) {
        let mut by_pixel: [V; LANES] = from_fn(|o| outputs.get(first + o).copied().unwrap_or_default());
        for _ in 0..LANES.ilog2() {
            let from = by_pixel;
            for i in 0..LANES / 2 {
                (by_pixel[2 * i], by_pixel[2 * i + 1]) = from[i].interleave(from[i + LANES / 2]);
            }
        }
        for (row, input) in [splat(1.0)].iter().chain(inputs).enumerate() {
            let input = std::hint::black_box(input.as_array());
            let sum = (0..LANES).fold(splat(0.0), |sum, lane| fma(splat(input[lane]), by_pixel[lane], sum));
            let total = unsafe { &mut *totals.add(at + row * O + first).cast::<[f32; LANES]>() };
            *total = (V::from_array(*total) + sum).to_array();
        }
    }
    let mut sums = [splat(0.0); I];
    for o in 0..O {
        for i in 0..I {
            sums[i] = fma(outputs[o], uniform(weights, at + (i + 1) * O + o), sums[i]);
        }
    }
    sums
}

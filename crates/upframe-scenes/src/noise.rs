//! Hashes and periodic noise.

use glam::{FloatExt, Vec2, vec2};

/// `floor` without the library call that baseline x86-64 needs for it.
#[inline]
pub fn floor(x: f32) -> i32 {
    let whole = x as i32;
    whole.wrapping_sub(i32::from(whole as f32 > x))
}

/// The part of `x` above its floor.
#[inline]
pub fn fract(x: f32) -> f32 {
    x - floor(x) as f32
}

/// Mixes the bits of a word, with the constants of Wellons's `lowbias32`.
#[inline]
pub fn scramble(word: u32) -> u32 {
    let word = (word ^ word >> 16).wrapping_mul(0x7feb_352d);
    let word = (word ^ word >> 15).wrapping_mul(0x846c_a68b);
    word ^ word >> 16
}

/// A word as a fraction, at least 0 and below 1.
#[inline]
pub fn unit(word: u32) -> f32 {
    (word >> 8) as f32 / (1 << 24) as f32
}

/// A value from 0 to 1 for each lattice point.
#[inline]
pub fn hash(x: i32, y: i32, seed: u32) -> f32 {
    unit(scramble((x as u32).wrapping_mul(0x9e37_79b1) ^ (y as u32).wrapping_mul(0x85eb_ca77) ^ seed))
}

/// Smooth value noise that repeats over the unit square, with `cells` (powers of two) along its sides.
fn value(p: Vec2, cells: [i32; 2], seed: u32) -> f32 {
    let p = p * vec2(cells[0] as f32, cells[1] as f32);
    let (x, y) = (floor(p.x), floor(p.y));
    let f = p - vec2(x as f32, y as f32);
    let f = f * f * (3.0 - 2.0 * f);
    let at = |i: i32, j: i32| hash((x + i) & (cells[0] - 1), (y + j) & (cells[1] - 1), seed);
    at(0, 0).lerp(at(1, 0), f.x).lerp(at(0, 1).lerp(at(1, 1), f.x), f.y)
}

/// Octaves of noise around 0.5, each `gain` times the last. A gain of 1 has the 1/f spectrum of photographs.
pub fn fractal(p: Vec2, cells: [i32; 2], octaves: u32, gain: f32, seed: u32) -> f32 {
    let (mut sum, mut power, mut weight) = (0.0, 0.0, 1.0);
    for octave in 0..octaves {
        let shifted = p + 0.137 * octave as f32;
        sum += weight * (value(shifted, cells.map(|n| n << octave), seed.wrapping_add(octave * 7919)) - 0.5);
        power += weight * weight;
        weight *= gain;
    }
    0.5 + sum / power.sqrt()
}

/// Worley's cellular noise: how far inside its cell `p` lies, and a random value for that cell.
pub fn cellular(p: Vec2, cells: i32, seed: u32) -> (f32, f32) {
    let p = p * cells as f32;
    let (mut nearest, mut second, mut label) = (9.0, 9.0f32, 0.0);
    for k in 0..9 {
        let (x, y) = (floor(p.x) + k % 3 - 1, floor(p.y) + k / 3 - 1);
        let random = |salt: u32| hash(x & (cells - 1), y & (cells - 1), seed ^ salt);
        let distance = p.distance(vec2(x as f32 + random(0x1234_5678), y as f32 + random(0x7654_3210)));
        second = second.min(distance.max(nearest));
        if distance < nearest {
            (nearest, label) = (distance, random(0));
        }
    }
    (second - nearest, label)
}

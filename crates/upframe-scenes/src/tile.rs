//! Photograph-like textures, baked on first use and read as a renderer reads its finest mip level.

use std::sync::OnceLock;

use glam::{Vec2, Vec4, vec2};

use crate::dice::Dice;
use crate::noise::{cellular, floor, fract, fractal, hash};

/// Texels along a side.
pub const SIDE: i32 = 256;
const VARIANTS: usize = 4;

/// What a tile looks like.
#[derive(Clone, Copy)]
pub enum Look {
    Clouds,
    Grain,
    Marble,
    Stones,
    Gravel,
    Bricks,
    Planks,
    Fabric,
    Panels,
    /// Discs of all sizes that hide one another: the dead-leaves model of natural pictures (Lee et al. 2001).
    Collage,
}

impl Look {
    pub const ALL: [Self; 10] = [
        Self::Clouds,
        Self::Grain,
        Self::Marble,
        Self::Stones,
        Self::Gravel,
        Self::Bricks,
        Self::Planks,
        Self::Fabric,
        Self::Panels,
        Self::Collage,
    ];

    pub fn tile(self, variant: u32) -> &'static Tile {
        static TILES: [OnceLock<Tile>; Look::ALL.len() * VARIANTS] = [const { OnceLock::new() }; _];
        let variant = variant as usize % VARIANTS;
        let index = self as usize * VARIANTS + variant;
        TILES[index].get_or_init(|| self.bake(variant as i32, Dice::new(index as u64)))
    }

    fn bake(self, variant: i32, mut dice: Dice) -> Tile {
        let seed = dice.seed();
        let centre = |i: i32| (vec2((i % SIDE) as f32, (i / SIDE) as f32) + 0.5) / SIDE as f32;
        let mut field: Vec<Vec2> = (0..SIDE * SIDE).map(|i| self.texel(centre(i), variant, seed)).collect();
        if matches!(self, Self::Collage) {
            scatter_discs(&mut field, &mut dice);
        }
        let texel = |i: i32| {
            let at = |dx: i32, dy: i32| field[index(i % SIDE + dx, i / SIDE + dy)];
            let slope = 0.5 + 0.5 * vec2(at(1, 0).x - at(-1, 0).x, at(0, 1).x - at(0, -1).x);
            [at(0, 0).x, at(0, 0).y, slope.x, slope.y].map(|v| (v * 255.0 + 0.5) as u8)
        };
        Tile((0..SIDE * SIDE).map(texel).collect())
    }

    /// Brightness, and how much of a second hue is mixed in.
    fn texel(self, p: Vec2, variant: i32, seed: u32) -> Vec2 {
        let grain = fractal(p, [16, 16], 5, 0.9, seed) - 0.5;
        let patches = fractal(p, [4, 4], 4, 0.6, !seed);
        let blocks = |columns: i32, rows: i32, joint: f32| {
            let row = floor(p.y * rows as f32);
            let x = p.x * columns as f32 + 0.5 * (row & 1) as f32;
            let inset = (0.5 - (fract(x) - 0.5).abs()) / columns as f32;
            let inset = inset.min((0.5 - (fract(p.y * rows as f32) - 0.5).abs()) / rows as f32);
            ((inset * SIDE as f32 / joint).min(1.0).powi(2), hash(floor(x) % columns, row, seed))
        };
        match self {
            Self::Clouds => vec2(fractal(p, [4, 4], 6, 0.5 + 0.08 * variant as f32, seed), patches),
            Self::Grain | Self::Collage => vec2(fractal(p, [4, 4], 7, 0.8 + 0.13 * variant as f32, seed), patches),
            Self::Marble => {
                let warped = p + 0.15 * vec2(patches, fractal(p, [4, 4], 5, 0.55, seed ^ 99));
                let veins = (fractal(warped, [2, 4 << (variant & 1)], 4, 0.55, seed) - 0.5).abs();
                vec2(1.5 * veins.sqrt() + 0.2 * grain, patches)
            }
            Self::Stones | Self::Gravel => {
                let cells = if matches!(self, Self::Stones) { 8 } else { 32 } << (variant & 1);
                let (inset, label) = cellular(p + (0.1 * grain + 0.4 * patches) / cells as f32, cells, seed);
                let body = (inset * (4 + 2 * variant) as f32).min(1.0);
                vec2(body * (0.4 + 0.5 * label + 0.45 * grain), fract(label * 17.0))
            }
            Self::Bricks => {
                let (body, label) = blocks(4 + 2 * variant, 12 + 6 * variant, 1.6 + grain);
                let mortar = if variant & 1 == 0 { 0.05 } else { 0.95 };
                vec2(mortar + body * (0.3 + 0.35 * label + 0.5 * grain - mortar), body * fract(label * 13.0))
            }
            Self::Planks => {
                let (body, label) = blocks(1 + variant / 2, 8 + 4 * variant, 1.2);
                let fibres = fractal(p + vec2(label, 0.02 * patches), [4, 64], 3, 0.8, seed);
                vec2(body * (0.15 + 0.3 * label + 0.55 * fibres), label)
            }
            Self::Fabric => {
                let thread = p * (32 + 16 * variant) as f32;
                let across = if (floor(thread.x) + floor(thread.y)) & 1 == 0 { thread.x } else { thread.y };
                let band = |t: f32| hash(floor(t * 16.0), 0, seed).round();
                vec2(0.85 - 1.2 * (fract(across) - 0.5).abs() + 0.4 * grain, 0.5 * (band(p.x) + band(p.y)))
            }
            Self::Panels => {
                let (body, label) = blocks(3 + variant, 4 + 2 * variant, 1.5);
                let (slot, detail) = blocks(16, 64, 1.5);
                let vent = if label > 0.7 || detail > 0.96 { slot } else { 1.0 };
                vec2(body * vent * (0.5 + 0.3 * label + 0.15 * grain), patches + grain - 0.2)
            }
        }
    }
}

fn scatter_discs(field: &mut [Vec2], dice: &mut Dice) {
    let grain = field.to_vec();
    for _ in 0..5000 {
        let radius = 1.8 / (dice.unit() + 0.0012).sqrt();
        let (x, y) = (dice.count(0, 255) as i32, dice.count(0, 255) as i32);
        let (paint, rough, turn) = (vec2(dice.unit(), dice.unit()), dice.range(0.0, 0.5), dice.heading());
        let (ramp, squash) = (dice.heading() * 0.2 / radius, vec2(1.0, dice.scale(1.0, 3.0)));
        let reach = radius as i32 + 1;
        for (dx, dy) in (-reach..=reach).flat_map(|dy| (-reach..=reach).map(move |dx| (dx, dy))) {
            let (offset, i) = (vec2(dx as f32, dy as f32), index(x + dx, y + dy));
            let cover = (radius - (turn.rotate(offset) * squash).length()).clamp(0.0, 1.0);
            field[i] = field[i].lerp(paint + ramp.dot(offset) + rough * (grain[i] - 0.5), cover);
        }
    }
}

#[inline]
fn index(x: i32, y: i32) -> usize {
    ((y & (SIDE - 1)) * SIDE + (x & (SIDE - 1))) as usize
}

/// A repeating texture of brightness, second hue, and the slope of the brightness along each axis.
pub struct Tile(Vec<[u8; 4]>);

impl Tile {
    /// The four values, 0 to 1, interpolated at `p` in texels.
    #[inline]
    pub fn sample(&self, p: Vec2) -> Vec4 {
        let (x, y) = (floor(p.x), floor(p.y));
        let f = p - vec2(x as f32, y as f32);
        let at = |i, j| {
            let [a, b, c, d] = self.0[index(x.wrapping_add(i), y.wrapping_add(j))];
            Vec4::new(a.into(), b.into(), c.into(), d.into())
        };
        at(0, 0).lerp(at(1, 0), f.x).lerp(at(0, 1).lerp(at(1, 1), f.x), f.y) * (1.0 / 255.0)
    }
}

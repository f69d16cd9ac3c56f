//! What surfaces look like.

use glam::{Vec2, Vec3A, vec2, vec3a};

use crate::animation::Dimmer;
use crate::noise::{floor, fract, hash};
use crate::text::in_letter;
use crate::tile::{Look, Tile};

/// A plane wave in the mix of two colours.
#[derive(Clone, Copy)]
pub struct Grating {
    pub frequency: Vec2,
    pub phase: f32,
    pub amplitude: Vec3A,
}

/// How a material's two colours are laid out.
#[derive(Clone)]
pub enum Pattern {
    Plain,
    /// A baked tile, in texels, with the hue that it mixes in and the strength of its relief.
    Tile {
        tile: &'static Tile,
        hue: Vec3A,
        relief: f32,
    },
    Checks,
    /// The share of each period that the first colour takes.
    Stripes(f32),
    /// The width of the lines.
    Grid(f32),
    Gratings(Vec<Grating>),
    /// Centred lines of text, one unit a letter.
    Text(&'static [&'static str]),
    /// Endless random words, one unit a letter.
    Print(u32),
}

#[derive(Clone)]
pub struct Material {
    pub pattern: Pattern,
    pub colours: [Vec3A; 2],
    /// Pattern units in one unit of length, as a complex number, so that it also turns the pattern.
    pub frequency: Vec2,
    /// Pattern units a frame. Motion vectors do not show it.
    pub scroll: Vec2,
    pub roughness: f32,
    pub metal: bool,
    /// Above zero, the surface gives off its colour times this and reflects nothing.
    pub glow: f32,
    pub dimmer: Dimmer,
}

/// sin(2π `turns`), to about 0.001.
#[inline]
pub fn sine(turns: f32) -> f32 {
    let x = 1.0 - 2.0 * fract(turns);
    let parabola = 4.0 * x * (1.0 - x.abs());
    parabola * (0.775 + 0.225 * parabola.abs())
}

impl Material {
    pub fn plain(colour: impl Into<Vec3A>) -> Self {
        let colour = colour.into();
        Self::patterned(Pattern::Plain, colour, colour, 1.0)
    }

    pub fn patterned(pattern: Pattern, first: impl Into<Vec3A>, second: impl Into<Vec3A>, frequency: f32) -> Self {
        Self {
            pattern,
            colours: [first.into(), second.into()],
            frequency: vec2(frequency, 0.0),
            scroll: Vec2::ZERO,
            roughness: 0.7,
            metal: false,
            glow: 0.0,
            dimmer: Dimmer::STEADY,
        }
    }

    /// A tile from `dark` to `light`, with `texels` in one unit of length.
    pub fn tiled(look: Look, variant: u32, dark: [f32; 3], light: [f32; 3], texels: f32) -> Self {
        let pattern = Pattern::Tile { tile: look.tile(variant), hue: vec3a(1.0, 0.82, 0.68), relief: 0.8 };
        Self::patterned(pattern, dark, light, texels)
    }

    pub fn rough(self, roughness: f32) -> Self {
        Self { roughness, ..self }
    }

    pub fn metallic(self, roughness: f32) -> Self {
        Self { roughness, metal: true, ..self }
    }

    pub fn glowing(self, glow: f32) -> Self {
        Self { glow, ..self }
    }

    /// The colour at `uv`, and the slope of the relief there.
    #[inline]
    pub fn paint(&self, uv: Vec2, time: f32) -> (Vec3A, Vec2) {
        let p = self.frequency.rotate(uv) + self.scroll * time;
        let [first, second] = self.colours;
        let is_second = match &self.pattern {
            Pattern::Plain => false,
            Pattern::Tile { tile, hue, relief } => {
                let texel = tile.sample(p);
                let colour = first.lerp(second, texel.x * texel.x) * Vec3A::ONE.lerp(*hue, texel.y);
                return (colour, (vec2(texel.z, texel.w) - 0.5) * (2.0 * relief));
            }
            Pattern::Gratings(gratings) => {
                let wave = |g: &Grating| g.amplitude * sine(g.frequency.dot(p) + g.phase);
                let mix = gratings.iter().map(wave).sum::<Vec3A>() + 0.5;
                return (first + (second - first) * mix, Vec2::ZERO);
            }
            Pattern::Checks => (floor(p.x) ^ floor(p.y)) & 1 == 1,
            Pattern::Stripes(share) => fract(p.x) > *share,
            Pattern::Grid(width) => fract(p.x).min(fract(p.y)) < *width,
            Pattern::Text(lines) => lettering(p + vec2(0.0, -0.5 * LEADING * lines.len() as f32), |x, row| {
                let line = lines.get(usize::try_from(row).ok()?)?.as_bytes();
                let x = x + 0.5 * line.len() as f32;
                Some((*line.get(usize::try_from(floor(x)).ok()?)?, fract(x)))
            }),
            Pattern::Print(seed) => lettering(p, |x, row| {
                const LETTERS: &[u8] = b"aabcdeeefghiiklmnnooprrssttuvwy         ABEGHKMNRSTW0123456789.:";
                Some((LETTERS[(hash(floor(x), row, *seed) * LETTERS.len() as f32) as usize], fract(x)))
            }),
        };
        (if is_second { second } else { first }, Vec2::ZERO)
    }
}

const LEADING: f32 = 1.5;

/// Whether `p` is inked, given the letter at a place in a row and how far across that letter the place is.
#[inline]
fn lettering(p: Vec2, letter_at: impl Fn(f32, i32) -> Option<(u8, f32)>) -> bool {
    let y = -p.y / LEADING;
    letter_at(p.x, floor(y)).is_some_and(|(letter, x)| in_letter(letter, vec2(x, fract(y) * LEADING - 0.3) * 8.0))
}

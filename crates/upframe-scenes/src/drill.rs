//! Flat scenes that are crowded with what ray-traced ones show too seldom to learn from: highlights smaller than a pixel,
//! fences, lines that vanish, sprites and belts without motion vectors, sudden changes of light or picture, and noise of every strength.

use glam::{Vec2, Vec3A, vec2};
use upframe_core::{Camera, Image, JitterOffset, Size};

use crate::dice::Dice;
use crate::noise::{fractal, hash};
use crate::{Guides, Rendered};

/// A texture that slides, in output pixels.
struct Sheet {
    colours: [Vec3A; 2],
    /// Gratings, in radians a pixel; with none it is fractal noise of this cell size.
    waves: Vec<Vec2>,
    cell: f32,
    speed: Vec2,
    /// Whether the motion vectors say so.
    declared: bool,
    reactive: f32,
}

impl Sheet {
    fn new(dice: &mut Dice, fastest: f32, honesty: f32) -> Self {
        let colour = dice.colour();
        let declared = dice.chance(honesty);
        Self {
            colours: [colour, if dice.chance(0.3) { colour } else { dice.colour() }],
            waves: (0..dice.count(0, 3)).map(|_| dice.heading() * dice.scale(0.15, 2.6)).collect(),
            cell: dice.scale(4.0, 30.0),
            speed: dice.heading() * if declared && dice.chance(0.35) { 0.0 } else { dice.scale(0.2, fastest) },
            declared,
            reactive: f32::from(!declared && dice.chance(0.4)),
        }
    }

    fn albedo(&self, p: Vec2) -> Vec3A {
        let share = match self.waves.len() {
            0 => 2.0 * fractal(p / self.cell, [64; 2], 4, 0.8, 1) - 0.5,
            count => 0.5 + 0.5 * self.waves.iter().map(|wave| wave.dot(p).sin()).sum::<f32>() / count as f32,
        };
        self.colours[0].lerp(self.colours[1], share.clamp(0.0, 1.0))
    }
}

/// A disc, a box or a line.
struct Sprite {
    sheet: Sheet,
    centre: Vec2,
    axis: Vec2,
    half: Vec2,
    round: bool,
    /// The distance after which a line repeats, as a fence.
    pitch: Option<f32>,
    /// 0 for one that is lit like the wall.
    glow: f32,
    frames: std::ops::Range<f32>,
}

/// One of a family of flat, seeded scenes. It needs no ray tracing.
pub struct Drill {
    output: Vec2,
    wall: Sheet,
    /// What the wall shows before some frame, with the same depth and motion.
    earlier: Option<(f32, Sheet)>,
    /// The spacing, radius and light of the specks on the wall.
    specks: Option<(f32, f32, Vec3A)>,
    sprites: Vec<Sprite>,
    /// Stripes of shadow: their frequency, their speed and their darkness.
    shadow: (Vec2, Vec2, f32),
    /// The frame at which the light changes in part of the picture, and by what factor.
    switch: (f32, f32),
    /// The chance that a path finds the usual light, and that it finds the rest, with the share that the rest has.
    paths: [f32; 3],
    /// The roughness, if all is seen in a mirror, so that no guide shows the texture.
    mirror: Option<f32>,
}

struct Seen {
    colour: Vec3A,
    /// Zero for what glows.
    albedo: Vec3A,
    distance: f32,
    motion: Vec2,
    reactive: f32,
}

impl Drill {
    /// Framed for `output`, with things that happen around frame `middle`.
    pub fn new(seed: u64, output: Size, middle: u32) -> Self {
        let (dice, output, middle) = (&mut Dice::new(seed), Vec2::from(output.to_f32()), middle as f32);
        let wall = Sheet::new(dice, 5.0, 0.88);
        let sprite = |dice: &mut Dice| {
            let (mut sheet, line) = (Sheet::new(dice, 7.0, 0.5), dice.chance(0.4));
            if line {
                (sheet.declared, sheet.reactive) = (true, 0.0);
                sheet.speed = if dice.chance(0.5) { wall.speed } else { sheet.speed * 0.4 };
            }
            let half = if line {
                vec2(200.0, dice.scale(0.2, 1.0))
            } else {
                vec2(dice.range(3.0, 14.0), dice.range(3.0, 14.0))
            };
            let pitch = (line && dice.chance(0.3)).then(|| dice.scale(3.0, 14.0));
            let end = if pitch.is_none() && dice.chance(if line { 0.5 } else { 0.15 }) {
                middle + dice.spread(4.0)
            } else {
                f32::MAX
            };
            Sprite {
                centre: output * vec2(dice.unit(), dice.unit()) - sheet.speed * middle,
                axis: dice.heading(),
                round: !line && dice.chance(0.5),
                glow: if pitch.is_none() && dice.chance(0.4) { dice.scale(1.0, 30.0) } else { 0.0 },
                frames: if dice.chance(0.1) { middle } else { -1.0 }..end,
                half,
                pitch,
                sheet,
            }
        };
        let sprites = (0..dice.count(0, 6)).map(|_| sprite(dice)).collect();
        Self {
            output,
            specks: dice
                .chance(0.45)
                .then(|| (dice.range(5.0, 22.0), dice.range(0.3, 1.1), dice.tint(0.5) * dice.scale(1.0, 40.0))),
            shadow: (
                dice.heading() * dice.scale(0.05, 0.4),
                if dice.chance(0.4) { dice.heading() * dice.scale(0.5, 4.0) } else { wall.speed },
                if dice.chance(0.5) { dice.range(0.4, 0.9) } else { 0.0 },
            ),
            switch: (middle + dice.spread(4.0), if dice.chance(0.25) { dice.scale(0.15, 5.0) } else { 1.0 }),
            paths: [
                dice.range(0.15, 1.0),
                dice.scale(0.005, 0.1),
                if dice.chance(0.5) { dice.range(0.05, 0.4) } else { 0.0 },
            ],
            mirror: dice.chance(0.3).then(|| dice.range(0.0, 0.08)),
            earlier: dice.chance(0.3).then(|| {
                let Sheet { speed, declared, reactive, .. } = wall;
                (middle + dice.spread(4.0), Sheet { speed, declared, reactive, ..Sheet::new(dice, 5.0, 1.0) })
            }),
            wall,
            sprites,
        }
    }

    fn look(&self, p: Vec2, time: f32) -> Seen {
        let seen = |sheet: &Sheet, glow: f32, light: f32, distance: f32| {
            let paint = sheet.albedo(p - sheet.speed * time);
            let (colour, albedo) = if glow > 0.0 { (paint * glow, Vec3A::ZERO) } else { (paint * light, paint) };
            Seen {
                colour,
                albedo,
                distance,
                motion: -sheet.speed * f32::from(sheet.declared),
                reactive: sheet.reactive,
            }
        };
        let (frequency, speed, darkness) = self.shadow;
        let shade = 1.0 - darkness * (frequency.dot(p - speed * time).sin() * 6.0).clamp(0.0, 1.0);
        let on_wall = p - self.wall.speed * time * f32::from(self.wall.declared);
        let light = shade * if time >= self.switch.0 && (0.05 * on_wall.x).sin() > 0.0 { self.switch.1 } else { 1.0 };
        let sheet = self.earlier.as_ref().filter(|(end, _)| time < *end).map_or(&self.wall, |(_, sheet)| sheet);
        let wall = seen(sheet, 0.0, light, 10.0);

        for (i, sprite) in self.sprites.iter().enumerate().filter(|(_, sprite)| sprite.frames.contains(&time)) {
            let local = sprite.axis.rotate(p - sprite.centre - sprite.sheet.speed * time);
            let across = sprite.pitch.map_or(local.y, |pitch| local.y.rem_euclid(pitch) - 0.5 * pitch);
            let local = (local.with_y(across) / sprite.half).abs();
            if if sprite.round { local.length() } else { local.max_element() } < 1.0 {
                let own = seen(&sprite.sheet, sprite.glow, 1.0, 2.0 + i as f32);
                // A particle leaves the wall's depth and motion as they are.
                return if sprite.sheet.declared {
                    own
                } else {
                    Seen { distance: wall.distance, motion: wall.motion, ..own }
                };
            }
        }
        if let Some((spacing, radius, colour)) = self.specks {
            let at = (p - self.wall.speed * time) / spacing;
            let cell = at.floor();
            let centre = Vec2::from([2, 3].map(|seed| 0.25 + 0.5 * hash(cell.x as i32, cell.y as i32, seed)));
            if (at - cell).distance(centre) * spacing < radius {
                return Seen { colour, albedo: Vec3A::ZERO, ..wall };
            }
        }
        wall
    }

    /// A frame. With `samples`, it has guides, and the noise of that many paths a pixel; 0 paths leave it clean.
    pub fn render(&self, frame: u32, size: Size, jitter: impl Into<JitterOffset>, samples: Option<u32>) -> Rendered {
        let (jitter, ratio) = (jitter.into(), self.output / Vec2::from(size.to_f32()));
        let place =
            |i: u32| (vec2((i % size.width()) as f32 - jitter.x, (i / size.width()) as f32 - jitter.y) + 0.5) * ratio;
        let seen: Vec<_> = (0..size.pixels() as u32).map(|i| self.look(place(i), frame as f32)).collect();
        let at = |x: u32, y: u32| &seen[(y * size.width() + x) as usize];
        let mut dice = Dice::new(u64::from(frame) << 32 | u64::from(jitter.x.to_bits() ^ self.paths[0].to_bits()));
        let [usual, rare, share] = self.paths;
        let mut path = || {
            let light =
                f32::from(dice.chance(usual)) * (1.0 - share) / usual + f32::from(dice.chance(rare)) * share / rare;
            light * dice.range(0.4, 1.6)
        };
        Rendered {
            colour: Image::from_fn(size, |x, y| {
                let count = samples.filter(|&count| count > 0 && at(x, y).albedo != Vec3A::ZERO);
                let noise = count.map_or(1.0, |count| (0..count).map(|_| path()).sum::<f32>() / count as f32);
                (at(x, y).colour * noise).extend(1.0).into()
            }),
            depth: Image::from_fn(size, |x, y| [at(x, y).distance]),
            motion: Image::from_fn(size, |x, y| (at(x, y).motion / ratio).into()),
            reactive: Some(Image::from_fn(size, |x, y| [at(x, y).reactive])),
            guides: samples.map(|_| Guides {
                albedo: Image::from_fn(size, |x, y| (at(x, y).albedo * f32::from(self.mirror.is_none())).into()),
                specular_albedo: Image::from_fn(size, |_, _| [self.mirror.map_or(0.0, |_| 0.9); 3]),
                normals: Image::from_fn(size, |_, _| [0.0, 0.0, 1.0]),
                roughness: Image::from_fn(size, |_, _| [self.mirror.unwrap_or(0.8)]),
                specular_hit_distance: Image::from_fn(size, |_, _| [5.0]),
            }),
            jitter,
            camera: Camera::orthographic(self.output.x, self.output.y, 1.0, 20.0),
        }
    }

    /// A frame under a one-pixel box filter, as linear RGB at the size that it is framed for.
    pub fn truth(&self, frame: u32, size: Size) -> Image {
        let points = crate::trace::lattice(21);
        Image::from_fn(size, |x, y| {
            let light = |within: &Vec2| self.look(vec2(x as f32, y as f32) + *within, frame as f32).colour;
            (points.iter().map(light).sum::<Vec3A>() / points.len() as f32).into()
        })
    }
}

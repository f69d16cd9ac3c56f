//! What is kept of two consecutive frames: patches and points of the later one, and the earlier one's picture.

use std::array::from_fn;

use upframe_core::glam::{Mat4, Vec2, Vec4, Vec4Swizzles};
use upframe_core::{BufferKind, DepthEncoding, MotionCoverage};

use super::depth::Occlusions;
use super::picture::{Picture, Plane};
use super::reading::{Distance, Reading};
use super::still::{self, SKY, Still, lattice};
use crate::geometry::Lens;

/// A patch takes every other pixel of a square, this many each way.
const SIDE: usize = 6;
pub const AREA: usize = SIDE * SIDE;
const PATCHES: usize = 256;
/// The guides are preferred to the colour where they give this many patches.
const ENOUGH: usize = 32;
/// The blur leaves 7% of the variance of white noise. A patch that keeps under twice that is noise or aliasing.
const COARSE: f32 = 0.15;
/// A patch whose values deviate less than this is flat.
const FLAT: f32 = 0.004;

/// One pixel's centre, with its motion and depth as stored.
#[derive(Clone, Copy)]
pub struct Point {
    pub at: Vec2,
    pub motion: Vec2,
    pub depth: f32,
}

pub struct Patch {
    pub points: [Point; AREA],
    /// Less their mean.
    pub values: [f32; AREA],
}

/// The two cameras.
struct Cameras {
    lens: Lens,
    to_last: Mat4,
    /// From a position in the picture to a direction whose depth is 1.
    rays: [Vec2; 2],
}

pub struct Pair {
    pub size: Vec2,
    /// The last frame's pixels for each of this one's.
    ratio: Vec2,
    /// This frame's and the last one's.
    jitters: [Vec2; 2],
    pub has_vectors: bool,
    pub coverage: MotionCoverage,
    pub distance: Distance,
    cameras: Option<Cameras>,
    pub last: Plane,
    pub patches: Vec<Patch>,
    /// Points all over the frame, each with the last frame's vector at the same place.
    pub points: Vec<(Point, Vec2)>,
    /// The jitter step of the pair before.
    pub step_before: Option<Vec2>,
    pub occlusions: Occlusions,
}

/// The values less their mean.
pub fn centred(values: [f32; AREA]) -> [f32; AREA] {
    let mean = values.iter().sum::<f32>() / AREA as f32;
    values.map(|value| value - mean)
}

pub fn energy(values: &[f32; AREA]) -> f32 {
    values.iter().map(|value| value * value).sum()
}

fn point(still: &Still, x: u32, y: u32) -> Point {
    Point { at: Vec2::new(x as f32, y as f32) + 0.5, motion: still.motion(x, y), depth: still.depth(x, y) }
}

/// The places where the picture has something to follow.
fn patches(now: &Still, picture: &Picture) -> Vec<Patch> {
    let reactive = now.frame.get(BufferKind::Reactive);
    let found = lattice(now.size, 8 * PATCHES, 2 * SIDE - 2, SIDE as u32 + 2).filter_map(|(x, y)| {
        let places: [_; AREA] = from_fn(|i| (x + (2 * (i % SIDE)) as u32 - 5, y + (2 * (i / SIDE)) as u32 - 5));
        let values = centred(places.map(|(x, y)| picture.blurred.at(x, y)));
        // Odd and even pixels both, or a pattern two pixels long would look flat.
        let sharp = centred(from_fn(|i| picture.sharp.at(places[i].0 + i as u32 % 2, places[i].1 + i as u32 / 2 % 2)));
        let masked = reactive.is_some_and(|mask| places.iter().any(|&(x, y)| mask.pixel(x, y)[0] > 0.5));
        let usable = !masked && energy(&values) > (COARSE * energy(&sharp)).max(FLAT * FLAT * AREA as f32);
        usable.then_some((places, values))
    });
    let found: Vec<_> = found.collect();
    let count = found.len().min(PATCHES);
    let chosen = (0..count).map(|i| found[i * found.len() / count]);
    chosen.map(|(places, values)| Patch { points: places.map(|(x, y)| point(now, x, y)), values }).collect()
}

impl Pair {
    /// There is none for frames without depth, which say nothing of where their pixels were.
    pub fn new(mut last: Still, now: &Still) -> Option<Self> {
        let (settings, (_, linear)) = (&now.frame.settings, still::depth(&now.frame)?);
        let cameras = settings.camera.zip(last.frame.settings.camera).map(|(camera, before)| {
            let p = camera.projection;
            let rays = [p.z_axis.xy() / p.z_axis.w, p.z_axis.w / Vec2::new(p.x_axis.x, p.y_axis.y)];
            Cameras { lens: Lens::new(Some(&camera)), to_last: camera.clip_to_prev_clip(&before), rays }
        });
        let mut sources = last.pictures.iter_mut().rev().zip(now.pictures.iter().rev()).rev().peekable();
        let (picture, patches) = loop {
            let (before, picture) = sources.next()?;
            let patches = patches(now, picture);
            if patches.len() >= ENOUGH || sources.peek().is_none() {
                break (std::mem::take(&mut before.blurred), patches);
            }
        };
        let size = Vec2::from(now.size.to_f32());
        let ratio = Vec2::from(last.size.to_f32()) / size;
        let points = lattice(now.size, 1000, 1, 1).map(|(x, y)| {
            let before = (Vec2::new(x as f32, y as f32) * ratio).as_uvec2();
            (point(now, x, y), last.motion(before.x, before.y) / ratio)
        });
        let has_vectors = now.frame.get(BufferKind::Motion).is_some();
        let mut pair = Self {
            size,
            ratio,
            jitters: [settings, &last.frame.settings].map(still::jitter),
            has_vectors,
            coverage: if has_vectors { settings.motion.coverage } else { MotionCoverage::WithoutCamera },
            distance: if linear { Distance::Linear } else { Distance::Projected(settings.resolved_depth_encoding()) },
            cameras,
            last: picture,
            patches,
            points: points.collect(),
            step_before: last.jitter_step(),
            occlusions: Occlusions::default(),
        };
        if has_vectors {
            let declared = Reading::default();
            pair.occlusions = Occlusions::count(&last, now, |x, y| pair.follow(&point(now, x, y), &declared));
        }
        Some(pair)
    }

    /// What the declared jitter adds to the way back.
    pub fn step(&self) -> Vec2 {
        self.jitters[1] / self.ratio - self.jitters[0]
    }

    pub fn has_cameras(&self) -> bool {
        self.cameras.is_some()
    }

    /// Where a point lies among the last frame's pixels.
    pub fn follow(&self, point: &Point, reading: &Reading) -> Vec2 {
        (point.at + self.motion(point, reading) + reading.jitter * self.step()) * self.ratio - 0.5
    }

    /// A point's whole motion, without jitter.
    pub fn motion(&self, point: &Point, reading: &Reading) -> Vec2 {
        let vector = point.motion * reading.gain - reading.leak * self.step();
        let camera = || self.camera_motion(point, reading).unwrap_or_default();
        match reading.coverage.unwrap_or(self.coverage) {
            MotionCoverage::WithoutCamera => vector + camera(),
            MotionCoverage::WithoutSky if self.is_sky(point) => camera(),
            _ => vector,
        }
    }

    pub fn is_sky(&self, point: &Point) -> bool {
        match self.distance {
            Distance::Projected(encoding) => point.depth == encoding.ends()[1],
            _ => point.depth >= SKY,
        }
    }

    /// How the point would move if only the camera did.
    pub fn camera_motion(&self, point: &Point, reading: &Reading) -> Option<Vec2> {
        let Cameras { lens, rays, .. } = self.cameras.as_ref()?;
        let along = |distance: f32| if lens.orthographic { distance } else { distance.abs().max(1e-9).recip() };
        let projected = |encoding: DepthEncoding| {
            let [near, far] = encoding.ends();
            let share = f64::from((point.depth - near) / (far - near));
            lens.nearness(lens.ends[0] + share * (lens.ends[1] - lens.ends[0])) as f32
        };
        let nearness = match reading.distance.unwrap_or(self.distance) {
            _ if self.is_sky(point) && reading.distance.is_none() && !lens.orthographic => 0.0,
            Distance::Linear => along(point.depth),
            Distance::Inverse => along(point.depth.recip()),
            Distance::AlongRay => along(point.depth / ((self.clip(point) - rays[0]) * rays[1]).extend(1.0).length()),
            Distance::Projected(encoding) => projected(encoding),
        };
        self.motion_at(point, nearness)
    }

    /// How a still point would move at this [`Lens`] nearness.
    pub fn motion_at(&self, point: &Point, nearness: f32) -> Option<Vec2> {
        let (Cameras { lens, to_last, .. }, now) = (self.cameras.as_ref()?, self.clip(point));
        let depth = lens.line[0] + lens.line[1] * f64::from(nearness);
        let last = *to_last * Vec4::new(now.x, now.y, depth as f32, 1.0);
        let motion = (last.xy() / last.w - now) * self.size * Vec2::new(0.5, -0.5);
        (last.w > 0.0 && motion.is_finite()).then_some(motion)
    }

    fn clip(&self, point: &Point) -> Vec2 {
        (point.at / self.size - 0.5) * Vec2::new(2.0, -2.0)
    }
}

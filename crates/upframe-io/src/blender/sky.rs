//! Blender's Vector pass is zero in the sky, even as the camera turns.
//!
//! With a camera, the upscaler supplies the sky's motion. Without one it is fitted to the geometry's. A still point at
//! (x, y) with inverse depth w was at (x', y'), where, for a small turn and any zoom or translation,
//!
//! ```text
//! x' − x = a + s·x − r·y + x'·(g·x + h·y) + w·(tx + x'·tz)
//! y' − y = b + s·y + r·x + y'·(g·x + h·y) + w·(ty + y'·tz)
//! ```
//!
//! That is linear in its nine unknowns, and the sky is w = 0. Random sample consensus (Fischler and Bolles, 1981)
//! leaves out what moves by itself.

use upframe_core::glam::DVec2;
use upframe_core::{BufferKind, Image, MotionCoverage};

use crate::{BlenderNote, FrameFile, Note, Pixels};

const UNKNOWNS: usize = 9;
type Model = [f64; UNKNOWNS];

/// About how many pixels are looked at.
const SAMPLES: usize = 2000;
const TRIALS: usize = 48;
/// How many times further the far geometry must be than the near, to tell a turn from a translation.
const DEPTH_RANGE: f64 = 1.5;

fn is_sky(depth: f32) -> bool {
    depth >= 1e9
}

/// Gives the sky its motion, or else takes away its history.
pub(crate) fn complete_motion(file: &mut FrameFile, note: Option<&BlenderNote>) {
    let frame = &mut file.frame;
    if note.is_some_and(|note| !note.vector_is_right) {
        frame.remove(BufferKind::Motion);
        file.notes.push(Note::VectorLeftOut);
        return;
    }
    let Some(motion) = frame.get(BufferKind::Motion) else { return };
    // The add-on turns motion blur off.
    if note.is_none() && is_zero(motion) {
        file.notes.push(Note::ZeroVector);
        return;
    }
    if frame.settings.camera.is_some() {
        frame.settings.motion.coverage = MotionCoverage::WithoutSky;
        return;
    }
    let Some(depth) = frame.get(BufferKind::LinearDepth).map(Pixels::to_linear) else { return };
    if !depth.samples().iter().any(|&depth| is_sky(depth)) {
        return;
    }
    let (size, mut motion) = (depth.size(), motion.to_linear());
    let sky = depth.samples().iter().enumerate().filter(|&(_, &depth)| is_sky(depth)).map(|(index, _)| index);
    let grid =
        Grid { width: size.width() as usize, centre: DVec2::new(size.width().into(), size.height().into()) / 2.0 };
    if let Some(model) = estimate(&grid, depth.samples(), motion.samples()) {
        let vectors = motion.samples_mut().as_chunks_mut().0;
        sky.for_each(|index| vectors[index] = (at_infinity(&model, grid.place(index)) * grid.unit()).as_vec2().into());
        frame.set(BufferKind::Motion, Pixels::F32(motion));
        file.notes.push(Note::SkyEstimated);
    } else {
        let mut reactive =
            frame.get(BufferKind::Reactive).map_or_else(|| Image::from_fn(size, |_, _| [0.0]), Pixels::to_linear);
        sky.for_each(|index| reactive.samples_mut()[index] = 1.0);
        frame.set(BufferKind::Reactive, Pixels::F32(reactive));
        file.notes.push(Note::SkyWithoutHistory);
    }
}

fn is_zero(motion: &Pixels) -> bool {
    match motion {
        Pixels::F32(image) => image.samples().iter().all(|&x| x == 0.0),
        other => other.to_linear().samples().iter().all(|&x| x == 0.0),
    }
}

/// Positions from the picture's centre, in units that keep them within about 1.
struct Grid {
    width: usize,
    centre: DVec2,
}

impl Grid {
    fn unit(&self) -> f64 {
        self.centre.max_element()
    }

    fn place(&self, index: usize) -> DVec2 {
        (DVec2::new((index % self.width) as f64, (index / self.width) as f64) + 0.5 - self.centre) / self.unit()
    }
}

#[derive(Clone, Copy)]
struct Point {
    place: DVec2,
    motion: DVec2,
    nearness: f64,
}

impl Point {
    /// The two equations: coefficients, and the value that they must give.
    fn equations(&self) -> [(Model, f64); 2] {
        let (DVec2 { x, y }, last, w) = (self.place, self.place + self.motion, self.nearness);
        [
            ([1.0, 0.0, x, -y, last.x * x, last.x * y, w, 0.0, w * last.x], self.motion.x),
            ([0.0, 1.0, y, x, last.y * x, last.y * y, 0.0, w, w * last.y], self.motion.y),
        ]
    }

    fn error(&self, model: &Model) -> f64 {
        let miss = |(row, value): (Model, f64)| row.iter().zip(model).map(|(a, b)| a * b).sum::<f64>() - value;
        DVec2::from(self.equations().map(miss)).length()
    }
}

fn at_infinity(&[a, b, s, r, g, h, ..]: &Model, place: DVec2) -> DVec2 {
    (DVec2::new(a, b) + place * (1.0 + s) + place.perp() * r) / (1.0 - g * place.x - h * place.y) - place
}

fn quantile(values: impl Iterator<Item = f64>, share: f64) -> f64 {
    let mut values: Vec<_> = values.collect();
    let index = ((values.len() - 1) as f64 * share) as usize;
    *values.select_nth_unstable_by(index, f64::total_cmp).1
}

/// `None` where the geometry cannot tell: there is little of it, it lies at one depth, or most of it moves.
fn estimate(grid: &Grid, depth: &[f32], motion: &[f32]) -> Option<Model> {
    let mut random = fastrand::Rng::with_seed(0);
    let mut points: Vec<_> = (0..SAMPLES)
        .map(|_| random.u32(..depth.len() as u32) as usize)
        .filter(|&index| depth[index] > 0.0 && !is_sky(depth[index]))
        .map(|index| Point {
            place: grid.place(index),
            motion: DVec2::new(motion[2 * index].into(), motion[2 * index + 1].into()) / grid.unit(),
            nearness: f64::from(depth[index]).recip(),
        })
        .filter(|point| point.motion.is_finite())
        .collect();
    if points.len() < SAMPLES / 50 {
        return None;
    }
    let speed = |share| quantile(points.iter().map(|point| point.motion.length()), share);
    if speed(0.25) * grid.unit() < 1e-3 {
        // A quarter of the geometry stands exactly still, so the camera does too.
        return Some([0.0; UNKNOWNS]);
    }
    let tolerance = 0.02 / grid.unit() + 0.01 * speed(0.5);
    let typical = quantile(points.iter().map(|point| point.nearness), 0.5);
    points.iter_mut().for_each(|point| point.nearness /= typical);

    let agreeing = |model: &Model| points.iter().filter(|p| p.error(model) < tolerance).copied().collect::<Vec<_>>();
    let trials =
        (0..TRIALS).map(|_| agreeing(&fit(&[(); 6].map(|()| points[random.u32(..points.len() as u32) as usize]))));
    let still = agreeing(&fit(&trials.max_by_key(Vec::len)?));
    let nearness = |share| quantile(still.iter().map(|point| point.nearness), share);
    (2 * still.len() >= points.len() && nearness(0.95) >= DEPTH_RANGE * nearness(0.05)).then(|| fit(&still))
}

/// Least squares, by Gauss-Jordan elimination of the normal equations.
fn fit(points: &[Point]) -> Model {
    // Over one plane a dolly looks like a zoom with a tilt. This small cost on s, g and h settles for the dolly.
    const COST: Model = [1e-9, 1e-9, 1e-6, 1e-9, 1e-6, 1e-6, 1e-10, 1e-10, 1e-10];
    let mut system = [[0.0; UNKNOWNS + 1]; UNKNOWNS];
    for (row, value) in points.iter().flat_map(Point::equations) {
        for (sums, weight) in system.iter_mut().zip(row) {
            sums.iter_mut().zip(row.iter().chain([&value])).for_each(|(sum, x)| *sum += weight * x);
        }
    }
    (0..UNKNOWNS).for_each(|i| system[i][i] += COST[i] * points.len().max(1) as f64);
    for i in 0..UNKNOWNS {
        let pivot = system[i].map(|x| x / system[i][i]);
        system = system.map(|row| std::array::from_fn(|j| row[j] - row[i] * pivot[j]));
        system[i] = pivot;
    }
    system.map(|row| row[UNKNOWNS])
}

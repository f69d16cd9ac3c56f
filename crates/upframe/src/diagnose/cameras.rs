//! Judges the motion vectors without the pictures: by the cameras, and by the jitter.
//!
//! Anything may move, so a vector that differs from the camera's proves nothing. A reading under which a large part of
//! the frame agrees with the camera to within rounding is no accident.

use upframe_core::MotionCoverage;
use upframe_core::glam::Vec2;

use super::pair::{Pair, Point};
use super::reading::Reading;

/// The fewest points that count as evidence.
const WITNESSES: usize = 50;
/// Tolerances, both in pixels and as a share of the motion: for rounding, and for vectors that are only about right.
const TIGHT: f32 = 0.02;
const LOOSE: f32 = 0.1;

fn close(a: Vec2, b: Vec2, tolerance: f32) -> bool {
    a.distance(b) < tolerance * (1.0 + b.length())
}

fn points(pairs: &[Pair]) -> impl Iterator<Item = (&Pair, &Point)> {
    let pairs = pairs.iter().filter(|pair| pair.has_vectors && pair.has_cameras());
    pairs.flat_map(|pair| pair.points.iter().map(move |(point, _)| (pair, point)))
}

/// The points that the camera moves by more than `least` pixels, with that motion.
fn moved<'a>(pairs: &'a [Pair], reading: &Reading, least: f32) -> impl Iterator<Item = (&'a Pair, &'a Point, Vec2)> {
    let all = points(pairs).filter_map(|(pair, point)| Some((pair, point, pair.camera_motion(point, reading)?)));
    all.filter(move |(.., camera)| camera.length() > least)
}

/// Whether more than `share` of these hold, and there are enough of them.
fn most(votes: impl Iterator<Item = bool>, share: f32) -> bool {
    let (ayes, all) = votes.fold((0, 0), |(ayes, all), vote| (ayes + usize::from(vote), all + 1));
    all >= WITNESSES && ayes as f32 > share * all as f32
}

/// For each point, whether it moves with the camera under a reading. `None` where both are nearly still.
pub struct Agreement(Vec<Option<bool>>);

impl Agreement {
    pub fn new(pairs: &[Pair], reading: &Reading) -> Self {
        let agrees = |(pair, point): (&Pair, &Point)| {
            let Some(camera) = pair.camera_motion(point, reading) else { return Some(false) };
            let agrees = close(pair.motion(point, reading), camera, TIGHT);
            (!agrees || camera.length() > 5.0 * TIGHT).then_some(agrees)
        };
        Self(points(pairs).map(agrees).collect())
    }

    pub fn count(&self) -> usize {
        self.0.iter().filter(|&&agrees| agrees == Some(true)).count()
    }

    /// Whether a quarter of the frame agrees under this reading alone, and next to none under the holder's alone.
    pub fn beats(&self, holder: &Self) -> bool {
        let alone =
            |a: &Self, b: &Self| a.0.iter().zip(&b.0).filter(|&(&a, &b)| a == Some(true) && b == Some(false)).count();
        alone(self, holder) > (self.0.iter().flatten().count() / 4).max(10 * alone(holder, self)).max(WITNESSES)
    }
}

/// How many times longer the vectors typically are than the camera's motion.
pub fn length_ratio(pairs: &[Pair], reading: &Reading) -> Option<f32> {
    let ratios = moved(pairs, reading, 5.0 * TIGHT).map(|(_, point, camera)| point.motion.length() / camera.length());
    let mut ratios: Vec<_> = ratios.filter(|ratio| ratio.is_normal()).collect();
    let middle = ratios.len() / 2;
    (ratios.len() >= WITNESSES).then(|| *ratios.select_nth_unstable_by(middle, f32::total_cmp).1)
}

/// Whether the camera moves, and next to nothing but the sky moves with it.
pub fn disagree(pairs: &[Pair], reading: &Reading) -> bool {
    let solid = moved(pairs, reading, 3.0 * LOOSE).filter(|(pair, point, _)| !pair.is_sky(point));
    most(solid.map(|(pair, point, camera)| !close(pair.motion(point, reading), camera, LOOSE)), 0.95)
}

/// Whether most vectors are those of a still point at some depth before the camera: they lie on its epipolar line.
pub fn only_depth_differs(pairs: &[Pair], reading: &Reading) -> bool {
    let votes = points(pairs).filter(|(pair, point)| !pair.is_sky(point)).filter_map(|(pair, point)| {
        let distant = pair.motion_at(point, 0.0)?;
        let line = [1.0, 0.01].into_iter().find_map(|nearness| pair.motion_at(point, nearness))? - distant;
        let parallax = pair.motion(point, reading) - distant;
        let along = line.length() > 1e-3 && line.angle_to(parallax).abs() < 2.0 * TIGHT;
        (parallax.length() > LOOSE).then_some(along)
    });
    most(votes, 0.5)
}

/// Whether points that agree with the camera owe that to their depth.
pub fn confirm_depth(pairs: &[Pair], reading: &Reading) -> bool {
    let votes = moved(pairs, reading, 0.0).filter_map(|(pair, point, camera)| {
        let parallax = camera.distance(pair.motion_at(point, 0.0)?);
        (parallax > 5.0 * TIGHT * (1.0 + camera.length())).then(|| close(pair.motion(point, reading), camera, TIGHT))
    });
    most(votes, 0.5)
}

/// Whether the sky has no vectors as the camera turns, though it is declared to have them.
pub fn sky_left_out(pairs: &[Pair], reading: &Reading) -> bool {
    let sky = moved(pairs, reading, 3.0 * LOOSE)
        .filter(|(pair, point, _)| pair.coverage == MotionCoverage::Everything && pair.is_sky(point));
    most(sky.map(|(_, point, _)| point.motion == Vec2::ZERO), 0.9)
}

/// How many times the vectors hold the change of jitter, if that is 1 or −1.
///
/// The pictures cannot tell this from a jitter that was never applied. But true motion is mostly zero, or the
/// camera's, or much as it was a frame ago, while the jitter jumps about.
pub fn leak(pairs: &[Pair]) -> Option<f32> {
    let declared = Reading::default();
    let matches = |pair: &Pair, times: f32| {
        let fits = |rest: Vec2, step: Vec2| rest.distance(times * step) < 0.15 * step.length();
        let explained = |(point, before): &&(Point, Vec2)| {
            fits(point.motion, pair.step())
                || pair.camera_motion(point, &declared).is_some_and(|camera| fits(point.motion - camera, pair.step()))
                || pair.step_before.is_some_and(|step| fits(point.motion - *before, pair.step() - step))
        };
        pair.points.iter().filter(explained).count()
    };
    let jittered: Vec<_> = pairs.iter().filter(|pair| pair.has_vectors && pair.step().length() > LOOSE).collect();
    [1.0, -1.0].into_iter().find(|&times| {
        let shows = |pair: &Pair| matches(pair, times) > (pair.points.len() / 4).max(3 * matches(pair, 0.0));
        2 * jittered.iter().filter(|pair| shows(pair)).count() > jittered.len()
    })
}

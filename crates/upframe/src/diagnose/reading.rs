//! The ways to read a frame's jitter, motion and depth: the declared one, and the usual mistakes.

use upframe_core::glam::Vec2;
use upframe_core::{DepthEncoding, MotionCoverage};

use super::Kind;
use super::pair::Pair;

/// What a depth buffer holds.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Distance {
    Linear,
    Inverse,
    AlongRay,
    Projected(DepthEncoding),
}

/// Changes to what the frames declare. The default is none.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// Factors on the jitter.
    pub jitter: Vec2,
    /// Factors on the vectors.
    pub gain: Vec2,
    /// How many times the vectors hold the change of jitter.
    pub leak: f32,
    pub coverage: Option<MotionCoverage>,
    pub distance: Option<Distance>,
}

impl Default for Reading {
    fn default() -> Self {
        Self { jitter: Vec2::ONE, gain: Vec2::ONE, leak: 0.0, coverage: None, distance: None }
    }
}

/// Another reading, and what to say if it is the true one.
pub struct Rival {
    pub reading: Reading,
    pub kind: Kind,
    pub message: String,
}

pub const FLIP_X: Vec2 = Vec2::new(-1.0, 1.0);
pub const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);
/// The enlargements of DLSS's modes.
const RATIOS: [f32; 4] = [2.0, 1.5, 1.72, 3.0];

/// Factors that mend a unit, each with that unit's description.
fn units(size: Vec2) -> Vec<(Vec2, String)> {
    let named = [
        (Vec2::ONE, ""),
        (size, "is in fractions of the frame (UV), not render pixels"),
        (size / 2.0, "is in clip units, not render pixels"),
        (Vec2::splat(2.0), "is half of what it should be, as when UV is taken for clip units"),
        (size.recip(), "is in pixels, but was scaled as UV"),
        (2.0 / size, "is in pixels, but was scaled as clip units"),
    ];
    named.into_iter().map(|(factor, name)| (factor, name.into())).chain(RATIOS.map(too_large)).collect()
}

fn too_large(ratio: f32) -> (Vec2, String) {
    let cause = if ratio > 1.0 { ", as if in output pixels and not render pixels" } else { "" };
    (Vec2::splat(ratio.recip()), format!("is about {} times what it should be{cause}", figure(ratio)))
}

/// A number to three significant digits.
fn figure(value: f32) -> f32 {
    format!("{value:.2e}").parse().unwrap_or(value)
}

/// Every unit with every pair of signs, but for the unchanged one. `flips` describes flipping both, y and x.
fn mends(subject: &str, units: &[(Vec2, String)], flips: [&str; 3]) -> Vec<(Vec2, String)> {
    let signs = [(Vec2::ONE, ""), (Vec2::NEG_ONE, flips[0]), (FLIP_Y, flips[1]), (FLIP_X, flips[2])];
    let all = units.iter().flat_map(|(unit, name)| {
        signs.map(|(sign, flip)| {
            let (faults, factor) = ([name, flip].into_iter().filter(|fault| !fault.is_empty()), *unit * sign);
            let (faults, x, y) = (faults.collect::<Vec<_>>().join(", and "), figure(factor.x), figure(factor.y));
            (factor, format!("the {subject} {faults}; multiply its x by {x} and its y by {y}"))
        })
    });
    all.filter(|(factor, _)| *factor != Vec2::ONE).collect()
}

impl Reading {
    /// Other readings of a jitter whose largest declared values are `reach`, if they keep it within a pixel.
    pub fn jitter_rivals(self, pair: &Pair, reach: Vec2) -> Vec<Rival> {
        let flips = [
            "has the wrong sign on both axes (it is how far the picture moved, not where the sample lies)",
            "has the wrong sign in y (y runs down)",
            "has the wrong sign in x",
        ];
        let mut mends = mends("jitter offset", &units(pair.size), flips);
        let fits = |factor: Vec2| (factor.abs() * reach).max_element();
        // Beyond half a pixel, a change of sign alone is still worth knowing. Next to nothing is no jitter.
        mends.retain(|&(factor, _)| factor.abs() == Vec2::ONE || (0.05..0.55).contains(&fits(factor)));
        let unused = "the pictures do not shift by the declared jitter; apply it to the camera or, if the motion \
                      vectors already hold it, take it out of them";
        mends.push((Vec2::ZERO, unused.into()));
        let rival = |(jitter, message)| Rival { reading: Self { jitter, ..self }, kind: Kind::Jitter, message };
        mends.into_iter().map(rival).collect()
    }

    /// Other readings of the vectors. `measured` is how many times longer they are than the camera's motion.
    pub fn motion_rivals(self, pair: &Pair, measured: Option<f32>) -> Vec<Rival> {
        if !pair.has_vectors {
            return Vec::new();
        }
        let flips = [
            "points the wrong way (it is the last position less this one)",
            "has its y axis upside down (y runs down)",
            "has the wrong sign in x, as when it points forwards with y up",
        ];
        let mut units = units(pair.size);
        units.extend(measured.filter(|ratio| ratio.ln().abs() > 0.1).map(too_large));
        let gains = mends("motion", &units, flips).into_iter().map(|(gain, message)| (Self { gain, ..self }, message));
        let (coverage, message) = match pair.coverage {
            MotionCoverage::WithoutCamera => (
                MotionCoverage::Everything,
                "the motion already holds the camera's; declare MotionCoverage::Everything",
            ),
            _ => (
                MotionCoverage::WithoutCamera,
                "the motion leaves out the camera's; add that, or declare MotionCoverage::WithoutCamera",
            ),
        };
        let coverage = pair.has_cameras().then(|| (Self { coverage: Some(coverage), ..self }, message.into()));
        gains.chain(coverage).map(|(reading, message)| Rival { reading, kind: Kind::Motion, message }).collect()
    }

    /// Other readings of the depth buffer.
    pub fn depth_rivals(self, pair: &Pair) -> Vec<Rival> {
        let all = [
            (Distance::Linear, "the distance along the view axis"),
            (Distance::Projected(DepthEncoding::Standard), "projected depth from 0 (near) to 1 (far)"),
            (Distance::Projected(DepthEncoding::Reversed), "reversed projected depth, from 1 (near) to 0 (far)"),
            (Distance::Projected(DepthEncoding::MinusOneToOne), "projected depth from -1 (near) to 1 (far)"),
            (Distance::Inverse, "the inverse of the distance"),
            (Distance::AlongRay, "the length of the ray"),
        ];
        let declared = all.iter().find(|(distance, _)| *distance == pair.distance).map_or("", |(_, name)| name);
        let rival = |&(distance, name): &(Distance, &str)| Rival {
            reading: Self { distance: Some(distance), ..self },
            kind: Kind::Depth,
            message: format!(
                "the depth holds {name}, but is declared as {declared}; convert it, or declare what it is"
            ),
        };
        all.iter().filter(|(distance, _)| pair.has_cameras() && *distance != pair.distance).map(rival).collect()
    }
}

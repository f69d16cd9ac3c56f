//! Judges readings by how well the last frame, read through each, predicts this one.
//!
//! If one of two predictions is right, the other's squared error is greater by the squared distance between the two,
//! whatever else changed between the frames. The difference of errors over that distance is the *lean*: 1 if the rival
//! is right, −1 if the holder is, and nearer 0 the more of the picture is noise.

use std::array::from_fn;

use upframe_core::glam::Vec2;

use super::pair::{AREA, Pair, Patch, centred, energy};
use super::reading::Reading;

/// Patches are scaled so that an error of 1 is that of an unrelated picture. Beyond this they are not predicted.
const UNEXPLAINED: f32 = 0.5;
/// Readings that part by less than this many pixels cannot be told apart.
const APART: f32 = 0.15;
/// The lean, the standard errors and the patches that it takes to win.
const LEAN: f32 = 0.25;
const SIGNIFICANCE: f32 = 5.0;
const WITNESSES: f32 = 12.0;
/// The share of the patches in dispute that a winner must predict.
const EXPLAINED: f32 = 0.4;
/// Moiré moves the wrong way, and can outvote the rest of a picture. So few patches may speak against a winner.
const DISSENT: f32 = 0.35;
/// About how many patches a first look takes.
const SAMPLE: usize = 128;

struct Guess {
    /// Where two corners and the middle came from.
    from: [Vec2; 3],
    /// Scaled to an energy of a half.
    values: [f32; AREA],
    error: f32,
}

fn scaled(values: [f32; AREA]) -> [f32; AREA] {
    let scale = (2.0 * energy(&values)).max(1e-12).sqrt().recip();
    values.map(|value| value * scale)
}

fn distance(a: &[f32; AREA], b: &[f32; AREA]) -> f32 {
    energy(&from_fn(|i| a[i] - b[i]))
}

impl Guess {
    fn new(pair: &Pair, patch: &Patch, reading: &Reading, shift: Vec2) -> Self {
        let places = patch.points.each_ref().map(|point| pair.follow(point, reading) + shift);
        let (from, mut values) = ([0, AREA / 2 + 2, AREA - 1].map(|i| places[i]), [0.0; AREA]);
        if !values.iter_mut().zip(places).all(|(value, at)| pair.last.between(at).map(|read| *value = read).is_some()) {
            return Self { from, values: [0.0; AREA], error: UNEXPLAINED };
        }
        let values = scaled(centred(values));
        Self { from, values, error: distance(&values, &scaled(patch.values)).min(UNEXPLAINED) }
    }
}

/// Every patch of every pair, under one reading.
pub struct Prediction(Vec<Guess>);

/// How a rival did against the holder, on the patches where they differ.
#[derive(Clone, Copy, Debug, Default)]
pub struct Contest {
    patches: f32,
    /// Those that the holder predicts, and the rival.
    explained: [f32; 2],
    /// Those where the holder has under half of the other's error, and the rival.
    outright: [f32; 2],
    gain: f32,
    gain_squared: f32,
    distance: f32,
}

impl Contest {
    fn clear(&self, side: usize, lean: f32) -> bool {
        let gain = if side == 1 { self.gain } else { -self.gain };
        let spread = (self.gain_squared - self.gain * self.gain / self.patches).max(0.0).sqrt();
        self.explained[side] >= WITNESSES.max(EXPLAINED * self.patches)
            && gain > lean * self.distance
            && gain > SIGNIFICANCE * spread
    }

    /// The rival is right.
    pub fn won(&self) -> bool {
        self.clear(1, LEAN) && self.outright[0] <= DISSENT * self.outright[1]
    }

    /// The holder is the better of the two.
    pub fn lost(&self) -> bool {
        self.clear(0, 0.0)
    }
}

impl Prediction {
    pub fn new(pairs: &[Pair], reading: &Reading) -> Self {
        Self::shifted(pairs, reading, &vec![Vec2::ZERO; pairs.len()])
    }

    /// With each pair's whole picture moved as well.
    pub fn shifted(pairs: &[Pair], reading: &Reading, shifts: &[Vec2]) -> Self {
        let patches = pairs
            .iter()
            .zip(shifts)
            .flat_map(|(pair, &shift)| pair.patches.iter().map(move |patch| Guess::new(pair, patch, reading, shift)));
        Self(patches.collect())
    }

    pub fn error(&self) -> f32 {
        self.0.iter().map(|guess| guess.error).sum()
    }

    /// Whether a reading is clearly worse than this one on a sample of the patches, which saves a full contest.
    pub fn dismisses(&self, pairs: &[Pair], reading: &Reading) -> bool {
        let patches = pairs.iter().flat_map(|pair| pair.patches.iter().map(move |patch| (pair, patch)));
        let sample = patches.zip(&self.0).step_by((self.0.len() / SAMPLE).max(1));
        let losses =
            sample.map(|((pair, patch), held)| Guess::new(pair, patch, reading, Vec2::ZERO).error - held.error);
        let (sum, squares) = losses.fold((0.0, 0.0), |(sum, squares), loss| (sum + loss, squares + loss * loss));
        sum > 2.0 * f32::sqrt(squares)
    }

    /// Whether there are patches, and hardly any is predicted.
    pub fn fails(&self) -> bool {
        let explained = self.0.iter().filter(|guess| guess.error < UNEXPLAINED).count();
        self.0.len() as f32 >= WITNESSES && (explained as f32) < EXPLAINED * self.0.len() as f32
    }

    pub fn against(&self, holder: &Self) -> Contest {
        let mut contest = Contest::default();
        for (rival, holder) in self.0.iter().zip(&holder.0) {
            if (0..3).all(|i| rival.from[i].distance(holder.from[i]) < APART) {
                continue;
            }
            contest.patches += 1.0;
            let (gain, explained) =
                (holder.error - rival.error, [holder, rival].map(|guess| guess.error < UNEXPLAINED));
            if explained != [false; 2] {
                contest.explained = from_fn(|side| contest.explained[side] + f32::from(explained[side]));
                let outright = [(holder, rival), (rival, holder)].map(|(a, b)| 2.0 * a.error + 0.002 < b.error);
                contest.outright = from_fn(|side| contest.outright[side] + f32::from(outright[side]));
                contest.gain += gain;
                contest.gain_squared += gain * gain;
                contest.distance += distance(&rival.values, &holder.values).min(UNEXPLAINED);
            }
        }
        contest
    }
}

/// The move of the whole picture that most improves on a reading, by a compass search.
pub fn best_shift(pair: &Pair, reading: &Reading) -> Vec2 {
    let sample = pair.patches.iter().step_by(pair.patches.len().div_ceil(SAMPLE).max(1));
    let error = |shift| sample.clone().map(|patch| Guess::new(pair, patch, reading, shift).error).sum::<f32>();
    let mut best = (Vec2::ZERO, error(Vec2::ZERO));
    for step in [1.0, 1.0, 0.5, 0.25, 0.125, 0.0625] {
        for axis in [Vec2::X, Vec2::Y] {
            let tries = [step, -step].map(|step| best.0 + axis * step).map(|shift| (shift, error(shift)));
            best = tries.into_iter().fold(best, |best, next| if next.1 < best.1 { next } else { best });
        }
    }
    best.0
}

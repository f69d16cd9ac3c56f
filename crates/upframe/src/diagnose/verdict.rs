//! From the pairs to findings. Each fault is mended before the next is looked for, so that it is reported only once.

use std::cmp::Reverse;

use upframe_core::glam::Vec2;

use super::cameras::{self, Agreement};
use super::depth::Occlusions;
use super::pair::Pair;
use super::prediction::{Prediction, best_shift};
use super::reading::{FLIP_X, FLIP_Y, Reading, Rival};
use super::{Kind, Report};

/// The least shift of the whole picture, in pixels, that is taken for a fault. One jitter offset lies about a half from
/// the next. Things thinner than a pixel follow only part of that, which looks like a smaller shift.
const SHIFT: f32 = 0.3;
const SHIFT_WITH_JITTER: f32 = 0.45;

/// Adds what the pairs show to `report`, and says whether the camera's motion confirms the depth.
///
/// `reach` is the largest declared jitter, and `bad_depth` what the depth's values alone have shown.
pub fn weigh(pairs: &[Pair], reach: Vec2, bad_depth: Option<&str>, report: &mut Report) -> bool {
    let reading = Reading::default();
    let mut trial = Trial { pairs, reach, reading, prediction: Prediction::new(pairs, &reading), report };
    if !pairs.is_empty() {
        trial.jitter_in_motion();
        trial.by_cameras();
        while trial.by_pictures() {}
    }
    if let Some(message) = bad_depth.filter(|_| !trial.report.has(Kind::Depth)) {
        trial.report.problem(Kind::Depth, message);
    }
    if reach.max_element() > 0.5 && !trial.report.has(Kind::Jitter) {
        let Vec2 { x, y } = reach;
        let mend = "give it in render pixels, not output pixels, and centre it on 0";
        trial.report.problem(Kind::Jitter, format!("the jitter offset reaches ({x}, {y}), beyond ±0.5; {mend}"));
    }
    if pairs.is_empty() {
        for kind in [Kind::Jitter, Kind::Motion, Kind::Depth] {
            trial.report.cannot_tell(kind, "it takes two consecutive frames with depth, and motion or a camera");
        }
        return false;
    }
    trial.conclude()
}

struct Trial<'a> {
    pairs: &'a [Pair],
    reach: Vec2,
    /// The declared reading, with the mends so far.
    reading: Reading,
    prediction: Prediction,
    report: &'a mut Report,
}

impl Trial<'_> {
    fn predict(&self, reading: &Reading) -> Prediction {
        Prediction::new(self.pairs, reading)
    }

    fn adopt(&mut self, Rival { reading, kind, message }: Rival) {
        self.report.problem(kind, message);
        (self.prediction, self.reading) = (self.predict(&reading), reading);
    }

    fn jitter_in_motion(&mut self) {
        let Some(leak) = cameras::leak(self.pairs) else { return };
        let message = if leak > 0.0 {
            "the jitter is left in the motion; compute it with matrices that have no jitter, or declare `jittered`"
        } else {
            "the jitter is in the motion with its sign reversed, as if taken out twice; compute the motion with \
             matrices that have no jitter, and do not declare `jittered`"
        };
        self.adopt(Rival { reading: Reading { leak, ..self.reading }, kind: Kind::Motion, message: message.into() });
    }

    /// Takes the reading that best agrees with the cameras, unless the pictures speak against it.
    fn by_cameras(&mut self) {
        let (pairs, holder) = (self.pairs, Agreement::new(self.pairs, &self.reading));
        let mut rivals = self.reading.depth_rivals(&pairs[0]);
        rivals.extend(self.reading.motion_rivals(&pairs[0], cameras::length_ratio(pairs, &self.reading)));
        let judged = rivals.into_iter().map(|rival| (Agreement::new(pairs, &rival.reading), rival));
        let better = judged.filter(|(agreement, rival)| {
            agreement.beats(&holder) && !self.predict(&rival.reading).against(&self.prediction).lost()
        });
        // Vectors in too small a unit are nearly zero, as if they left the camera out, so that is the last resort.
        let rank =
            |(agreement, rival): &(Agreement, Rival)| (rival.reading.coverage.is_some(), Reverse(agreement.count()));
        if let Some((_, rival)) = better.min_by_key(rank) {
            self.adopt(rival);
        }
    }

    /// Takes the reading that best predicts the pictures, if one clearly beats the present one.
    fn by_pictures(&mut self) -> bool {
        let first = &self.pairs[0];
        let mut rivals = self.reading.jitter_rivals(first, self.reach);
        rivals.extend(self.reading.motion_rivals(first, None));
        if !first.has_vectors {
            rivals.extend(self.reading.depth_rivals(first));
        }
        // Vectors that match the camera's are settled, and so is a kind that has been mended.
        let agreement = Agreement::new(self.pairs, &self.reading);
        rivals.retain(|rival| {
            let refuted = || rival.kind == Kind::Motion && agreement.beats(&Agreement::new(self.pairs, &rival.reading));
            !self.report.has(rival.kind) && !self.prediction.dismisses(self.pairs, &rival.reading) && !refuted()
        });
        let winners = rivals.into_iter().map(|rival| (self.predict(&rival.reading), rival));
        let winners = winners.filter(|(prediction, _)| prediction.against(&self.prediction).won());
        let best = winners.min_by(|a, b| a.0.error().total_cmp(&b.0.error()));
        if self.report.problems.is_empty() && self.unnamed_shift(best.as_ref()) {
            return false;
        }
        best.map(|(_, rival)| self.adopt(rival)).is_some()
    }

    /// Reports it if moving each whole picture beats the present reading, and the `best` of the usual mistakes too.
    fn unnamed_shift(&mut self, best: Option<&(Prediction, Rival)>) -> bool {
        let shifts: Vec<_> = self.pairs.iter().map(|pair| best_shift(pair, &self.reading)).collect();
        let count = shifts.len() as f32;
        let typical = shifts.iter().map(|shift| shift.length()).sum::<f32>() / count;
        let shifted = Prediction::shifted(self.pairs, &self.reading, &shifts);
        let beats = |other: &Prediction| shifted.against(other).won();
        // A shift has two free numbers for each pair, so to overrule a fault of another kind it needs a margin.
        let beats_best = |(best, rival): &(Prediction, Rival)| {
            beats(best) && (rival.kind == Kind::Jitter || shifted.error() < 0.9 * best.error())
        };
        let least = if self.reach == Vec2::ZERO { SHIFT } else { SHIFT_WITH_JITTER };
        if typical < least || !beats(&self.prediction) || !best.is_none_or(beats_best) {
            return false;
        }
        // Jitter goes back and forth within a pixel, while a fault of the motion keeps its direction.
        let (drift, confirmed) = (shifts.iter().sum::<Vec2>().length() / count, self.moves_with_camera());
        let found = format!("the whole picture lies about {typical:.2} pixels from where it is declared to be");
        if typical > 1.2 || (count > 1.0 && drift > 0.9 * typical && !confirmed && !self.jitter_runs_one_way()) {
            let mend = "the motion must hold the camera's and the objects' movement since the last frame";
            self.report.problem(Kind::Motion, format!("{found}; {mend}"));
        } else if self.reach == Vec2::ZERO {
            self.report.problem(Kind::Jitter, format!("{found}, but the jitter is missing; give each frame's offset"));
        } else {
            let mend = "give the offset that each frame was rendered with, not another frame's, and x before y";
            self.report.problem(Kind::Jitter, format!("{found}, so the jitter offset is not this frame's; {mend}"));
        }
        true
    }

    /// Whether the pairs that were kept happen to step alike, so that a steady shift may be the jitter's.
    fn jitter_runs_one_way(&self) -> bool {
        let steps = self.pairs.iter().map(Pair::step);
        steps.clone().sum::<Vec2>().length() > 0.9 * steps.map(Vec2::length).sum::<f32>()
    }

    fn moves_with_camera(&self) -> bool {
        let without = Reading { gain: Vec2::ZERO, ..self.reading };
        Agreement::new(self.pairs, &self.reading).beats(&Agreement::new(self.pairs, &without))
    }

    /// Whether the pictures or the cameras speak for the present reading against this one.
    fn refutes(&self, rival: Reading) -> bool {
        self.predict(&rival).against(&self.prediction).lost()
            || Agreement::new(self.pairs, &self.reading).beats(&Agreement::new(self.pairs, &rival))
    }

    /// Reports the faults that no rival describes, and what is left undecided.
    fn conclude(&mut self) -> bool {
        let (pairs, reading) = (self.pairs, self.reading);
        let jitter = [FLIP_X, FLIP_Y].map(|flip| self.refutes(Reading { jitter: reading.jitter * flip, ..reading }));
        let motion = [FLIP_X, FLIP_Y].map(|flip| self.refutes(Reading { gain: reading.gain * flip, ..reading }));
        let confirmed = cameras::confirm_depth(pairs, &reading);
        // The edges were counted with the declared vectors, so those must be right.
        let trusted = motion.contains(&true) && !self.report.has(Kind::Motion);
        let sense = Occlusions::sense(pairs.iter().map(|pair| pair.occlusions)).filter(|_| trusted);
        if !self.report.has(Kind::Depth) && !confirmed && sense == Some(false) {
            let message = "the depth runs backwards: what it calls further hides what it calls nearer; if it is \
                           reversed or inverse depth, convert it or declare that";
            self.report.problem(Kind::Depth, message);
        }
        if !self.report.has(Kind::Depth) && !self.report.has(Kind::Motion) {
            self.unnamed_disagreement();
        }

        const DETAIL: &str = "detail that is larger than a pixel and clear of noise";
        if self.reach == Vec2::ZERO {
            self.report.cannot_tell(Kind::Jitter, "the frames declare none, so what stands still gains no detail");
        } else if let Some(axes) = untested(jitter) {
            self.report.cannot_tell(Kind::Jitter, format!("its sign {axes} does not show; that takes {DETAIL}"));
        }
        if self.prediction.fails() && self.report.problems.is_empty() {
            let message = "the last frame does not predict the next under any reading; the frames may be too noisy, \
                           out of order, or cut without `reset`";
            self.report.cannot_tell(Kind::Motion, message);
        } else if let Some(axes) = untested(motion).filter(|_| pairs[0].has_vectors) {
            let message = format!("its sign and scale {axes} do not show; that takes movement that way, and {DETAIL}");
            self.report.cannot_tell(Kind::Motion, message);
        }
        if !confirmed && sense.is_none() {
            let message = "its sense does not show; that takes a camera that travels, or things that pass each other";
            self.report.cannot_tell(Kind::Depth, message);
        }
        confirmed
    }

    fn unnamed_disagreement(&mut self) {
        let (pairs, reading) = (self.pairs, &self.reading);
        if !cameras::disagree(pairs, reading) {
            if cameras::sky_left_out(pairs, reading) {
                let mend = "write the camera's motion there, or declare MotionCoverage::WithoutSky";
                self.report.problem(Kind::Motion, format!("the sky has no motion as the camera turns; {mend}"));
            }
        } else if cameras::only_depth_differs(pairs, reading) {
            let message = "the motion is the camera's, but for other distances than the depth gives; give the distance \
                           along the view axis, in the unit of the view matrix";
            self.report.problem(Kind::Depth, message);
        } else {
            let message = "the motion disagrees with the camera nearly everywhere; unless all that is in view moves, \
                           give this frame's own matrices: world to camera, and a projection with y up and no jitter";
            self.report.problem(Kind::Motion, message);
        }
    }
}

fn untested(tested: [bool; 2]) -> Option<&'static str> {
    match tested {
        [true, true] => None,
        [true, false] => Some("in y"),
        [false, true] => Some("in x"),
        [false, false] => Some("on either axis"),
    }
}

//! Checks frames against the contract, then tests their declared conventions against their pictures.
//!
//! ```
//! use upframe::diagnose::{Checker, Kind};
//! use upframe::{Frame, Image, Size};
//!
//! let colour = Image::from_fn(Size::new(64, 36)?, |x, _| [if x == 7 { f32::NAN } else { 2.0 }; 3]);
//! let mut checker = Checker::new();
//! checker.add("frame 1", &Frame::new(colour.view())); // and the frames after it, in order
//! let report = checker.report();
//! assert_eq!(report.problems[0].kind, Kind::Colour);
//! # Ok::<(), upframe::Error>(())
//! ```

mod cameras;
mod colour;
mod depth;
mod pair;
mod picture;
mod prediction;
mod reading;
mod still;
mod verdict;

#[cfg(doctest)]
#[doc = include_str!("../../docs/check.md")]
struct CheckPage;

use std::fmt;

use upframe_core::glam::Vec2;
use upframe_core::{BufferKind, Describe, Frame, ImageInfo, JitterOffset, Needs, Result, View};

use pair::Pair;
use still::Still;

/// What a problem is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    /// A buffer or a setting that an upscaler would refuse, or a guide that is not finite.
    Contract,
    /// The jitter offset.
    Jitter,
    /// The motion vectors, or the camera that they should agree with.
    Motion,
    /// The depth buffer.
    Depth,
    /// The colour.
    Colour,
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Contract => "contract",
            Self::Jitter => "jitter",
            Self::Motion => "motion",
            Self::Depth => "depth",
            Self::Colour => "colour",
        })
    }
}

/// One thing that a [`Report`] says.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    /// What it is about.
    pub kind: Kind,
    /// What was found, and what to do.
    pub message: String,
}

impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}: {}", self.kind, self.message)
    }
}

/// What the frames so far have shown.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Report {
    /// The faults, each with its mend.
    pub problems: Vec<Finding>,
    /// What these frames cannot tell, and which frames could.
    pub undecided: Vec<Finding>,
    /// How many frames were checked.
    pub frames: usize,
    /// How many pairs of consecutive frames were compared.
    pub pairs: usize,
}

impl Report {
    /// Whether there is a problem of this kind.
    pub fn has(&self, kind: Kind) -> bool {
        self.problems.iter().any(|problem| problem.kind == kind)
    }

    fn problem(&mut self, kind: Kind, message: impl Into<String>) {
        self.problems.push(Finding { kind, message: message.into() });
    }

    /// A kind with a problem has been decided.
    fn cannot_tell(&mut self, kind: Kind, message: impl Into<String>) {
        if !self.has(kind) {
            self.undecided.push(Finding { kind, message: message.into() });
        }
    }
}

/// A fault of single frames, as the first of them showed it.
struct Flaw {
    buffer: Option<BufferKind>,
    first: Finding,
    others: usize,
}

/// The most pairs that are kept. Beyond that every other one is dropped, so that they stay spread over the sequence.
const PAIRS: usize = 12;

/// Takes a sequence's frames one at a time. Its memory does not grow with their number.
#[derive(Default)]
pub struct Checker {
    frames: usize,
    flaws: Vec<Flaw>,
    colours: colour::Census,
    depths: depth::Census,
    /// The largest jitter on each axis.
    reach: Vec2,
    /// The last frame's jitter, if that frame was sound.
    jitter: Option<Vec2>,
    /// The last frame, if the next pair is wanted.
    last: Option<Still>,
    pairs: Vec<Pair>,
    /// Pairs that have gone by, of which one in 2^`thinning` is kept.
    offered: usize,
    thinning: u32,
}

impl Checker {
    /// A checker that has seen no frame.
    pub fn new() -> Self {
        Self::default()
    }

    /// Takes the next frame, which messages call `name`. Set its `reset` if it does not follow the last one given.
    pub fn add(&mut self, name: impl fmt::Display, frame: &Frame<View<'_>>) {
        self.frames += 1;
        if let Err(error) = check_contract(frame).and_then(|()| self.study(&name, frame)) {
            self.flaw(Kind::Contract, None, format!("{name}: {error}"));
            (self.jitter, self.last) = (None, None);
        }
    }

    /// Weighs what has been seen. More frames may follow.
    pub fn report(&self) -> Report {
        let mut report = Report { frames: self.frames, pairs: self.pairs.len(), ..Report::default() };
        let depth_confirmed = verdict::weigh(&self.pairs, self.reach, self.depths.fault(), &mut report);
        if !depth_confirmed {
            self.depths.suspect(&mut report);
        }
        self.colours.judge(&mut report);
        for Flaw { first, others, .. } in &self.flaws {
            let more = if *others > 0 { format!(" ({} frames have such a fault)", others + 1) } else { String::new() };
            report.problem(first.kind, format!("{}{more}", first.message));
        }
        report.problems.sort_by_key(|problem| problem.kind);
        report.undecided.sort_by_key(|undecided| undecided.kind);
        report
    }

    fn study(&mut self, name: &dyn fmt::Display, frame: &Frame<View<'_>>) -> Result<()> {
        let floats = still::floats(frame)?;
        for (buffer, image) in floats.buffers() {
            if let Some((kind, fault)) = still::not_finite(buffer, image) {
                self.flaw(kind, Some(buffer), format!("{name}: {fault}"));
            }
        }
        self.colours.add(&floats);
        self.depths.add(&floats);
        let jitter = still::jitter(&frame.settings);
        if !jitter.is_finite() {
            self.flaw(Kind::Jitter, None, format!("{name}: the jitter offset is {jitter}; give finite numbers"));
            (self.jitter, self.last) = (None, None);
            return Ok(());
        }
        self.reach = self.reach.max(jitter.abs());

        let before = self.jitter.replace(jitter).filter(|_| !frame.settings.reset);
        let last = self.last.take().filter(|_| before.is_some());
        self.offered += usize::from(before.is_some());
        if last.is_none() && !self.wants_next() {
            return Ok(());
        }
        let now = Still::new(floats, before);
        self.pairs.extend(last.and_then(|last| Pair::new(last, &now)));
        if self.pairs.len() > PAIRS {
            self.pairs = std::mem::take(&mut self.pairs).into_iter().step_by(2).collect();
            self.thinning += 1;
        }
        self.last = self.wants_next().then_some(now);
        Ok(())
    }

    fn wants_next(&self) -> bool {
        self.offered.is_multiple_of(1 << self.thinning)
    }

    fn flaw(&mut self, kind: Kind, buffer: Option<BufferKind>, message: String) {
        match self.flaws.iter_mut().find(|flaw| (flaw.first.kind, flaw.buffer) == (kind, buffer)) {
            Some(flaw) => flaw.others += 1,
            None => self.flaws.push(Flaw { buffer, first: Finding { kind, message }, others: 0 }),
        }
    }
}

/// The needs of each upscaler that the frame's buffers suggest. The jitter is judged apart, with its likely cause.
fn check_contract(frame: &Frame<View<'_>>) -> Result<()> {
    use BufferKind::{Albedo, Depth, LinearDepth, Motion, NormalRoughness, Normals};
    let has = |kinds: &[BufferKind]| kinds.iter().any(|&kind| frame.get(kind).is_some());
    let sized = frame.get(Motion).filter(|_| frame.settings.motion.at_output_size).unwrap_or(frame.colour());
    let (output, frame) = (ImageInfo::linear(sized.info().size, 4), frame.jitter(JitterOffset::default()));
    let needs = if has(&[Depth, LinearDepth, Motion]) { Needs::TEMPORAL } else { Needs::SPATIAL };
    needs.check(&frame, output)?;
    if has(&[Albedo]) && has(&[Normals, NormalRoughness]) { Needs::DENOISE.check(&frame, output) } else { Ok(()) }
}

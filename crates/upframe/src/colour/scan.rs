//! Finds a renderer's exposure among its small resources, by how they change.

use std::collections::BTreeMap;

use upframe_core::{Error, Result, SampleType, Size};

use super::Anchors;
use super::anchors::is_plausible;

const MOST_TRACKED: usize = 64;
/// A candidate moves once its highest reading is over this many times its lowest.
const MOVES: f32 = 1.25;
/// Frames without a mover after which there is little hope of one.
const PATIENCE: u32 = 1800;

/// What kind of thing a candidate is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// A bare number, which always qualifies.
    Number,
    /// A buffer, read as `f32`. A writable one of up to 128 bytes qualifies.
    Buffer {
        /// Its length.
        bytes: u64,
        /// Whether a shader can write it.
        writable: bool,
    },
    /// A 2D texture. A writable one of up to 256 texels, with one or two float channels, qualifies.
    Texture {
        /// Its size.
        size: Size,
        /// Values in a texel.
        channels: u32,
        /// Their type.
        sample: SampleType,
        /// Whether a shader can write it.
        writable: bool,
    },
}

impl Shape {
    /// Whether an exposure could be kept in it. Only such candidates are worth reading back.
    pub fn qualifies(self) -> bool {
        match self {
            Self::Number => true,
            Self::Buffer { bytes, writable } => writable && (4..=128).contains(&bytes),
            Self::Texture { size, channels, sample, writable } => {
                writable
                    && size.pixels() <= 256
                    && matches!((channels, sample), (1 | 2, SampleType::F16 | SampleType::F32))
            }
        }
    }
}

/// Something that may be the exposure, as it is in one frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    /// The same in every frame.
    pub id: u64,
    /// What kind of thing it is.
    pub shape: Shape,
    /// The first channel of its first element.
    pub value: f32,
}

/// How far a [`Scan`] has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ScanState {
    /// No candidate has qualified.
    Waiting,
    /// None has moved yet.
    Watching,
    /// There is a winner.
    Found,
    /// None has moved in 1800 frames. It goes on watching.
    Barren,
}

/// A candidate's plausible readings.
#[derive(Clone, Copy, Debug)]
struct Readings {
    lowest: f32,
    highest: f32,
    latest: f32,
}

/// Watches up to 64 candidates, and takes the one that moves most for the exposure.
#[derive(Clone, Debug, Default)]
pub struct Scan {
    tracked: Vec<(u64, Option<Readings>)>,
    frames: u32,
    chosen: Option<u64>,
    anchors: BTreeMap<u64, Anchors>,
}

impl Scan {
    /// Takes one frame's candidates.
    pub fn observe(&mut self, candidates: &[Candidate]) {
        for &Candidate { id, value, .. } in candidates.iter().filter(|candidate| candidate.shape.qualifies()) {
            let index = self.tracked.iter().position(|tracked| tracked.0 == id).unwrap_or(self.tracked.len());
            if index == self.tracked.len() && index < MOST_TRACKED {
                self.tracked.push((id, None));
            }
            if let Some((_, readings)) = self.tracked.get_mut(index).filter(|_| is_plausible(value)) {
                let (lowest, highest) =
                    readings.map_or((value, value), |old| (old.lowest.min(value), old.highest.max(value)));
                *readings = Some(Readings { lowest, highest, latest: value });
            }
        }
        self.frames = self.frames.saturating_add(u32::from(!self.tracked.is_empty()));
    }

    /// Names the winner, because a counter moves too. `None` leaves it to the scan again.
    pub fn choose(&mut self, id: Option<u64>) {
        self.chosen = id;
    }

    /// The winner's identity and its latest plausible reading.
    pub fn winner(&self) -> Option<(u64, f32)> {
        let read = self.tracked.iter().filter_map(|&(id, readings)| Some((id, readings?)));
        let eligible =
            read.filter(|(id, read)| self.chosen.map_or(read.highest > MOVES * read.lowest, |chosen| chosen == *id));
        let best = eligible.min_by(|(_, a), (_, b)| (b.highest / b.lowest).total_cmp(&(a.highest / a.lowest)));
        best.map(|(id, readings)| (id, readings.latest))
    }

    /// How far it has come.
    pub fn state(&self) -> ScanState {
        match self.winner() {
            Some(_) => ScanState::Found,
            None if self.tracked.is_empty() => ScanState::Waiting,
            None if self.frames < PATIENCE => ScanState::Watching,
            None => ScanState::Barren,
        }
    }

    /// A candidate's anchors. They apply only while it is the winner.
    pub fn anchors_mut(&mut self, id: u64) -> &mut Anchors {
        self.anchors.entry(id).or_default()
    }

    /// Anchors the winner's reading to `white_point`.
    pub fn anchor(&mut self, white_point: f32) -> Result<()> {
        let (id, reading) = self.winner().ok_or_else(|| Error::invalid("scan", "no winner", "one to anchor"))?;
        self.anchors_mut(id).insert(reading, white_point)
    }

    /// What the winner's anchors make of its reading, before any trim.
    pub fn white_point(&self) -> Option<f32> {
        let (id, reading) = self.winner()?;
        self.anchors.get(&id)?.white_point(reading)
    }
}

//! What a file does not say about itself.

use std::fmt;
use std::str::FromStr;

use upframe::Error;

use crate::Problem;

/// The longest side of a tile.
pub(crate) const MAX_TILE: u32 = 4096;

/// The numbers that stand for black and white.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Range {
    /// `0..1`.
    Unit,
    /// `0..255`.
    Byte,
    /// `-1..1`.
    Signed,
}

impl Range {
    /// Every range.
    pub const ALL: [Self; 3] = [Self::Unit, Self::Byte, Self::Signed];

    /// Black, and how far white is above it.
    pub(crate) fn black_and_span(self) -> (f32, f32) {
        [(0.0, 1.0), (0.0, 255.0), (-1.0, 2.0)][self as usize]
    }
}

impl fmt::Display for Range {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (black, span) = self.black_and_span();
        write!(f, "{black}..{}", black + span)
    }
}

impl FromStr for Range {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        let found = Self::ALL.into_iter().find(|range| range.to_string() == text.trim().replace('−', "-"));
        found.ok_or_else(|| Error::invalid("model range", format!("{text:?}"), "0..1, 0..255 or -1..1"))
    }
}

/// How to use a model. What is `None` is found out or chosen.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Options {
    /// The range of its input, and of its output unless that is given too.
    pub range: Option<Range>,
    /// The range of its output.
    pub output_range: Option<Range>,
    /// The side of a tile in input pixels, overlap included: 16 to 4096. A model of a fixed size ignores it.
    pub tile: Option<u32>,
    /// How far a tile reaches beyond the part of it that is used: at most a quarter of the tile.
    pub overlap: Option<u32>,
}

impl Options {
    pub(crate) fn check(self) -> Result<(), Problem> {
        let tile = self.tile.unwrap_or(MAX_TILE);
        if !(16..=MAX_TILE).contains(&tile) {
            return Err(Error::invalid("tile", tile, format!("16 to {MAX_TILE}")).into());
        }
        match self.overlap {
            Some(overlap) if overlap > tile / 4 => {
                Err(Error::invalid("overlap", overlap, format!("at most {}", tile / 4)).into())
            }
            _ => Ok(()),
        }
    }
}

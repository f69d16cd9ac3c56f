//! `--frames A-B`.

use std::fmt;
use std::str::FromStr;

use upframe_core::Error;

/// Frame numbers from one to another, both included. The default is every frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct FrameRange {
    /// The first.
    pub first: i64,
    /// The last.
    pub last: i64,
}

impl Default for FrameRange {
    fn default() -> Self {
        Self { first: i64::MIN, last: i64::MAX }
    }
}

impl FromStr for FrameRange {
    type Err = Error;

    /// Reads `10-20`, `10`, `10-` (to the end) or `-5--1`. A dash, `..` or `:` may stand for the hyphen.
    fn from_str(text: &str) -> Result<Self, Error> {
        let plain = text.trim().replace(['–', '—', '−', ':'], "-").replace("..", "-");
        let number = |text: &str| text.trim().parse::<i64>().ok();
        let ends = match plain.match_indices('-').find(|&(at, _)| at > 0) {
            Some((at, _)) if at + 1 == plain.len() => number(&plain[..at]).zip(Some(i64::MAX)),
            Some((at, _)) => number(&plain[..at]).zip(number(&plain[at + 1..])),
            None if text.trim().starts_with([':', '.']) => None,
            None => number(&plain).map(|only| (only, only)),
        };
        match ends {
            Some((first, last)) if first <= last => Ok(Self { first, last }),
            _ => Err(Error::invalid("frames", format!("{text:?}"), "a rising range such as 1-24")),
        }
    }
}

impl fmt::Display for FrameRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.last {
            i64::MAX => write!(f, "{}-", self.first),
            last => write!(f, "{}-{last}", self.first),
        }
    }
}

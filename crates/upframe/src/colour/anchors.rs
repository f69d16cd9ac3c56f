//! What a scanned number means: a few readings, each with the white point that suits it.

use std::fmt;
use std::str::FromStr;

use upframe_core::{Error, Result};

const MOST: usize = 8;
/// Readings within this share of each other are the same anchor.
const SAME: f32 = 0.02;

/// Whether a number could be an exposure.
pub(super) fn is_plausible(reading: f32) -> bool {
    reading > 1e-6 && reading < 1e4
}

/// Up to eight pairs of a reading `x` and a white point `W`. As text, `x:W;x:W`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Anchors {
    pairs: Vec<[f32; 2]>,
    /// With one pair, the white point rises with the reading, where by default it falls.
    pub inverted: bool,
}

impl Anchors {
    /// The pairs, by rising reading.
    pub fn pairs(&self) -> &[[f32; 2]] {
        &self.pairs
    }

    /// Adds a pair, or changes the white point of one whose reading is within 2%.
    pub fn insert(&mut self, reading: f32, white_point: f32) -> Result<()> {
        if !is_plausible(reading) {
            return Err(Error::invalid("anchor's reading", reading, "a number between 1e-6 and 1e4"));
        }
        if !(white_point > 1e-6 && white_point.is_finite()) {
            return Err(Error::invalid("anchor's white point", white_point, "a finite number above 1e-6"));
        }
        let distance = |pair: &[f32; 2]| (reading / pair[0] - 1.0).abs();
        let near = self.pairs.iter_mut().filter(|pair| distance(pair) <= SAME);
        if let Some(pair) = near.min_by(|a, b| distance(a).total_cmp(&distance(b))) {
            pair[1] = white_point;
        } else if self.pairs.len() < MOST {
            self.pairs.insert(self.pairs.partition_point(|pair| pair[0] < reading), [reading, white_point]);
        } else {
            return Err(Error::invalid("anchors", MOST + 1, format!("a list of at most {MOST}")));
        }
        Ok(())
    }

    /// Takes out the pair with this index in [`Anchors::pairs`].
    pub fn remove(&mut self, index: usize) -> Option<[f32; 2]> {
        (index < self.pairs.len()).then(|| self.pairs.remove(index))
    }

    /// The white point for a reading: in proportion to one pair, or on straight lines between the logarithms of
    /// several and level beyond them.
    pub fn white_point(&self, reading: f32) -> Option<f32> {
        if let [[x, white]] = self.pairs[..] {
            return Some(white * if self.inverted { reading / x } else { x / reading });
        }
        let next = self.pairs.partition_point(|pair| pair[0] < reading);
        let [x0, white0] = *self.pairs.get(next.saturating_sub(1))?;
        Some(match self.pairs.get(next).filter(|_| next > 0) {
            Some([x1, white1]) => white0 * (white1 / white0).powf((reading / x0).log(x1 / x0)),
            None => white0,
        })
    }
}

impl fmt::Display for Anchors {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.pairs.iter().map(|[x, white]| format!("{x}:{white}")).collect::<Vec<_>>().join(";"))
    }
}

impl FromStr for Anchors {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let mut anchors = Self::default();
        for pair in text.split(';').filter(|pair| !pair.trim().is_empty()) {
            match pair.split_once(':').map(|(x, white)| (x.trim().parse(), white.trim().parse())) {
                Some((Ok(reading), Ok(white_point))) => anchors.insert(reading, white_point)?,
                _ => {
                    return Err(Error::invalid(
                        "anchor",
                        format!("{pair:?}"),
                        "a reading and a white point such as 0.5:2",
                    ));
                }
            }
        }
        Ok(anchors)
    }
}

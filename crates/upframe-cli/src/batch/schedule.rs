//! The order in which frames are computed, and which of them a result depends on.

use std::ops::Range;

/// The frames that run before the first of a chunk, so that its history is like that of an unbroken run. Under a still
/// camera, where history lasts longest, 48 frames come within 0.16 dB of one and 64 within 0.04.
pub const LEAD_IN: usize = 64;
/// The frames after a shot's first that run backwards to give it a history.
pub const WARM_UP: usize = 12;

/// One frame to compute.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    /// Its place in the sequence.
    pub index: usize,
    pub link: Link,
    pub role: Role,
}

/// How a step's frame stands to the last step's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Unrelated,
    After,
    Before,
}

/// What a step is for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    WarmUp,
    LeadIn,
    Result,
}

/// How far history reaches.
#[derive(Clone, Copy, Debug, Default)]
pub struct Reach {
    pub before: usize,
    pub after: usize,
}

/// A sequence's shots, as far as they matter to some of its frames.
pub struct Shots {
    reach: Reach,
    /// In rising order: every first frame of a shot within reach, and then the end of what is within reach.
    bounds: Vec<usize>,
}

impl Shots {
    /// `starts` tells whether a frame, other than the first of all `count`, starts a shot.
    pub fn find(count: usize, chosen: &Range<usize>, reach: Reach, starts: impl Fn(usize) -> bool) -> Self {
        let end = (chosen.end + reach.after).min(count);
        let near = chosen.start.saturating_sub(reach.before)..end;
        Self { reach, bounds: near.filter(|&index| index == 0 || starts(index)).chain([end]).collect() }
    }

    /// Where a run that is to reach `index` starts, and the end of its warm-up if that is a shot's first frame.
    fn run_up(&self, index: usize) -> (usize, Option<usize>) {
        let earliest = index.saturating_sub(self.reach.before);
        let next = self.bounds.partition_point(|&bound| bound <= index);
        match self.bounds[..next].last() {
            Some(&start) if start >= earliest => (start, Some(self.bounds[next].min(start + 1 + self.reach.after))),
            _ => (earliest, None),
        }
    }

    /// The frames that decide the result of `index`.
    pub fn sources(&self, index: usize) -> Range<usize> {
        let (start, warm_end) = self.run_up(index);
        start..warm_end.unwrap_or(0).max(index + 1)
    }

    /// The steps that make the results of `wanted`, which rise.
    pub fn steps(&self, wanted: &[usize]) -> Vec<Step> {
        let mut steps = Vec::<Step>::new();
        for &last in wanted {
            let (start, warm_end) = self.run_up(last);
            let role = |index| if index == last { Role::Result } else { Role::LeadIn };
            let mut next = steps.last().map_or(0, |step| step.index + 1);
            if next <= start {
                let top = warm_end.map_or(start, |end| end - 1);
                steps.extend((start..=top).rev().map(|index| Step {
                    index,
                    link: if index == top { Link::Unrelated } else { Link::Before },
                    role: if index == start { role(index) } else { Role::WarmUp },
                }));
                next = start + 1;
            }
            steps.extend((next..=last).map(|index| Step { index, link: Link::After, role: role(index) }));
        }
        steps
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shots(chosen: Range<usize>) -> Shots {
        Shots::find(20, &chosen, Reach { before: 3, after: 2 }, |index| index == 10 || index == 12)
    }

    /// `|` marks a reset, `<` a step backwards and `!` a result.
    fn order(wanted: &[usize]) -> String {
        let show = |step: &Step| {
            let link = ["|", "", "<"][step.link as usize];
            format!("{link}{}{}", step.index, if step.role == Role::Result { "!" } else { "" })
        };
        let steps = shots(wanted[0]..wanted[wanted.len() - 1] + 1).steps(wanted);
        steps.iter().map(show).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn each_shot_warms_up_on_its_own_frames() {
        assert_eq!(order(&[0, 1]), "|2 <1 <0! 1!");
        assert_eq!(order(&[9, 10, 11, 12]), "|6 7 8 9! |11 <10! 11! |14 <13 <12!");
    }

    #[test]
    fn a_chunk_leads_in_and_a_resumed_run_skips_what_is_far() {
        assert_eq!(order(&[2]), "|2 <1 <0 1 2!");
        assert_eq!(order(&[5, 7, 19]), "|2 3 4 5! 6 7! |16 17 18 19!");
    }

    #[test]
    fn a_frame_has_the_same_sources_in_every_chunk() {
        let whole = shots(0..20);
        assert_eq!([0, 3, 4, 10, 13].map(|index| whole.sources(index)), [0..3, 0..4, 1..5, 10..12, 12..15]);
        for index in 0..20 {
            assert_eq!(shots(index..index + 1).sources(index), whole.sources(index));
        }
    }
}

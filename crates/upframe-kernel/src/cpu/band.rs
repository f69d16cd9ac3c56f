//! Cuts a stage into bands of rows, one to a thread, and runs each through its own rings.

use std::ops::Range;

use arrayvec::ArrayVec;
use upframe_core::{SampleType, Size};

use super::ahead::{Ahead, prefetch};
use super::lanes::{InstructionSet, MAX_LANES};
use super::outlet::{Outlet, WIDEST};
use super::ring::Ring;
use super::sink::Sink;
use super::span::{Span, Whole};
use super::transfer::{Export, Import, Pad};
use crate::Pass;
use crate::plan::MAX_IMAGES;
use crate::schedule::{Schedule, Task};

/// Pixels computed before they are written out: few enough that the writes drain while the next are computed.
const RUN: usize = 256;

pub(crate) type Sinks<'a> = ArrayVec<Sink<'a>, 16>;

/// What the bands of a stage share.
pub(crate) struct Stage<'a> {
    pub set: InstructionSet,
    pub schedule: Schedule<'a>,
    pub wholes: &'a [Whole<'a>; MAX_IMAGES],
}

impl Stage<'_> {
    /// Runs `steps` in as many bands as there are `scratches`.
    pub fn run(&self, steps: Range<i32>, sinks: Sinks<'_>, scratches: &mut [Vec<f32>]) {
        if let [scratch] = scratches {
            return self.band(steps, sinks, scratch);
        }
        let count = scratches.len();
        let middle = steps.start + (steps.len() * (count / 2) / count) as i32;
        let (upper, lower): (Sinks<'_>, Sinks<'_>) = sinks
            .into_iter()
            .map(|sink| {
                let row = self.schedule.row_at(sink.image.size(), middle);
                sink.split(row)
            })
            .unzip();
        let (first, second) = scratches.split_at_mut(count / 2);
        rayon::join(|| self.run(steps.start..middle, upper, first), || self.run(middle..steps.end, lower, second));
    }

    fn band(&self, steps: Range<i32>, mut sinks: Sinks<'_>, scratch: &mut Vec<f32>) {
        let images = self.schedule.images;
        let rows = self.schedule.ring_rows(steps.clone());
        let floats = |i: usize| Ring::floats(images[i].0.size(), images[i].0.channels(), rows[i]);
        let spare = Ring::floats(Size::ONE, 1, 1);
        let needed = (0..images.len()).map(floats).sum::<usize>() + spare + MAX_LANES;
        if scratch.len() < needed {
            // Other jitter may need a row more, which can double a small ring.
            let room = (0..images.len()).filter(|&i| rows[i] <= 16).map(floats).sum::<usize>();
            *scratch = vec![0.0; needed + room];
        }

        let aligned = scratch.as_ptr().align_offset(4 * MAX_LANES).min(MAX_LANES);
        let (unused, mut rest) = scratch[aligned..].split_at_mut(spare);
        let mut rings = [Ring::new(unused, Size::ONE, 1, 1); MAX_IMAGES];
        for (i, (image, _)) in images.iter().enumerate().filter(|(i, _)| rows[*i] > 0) {
            let memory;
            (memory, rest) = rest.split_at_mut(floats(i));
            rings[i] = Ring::new(memory, image.size(), image.channels(), rows[i]);
        }
        for sink in &sinks {
            rings[sink.image.index()] = rings[sink.image.index()].folded(RUN);
        }

        let runs = |pass: &Pass<'_>| (pass.size.width() as usize).div_ceil(RUN) * pass.size.height() as usize;
        let delivering = self
            .schedule
            .passes
            .iter()
            .filter(|pass| sinks.iter().any(|sink| pass.access.writes.contains(&sink.image)));
        let runs_a_step = delivering.map(runs).sum::<usize>().div_ceil(self.schedule.steps as usize).max(1);
        let (mut ahead, mut span) = (
            Ahead::default(),
            Span { rings, outlets: [Outlet::CLOSED; MAX_IMAGES], wholes: *self.wholes, columns: 0..0, y: 0 },
        );
        self.schedule.walk(steps, |task, rows| match task {
            Task::Fetch(image) => {
                if let Some(view) = &self.wholes[image.index()].view {
                    ahead.expect(*view, &rows, runs_a_step);
                    self.set.run(Import { view, ring: &span.rings[image.index()], rows });
                }
            }
            Task::Compute(i) => {
                rows.for_each(|y| self.row(&self.schedule.passes[i], y, &mut span, &mut sinks, &mut ahead))
            }
        });
    }

    fn row(&self, pass: &Pass<'_>, y: i32, span: &mut Span<'_>, sinks: &mut Sinks<'_>, ahead: &mut Ahead<'_>) {
        let writes = &pass.access.writes;
        let mut sinks: ArrayVec<_, 4> =
            sinks.iter_mut().filter(|sink| sink.rows.contains(&y) && writes.contains(&sink.image)).collect();
        let width = pass.size.width() as usize;
        let run = if sinks.is_empty() { width } else { RUN };
        for x in (0..width).step_by(run) {
            let columns = x as i32..(x + run).min(width) as i32;
            let direct = |sink: &Sink<'_>| sink.is_plain() && columns.len() % WIDEST == 0;
            if !sinks.is_empty() {
                ahead.advance();
            }
            for sink in &mut sinks {
                if direct(sink) {
                    let halves = sink.layout.sample == SampleType::F16;
                    // SAFETY: views are aligned, the kernel runs on whole vectors of these columns, and the outlet is
                    // closed before the sink is used again.
                    span.outlets[sink.image.index()] = unsafe { Outlet::new(sink.pixels(y, &columns), x, halves) };
                } else {
                    prefetch(sink.after(y, &columns));
                }
            }
            (span.columns, span.y) = (columns.clone(), y);
            pass.kernel.run_span(self.set, span);
            for sink in &mut sinks {
                span.outlets[sink.image.index()] = Outlet::CLOSED;
                if !direct(sink) {
                    let (ring, layout) = (&span.rings[sink.image.index()], &sink.layout.clone());
                    self.set.run(Export { ring, layout, pixels: sink.pixels(y, &columns), y });
                }
            }
        }
        sinks.iter_mut().for_each(|sink| sink.finish_row(y));
        for image in writes.iter().filter(|&&image| self.schedule.is_local(image)) {
            self.set.run(Pad(&span.rings[image.index()], y));
        }
    }
}

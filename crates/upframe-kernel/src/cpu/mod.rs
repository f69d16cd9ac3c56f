//! The CPU back end: SIMD lanes along a row, passes taking turns over a few rows, and a band of rows to a thread.

#![expect(unsafe_code, reason = "this is the SIMD layer")]

mod ahead;
mod band;
mod extras;
mod kept;
mod lanes;
mod outlet;
mod ring;
mod simd;
mod sink;
mod span;
mod transfer;
mod twice;

use upframe_core::{Describe, Error, Result, View, ViewMut};

use self::band::{Sinks, Stage};
use self::kept::Halves;
pub use self::lanes::InstructionSet;
use self::sink::Sink;
pub(crate) use self::span::Span;
use self::span::Whole;
use crate::plan::MAX_IMAGES;
use crate::schedule::Schedule;
use crate::{Device, Pass, Place, Plan, Precision};

/// Rows of the tallest pass in one step of a stage. More need larger rings, which measure slower.
const STEP_ROWS: u32 = 1;
/// Below this many pixels a band, waking a thread costs more than it saves.
const LEAST_BAND_PIXELS: usize = 8192;

/// Runs plans on [`View`]s, with the threads of the current `rayon` pool. The result does not depend on their number.
#[derive(Debug)]
pub struct Cpu {
    set: InstructionSet,
    kept: Vec<Vec<u32>>,
    scratches: Vec<Vec<f32>>,
}

impl Default for Cpu {
    fn default() -> Self {
        Self::new()
    }
}

impl Cpu {
    /// Uses the fastest instructions that the processor has.
    pub fn new() -> Self {
        Self::with(InstructionSet::best())
    }

    /// Uses these instructions.
    pub fn with(set: InstructionSet) -> Self {
        Self { set, kept: Vec::new(), scratches: Vec::new() }
    }

    /// The instructions that it uses.
    pub fn instruction_set(&self) -> InstructionSet {
        self.set
    }

    fn reserve(&mut self, plan: &Plan<'_>) {
        for &(image, place) in plan.images() {
            if let Place::Kept(index, precision) = place {
                self.kept.resize_with(self.kept.len().max(index + 1), Vec::new);
                let words = kept::bytes(&kept::layout(image.size(), precision)).div_ceil(4);
                if self.kept[index].len() < words {
                    self.kept[index] = vec![0; words];
                }
            }
        }
    }

    fn stage(
        &mut self,
        plan: &Plan<'_>,
        passes: &[Pass<'_>],
        inputs: &[View<'_>],
        output: &mut ViewMut<'_>,
    ) -> Result<()> {
        let writes = |image| passes.iter().any(|pass| pass.access.writes.contains(&image));
        let mut wholes = [Whole { view: None, halves: Halves::BLACK, first: [0.0; 4] }; MAX_IMAGES];
        let mut sinks = Sinks::new();
        if writes(plan.output()) {
            sinks.push(Sink::output(plan.output(), output.reborrow()));
        }
        for (index, memory) in self.kept.iter_mut().enumerate() {
            let declared = plan.images().iter().find(|(_, place)| matches!(*place, Place::Kept(i, _) if i == index));
            let Some(&(image, Place::Kept(_, precision))) = declared else { continue };
            let (layout, memory) = (kept::layout(image.size(), precision), bytemuck::cast_slice_mut(memory));
            if writes(image) {
                sinks.push(Sink::kept(image, layout, memory));
                continue;
            }
            wholes[image.index()].view = Some(View::from_bytes(&memory[kept::origin(&layout)..], layout)?);
            if precision == Precision::Half {
                wholes[image.index()].halves = Halves::new(memory, &layout);
            }
        }
        for (whole, &(image, place)) in wholes.iter_mut().zip(plan.images()) {
            if let Place::Input(index) = place {
                let given = inputs.get(index).filter(|view| view.info() == image.info());
                whole.view = Some(*given.ok_or_else(|| Error::invalid("input", "another image", "the planned one"))?);
            }
        }
        for image in passes.iter().flat_map(|pass| &pass.access.far) {
            let (whole, mut first) = (&mut wholes[image.index()], [[0.0; lanes::MAX_LANES]; 4]);
            whole.view.inspect(|view| transfer::gather(view, &[0], &[0], &mut first));
            whole.first = first.map(|plane| plane[0]);
        }

        let schedule = Schedule::new(passes, plan.images(), STEP_ROWS);
        let bands = band_count(&schedule);
        self.scratches.resize_with(self.scratches.len().max(bands), Vec::new);
        let steps = 0..schedule.steps;
        Stage { set: self.set, schedule, wholes: &wholes }.run(steps, sinks, &mut self.scratches[..bands]);
        Ok(())
    }
}

/// Two bands to a thread even out the load, unless the rows that neighbouring bands both compute would cost more.
fn band_count(schedule: &Schedule<'_>) -> usize {
    let worthwhile = schedule.passes.iter().map(|pass| pass.size.pixels()).sum::<usize>() / LEAST_BAND_PIXELS;
    if worthwhile < 2 || rayon::current_num_threads() == 1 {
        return 1;
    }
    let (threads, room) = (rayon::current_num_threads(), (schedule.steps / (schedule.overlap() + 1)) as usize);
    let bands = if room >= 64 * threads { 2 * threads } else { threads };
    bands.min(room / 2).min(worthwhile).max(1)
}

impl Device for Cpu {
    type Image<'a> = View<'a>;
    type Target<'a> = ViewMut<'a>;

    fn run(&mut self, plan: &Plan<'_>, inputs: &[View<'_>], mut output: ViewMut<'_>) -> Result<()> {
        self.reserve(plan);
        plan.stages().try_for_each(|passes| self.stage(plan, passes, inputs, &mut output))
    }

    fn memory(&self) -> usize {
        4 * (self.kept.iter().map(Vec::len).sum::<usize>() + self.scratches.iter().map(Vec::len).sum::<usize>())
    }
}

//! Which rows each pass of a stage computes, and when, so that images between passes need only a ring of rows.

use std::ops::Range;

use upframe_core::Size;

use crate::plan::{MAX_IMAGES, MAX_PASSES};
use crate::survey::Near;
use crate::{Pass, Place, Slot};

/// One piece of a step.
pub(crate) enum Task {
    /// Bring these rows of a whole image into its ring.
    Fetch(Slot),
    /// Compute these rows of the pass with this index in the stage.
    Compute(usize),
}

/// A stage cut into equal steps from top to bottom.
pub(crate) struct Schedule<'a> {
    pub passes: &'a [Pass<'a>],
    pub images: &'a [(Slot, Place)],
    pub steps: i32,
    /// Start with steps in which later passes are idle, so that the first is no larger than the others.
    pub staggered: bool,
}

/// A row number for each pass and each image.
struct Front {
    passes: [i32; MAX_PASSES],
    images: [i32; MAX_IMAGES],
}

/// The first (side 0) or last (side 1) row that `near` reads for row `y`, not limited to the image.
fn reach(near: &Near, y: i32, side: usize) -> i32 {
    let base = near.mapping.map_or(y, |mapping| {
        // The margin covers the kernel's own rounding, which is done in `f32`.
        let margin = [-0.01, 0.01][side];
        ((f64::from(y) + 0.5) * f64::from(mapping.scale[1]) + f64::from(mapping.offset[1]) + margin).floor() as i32
    });
    base + near.rows[side]
}

impl<'a> Schedule<'a> {
    /// A schedule whose steps advance the tallest pass by about `rows`.
    pub fn new(passes: &'a [Pass<'a>], images: &'a [(Slot, Place)], rows: u32) -> Self {
        let tallest = passes.iter().map(|pass| pass.size.height()).max().unwrap_or(1);
        Self { passes, images, steps: tallest.div_ceil(rows) as i32, staggered: true }
    }

    /// Visits the tasks of `steps` in order. That includes the rows above and below their share that later passes read.
    pub fn walk(&self, steps: Range<i32>, mut visit: impl FnMut(Task, Range<i32>)) {
        let mut done = self.front(steps.start, 0);
        let ahead = |step: i32| {
            let front = self.front(step, 1);
            (0..self.passes.len()).any(|i| front.passes[i] > done.passes[i])
        };
        let first = (steps.start - self.steps..=steps.start).rev().find(|&step| !self.staggered || !ahead(step));
        for step in first.unwrap_or(steps.start) + 1..=steps.end {
            let front = self.front(step, 1);
            for (i, pass) in self.passes.iter().enumerate() {
                let rows = done.passes[i]..front.passes[i];
                if rows.is_empty() {
                    continue;
                }
                for near in pass.access.near.iter().filter(|near| !self.is_local(near.image)) {
                    let (index, height) = (near.image.index(), near.image.size().height() as i32);
                    let wanted = done.images[index]..(reach(near, rows.end - 1, 1) + 1).clamp(1, height);
                    if !wanted.is_empty() {
                        done.images[index] = wanted.end;
                        visit(Task::Fetch(near.image), wanted);
                    }
                }
                done.passes[i] = rows.end;
                visit(Task::Compute(i), rows);
            }
        }
    }

    /// How many rows each image's ring must hold for `steps`: a power of two, or 0 for one that the stage does not use.
    pub fn ring_rows(&self, steps: Range<i32>) -> [u32; MAX_IMAGES] {
        let (mut newest, mut rows) = ([0; MAX_IMAGES], [0; MAX_IMAGES]);
        self.walk(steps, |task, range| match task {
            Task::Fetch(image) => newest[image.index()] = range.end,
            Task::Compute(i) => {
                let access = &self.passes[i].access;
                for near in &access.near {
                    let oldest = reach(near, range.start, 0).clamp(0, near.image.size().height() as i32 - 1);
                    let index = near.image.index();
                    rows[index] = rows[index].max(newest[index] - oldest);
                }
                for image in &access.writes {
                    newest[image.index()] = range.end;
                    rows[image.index()] = rows[image.index()].max(1);
                }
            }
        });
        rows.map(|rows| if rows > 0 { (rows as u32).next_power_of_two() } else { 0 })
    }

    /// The most steps' worth of rows that a pass computes above its share.
    pub fn overlap(&self) -> i32 {
        let (middle, front) = (self.steps / 2, self.front(self.steps / 2, 0));
        let extra = |(i, pass): (usize, &Pass<'_>)| {
            let rows = self.row_at(pass.size, middle).saturating_sub(front.passes[i]).max(0);
            rows * self.steps / pass.size.height() as i32
        };
        self.passes.iter().enumerate().map(extra).max().unwrap_or(0)
    }

    /// The row of the output or of a kept image at which `step` starts to deliver.
    pub fn row_at(&self, size: Size, step: i32) -> i32 {
        (step * size.height() as i32).div_euclid(self.steps)
    }

    pub fn is_local(&self, image: Slot) -> bool {
        matches!(self.images[image.index()].1, Place::Local(_))
    }

    fn delivers(&self, pass: &Pass<'_>) -> bool {
        pass.access.writes.iter().any(|&image| !self.is_local(image))
    }

    /// The first row (side 0), or the row after the last (side 1), that work starting or ending at `step` needs.
    fn front(&self, step: i32, side: usize) -> Front {
        let (unused, past) = if side == 0 { (i32::MAX, 0) } else { (i32::MIN, 1) };
        let outer = |a: i32, b: i32| if side == 0 { a.min(b) } else { a.max(b) };
        let mut front = Front { passes: [unused; MAX_PASSES], images: [unused; MAX_IMAGES] };
        for (i, pass) in self.passes.iter().enumerate().rev() {
            let own = if self.delivers(pass) { self.row_at(pass.size, step) } else { unused };
            let row = pass.access.writes.iter().map(|image| front.images[image.index()]).fold(own, outer);
            front.passes[i] = row;
            for near in pass.access.near.iter().filter(|_| row != unused) {
                let mut read = reach(near, row - past, side);
                // Before the top, an end runs on unlimited: that is what staggers the first steps.
                if side == 0 || row > 0 {
                    read = read.max(0);
                }
                read = read.min(near.image.size().height() as i32 - 1);
                front.images[near.image.index()] = outer(front.images[near.image.index()], read + past);
            }
        }
        front
    }
}

//! The factor that brings a frame into the range where the filters work, found on the device with no readback.
//!
//! It is the declared exposure if there is one. Otherwise it follows the frame's level, the fourth power of the mean
//! fourth root of its lit samples, which neither a sun nor a black background can run away with.

use upframe_core::{BufferKind, Frame, Size};
use upframe_kernel::{Kernel, Machine, Mapping, Plan, Precision, Real, Slot, Vector, each};

use crate::pixel::safe_light;

/// The kept images that this module uses are those below this index.
pub(crate) const KEPT: usize = 2;

/// Channel of the result: the factor for the frame's colour, as stored.
pub(crate) const FACTOR: usize = 0;
/// Channel of the result: the factor that brings light exposed for the last frame to this frame's exposure.
pub(crate) const CARRY: usize = 1;
/// Channel of the result: the frame's level as stored, or 0 if most of the frame is black.
const LEVEL: usize = 2;

const TILES: Size = Size::fixed(16, 8);
/// Samples along each side of a tile.
const SAMPLES: usize = 4;
/// Where a measured exposure puts the level.
const KEY: f32 = 0.25;
/// A measured exposure stays as it is until the level has drifted by this factor, so that history is seldom rescaled.
const DRIFT: f32 = 1.5;
/// A level that jumps by this factor in one frame is taken for an exposure step that was not declared.
const STEP: f32 = 2.5;

/// What the last frame left.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Previous {
    /// Which of the two kept images holds its exposure.
    pub side: usize,
    pub pre_exposure: f32,
}

/// Adds the passes, and returns the kept image whose first texel holds the result. It is on the other side from
/// `previous`, or on side 0.
pub(crate) fn measure(plan: &mut Plan<'_>, frame: &Frame<Slot>, previous: Option<Previous>) -> Slot {
    let side = previous.map_or(0, |previous| 1 - previous.side);
    let [result, last] = [side, 1 - side].map(|index| plan.kept(index, Size::ONE, Precision::Float));
    let (tiles, settings) = (plan.local(TILES, 2, Precision::Float), &frame.settings);
    plan.pass(Sample { colour: *frame.colour(), tiles });
    plan.pass(Decide {
        tiles,
        last,
        result,
        buffer: frame.get(BufferKind::Exposure).copied(),
        declared: settings.exposure.unwrap_or(0.0),
        pre_exposure: settings.pre_exposure,
        pre_exposure_step: previous.map_or(0.0, |previous| settings.pre_exposure / previous.pre_exposure),
    });
    plan.end_stage();
    result
}

/// Sums the fourth roots of a few samples in each tile, and counts those that are lit.
struct Sample {
    colour: Slot,
    tiles: Slot,
}

impl Kernel for Sample {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (zero, one) = (m.constant(0.0), m.constant(1.0));
        let tile = m.uniforms(self.colour.size().to_f32()) / each!(|i| m.constant(TILES.to_f32()[i]));
        let mut sums = Vector([zero; 2]);
        for i in 0..SAMPLES * SAMPLES {
            // A sheared grid, so that no two samples of a tile share a row or a column.
            let within = [i, i % SAMPLES * SAMPLES + i / SAMPLES];
            let at = each!(
                |k| ((m.position()[k] + (within[k] as f32 + 0.5) / (SAMPLES * SAMPLES) as f32) * tile[k]).floor()
            );
            let stored = m.pick::<3>(self.colour, at);
            let light = safe_light(each!(|c| stored[c].finite_or(0.0)), self.colour, one).sum() * (1.0 / 3.0);
            sums = sums + Vector([light.sqrt().sqrt(), Real::select(light.above(1e-20), one, zero)]);
        }
        m.store(self.tiles, sums);
    }
}

struct Decide {
    tiles: Slot,
    last: Slot,
    result: Slot,
    buffer: Option<Slot>,
    /// 0 if none is declared.
    declared: f32,
    pre_exposure: f32,
    /// 0 if there is no last frame.
    pre_exposure_step: f32,
}

/// Whether `ratio` is further from 1 than `factor`, either way.
#[inline(always)]
fn beyond<F: Real>(ratio: F, factor: f32) -> F::Mask {
    ratio.above(factor) | ratio.below(1.0 / factor)
}

impl Kernel for Decide {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (zero, one) = (m.constant(0.0), m.constant(1.0));
        let corner = m.site(&Mapping { scale: [0.0; 2], offset: [0.0; 2] });
        let (mut sums, mut most) = (Vector([zero; 2]), m.constant(1e30));
        // The second time round, no tile counts for more than twice the first round's mean.
        for _ in 0..2 {
            sums = Vector([zero; 2]);
            for i in 0..TILES.pixels() as i32 {
                let [roots, lit] = m.tap(self.tiles, &corner, i % TILES.width() as i32, i / TILES.width() as i32).0;
                sums = sums + Vector([roots.min(most * lit), lit]);
            }
            most = sums[0] / sums[1].at_least(1.0) * 2.0;
        }
        let root = most * 0.5;
        let level = ((root * root) * (root * root)).at_least(1e-20);
        let mostly_lit = sums[1].above((TILES.pixels() * SAMPLES * SAMPLES / 2) as f32);

        let declared_step = m.uniform(self.pre_exposure_step);
        let follows = declared_step.above(0.0);
        let last = Vector::select(follows, m.first::<3>(self.last), Vector([one, one, zero]));
        let declared_step = Real::select(follows, declared_step, one);
        let jump = level / (last[LEVEL] * declared_step).at_least(1e-20);
        let stepped = mostly_lit & last[LEVEL].above(0.0) & beyond(jump, STEP);
        let held = last[FACTOR] / Real::select(stepped, declared_step * jump, declared_step);

        let wanted = m.constant(KEY) / level;
        let adapts = sums[1].above(0.0) & (!follows | beyond(wanted / held, DRIFT));
        let declared = match self.buffer {
            Some(buffer) => m.first::<1>(buffer)[0].finite_or(0.0),
            None => m.uniform(self.declared),
        };
        let measured = Real::select(adapts, wanted, held);
        let factor = Real::select(declared.above(0.0), declared / m.uniform(self.pre_exposure), measured);
        let factor = factor.within(1e-18, 1e18);
        let carry = Real::select(factor.lt(held) | held.lt(factor), (factor / held).within(1e-9, 1e9), one);
        m.store(self.result, Vector([factor, carry, Real::select(mostly_lit, level, zero), zero]));
    }
}

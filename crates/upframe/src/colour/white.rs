//! The white point, decided on the device so that an exposure texture needs no readback.

use upframe_core::{BufferKind, Frame, Size};
use upframe_kernel::{Kernel, Machine, Plan, Precision, Real, Slot, Vector};

use super::{Options, Scan, WhiteSource};

/// The range of a white point from an automatic source.
const AUTOMATIC: [f32; 2] = [0.01, 4096.0];

/// What the device remembers: the white point, and the last good exposure or 0.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Memory {
    /// Which of kept images 0 and 1 holds it.
    side: usize,
    pub has_exposure: bool,
    pub frozen: bool,
}

impl Memory {
    /// The image whose first value is the white point of the last call.
    pub fn last(self, plan: &mut Plan<'_>) -> Slot {
        plan.kept(self.side, Size::ONE, Precision::Float)
    }

    /// Returns the image whose first value is this frame's white point. `known` is [`on_host`]'s.
    pub fn decide(&mut self, plan: &mut Plan<'_>, frame: &Frame<Slot>, options: &Options, known: f32) -> Slot {
        let last = self.last(plan);
        let before = std::mem::replace(self, Self { side: 1 - self.side, has_exposure: true, frozen: self.frozen });
        let (result, follows) = (self.last(plan), options.white_source == WhiteSource::Exposure);
        plan.pass(Decide {
            last,
            result,
            before,
            buffer: frame.get(BufferKind::Exposure).copied().filter(|_| follows),
            declared: frame.settings.exposure.filter(|exposure| follows && exposure.is_finite()).unwrap_or(0.0),
            numerator: options.exposure_trim * frame.settings.pre_exposure,
            known,
        });
        result
    }
}

/// The white point as far as the host knows it: the scan's if that is the source and has one, else the manual one.
pub(super) fn on_host(options: &Options, scan: &Scan) -> f32 {
    let scanned = scan.white_point().filter(|_| options.white_source == WhiteSource::Scan);
    scanned.map_or(options.white_point, |white| (white * options.scan_trim).clamp(AUTOMATIC[0], AUTOMATIC[1]))
}

/// The white point that the arithmetic uses: 1 in passthrough.
#[inline(always)]
pub(super) fn unit<M: Machine>(m: &M, white: Slot, options: &Options) -> M::F {
    let white = m.first::<1>(white)[0];
    if options.passthrough { m.constant(1.0) } else { white }
}

struct Decide {
    last: Slot,
    result: Slot,
    before: Memory,
    buffer: Option<Slot>,
    declared: f32,
    numerator: f32,
    known: f32,
}

impl Kernel for Decide {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (last, zero) = (m.first::<2>(self.last), m.constant(0.0));
        let [remembers, frozen] = m.uniforms([self.before.has_exposure.into(), self.before.frozen.into()]).0;
        let offered = match self.buffer {
            Some(buffer) => m.first::<1>(buffer)[0].finite_or(0.0),
            None => m.uniform(self.declared),
        };
        let last_good = Real::select(remembers.above(0.0), last[1], zero);
        let exposure = Real::select(offered.above(1e-6) & offered.below(1e6), offered, last_good);
        let automatic = (m.uniform(self.numerator) / exposure.at_least(1e-6)).within(AUTOMATIC[0], AUTOMATIC[1]);
        let white = Real::select(exposure.above(0.0), automatic, m.uniform(self.known));
        m.store(self.result, Vector([Real::select(frozen.above(0.0), last[0], white), exposure, zero, zero]));
    }
}

//! The plainest kernel, which is also how pixels change their sample type and channel count.

use upframe_core::{Describe, Error, Result, View, ViewMut};

use crate::{Cpu, Kernel, Machine, Runner, Slot, Vector};

/// Copies an image to one of the same size. Channels that it lacks become 0, and alpha 1.
pub struct CopyPixels {
    /// The image to read.
    pub from: Slot,
    /// The image to write.
    pub to: Slot,
}

impl Kernel for CopyPixels {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (zero, one) = (m.constant(0.0), m.constant(1.0));
        let texel: Vector<_, 4> = match self.from.channels() {
            1 => Vector([m.load::<1>(self.from, 0, 0)[0], zero, zero, one]),
            2 => m.load::<2>(self.from, 0, 0).push::<3>(zero).push(one),
            3 => m.load::<3>(self.from, 0, 0).push(one),
            _ => m.load(self.from, 0, 0),
        };
        m.store(self.to, texel);
    }
}

/// Copies `from` to `to`, of any sample types and channel counts. It applies no curve, whatever their encodings.
pub fn convert(from: View<'_>, to: ViewMut<'_>) -> Result<()> {
    if from.info().size != to.info().size {
        return Err(Error::invalid("output size", to.info().size, from.info().size));
    }
    Runner::new(Cpu::new()).run(to, |plan, inputs| {
        let from = inputs.add(plan, from);
        plan.pass(CopyPixels { from, to: plan.output() });
    })
}

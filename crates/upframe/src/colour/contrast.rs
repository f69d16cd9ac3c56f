//! A filter to try the bridge with when there is no model at hand.

use upframe_core::{Encoding, Image, Result};
use upframe_kernel::{Cpu, Kernel, Machine, Precision, Runner, Slot};

use super::Model;
use super::workspace::{black, colour_size};

/// The blur is a triangle that reaches this many pixels either way.
const RADIUS: i32 = 7;

/// A plain unsharp mask for finished pictures. Like a trained model, it knows nothing beyond 0 to 1.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LocalContrast {
    /// How much of each pixel's difference from its surroundings is added to it. The default is 0.8.
    pub amount: f32,
}

impl Default for LocalContrast {
    fn default() -> Self {
        Self { amount: 0.8 }
    }
}

impl Model for LocalContrast {
    fn run(&mut self, proxy: &Image) -> Result<Image> {
        let mut answer = Image::new(colour_size("proxy", proxy)?, 3)?.with_encoding(Encoding::Srgb);
        Runner::new(Cpu::new()).run(answer.view_mut(), |plan, inputs| {
            let (sharp, across) = (inputs.add(plan, proxy.view()), plan.local(proxy.size(), 3, Precision::Float));
            plan.pass(Blur { from: sharp, step: [1, 0], sharp, amount: -1.0, to: across });
            plan.pass(Blur { from: across, step: [0, 1], sharp, amount: self.amount, to: plan.output() });
        })?;
        Ok(answer)
    }
}

/// Blurs along one axis, and moves `sharp` away from that by `amount`: −1 gives the blur itself.
struct Blur {
    from: Slot,
    step: [i32; 2],
    sharp: Slot,
    amount: f32,
    to: Slot,
}

impl Kernel for Blur {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let mut blur = black(m);
        for i in -RADIUS..RADIUS + 1 {
            let weight = (RADIUS + 1 - i.abs()) as f32 / ((RADIUS + 1) * (RADIUS + 1)) as f32;
            blur = m.load(self.from, i * self.step[0], i * self.step[1]).scale_add(m.constant(weight), blur);
        }
        m.store(self.to, m.load(self.sharp, 0, 0).mix(blur, m.uniform(-self.amount)).within(0.0, 1.0));
    }
}

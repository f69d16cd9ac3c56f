//! Pictures that help to choose the settings.

use upframe_kernel::{Kernel, Machine, Real, Slot, Vector, each};

use super::resolve::Exchange;
use super::workspace::{alpha, black};
use super::{Compare, DebugView, Options};
use crate::pixel::from_srgb;

pub(super) struct Inspect {
    pub frame: Slot,
    pub exchange: Exchange,
    pub options: Options,
    pub to: Slot,
}

impl Kernel for Inspect {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let [proxy, answer] = self.exchange.read(m, self.options.passthrough);
        let shown = match self.options.debug {
            DebugView::Proxy => proxy,
            DebugView::Answer | DebugView::Off => answer,
            DebugView::Edit => {
                let edit = ((answer - proxy) * 20.0 + 0.5).within(0.0, 1.0);
                if self.options.passthrough { edit } else { each!(|c| from_srgb(edit[c])) }
            }
        };
        m.store::<4>(self.to, shown.scale(m.uniform(self.options.white_point)).push(alpha(m, self.frame)));
    }
}

pub(super) struct Comparison {
    pub frame: Slot,
    pub result: Slot,
    pub white: Slot,
    pub options: Options,
    pub to: Slot,
}

/// Reads a whole image between its texels, where texel `i` is at `i`. What is not finite counts as 0.
#[inline(always)]
fn bilinear<M: Machine>(m: &M, image: Slot, at: Vector<M::F, 2>) -> Vector<M::F, 3> {
    let corner = each!(|i| at[i].floor());
    let (past, mut sum) = (at - corner, black(m));
    for step in 0..4 {
        let texel = m.pick::<3>(image, each!(|i| corner[i] + (step >> i & 1) as f32));
        let shares: Vector<_, 2> = each!(|i| if step >> i & 1 == 1 { past[i] } else { past[i].complement() });
        sum = each!(|c| texel[c].finite_or(0.0)).scale_add(shares[0] * shares[1], sum);
    }
    sum
}

impl Kernel for Comparison {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let Options { compare, split, zoom, swap, passthrough, white_point, .. } = self.options;
        let (size, centre) = (m.uniforms(self.to.size().to_f32()), m.position() + 0.5);
        let cut = size[0] * m.uniform(if compare == Compare::Wipe { split } else { 0.5 });
        let left = centre[0].lt(cut);
        let shows_frame = if swap { !left } else { left };

        let picture = if compare == Compare::Wipe {
            Vector::select(shows_frame, m.load(self.frame, 0, 0), m.load(self.result, 0, 0))
        } else {
            let middle = Vector([size[0] * Real::select(left, m.constant(0.25), m.constant(0.75)), size[1] * 0.5]);
            let offset = (centre - middle).scale(m.uniform(2.0 / zoom));
            let at = size * 0.5 + offset - 0.5;
            let picture = Vector::select(shows_frame, bilinear(m, self.frame, at), bilinear(m, self.result, at));
            Vector::select((offset.abs() - size * 0.5).peak().above(0.0), black(m), picture)
        };
        let divider = if passthrough { m.uniform(white_point) } else { m.first::<1>(self.white)[0] };
        let picture = Vector::select((centre[0] - cut).abs().below(1.0), Vector([divider; 3]), picture);
        m.store::<4>(self.to, picture.push(alpha(m, self.frame)));
    }
}

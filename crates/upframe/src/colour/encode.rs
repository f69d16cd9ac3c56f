//! From the frame to the proxy that the model sees.

use upframe_kernel::{Kernel, Machine, Plan, Real, Slot, Vector, each};

use super::curve::{LIMIT, compress};
use super::resample::Resampling;
use super::white::unit;
use super::workspace::whole;
use super::{Filter, Options};
use crate::pixel::to_srgb;

/// Adds the passes that write the proxy, which is the plan's output.
pub(super) fn build(plan: &mut Plan<'_>, frame: Slot, white: Slot, options: Options) {
    let proxy = plan.output();
    let to = if proxy.size() == frame.size() { proxy } else { whole(plan, frame.size()) };
    plan.pass(Encode { frame, white, to, options });
    if to != proxy {
        let filter = if proxy.size().fits_in(frame.size()) { Filter::Area } else { options.filter };
        let range = [0.0, if options.passthrough { LIMIT } else { 1.0 }];
        Resampling { filter, fallback: None, range }.add(plan, to, proxy);
    }
}

struct Encode {
    frame: Slot,
    white: Slot,
    to: Slot,
    options: Options,
}

impl Kernel for Encode {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (stored, per_white) = (m.load::<3>(self.frame, 0, 0), unit(m, self.white, &self.options).recip());
        let light = each!(|c| Real::select(stored[c].is_nan(), m.constant(0.0), stored[c] * per_white));
        let mut proxy: Vector<_, 3> = compress(self.options.active_curve(), light.within(0.0, LIMIT));
        if !self.options.passthrough {
            proxy = each!(|c| to_srgb(proxy[c]));
        }
        m.store::<4>(self.to, proxy.push(m.constant(1.0)));
    }
}

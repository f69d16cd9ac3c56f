//! The bridge's images on the device, and the pass that changes a picture's encoding.

use upframe_core::{Describe, Error, Result, Size};
use upframe_kernel::{Kernel, Machine, Plan, Precision, Real, Slot, Vector, each};

use crate::pixel::{from_srgb, to_srgb};

/// The kept image of a held frame. The two before it hold the white point.
pub(super) const HELD: usize = 2;

/// A whole image that lasts for this plan only.
pub(super) fn whole(plan: &mut Plan<'_>, size: Size) -> Slot {
    let indices = plan.images().iter().filter_map(|(_, place)| match *place {
        upframe_kernel::Place::Kept(index, _) => Some(index),
        _ => None,
    });
    plan.kept(indices.fold(HELD, usize::max) + 1, size, Precision::Float)
}

/// The size of an image that must hold colour.
pub(super) fn colour_size(field: &str, image: &impl Describe) -> Result<Size> {
    match image.info() {
        info if info.channels >= 3 => Ok(info.size),
        info => Err(Error::invalid(format!("channels of the {field}"), info.channels, "3 or 4")),
    }
}

/// This pixel's alpha as it is stored, or 1.
#[inline(always)]
pub(super) fn alpha<M: Machine>(m: &M, image: Slot) -> M::F {
    if image.channels() == 4 { m.load::<4>(image, 0, 0)[3] } else { m.constant(1.0) }
}

#[inline(always)]
pub(super) fn black<M: Machine>(m: &M) -> Vector<M::F, 3> {
    Vector([m.constant(0.0); 3])
}

/// Applies the sRGB curve, or undoes it. Alpha is copied.
pub(super) struct Transfer {
    pub from: Slot,
    pub to: Slot,
    pub encodes: bool,
    /// The light that code 1 stands for.
    pub white: f32,
}

impl Kernel for Transfer {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (stored, white) = (m.load::<3>(self.from, 0, 0), m.uniform(self.white));
        let colour: Vector<_, 3> = each!(|c| {
            let value = Real::select(stored[c].is_nan(), m.constant(0.0), stored[c]);
            if self.encodes { to_srgb(value * white.recip()) } else { from_srgb(value) * white }
        });
        m.store::<4>(self.to, colour.push(alpha(m, self.from)));
    }
}

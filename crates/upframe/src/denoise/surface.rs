//! Makes the guides safe, and divides the colour by the albedo, so that texture is never filtered.

use upframe_core::{BufferKind, Frame};
use upframe_kernel::{Kernel, Machine, Plan, Precision, Real, Slot, Vector, each};

use crate::exposure::FACTOR;
use crate::geometry::DEPTH;
use crate::pixel::{load_colour, overflows, safe_light};
use crate::shot::Shot;

/// Channels of [`Surfaces::material`].
pub(super) const ROUGHNESS: usize = 0;
/// The share of the albedo that is specular.
pub(super) const SPECULAR: usize = 1;
/// How much of the way to the reflected thing lies behind the surface, from 0 to 1.
pub(super) const BEHIND: usize = 2;
/// 1 where nothing scatters light: the sky and lamps, which have no noise.
pub(super) const EMITS: usize = 3;

/// Light is filtered up to this, which half floats hold. What is brighter passes by the filter.
pub(super) const MOST_LIGHT: f32 = 3e4;
/// Added to the albedo, so that a black surface's gloss does not become huge.
const LEAST_ALBEDO: f32 = 0.02;

/// What each pixel sees.
#[derive(Clone, Copy)]
pub(super) struct Surfaces {
    /// The exposed colour over `albedo`.
    pub light: Slot,
    pub albedo: Slot,
    /// The unit normal, and the logarithm of the distance.
    pub shape: Slot,
    pub material: Slot,
}

pub(super) fn read(plan: &mut Plan<'_>, frame: &Frame<Slot>, shot: &Shot) -> Surfaces {
    let [light, albedo, shape, material] =
        [3, 3, 4, 4].map(|channels| plan.local(shot.now.render, channels, Precision::Half));
    let (to, get) = (Surfaces { light, albedo, shape, material }, |kind| frame.get(kind).copied());
    let packed = get(BufferKind::NormalRoughness);
    plan.pass(Read {
        shot: *shot,
        colour: *frame.colour(),
        albedos: [get(BufferKind::Albedo), get(BufferKind::SpecularAlbedo)],
        normals: get(BufferKind::Normals).or(packed),
        packed,
        roughness: get(BufferKind::Roughness),
        hit_distance: get(BufferKind::SpecularHitDistance),
        to,
    });
    to
}

/// The grey value that the networks and the edge stops look at.
#[inline(always)]
pub(super) fn grey<F: Real>(light: Vector<F, 3>) -> F {
    light.weigh([0.3, 0.45, 0.25])
}

/// A fourth root, on which a given ratio is about as far in shadow as in light.
#[inline(always)]
pub(super) fn tone<F: Real>(grey: F) -> F {
    (grey.at_least(0.0) + 0.004).sqrt().sqrt()
}

struct Read {
    shot: Shot,
    colour: Slot,
    albedos: [Option<Slot>; 2],
    normals: Option<Slot>,
    packed: Option<Slot>,
    roughness: Option<Slot>,
    hit_distance: Option<Slot>,
    to: Surfaces,
}

impl Kernel for Read {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (zero, one) = (m.constant(0.0), m.constant(1.0));
        let albedos: Vector<_, 2> = each!(|i| match self.albedos[i] {
            Some(image) => safe_light(m.load(image, 0, 0), image, one).within(0.0, 1.0),
            None => Vector([zero; 3]),
        });
        let total = albedos[0] + albedos[1];
        let normal: Vector<_, 3> = match self.normals {
            Some(image) => m.load(image, 0, 0),
            None => Vector([zero; 3]),
        };
        let normal: Vector<_, 3> = each!(|i| normal[i].finite_or(0.0).within(-1e3, 1e3));
        let length = normal.dot(normal).sqrt();
        let (sky, black) = (length.below(0.01), total.peak().below(1e-3));
        let albedo = Vector::select(sky | black, Vector([one; 3]), total + LEAST_ALBEDO);
        // Without a specular albedo, what is black may be a metal as well as a lamp, and must be filtered.
        let (emits, specular) = match self.albedos[1] {
            Some(_) => (sky | black, albedos[1].sum() / (total.sum() + 1e-3)),
            None => (sky, Real::select(black, one, zero)),
        };

        let roughness = match (self.roughness, self.packed) {
            (Some(image), _) => m.load::<1>(image, 0, 0)[0],
            (None, Some(image)) => m.load::<4>(image, 0, 0)[3],
            (None, None) => m.constant(0.5),
        };
        let depth = m.load::<3>(self.shot.geometry, 0, 0)[DEPTH];
        let behind = match self.hit_distance {
            Some(image) => {
                let stored = m.load::<1>(image, 0, 0)[0];
                let distance = Real::select(stored.is_nan(), zero, stored.finite_or(1e9)).within(0.0, 1e9);
                distance / (distance + depth.exp2())
            }
            None => zero,
        };

        let colour = load_colour(m, self.colour, m.first::<1>(self.shot.exposure)[FACTOR]);
        // What emits stays out of the filter altogether: even a thousandth of a lamp would light up the wall around it.
        let (emits, none) = (emits | overflows(m, self.colour), Vector([zero; 3]));
        m.store(self.to.light, Vector::select(emits, none, (colour.head() / albedo).at_most(MOST_LIGHT)));
        m.store(self.to.albedo, albedo);
        m.store::<4>(
            self.to.shape,
            Vector::select(emits, none, normal.scale(length.at_least(0.01).recip())).push(depth),
        );
        let roughness = roughness.finite_or(0.5).within(0.0, 1.0);
        m.store(self.to.material, Vector([roughness, specular, behind, Real::select(emits, one, zero)]));
    }
}

//! Edge-adaptive spatial upsampling (EASU), the first half of AMD's FSR 1.
//!
//! Twelve texels are weighted by a polynomial likeness of Lanczos 2. It is turned to the luma's gradient, and where that
//! is a clean edge it is narrowed across it and widened along it. The result stays within the nearest four texels.
//! In unbounded light each texel also counts by its `temper`, alpha included, so that edges get no fringe.

use upframe_core::Frame;
use upframe_kernel::{Kernel, Machine, Mapping, Plan, Precision, Real, Site, Slot, Vector, each};

use crate::exposure::FACTOR;
use crate::pixel::load_colour;
use crate::sharpen::{Form, temper};

/// The nearest four texels, then the eight that share a side with them.
const TAPS: [[i32; 2]; 12] =
    [[0, 0], [1, 0], [0, 1], [1, 1], [0, -1], [1, -1], [-1, 0], [2, 0], [-1, 1], [2, 1], [0, 2], [1, 2]];

/// Adds the passes that enlarge the frame's colour into `to`: the output, or a local image that stays in `form`.
pub(super) fn enlarge(plan: &mut Plan<'_>, frame: &Frame<Slot>, form: Form, to: Slot) {
    let (colour, jitter) = (*frame.colour(), frame.settings.jitter_offset);
    let channels = [colour.channels().min(to.channels()) as u32, 1, 1, 4];
    let [texels, tempers, luma, edges] = channels.map(|channels| plan.local(colour.size(), channels, Precision::Float));
    plan.pass(Prepare { colour, form, texels, tempers, luma });
    plan.pass(FindEdges { luma, edges });
    let mapping = Mapping::stretch(colour.size(), to.size(), [jitter.x, jitter.y]);
    plan.pass(Enlarge { texels, tempers, edges, mapping, form, to, is_output: to == plan.output() });
}

/// The method's constants are tuned to this estimate of `1 / x`.
#[inline(always)]
fn rough_recip<F: Real>(x: F) -> F {
    x.subtract_bits(0x7ef0_7ebb, 0)
}

/// Makes the texels safe and brings them within 0 to 1.
struct Prepare {
    colour: Slot,
    form: Form,
    texels: Slot,
    tempers: Slot,
    luma: Slot,
}

impl Kernel for Prepare {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let texel: Vector<_, 4> = if let Form::Light(exposure) = self.form {
            let light = load_colour(m, self.colour, m.first::<1>(exposure)[FACTOR]);
            let temper = temper(light.head());
            m.store(self.tempers, Vector([temper]));
            light.scale(temper)
        } else {
            let alpha = if self.colour.channels() == 4 { m.load::<4>(self.colour, 0, 0)[3] } else { m.constant(1.0) };
            let codes = m.load::<3>(self.colour, 0, 0);
            each!(|c| if c < 3 { codes[c].finite_or(0.0) } else { alpha.finite_or(1.0) }).within(0.0, 1.0)
        };
        m.store(self.texels, texel);
        m.store(self.luma, Vector([texel[2] * 0.5 + (texel[0] * 0.5 + texel[1])]));
    }
}

/// For each axis: the luma's slope, and how far that is an edge (1) and not a line or noise (0).
struct FindEdges {
    luma: Slot,
    edges: Slot,
}

impl Kernel for FindEdges {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let centre = m.load::<1>(self.luma, 0, 0)[0];
        let axes: Vector<_, 2> = each!(|axis| {
            let (dx, dy) = (1 - axis as i32, axis as i32);
            let (before, after) = (m.load::<1>(self.luma, -dx, -dy)[0], m.load::<1>(self.luma, dx, dy)[0]);
            let steepest = (after - centre).abs().max((centre - before).abs());
            let clean = ((after - before).abs() * rough_recip(steepest)).at_most(1.0);
            [after - before, clean * clean]
        });
        m.store::<4>(self.edges, each!(|i| axes[i / 2][i % 2]));
    }
}

struct Enlarge {
    texels: Slot,
    tempers: Slot,
    edges: Slot,
    mapping: Mapping,
    form: Form,
    to: Slot,
    is_output: bool,
}

impl Enlarge {
    /// The gradient's direction at the site, and how clean an edge it is.
    #[inline(always)]
    fn edge<M: Machine>(&self, m: &M, site: &Site<M>) -> (Vector<M::F, 2>, M::F) {
        let (zero, one) = (m.constant(0.0), m.constant(1.0));
        let last = m.uniforms(self.edges.size().to_f32()) - 1.0;
        let corners: Vector<Vector<_, 4>, 4> = each!(|i| m.tap(self.edges, site, TAPS[i][0], TAPS[i][1]));
        let axes: Vector<Vector<_, 2>, 2> = each!(|axis| {
            // Beyond the border the image is level along this axis, whatever its last texel's slope.
            let (texel, past) = (site.texel[axis], site.fraction[axis]);
            let before = Real::select(texel.below(0.0), zero, past.complement());
            let after = Real::select(texel.lt(last[axis]), past, zero);
            each!(|i| {
                let line: Vector<_, 2> = each!(|side| {
                    let first = side << (1 - axis);
                    corners[first][2 * axis + i].mul_add(before, corners[first + (1 << axis)][2 * axis + i] * after)
                });
                line[0].mix(line[1], site.fraction[1 - axis])
            })
        });
        let slope = Vector([axes[0][0], axes[1][0]]);
        let square = slope.dot(slope);
        let unit = slope.scale(square.subtract_bits(0x5f34_7d74, 1));
        let clean = (axes[0][1] + axes[1][1]) * 0.5;
        (Vector::select(square.below(1.0 / 32768.0), Vector([one, slope[1]]), unit), clean * clean)
    }

    /// The weights of [`TAPS`], not normalised.
    #[inline(always)]
    fn weights<M: Machine>(&self, m: &M, site: &Site<M>) -> Vector<M::F, 12> {
        let (direction, clean) = self.edge(m, site);
        let stretch = direction.dot(direction) * rough_recip(direction.abs().peak());
        let across = direction.scale((stretch - 1.0).mul_add(clean, m.constant(1.0)));
        let along = Vector([-direction[1], direction[0]]).scale(clean.affine(-0.5, 1.0));
        let window = clean.affine(0.21 - 0.5, 0.5);
        let reach = rough_recip(window);

        // The squared distance in the turned frame is a quadratic form, whose terms a column of taps shares.
        let squares = across * across + along * along;
        let mixed = across[0].mul_add(across[1], along[0] * along[1]) * 2.0;
        each!(|i| {
            let [x, y] = each!(|axis| m.constant(TAPS[i][axis] as f32) - site.fraction[axis]).0;
            let square = squares[1].mul_add(y, mixed * x).mul_add(y, squares[0] * x * x).min(reach);
            let fade = window.mul_add(square, m.constant(-1.0));
            (square - 5.0).mul_add(square, m.constant(4.0)) * (fade * fade)
        })
    }
}

/// Filters the last of the first `C` channels of an image, within the range of the nearest four texels.
#[inline(always)]
fn filter<M: Machine, const C: usize>(
    m: &M,
    image: Slot,
    site: &Site<M>,
    weights: Vector<M::F, 12>,
    total: M::F,
) -> M::F {
    let taps: Vector<_, 12> = each!(|i| m.tap::<C>(image, site, TAPS[i][0], TAPS[i][1])[C - 1]);
    (taps.dot(weights) * total).max(taps.head::<4>().low()).min(taps.head::<4>().peak())
}

impl Kernel for Enlarge {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let site = &m.site(&self.mapping);
        let weights = self.weights(m, site);
        let total = weights.sum().recip();
        let mut colour = Vector([
            filter::<M, 1>(m, self.texels, site, weights, total),
            filter::<M, 2>(m, self.texels, site, weights, total),
            filter::<M, 3>(m, self.texels, site, weights, total),
        ]);
        let (mut alpha, mut temper) = (m.constant(1.0), m.constant(1.0));
        if let Form::Light(_) = self.form {
            temper = filter::<M, 1>(m, self.tempers, site, weights, total);
            colour = colour.scale(temper.recip());
        }
        if self.texels.channels() == 4 {
            alpha = (filter::<M, 4>(m, self.texels, site, weights, total) / temper).at_most(1.0);
        }
        if self.is_output {
            self.form.store(m, self.to, colour, alpha);
        } else {
            m.store::<4>(self.to, colour.push(alpha));
        }
    }
}

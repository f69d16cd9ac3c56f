//! Edge-adaptive spatial upsampling (EASU), the first half of AMD's FSR 1.
//!
//! Twelve texels are weighted by a polynomial likeness of Lanczos 2. It is turned to the luma's gradient, and where that
//! is a clean edge it is narrowed across it and widened along it. The result stays within the nearest four texels.
//! So that unbounded light does not swamp the filter, each texel also counts by its *temper*, 1 / (1 + peak). So does
//! its alpha, or edges would get a fringe.

use upframe_core::Frame;
use upframe_kernel::{Kernel, Machine, Mapping, Plan, Precision, Real, Site, Slot, Vector, each};

use crate::exposure::FACTOR;
use crate::pixel::load_colour;
use crate::sharpen::Form;

/// The nearest four texels, then the eight that share a side with them.
const TAPS: [[i32; 2]; 12] =
    [[0, 0], [1, 0], [0, 1], [1, 1], [0, -1], [1, -1], [-1, 0], [2, 0], [-1, 1], [2, 1], [0, 2], [1, 2]];

/// Adds the passes that enlarge the frame's colour into `to`: the output, or a local image that stays in `form`.
pub(super) fn enlarge(plan: &mut Plan<'_>, frame: &Frame<Slot>, form: Form, to: Slot) {
    let (colour, jitter) = (*frame.colour(), frame.settings.jitter_offset);
    let [texels, clear, luma, edges] =
        [4, 1, 1, 4].map(|channels| plan.local(colour.size(), channels, Precision::Float));
    let clear = (colour.channels().min(to.channels()) == 4).then_some(clear);
    plan.pass(Prepare { colour, form, texels, clear, luma });
    plan.pass(FindEdges { luma, edges });
    let mapping = Mapping::stretch(colour.size(), to.size(), [jitter.x, jitter.y]);
    plan.pass(Enlarge { texels, clear, edges, mapping, form, to, is_output: to == plan.output() });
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
    /// Colour times its temper, and the temper.
    texels: Slot,
    /// One less alpha, times the temper.
    clear: Option<Slot>,
    luma: Slot,
}

impl Kernel for Prepare {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (texel, temper): (Vector<_, 4>, _) = if let Form::Light(exposure) = self.form {
            let light = load_colour(m, self.colour, m.first::<1>(exposure)[FACTOR]);
            (light, (light.head::<3>().peak() + 1.0).recip())
        } else {
            let alpha = if self.colour.channels() == 4 { m.load::<4>(self.colour, 0, 0)[3] } else { m.constant(1.0) };
            let codes = m.load::<3>(self.colour, 0, 0);
            let safe = each!(|c| if c < 3 { codes[c].finite_or(0.0) } else { alpha.finite_or(1.0) });
            (safe.within(0.0, 1.0), m.constant(1.0))
        };
        if let Some(clear) = self.clear {
            m.store(clear, Vector([texel[3].complement() * temper]));
        }
        let texel = texel.head::<3>().scale(temper);
        m.store::<4>(self.texels, texel.push(temper));
        m.store(self.luma, Vector([texel[2] * 0.5 + (texel[0] * 0.5 + texel[1])]));
    }
}

/// The luma's slope across and down; how far it is an edge (1) and not a line or noise (0); and the part of that across.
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
            [after - before, clean * clean * 0.5]
        });
        m.store(self.edges, Vector([axes[0][0], axes[1][0], axes[0][1] + axes[1][1], axes[0][1]]));
    }
}

struct Enlarge {
    texels: Slot,
    clear: Option<Slot>,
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
        let (texel, past) = (site.texel, site.fraction);
        let rows: Vector<Vector<_, 3>, 2> =
            each!(|y| m.tap(self.edges, site, 0, y as i32).mix(m.tap(self.edges, site, 1, y as i32), past[0]));
        let mut edge = rows[0].mix(rows[1], past[1]);

        // Beyond a border the picture is level along that axis, but reads repeat the last texel's slope.
        let last = m.uniforms(self.edges.size().to_f32()) - 1.0;
        let outside: Vector<_, 2> = each!(|axis| texel[axis].below(0.0) | last[axis].le(texel[axis]));
        if m.any(outside[0] | outside[1]) {
            let parts: Vector<_, 4> = each!(|i| m.tap::<4>(self.edges, site, TAPS[i][0], TAPS[i][1])[3]);
            let across = parts[0].mix(parts[1], past[0]).mix(parts[2].mix(parts[3], past[0]), past[1]);
            let beyond = each!(|axis| {
                let share = Real::select(texel[axis].below(0.0), past[axis].complement(), past[axis]);
                Real::select(outside[axis], share, m.constant(0.0))
            });
            edge = edge - (edge.head::<2>() * beyond).push(Vector([across, edge[2] - across]).dot(beyond));
        }

        let slope = edge.head::<2>();
        let square = slope.dot(slope);
        let unit = slope.scale(square.subtract_bits(0x5f34_7d74, 1));
        (Vector::select(square.below(1.0 / 32768.0), Vector([m.constant(1.0), slope[1]]), unit), edge[2] * edge[2])
    }

    /// The weights of [`TAPS`], not normalised.
    #[inline(always)]
    fn weights<M: Machine>(&self, m: &M, site: &Site<M>) -> Vector<M::F, 12> {
        let (direction, clean) = self.edge(m, site);
        let squared = direction * direction;
        let stretch = squared.sum() * rough_recip(direction.abs().peak());
        let scales = Vector([stretch.mul_add(clean, clean.complement()), clean.affine(-0.5, 1.0)]);
        let [across, along] = (scales * scales).0;
        let window = clean.affine(0.21 - 0.5, 0.5);

        // A squared distance d weighs (d − 1) (d − 4) (d − end)², which is cheapest in terms of d − end.
        let end = window.recip();
        let (reach, linear, constant) = (rough_recip(window) - end, end.affine(2.0, -5.0), (end - 1.0) * (end - 4.0));
        // In the turned frame d is a quadratic form, whose terms the taps of a row or a column share.
        let squares: Vector<_, 2> = each!(|axis| squared[axis].mul_add(across, squared[1 - axis] * along));
        let mixed = (across - along) * (direction[0] * direction[1] * 2.0);
        each!(|i| {
            let [x, y] = each!(|axis| m.constant(TAPS[i][axis] as f32) - site.fraction[axis]).0;
            let rest = ((mixed * x).mul_add(y, squares[0] * x * x) + squares[1].mul_add(y * y, -end)).min(reach);
            (rest + linear).mul_add(rest, constant) * (rest * rest)
        })
    }
}

/// The last of the first `C` channels, at the first `N` taps.
#[inline(always)]
fn taps<M: Machine, const C: usize, const N: usize>(m: &M, image: Slot, site: &Site<M>) -> Vector<M::F, N> {
    each!(|i| m.tap::<C>(image, site, TAPS[i][0], TAPS[i][1])[C - 1])
}

/// The weighted sum times `scale`, within the range of the nearest four texels.
#[inline(always)]
fn filter<F: Real>(taps: Vector<F, 12>, weights: Vector<F, 12>, scale: F) -> F {
    (taps.dot(weights) * scale).max(taps.head::<4>().low()).min(taps.head::<4>().peak())
}

impl Kernel for Enlarge {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let site = &m.site(&self.mapping);
        let weights = self.weights(m, site);
        let scale = weights.sum().recip();
        let mut colour = Vector([
            filter(taps::<M, 1, 12>(m, self.texels, site), weights, scale),
            filter(taps::<M, 2, 12>(m, self.texels, site), weights, scale),
            filter(taps::<M, 3, 12>(m, self.texels, site), weights, scale),
        ]);
        let (mut temper, mut alpha) = (m.constant(1.0), m.constant(1.0));
        if let Form::Light(_) = self.form {
            temper = filter(taps::<M, 4, 12>(m, self.texels, site), weights, scale);
            colour = colour.scale(temper.recip());
        }
        if let Some(clear) = self.clear
            && m.any(taps::<M, 1, 4>(m, clear, site).peak().above(0.0))
        {
            alpha = (temper - filter(taps::<M, 1, 12>(m, clear, site), weights, scale)).at_least(0.0) / temper;
        }
        if self.is_output {
            self.form.store(m, self.to, colour, alpha);
        } else {
            m.store::<4>(self.to, colour.push(alpha));
        }
    }
}

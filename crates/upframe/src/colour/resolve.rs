//! From the model's answer back to the frame's light.

use upframe_core::Size;
use upframe_kernel::{Kernel, Machine, Mapping, Plan, Precision, Real, Slot, Vector, each};

use super::curve::{LIMIT, compress, expand, is_suspect, is_within, usable_or};
use super::oklab::saturate;
use super::resample::Resampling;
use super::white::unit;
use super::workspace::{alpha, black, whole};
use super::{Enlargement, Filter, Mode, Options};
use crate::pixel::from_srgb;
use crate::pixel::luminance;

/// An answer of no more luminance than this says nothing about the pixel.
const EMPTY: f32 = 1e-5;
/// Added to both sides of the guard's ratio, so that noise in the shadows is no change.
const FLOOR: f32 = 1.0 / 512.0;
const TINY: f32 = 1e-20;

type Colour<F> = Vector<F, 3>;

/// What the model was given, and what it returned.
#[derive(Clone, Copy)]
pub(super) struct Exchange {
    pub proxy: Slot,
    pub answer: Slot,
}

impl Exchange {
    /// Brings both to the frame's size. They may then be local images, so this comes last before their reader.
    pub fn at_size(self, plan: &mut Plan<'_>, size: Size, filter: Filter) -> Self {
        let Self { proxy, mut answer } = self;
        let mut resize = |from, size, filter, fallback| {
            let to = whole(plan, size);
            Resampling { filter, fallback, range: [-LIMIT, LIMIT] }.add(plan, from, to);
            to
        };
        if answer.size() != proxy.size() {
            answer = resize(answer, proxy.size(), Filter::Area, Some(proxy));
        }
        if !proxy.size().fits_in(size) {
            return Self {
                proxy: resize(proxy, size, filter, None),
                answer: resize(answer, size, filter, Some(proxy)),
            };
        }
        if proxy.size() == size {
            return Self { proxy, answer };
        }
        let clean = Self { proxy: whole(plan, proxy.size()), answer: whole(plan, proxy.size()) };
        plan.pass(Clean { from: Self { proxy, answer }, to: clean });
        let [proxy, answer] = [clean.proxy, clean.answer].map(|from| {
            let to = plan.local(size, 3, Precision::Float);
            plan.pass(Bilinear { from, to, mapping: Mapping::stretch(from.size(), size, [0.0; 2]) });
            to
        });
        Self { proxy, answer }
    }

    /// This pixel's proxy and answer as stored. The proxy stands in for an answer that is not usable.
    #[inline(always)]
    fn codes<M: Machine>(self, m: &M) -> [Colour<M::F>; 2] {
        let (mut proxy, mut answer) = (m.load(self.proxy, 0, 0), m.load(self.answer, 0, 0));
        if is_suspect(m, proxy.dot(proxy) + answer.dot(answer)) {
            proxy = usable_or(proxy, black(m));
            answer = usable_or(answer, proxy);
        }
        [proxy, answer]
    }

    /// This pixel's proxy and answer as light.
    #[inline(always)]
    pub fn read<M: Machine>(self, m: &M, passthrough: bool) -> [Colour<M::F>; 2] {
        let codes = self.codes(m);
        if passthrough { codes } else { each!(|i| each!(|c| from_srgb(codes[i][c]))).0 }
    }
}

struct Clean {
    from: Exchange,
    to: Exchange,
}

impl Kernel for Clean {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let [proxy, answer] = self.from.codes(m);
        m.store::<4>(self.to.proxy, proxy.push(m.constant(1.0)));
        m.store::<4>(self.to.answer, answer.push(m.constant(1.0)));
    }
}

struct Bilinear {
    from: Slot,
    to: Slot,
    mapping: Mapping,
}

impl Kernel for Bilinear {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let site = m.site(&self.mapping);
        let rows: Vector<Colour<_>, 2> =
            each!(|y| m.tap(self.from, &site, 0, y as i32).mix(m.tap(self.from, &site, 1, y as i32), site.fraction[0]));
        m.store(self.to, rows[0].mix(rows[1], site.fraction[1]));
    }
}

pub(super) struct Resolve {
    pub frame: Slot,
    pub white: Slot,
    pub exchange: Exchange,
    /// The model saw fewer pixels than the frame has.
    pub reduced: bool,
    pub options: Options,
    pub to: Slot,
}

/// A colour with a negative channel is lifted until it has none, and scaled to the luminance `level`.
#[inline(always)]
fn into_gamut<F: Real>(colour: Colour<F>, level: F) -> Colour<F> {
    let lifted = each!(|c| colour[c] - colour.low());
    Vector::select(colour.low().below(0.0), lifted.scale(level / luminance(lifted).at_least(TINY)), colour)
}

impl Resolve {
    #[inline(always)]
    fn is_classic(&self) -> bool {
        self.reduced && self.options.enlargement == Enlargement::Classic
    }

    /// Moves the model's edit onto the proxy as it was before any reduction and rounding.
    #[inline(always)]
    fn matched<F: Real>(&self, exact: Colour<F>, edit: Colour<F>) -> Colour<F> {
        if self.options.passthrough {
            return exact + edit;
        }
        let mut share = edit[0].constant(1.0);
        if self.reduced {
            for c in 0..3 {
                let room = F::select(edit[c].above(0.0), exact[c].complement(), exact[c]);
                share = F::select(edit[c].abs().above(1e-6), share.min(room / edit[c].abs()), share);
            }
        }
        edit.scale_add(share, exact).within(0.0, 1.0)
    }

    /// The result, and the guard's factor.
    #[inline(always)]
    fn compose<M: Machine>(
        &self,
        m: &M,
        light: Colour<M::F>,
        [proxy, answer]: [Colour<M::F>; 2],
        empty: <M::F as Real>::Mask,
    ) -> (Colour<M::F>, M::F) {
        let Options { detail, colour, guard, passthrough, .. } = self.options;
        let [least, most] = m.uniforms([guard.recip(), guard]).0;
        let (level, shown, answered) = (luminance(light), luminance(proxy), luminance(answer));

        // The answer gets back the light that the proxy could not hold. Only a blurred proxy can have had too much.
        let mut target = answered + (level - shown).at_least(0.0);
        if self.is_classic() {
            target = Real::select(level.lt(shown), answered * level / shown.at_least(1e-6), target);
        }
        let answer = if passthrough { into_gamut(answer, answered) } else { answer };

        // The result is a sum of the light and the answer. Working out their weights first keeps the divisions apart.
        let used = Real::select(empty | !answered.above(EMPTY), m.constant(0.0), m.uniform(detail.min(1.0)));
        let edited = target.mul_add(used, level * used.complement());
        let before = level + FLOOR;
        let after = (edited + FLOOR).max(before * 1e-6);
        let mut allowed = after.max(before * least).min(before * most);
        if detail > 1.0 {
            allowed = ((allowed / before).log2() * m.uniform(detail)).exp2().max(least).min(most) * before;
        }
        let (factor, share) = (allowed / before, m.uniform(colour.min(1.0)));
        let (own, theirs) = (share.complement() * factor, share * allowed / after);
        let weights = [used.complement().mul_add(theirs, own), theirs * (used * target / answered.at_least(EMPTY))];
        let mut result = answer.scale_add(weights[1], light.scale(weights[0]));
        let mut reached = edited.mul_add(theirs, level * own);
        if colour > 1.0 {
            result = saturate(result, m.uniform(1.0 + (colour - 1.0) * detail.min(1.0)));
            result = into_gamut(result, luminance(result).max(level * least));
            reached = luminance(result);
        }

        let outside = reached.lt(level * least) | (level * most).lt(reached);
        if m.any(outside) {
            let bounded = result.scale(reached.max(level * least).min(level * most) / reached.at_least(TINY));
            result = Vector::select(outside, Vector::select(reached.above(TINY), bounded, light.scale(least)), result);
        }
        (result, factor)
    }
}

impl Kernel for Resolve {
    const TWICE: bool = true;

    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let options = &self.options;
        let (frame, white) = (m.load::<3>(self.frame, 0, 0), unit(m, self.white, options));
        let light = frame.at_least(0.0).scale(white.recip());
        let exact = compress(options.active_curve(), light);
        let [mut proxy, mut answer] = self.exchange.read(m, options.passthrough);
        let empty = !luminance(answer).above(EMPTY);
        if !self.is_classic() {
            (proxy, answer) = (exact, self.matched(exact, answer - proxy));
        }

        let (result, factor) = match options.mode {
            Mode::Composed => self.compose(m, light, [proxy, answer], empty),
            Mode::Replace => {
                let edit = expand(options.active_curve(), answer) - expand(options.active_curve(), exact);
                (edit.scale_add(m.uniform(options.detail.min(1.0)), light), m.constant(1.0))
            }
        };
        // Negative channels are wide-gamut colour that the model never saw.
        let output = result.at_least(0.0).scale_add(white, frame.min(black(m)).scale(factor));
        let output = Vector::select(is_within(frame, white * LIMIT), output, frame);
        m.store::<4>(self.to, output.push(alpha(m, self.frame)));
    }
}

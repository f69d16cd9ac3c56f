//! Temporal super resolution: jittered frames add up to a sharp picture, with gains set by a tiny network.

mod accumulate;
mod contrast;
mod edges;
mod gate;
mod history;
mod innovate;
pub(crate) mod layers;
mod track;

use upframe_core::{Feature, Needs};
use upframe_kernel::{Cpu, Mapping, Plan, Precision, Slot};

use self::accumulate::Accumulate;
use self::gate::{Gains, Gate};
use self::innovate::{Innovate, News};
use crate::network::Layer;
use crate::preset::Preset;
use crate::recurrent::{Method, Recurrent, Step};
use crate::sharpen::{Form, sharpen};

/// Super resolution and antialiasing from colour, depth, motion and jitter, at any ratio from 1 to 3.
///
/// The crate's front page has an example.
pub type Temporal<D = Cpu> = Recurrent<Accumulating, D>;

/// The method of [`Temporal`].
#[derive(Debug)]
pub enum Accumulating {}

impl Method for Accumulating {
    const NAME: &'static str = "temporal";
    const NEEDS: &'static Needs = &Needs::TEMPORAL;
    const FEATURE: Feature = Feature::SuperResolution;
    const WEIGHTS: &'static [f32] = &layers::WEIGHTS;

    fn layers(preset: Preset) -> Vec<Layer> {
        layers::layers(preset)
    }

    fn plan(plan: &mut Plan<'_>, step: Step<'_>) {
        reconstruct(plan, step, None);
    }
}

/// The pairs of kept images that [`reconstruct`] uses are those below this number.
pub(crate) const PAIRS: usize = 2;

/// Adds the passes that take the frame's colour, or an exposed one in its place, to the plan's output.
pub(crate) fn reconstruct(plan: &mut Plan<'_>, step: Step<'_>, exposed: Option<Slot>) {
    match step.preset {
        Preset::Quality => passes::<false>(plan, step, exposed),
        Preset::Fast => passes::<true>(plan, step, exposed),
    }
}

fn passes<const FAST: bool>(plan: &mut Plan<'_>, step: Step<'_>, exposed: Option<Slot>) {
    let Step { frame, shot, weights, sharpness, .. } = step;
    let (render, output, alpha) = (shot.now.render, plan.output(), frame.colour().channels() == 4);
    let (colour, exposed) = (exposed.unwrap_or(*frame.colour()), exposed.is_some());
    let (history, trails) = (shot.history(plan, 0), shot.state(plan, 1));
    let [samples, innovations, lumas, front, flow, reach, restraint] =
        [(); 7].map(|()| plan.local(render, 4, Precision::Half));
    let (news, gains) = (News { samples, innovations, lumas, front }, Gains { flow, reach, restraint });
    plan.pass(Innovate { shot, colour, exposed, history: history.last, to: news });
    plan.pass(Gate::<FAST> { shot, networks: layers::Networks::new(weights), news, trails, to: gains });
    let [mapping, nearest] =
        [0.0, 0.5].map(|shift| Mapping::stretch(render, output.size(), shot.jitters()[0].map(|x| x + shift)));
    let unsharp = (sharpness > 0.0).then(|| plan.local(output.size(), 3 + u32::from(alpha), Precision::Float));
    plan.pass(Accumulate::<FAST> {
        shot,
        tuning: layers::tuning(weights, FAST),
        mapping,
        nearest,
        news,
        gains,
        history,
        alpha,
        output,
        unsharp,
    });
    if let Some(unsharp) = unsharp {
        sharpen(plan, unsharp, Form::Light(shot.exposure), sharpness);
    }
}

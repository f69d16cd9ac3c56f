//! Temporal super resolution: jittered frames add up to a sharp picture, with gains set by a tiny network.

mod accumulate;
mod gate;
mod history;
mod innovate;
pub(crate) mod layers;
mod track;

use upframe_core::{Feature, Needs};
use upframe_kernel::{Cpu, Mapping, Plan, Precision, Slot};

use self::accumulate::Accumulate;
use self::gate::Gate;
use self::innovate::Innovate;
use crate::network::Layer;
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

    fn layers() -> Vec<Layer> {
        layers::LAYERS.into()
    }

    fn plan<'a>(plan: &mut Plan<'a>, step: Step<'a, '_>) {
        reconstruct(plan, step, None);
    }
}

/// The pairs of kept images that [`reconstruct`] uses are those below this number.
pub(crate) const PAIRS: usize = 2;

/// Adds the passes that take the frame's colour, or an exposed one in its place, to the plan's output.
pub(crate) fn reconstruct<'a>(plan: &mut Plan<'a>, step: Step<'a, '_>, exposed: Option<Slot>) {
    let Step { frame, shot, weights, sharpness } = step;
    let weights = weights.first_chunk().unwrap();
    let (render, output, alpha) = (shot.now.render, plan.output(), frame.colour().channels() == 4);
    let (colour, exposed) = (exposed.unwrap_or(*frame.colour()), exposed.is_some());
    let (history, trails) = (shot.history(plan, 0), shot.state(plan, 1));
    let [samples, innovations, flow, gains] = [(); 4].map(|()| plan.local(render, 4, Precision::Half));
    plan.pass(Innovate { shot, weights, colour, exposed, history: history.last, samples, innovations });
    plan.pass(Gate { shot, weights, samples, innovations, trails, flow, gains });
    let [mapping, nearest] =
        [0.0, 0.5].map(|shift| Mapping::stretch(render, output.size(), shot.jitters()[0].map(|x| x + shift)));
    let unsharp = (sharpness > 0.0).then(|| plan.local(output.size(), 3 + u32::from(alpha), Precision::Float));
    plan.pass(Accumulate {
        shot,
        weights,
        mapping,
        nearest,
        samples,
        innovations,
        flow,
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

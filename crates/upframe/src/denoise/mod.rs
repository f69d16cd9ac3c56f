//! Ray reconstruction: the light is averaged over time and space with gains set by tiny networks, and the temporal
//! upscaler takes the result to the output size.

mod blend;
mod compose;
mod judge;
mod layers;
mod reproject;
mod smooth;
mod surface;
mod tally;

use upframe_core::{BufferKind, Feature, Frame, Needs};
use upframe_kernel::{Cpu, Plan, Precision, Slot};

use self::blend::Blend;
use self::compose::Compose;
use self::judge::{Average, Judge};
use self::layers::{BLEND_FIRST, BLEND_LAST, BLEND_SECOND, JUDGE_FIRST, JUDGE_LAST, JUDGE_SECOND};
use self::reproject::{Reflection, Reproject};
use self::smooth::Smooth;
use self::tally::Tally;
use crate::geometry::{Motion, Parallax};
use crate::network::Layer;
use crate::preset::Preset;
use crate::recurrent::{Method, Recurrent, Step};
use crate::shot::Shot;
use crate::temporal;

/// Denoises a path tracer's frames, and enlarges them by any ratio from 1 to 3.
///
/// It needs an albedo and normals. With depth and motion it uses the earlier frames as well; with specular albedo,
/// roughness and a specular hit distance (and a camera) or specular motion, reflections follow their own motion.
///
/// ```
/// use upframe::{Denoiser, Frame, Image, Size, Upscaler};
///
/// let size = Size::new(64, 64)?;
/// // One path in four finds the lamp.
/// let mut rng = fastrand::Rng::with_seed(1);
/// let noisy = Image::from_fn(size, |_, _| [if rng.f32() < 0.25 { 1.0_f32 } else { 0.0 }; 3]);
/// let albedo = Image::from_fn(size, |_, _| [0.5_f32; 3]);
/// let normals = Image::from_fn(size, |_, _| [0.0_f32, 0.0, 1.0]);
///
/// let frame = Frame::new(noisy.view()).albedo(albedo.view()).normals(normals.view());
/// let mut picture = Image::<f32>::new(size, 3)?;
/// Denoiser::new().upscale(&frame, picture.view_mut())?;
/// assert!((picture.pixel(32, 32)[0] - 0.25).abs() < 0.08);
/// # Ok::<(), upframe::Error>(())
/// ```
pub type Denoiser<D = Cpu> = Recurrent<Denoising, D>;

/// The method of [`Denoiser`].
#[derive(Debug)]
pub enum Denoising {}

impl Method for Denoising {
    const NAME: &'static str = "denoise";
    const NEEDS: &'static Needs = &Needs::DENOISE;
    const FEATURE: Feature = Feature::RayReconstruction;
    const WEIGHTS: &'static [f32] = &layers::WEIGHTS;

    fn layers(_: Preset) -> Vec<Layer> {
        layers::layers()
    }

    fn plan(plan: &mut Plan<'_>, step: Step<'_>) {
        let Step { frame, shot, weights, .. } = step;
        let (geometry, colour) = denoise(plan, frame, &shot, weights);
        temporal::reconstruct(plan, Step { shot: Shot { geometry, ..shot }, ..step }, Some(colour));
    }
}

/// Returns the geometry with the reflections' motion, and the exposed, denoised colour.
fn denoise(plan: &mut Plan<'_>, frame: &Frame<Slot>, shot: &Shot, weights: &[f32]) -> (Slot, Slot) {
    let (get, render) = (|kind| frame.get(kind).copied(), shot.now.render);
    let local = |plan: &mut Plan<'_>| plan.local(render, 4, Precision::Half);
    let [shapes, means, results, sums] = [0, 1, 2, 3].map(|i| shot.state(plan, temporal::PAIRS + i));
    let surfaces = surface::read(plan, frame, shot);

    let reflection = match (get(BufferKind::SpecularMotion), Parallax::new(frame, &shot.before)) {
        (Some(image), _) => Reflection::Given(Motion::new(image, frame, &shot.before)),
        (None, Some(parallax)) if get(BufferKind::SpecularHitDistance).is_some() => Reflection::Behind(parallax),
        _ => Reflection::Unknown,
    };
    let [geometry, mean, result, evidence, near, wide, latent] = [(); 7].map(|()| local(plan));
    let mut entries = plan.local(render, 2, Precision::Half);
    let last = [shapes.last, means.last, results.last];
    plan.pass(Reproject { shot: *shot, surfaces, reflection, last, geometry, mean, result, evidence });
    plan.pass(Average::<4> { from: evidence, to: near, step: 1 });
    plan.pass(Average::<4> { from: near, to: wide, step: 3 });

    let levels = [(); layers::LEVELS + 1].map(|()| local(plan));
    plan.pass(Judge {
        network: (JUDGE_FIRST.load(weights), JUDGE_SECOND.load(weights), JUDGE_LAST.load(weights)),
        surfaces,
        geometry,
        mean,
        result,
        evidence: [evidence, near, wide],
        knows_gloss: get(BufferKind::Roughness).or(get(BufferKind::NormalRoughness)).is_some(),
        next_mean: means.next,
        level: levels[0],
        latent,
        entries,
    });
    for step in [1, 3, 9] {
        let to = plan.local(render, 2, Precision::Half);
        plan.pass(Average::<2> { from: std::mem::replace(&mut entries, to), to, step });
    }
    for level in 0..layers::LEVELS {
        plan.pass(Smooth {
            stops: layers::stops(level).load(weights),
            surfaces,
            latent,
            level,
            from: levels[level],
            to: levels[level + 1],
        });
    }

    let (filtered, to) = (plan.local(render, 3, Precision::Half), plan.local(render, 4, Precision::Float));
    let (next_result, next_shape) = (results.next, shapes.next);
    plan.pass(Blend {
        network: (BLEND_FIRST.load(weights), BLEND_SECOND.load(weights), BLEND_LAST.load(weights)),
        surfaces,
        levels,
        latent,
        mean,
        result,
        evidence: near,
        next_result,
        next_shape,
        to: filtered,
    });
    plan.pass(Compose {
        exposure: shot.exposure,
        colour: *frame.colour(),
        surfaces,
        filtered,
        tally: Tally { shot: *shot, entries, sums },
        layer: get(BufferKind::TransparencyLayer),
        opacity: get(BufferKind::TransparencyOpacity),
        to,
    });
    (geometry, to)
}

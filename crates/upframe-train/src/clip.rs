//! Short sequences of the project's own scenes to train on. Their truth is cached, because it takes the longest.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use upframe::{CameraJitter, Image, Size, f16, jitter_phases};
use upframe_scenes::{Drill, Rendered, Scene};

use crate::Network;

enum Source {
    Traced(Box<Scene>),
    Flat(Drill),
}

pub struct Clip {
    scene: Source,
    network: Network,
    pub size: Size,
    /// The frames before this one only fill the history, so that training also meets old histories.
    pub lead_in: usize,
    /// From `lead_in` on.
    pub truth: Vec<Image>,
    pub frames: Vec<Rendered>,
    /// An exposure that shows it well.
    pub gain: f32,
}

impl Clip {
    pub fn new(network: Network, number: u64, cache: &Path) -> Result<Self> {
        let mut rng = Rng::with_seed(number);
        // The denoiser looks further around a pixel, and its truth costs far more.
        let (size, length) = match network {
            Network::Temporal => (Size::fixed(80, 80), 22),
            Network::Denoise => (Size::fixed(112, 112), 6),
        };
        let (scene, lead_in) = match network {
            Network::Temporal => {
                (lively_scene(&mut rng, size), if number.is_multiple_of(4) { rng.usize(8..32) } else { 0 })
            }
            Network::Denoise => {
                (Scene::random_lit(rng.u64(..), size), if number.is_multiple_of(5) { 0 } else { rng.usize(3..19) })
            }
        };
        let (scene, kind) = match number % 13 {
            2 | 6 | 11 => (Source::Flat(Drill::new(rng.u64(..), size, (lead_in + length / 2) as u32)), "flat."),
            _ => (Source::Traced(Box::new(scene)), ""),
        };
        let path = cache.join(format!("{network:?}.{number}.{kind}f16"));
        let halves: Vec<f16> = match fs::read(&path) {
            Ok(bytes) if bytes.len() == length * size.pixels() * 6 => bytemuck::pod_collect_to_vec(&bytes),
            _ => {
                let truth = |frame: usize| match (&scene, network) {
                    (Source::Flat(drill), _) => drill.truth(frame as u32, size),
                    (Source::Traced(scene), Network::Temporal) => scene.truth(frame as u32, size, 16),
                    (Source::Traced(scene), Network::Denoise) => scene.path_truth(frame as u32, size, 48),
                };
                let values = (lead_in..lead_in + length).flat_map(|frame| truth(frame).into_samples());
                let halves: Vec<_> = values.map(|value| f16::from_f32(value.min(6e4))).collect();
                fs::write(&path, bytemuck::cast_slice(&halves)).with_context(|| path.display().to_string())?;
                halves
            }
        };
        let image = |halves: &[f16]| Image::from_vec(halves.iter().map(|half| half.to_f32()).collect(), size);
        let truth = halves.chunks(3 * size.pixels()).map(image).collect::<Result<Vec<_>, _>>()?;
        let level = (halves.iter().map(|half| half.to_f32().sqrt().sqrt()).sum::<f32>() / halves.len() as f32).powi(4);
        // A crop is often darker or brighter than its picture, so the exposure goes only half of the way.
        let gain = (0.25 / level.max(1e-3)).sqrt();
        let mut clip = Self { scene, network, size, lead_in, truth, frames: Vec::new(), gain };
        clip.film(&mut rng)?;
        Ok(clip)
    }

    pub fn is_drill(&self) -> bool {
        matches!(self.scene, Source::Flat(_))
    }

    /// Renders its frames anew, at another ratio and with other jitter.
    pub fn film(&mut self, rng: &mut Rng) -> Result<()> {
        let any = 1.0 + 2.0 * rng.f64();
        let ratios = match self.network {
            Network::Temporal => [1.0, 1.5, 1.5, 1.72, 1.72, 2.0, 2.0, 2.0, 2.0, 3.0, any, any],
            Network::Denoise => [1.0, 1.0, 1.0, 1.5, 1.72, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, any],
        };
        let render = self.size.scaled(1.0 / ratios[rng.usize(..ratios.len())])?;
        let (first, jittered) = (rng.u64(..64), rng.f32() > 0.13);
        let phases = if rng.bool() { jitter_phases(render, self.size) } else { 32 };
        let samples = [1, 1, 1, 1, 1, 1, 1, 2, 4, 8][rng.usize(..10)];
        let flat_samples = [0, 0, 1, 1, 1, 4, 16, 48][rng.usize(..8)];
        let frame = |frame: usize| {
            let jitter =
                if jittered { CameraJitter::halton(first + frame as u64, phases) } else { CameraJitter::default() };
            match (&self.scene, self.network) {
                (Source::Traced(scene), Network::Temporal) => scene.render(frame as u32, render, jitter),
                (Source::Traced(scene), Network::Denoise) => scene.path_trace(frame as u32, render, jitter, samples),
                (Source::Flat(drill), Network::Temporal) => drill.render(frame as u32, render, jitter, None),
                (Source::Flat(drill), Network::Denoise) => {
                    drill.render(frame as u32, render, jitter, Some(flat_samples))
                }
            }
        };
        self.frames = (0..self.lead_in + self.truth.len()).map(frame).collect();
        Ok(())
    }
}

/// Most real shots move, so half of the scenes that hardly do are passed over.
fn lively_scene(rng: &mut Rng, size: Size) -> Scene {
    loop {
        let scene = Scene::random(rng.u64(..), size);
        let motion = scene.render(12, Size::fixed(8, 8), CameraJitter::default()).motion;
        if motion.samples().iter().map(|value| value.abs()).sum::<f32>() > 6.0 || rng.bool() {
            return scene;
        }
    }
}

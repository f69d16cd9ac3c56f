//! Short sequences of the project's own scenes to train on. Their truth is cached, because it takes the longest.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};
use fastrand::Rng;
use upframe::{CameraJitter, Image, Size, f16, jitter_phases};
use upframe_scenes::{Drill, Rendered, Scene};

use crate::student::Network;

enum Source {
    Traced(Box<Scene>),
    Flat(Box<Drill>),
}

pub struct Clip {
    scene: Source,
    noisy: bool,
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
        let noisy = network == Network::Denoise;
        let (size, length) = if noisy { (Size::fixed(112, 112), 6) } else { (Size::fixed(80, 80), 22) };
        let lead_in = |rng: &mut Rng| match network {
            Network::Denoise if !number.is_multiple_of(5) => rng.usize(3..19),
            Network::Quality | Network::Fast if number.is_multiple_of(4) => rng.usize(8..32),
            _ => 0,
        };
        let (scene, lead_in) = if number % 3 == 2 {
            // Drills are cheap enough to show very old histories.
            let lead_in = if !noisy && number % 4 == 1 { rng.usize(40..130) } else { lead_in(&mut rng) };
            (Source::Flat(Box::new(Drill::new(rng.u64(..), size, (lead_in + length / 2) as u32))), lead_in)
        } else {
            let scene = if noisy { Scene::random_lit(rng.u64(..), size) } else { lively_scene(&mut rng, size) };
            (Source::Traced(Box::new(scene)), lead_in(&mut rng))
        };
        let path = cache.join(format!("{}.{number}.f16", if noisy { "noisy" } else { "clean" }));
        let halves: Vec<f16> = match fs::read(&path) {
            Ok(bytes) if bytes.len() == length * size.pixels() * 6 => bytemuck::pod_collect_to_vec(&bytes),
            _ => {
                let truth = |frame: usize| match &scene {
                    Source::Flat(drill) => drill.truth(frame as u32, size),
                    Source::Traced(scene) if noisy => scene.path_truth(frame as u32, size, 48),
                    Source::Traced(scene) => scene.truth(frame as u32, size, 16),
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
        let mut clip = Self { scene, noisy, size, lead_in, truth, frames: Vec::new(), gain };
        clip.film(&mut rng)?;
        Ok(clip)
    }

    /// Renders its frames anew, at another ratio and with other jitter.
    pub fn film(&mut self, rng: &mut Rng) -> Result<()> {
        let any = 1.0 + 2.0 * rng.f64();
        let ratios = if self.noisy {
            [1.0, 1.0, 1.0, 1.5, 1.72, 2.0, 2.0, 2.0, 2.0, 2.0, 2.0, any]
        } else {
            [1.0, 1.5, 1.5, 1.72, 1.72, 2.0, 2.0, 2.0, 2.0, 3.0, any, any]
        };
        let render = self.size.scaled(1.0 / ratios[rng.usize(..ratios.len())])?;
        let (first, jittered) = (rng.u64(..64), rng.f32() > 0.13);
        let phases = if rng.bool() { jitter_phases(render, self.size) } else { 32 };
        let samples = [1, 1, 1, 1, 1, 1, 1, 2, 4, 8][rng.usize(..10)];
        let flat_samples = [0, 0, 1, 1, 1, 4, 16, 48][rng.usize(..8)];
        let frame = |frame: usize| {
            let jitter =
                if jittered { CameraJitter::halton(first + frame as u64, phases) } else { CameraJitter::default() };
            match &self.scene {
                Source::Flat(drill) => drill.render(frame as u32, render, jitter, self.noisy.then_some(flat_samples)),
                Source::Traced(scene) if self.noisy => scene.path_trace(frame as u32, render, jitter, samples),
                Source::Traced(scene) => scene.render(frame as u32, render, jitter),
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

//! Makes Upframe's weights from its own scenes, by differentiating its own kernels. See `docs/training.md`.

mod clip;
mod interpret;
mod lesson;
mod loss;
mod program;
mod soap;
mod tape;
mod validate;

use std::fs;
use std::path::PathBuf;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use clap::{Parser, ValueEnum};
use fastrand::Rng;
use rayon::prelude::*;
use upframe::{Denoiser, Layer, Temporal, Upscaler};

use crate::clip::Clip;
use crate::lesson::Lesson;
use crate::soap::Soap;
use crate::tape::Tape;

/// Steps between checkpoints.
const PIECE: u64 = 250;
/// Lessons in a step.
const BATCH: usize = 2;
/// Clips held back to report on.
const HELD_BACK: u64 = 60;

/// Makes Upframe's weights. Run it again with the same options to resume.
#[derive(Parser)]
struct Options {
    /// Which weights to make.
    network: Network,
    /// Where to write them, after every piece.
    #[arg(short, long)]
    output: PathBuf,
    /// Steps of the optimiser.
    #[arg(long, default_value_t = 10000)]
    steps: u64,
    /// Scenes to learn from.
    #[arg(long, default_value_t = 420)]
    clips: u64,
    /// The highest learning rate.
    #[arg(long, default_value_t = 0.008)]
    rate: f32,
    /// The seed of the first weights and of the lessons.
    #[arg(long, default_value_t = 1)]
    seed: u64,
    /// Weights to start from, in place of random ones.
    #[arg(long)]
    from: Option<PathBuf>,
    /// The folder for the scenes' truth and the checkpoints.
    #[arg(long, default_value = "target/train")]
    cache: PathBuf,
    /// Test sequences to score at the end: folders that hold frames/ and truth/.
    #[arg(long, num_args = 1..)]
    validate: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
enum Network {
    Temporal,
    Denoise,
}

/// The product's own upscaler, on the tape.
enum Student {
    Temporal(Temporal<Tape>),
    Denoise(Denoiser<Tape>),
}

impl Student {
    fn new(network: Network) -> Self {
        match network {
            Network::Temporal => Self::Temporal(Temporal::on(Tape::default())),
            Network::Denoise => Self::Denoise(Denoiser::on(Tape::default())),
        }
    }

    fn network_mut(&mut self) -> (Vec<Layer>, &mut [f32]) {
        match self {
            Self::Temporal(temporal) => temporal.network_mut(),
            Self::Denoise(denoiser) => denoiser.network_mut(),
        }
    }

    fn upscaler(&mut self) -> &mut dyn Upscaler<Tape> {
        match self {
            Self::Temporal(temporal) => temporal,
            Self::Denoise(denoiser) => denoiser,
        }
    }
}

fn main() -> Result<()> {
    let options = Options::parse();
    let Options { network, ref cache, .. } = options;
    fs::create_dir_all(cache).with_context(|| cache.display().to_string())?;
    let clips = (0..HELD_BACK + options.clips).into_par_iter().map(|number| Clip::new(network, number, cache));
    let mut clips = clips.collect::<Result<Vec<_>>>()?;
    let (held_back, clips) = clips.split_at_mut(HELD_BACK as usize);

    let mut students: Vec<_> = (0..BATCH).map(|_| Student::new(network)).collect();
    let weights = train(&options, clips, &mut students)?;

    let lessons: Vec<_> = (0..held_back.len()).map(Lesson::plain).collect();
    let score = |student: &mut Student, lesson: &Lesson| lesson.run(student, &weights, held_back).map(|(loss, _)| loss);
    let losses = lessons.par_iter().map_init(|| Student::new(network), score).collect::<Result<Vec<_>>>()?;
    println!("loss on the scenes held back: {:.4}", losses.iter().sum::<f32>() / losses.len() as f32);
    let lines = options.validate.par_iter().map(|folder| validate::validate(network, &weights, folder));
    lines.collect::<Result<Vec<_>>>()?.iter().for_each(|line| println!("{line}"));
    Ok(())
}

fn read_floats(path: &std::path::Path) -> Result<Vec<f32>> {
    let bytes = fs::read(path).with_context(|| path.display().to_string())?;
    Ok(bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect())
}

fn write_floats(path: &std::path::Path, floats: &[f32]) -> Result<()> {
    fs::write(path, floats.iter().flat_map(|float| float.to_le_bytes()).collect::<Vec<_>>())
        .with_context(|| path.display().to_string())
}

fn train(options: &Options, clips: &mut [Clip], students: &mut [Student]) -> Result<Vec<f32>> {
    let Options { network, steps, seed, rate, .. } = *options;
    let (layers, mut weights) = (&students[0].network_mut().0, students[0].network_mut().1.to_vec());
    // The denoiser's weights follow the temporal upscaler's, which stay as they are.
    let own = layers[0].at..weights.len();
    let first = match &options.from {
        Some(path) => read_floats(path)?,
        None => soap::initial_weights(layers, &mut Rng::with_seed(seed)),
    };
    ensure!(first.len() == own.len(), "--from: found {} weights, but the network has {}", first.len(), own.len());
    weights[own.clone()].copy_from_slice(&first);
    // A checkpoint is the weights and then the number of finished pieces.
    let name = options.output.file_stem().unwrap_or_default().display();
    let checkpoint =
        options.cache.join(format!("{network:?}.{name}.{}.{steps}.{rate}.{seed}.checkpoint", weights.len()));
    let mut done = 0;
    if checkpoint.exists() {
        weights = read_floats(&checkpoint)?;
        done = weights.pop().context("the checkpoint is empty")? as u64;
    }

    let (mut soap, start) = (Soap::new(layers), Instant::now());
    for piece in done..steps.div_ceil(PIECE) {
        let mut rng = Rng::with_seed(seed << 32 | piece);
        let refilmed = clips.par_iter_mut().enumerate().filter(|(i, _)| piece > 0 && *i as u64 % 8 == piece % 8);
        refilmed.try_for_each(|(i, clip)| clip.film(&mut Rng::with_seed(piece << 32 | i as u64)))?;
        let mut total = 0.0;
        for step in piece * PIECE..steps.min((piece + 1) * PIECE) {
            let lessons: Vec<_> = students.iter().map(|_| Lesson::draw(clips, &mut rng)).collect();
            let results =
                students.par_iter_mut().zip(&lessons).map(|(student, lesson)| lesson.learn(student, &weights, clips));
            let mut gradient = vec![0.0; weights.len()];
            for (loss, own) in results.collect::<Result<Vec<_>>>()? {
                // Limiting each lesson's pull keeps one that is badly conditioned from deciding the step.
                let length = own.iter().map(|g| g * g).sum::<f32>().sqrt();
                if length.is_finite() {
                    gradient.iter_mut().zip(own).for_each(|(sum, g)| *sum += g / (length / 3.0).max(1.0));
                    total += loss;
                }
            }
            soap.step(&mut weights, &gradient, rate * (1.01 - step as f32 / steps as f32));
        }
        write_floats(&options.output, &weights[own.clone()])?;
        write_floats(&checkpoint, &[&weights[..], &[(piece + 1) as f32]].concat())?;
        let loss = total / (PIECE as usize * BATCH) as f32;
        eprintln!("step {}: loss {loss:.4}, {:.0} s", (piece + 1) * PIECE, start.elapsed().as_secs_f32());
    }
    if checkpoint.exists() {
        fs::remove_file(checkpoint)?;
    }
    Ok(weights)
}

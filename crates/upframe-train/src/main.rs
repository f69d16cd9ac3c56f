//! Makes Upframe's weights from its own scenes, by differentiating its own kernels. See `docs/training.md`.

mod clip;
mod lesson;
mod loss;
mod soap;
mod student;
mod tape;
mod train;
mod validate;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use clap::Parser;
use rayon::prelude::*;

use crate::clip::Clip;
use crate::lesson::Lesson;
use crate::student::{Course, Network, Student};
use crate::tape::Shelf;
use crate::train::{train, write_floats};

/// Clips held back to report on.
const HELD_BACK: u64 = 60;

/// Makes Upframe's weights. Run it again with the same options to resume.
#[derive(Parser)]
struct Options {
    /// Which weights to make.
    #[arg(default_values = ["quality", "fast", "denoise"])]
    networks: Vec<Network>,
    /// The folder to write them to.
    #[arg(short, long, default_value = "crates/upframe/src")]
    output: PathBuf,
    /// Steps of the optimiser. This and the next three are by default those of the shipped weights.
    #[arg(long)]
    steps: Option<u64>,
    /// Scenes to learn from.
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..))]
    clips: Option<u64>,
    /// The highest learning rate.
    #[arg(long)]
    rate: Option<f32>,
    /// The seed of the first weights and of the lessons.
    #[arg(long)]
    seed: Option<u64>,
    /// The folder for the scenes' truth, the compiled kernels and the checkpoints.
    #[arg(long, default_value = "target/train")]
    cache: PathBuf,
    /// Test sequences to score each network on: folders that hold frames/ and truth/.
    #[arg(long, num_args = 1..)]
    validate: Vec<PathBuf>,
}

fn make_folder(path: &Path) -> Result<()> {
    fs::create_dir_all(path).with_context(|| path.display().to_string())
}

fn main() -> Result<()> {
    let Options { networks, output, steps, clips, rate, seed, cache, validate } = Options::parse();
    make_folder(&cache)?;
    let (shelf, mut checkpoints) = (Shelf::new(cache.clone()), Vec::new());
    let mut weights = Student::new(Network::Denoise, &shelf).network_mut().1.to_vec();
    for network in networks {
        let usual = network.course();
        let course @ Course { steps, clips, rate, seed } = Course {
            steps: steps.unwrap_or(usual.steps),
            clips: clips.unwrap_or(usual.clips),
            rate: rate.unwrap_or(usual.rate),
            seed: seed.unwrap_or(usual.seed),
        };
        let (file, student) = (output.join(network.file()), || Student::new(network, &shelf));
        let checkpoint = cache.join(format!("{network:?}.{steps}.{clips}.{rate}.{seed}.checkpoint"));
        file.parent().map(make_folder).transpose()?;

        eprintln!("{network:?}: rendering {} clips", HELD_BACK + clips);
        let clips = (0..HELD_BACK + clips).into_par_iter().map(|number| Clip::new(network, number, &cache));
        let mut clips = clips.collect::<Result<Vec<_>>>()?;
        let (held_back, clips) = clips.split_at_mut(HELD_BACK as usize);
        let students = &mut std::array::from_fn(|_| student());
        write_floats(&file, train(course, students, clips, &mut weights, &checkpoint)?)?;
        checkpoints.push(checkpoint);

        let score = |student: &mut Student, clip| Ok(Lesson::plain(clip).run(student, &weights, held_back)?.0);
        let losses = (0..held_back.len()).into_par_iter().map_init(student, score).collect::<Result<Vec<_>>>()?;
        println!("loss on the scenes held back: {:.4}", losses.iter().sum::<f32>() / losses.len() as f32);
        for folder in &validate {
            println!("{}", validate::validate(student().with(&weights), folder)?);
        }
    }
    // Until here, a new run takes finished networks from their checkpoints.
    checkpoints.iter().filter(|path| path.exists()).try_for_each(|path| Ok(fs::remove_file(path)?))
}

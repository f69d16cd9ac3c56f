//! One module for each command.

mod bench;
mod compare;
mod method;
mod plan;
mod probe;
mod reconstruct;

use anyhow::Result;
use clap::Subcommand;
use rayon::ThreadPool;

use crate::report::Report;

#[derive(Subcommand)]
pub enum Command {
    /// Enlarge frames: super resolution
    Upscale(reconstruct::Upscale),
    /// Say how to render for an output size: render size, jitter phases and mip bias
    Plan(plan::Plan),
    /// Measure the difference between two pictures or sequences: PSNR, FLIP and flicker
    Compare(compare::Compare),
    /// Time each feature on this machine
    Bench(bench::Bench),
    /// List the instruction sets and GPUs
    Probe(probe::Probe),
}

impl Command {
    /// Commands that overlap file work steer the pool from outside; the others run inside it.
    pub fn run(self, pool: &ThreadPool) -> Result<Report> {
        match self {
            Self::Upscale(command) => command.run(pool),
            Self::Plan(command) => command.run(),
            Self::Compare(command) => pool.install(|| command.run()),
            Self::Bench(command) => pool.install(|| command.run()),
            Self::Probe(command) => pool.install(|| command.run()),
        }
    }
}

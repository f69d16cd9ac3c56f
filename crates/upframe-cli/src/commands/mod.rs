//! One module for each command.

mod bench;
mod bridge;
mod check;
mod compare;
mod demo;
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
    /// Render built-in scenes, reconstruct them, and write pictures of the results
    Demo(demo::Demo),
    /// Enlarge frames: super resolution
    Upscale(reconstruct::Upscale),
    /// Denoise a path tracer's frames, and enlarge them if asked: ray reconstruction
    Denoise(reconstruct::Denoise),
    /// Run an image model on HDR frames, keeping their highlights and hues
    Enhance(bridge::Enhance),
    /// The first half of enhance: write the pictures for a model in another program
    Encode(bridge::Encode),
    /// The second half: bring that model's answers back to the frames
    Resolve(bridge::Resolve),
    /// Suggest a white point
    Meter(bridge::Meter),
    /// Say how to render for an output size: render size, jitter phases and mip bias
    Plan(plan::Plan),
    /// Check frames against the contract, and their jitter, motion, depth and colour against their pictures
    Check(check::Check),
    /// Measure the difference between two pictures or sequences: PSNR, FLIP and flicker
    Compare(compare::Compare),
    /// Time each feature on this machine
    Bench(bench::Bench),
    /// List the instruction sets, GPUs and Streamline's state, or test DLSS
    Probe(probe::Probe),
}

impl Command {
    /// Commands that overlap file work steer the pool from outside; the others run inside it.
    pub fn run(self, pool: &ThreadPool) -> Result<Report> {
        match self {
            Self::Demo(command) => pool.install(|| command.run()),
            Self::Upscale(command) => command.run(pool),
            Self::Denoise(command) => command.run(pool),
            Self::Enhance(command) => command.run(pool),
            Self::Encode(command) => command.run(pool),
            Self::Resolve(command) => command.run(pool),
            Self::Meter(command) => pool.install(|| command.run()),
            Self::Plan(command) => command.run(),
            Self::Check(command) => pool.install(|| command.run()),
            Self::Compare(command) => pool.install(|| command.run()),
            Self::Bench(command) => pool.install(|| command.run()),
            Self::Probe(command) => pool.install(|| command.run()),
        }
    }
}

//! The loop that trains one network, in pieces that can be resumed.

use std::fs;
use std::path::Path;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use fastrand::Rng;
use rayon::prelude::*;

use crate::clip::Clip;
use crate::lesson::Lesson;
use crate::soap::{Soap, initial_weights};
use crate::student::{Course, Student};

/// Steps between checkpoints.
const PIECE: u64 = 250;
/// Pieces after which a clip is filmed anew.
const REFILM: u64 = 16;
/// Lessons in a step.
pub const BATCH: usize = 2;

pub fn write_floats(path: &Path, floats: &[f32]) -> Result<()> {
    let bytes: Vec<_> = floats.iter().flat_map(|float| float.to_le_bytes()).collect();
    fs::write(path, bytes).with_context(|| path.display().to_string())
}

/// Replaces the students' own part of all the `weights`, and returns that part.
///
/// The `checkpoint` holds it and then the number of finished pieces.
pub fn train<'a>(
    Course { steps, rate, seed, .. }: Course,
    students: &mut [Student; BATCH],
    clips: &mut [Clip],
    weights: &'a mut [f32],
    checkpoint: &Path,
) -> Result<&'a [f32]> {
    let layers = &students[0].network_mut().0;
    let own = layers[0].at..layers[layers.len() - 1].end();
    let mut state = [initial_weights(layers, &mut Rng::with_seed(seed)), vec![0.0]].concat();
    if checkpoint.exists() {
        let bytes = fs::read(checkpoint).with_context(|| checkpoint.display().to_string())?;
        ensure!(bytes.len() == 4 * state.len(), "{} is of another network; delete it", checkpoint.display());
        state = bytes.as_chunks().0.iter().map(|&bytes| f32::from_le_bytes(bytes)).collect();
    }
    weights[own.clone()].copy_from_slice(&state[..own.len()]);

    let (mut soap, start) = (Soap::new(layers), Instant::now());
    for piece in state[own.len()] as u64..steps.div_ceil(PIECE) {
        let mut rng = Rng::with_seed(seed << 32 | piece);
        let refilmed =
            clips.par_iter_mut().enumerate().filter(|(i, _)| piece > 0 && *i as u64 % REFILM == piece % REFILM);
        refilmed.try_for_each(|(i, clip)| clip.film(&mut Rng::with_seed(piece << 32 | i as u64)))?;
        let (mut total, range) = (0.0, piece * PIECE..steps.min((piece + 1) * PIECE));
        for step in range.clone() {
            let lessons = [(); BATCH].map(|()| Lesson::draw(clips, &mut rng));
            let results =
                students.par_iter_mut().zip(&lessons).map(|(student, lesson)| lesson.learn(student, weights, clips));
            let mut gradient = vec![0.0; weights.len()];
            for (loss, own) in results.collect::<Result<Vec<_>>>()? {
                // Limiting each lesson's pull keeps one that is badly conditioned from deciding the step.
                let length = own.iter().map(|g| g * g).sum::<f32>().sqrt();
                if length.is_finite() {
                    gradient.iter_mut().zip(own).for_each(|(sum, g)| *sum += g / (length / 3.0).max(1.0));
                    total += loss;
                }
            }
            soap.step(weights, &gradient, rate * (1.01 - step as f32 / steps as f32));
        }
        write_floats(checkpoint, &[&weights[own.clone()], &[(piece + 1) as f32]].concat())?;
        let loss = total / (range.end - range.start) as f32 / BATCH as f32;
        eprintln!("step {} of {steps}: loss {loss:.4}, {:.0} s", range.end, start.elapsed().as_secs_f32());
    }
    Ok(&weights[own])
}

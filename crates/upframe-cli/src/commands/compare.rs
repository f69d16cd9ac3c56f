//! `upframe compare`.

use std::fmt::Write;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;
use serde_json::json;
use upframe::Image;
use upframe_io::{Destination, Entry, Format, FrameFile, Purpose, Sequence, WriteOptions, write_image};
use upframe_scenes::measure;

use crate::options::Part;
use crate::report::{Report, frames, note, progress};

#[derive(Args)]
pub struct Compare {
    /// A result: a file, a folder or a pattern
    a: PathBuf,
    /// The reference. Sequences are matched by frame number
    b: PathBuf,
    /// Write a picture of the perceived difference, for the frame that has the most
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Overwrite that picture
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    part: Part,
}

/// The frame with the greatest FLIP.
struct Worst<'a> {
    entry: &'a Entry,
    flip: f64,
    errors: Image,
}

impl Compare {
    pub fn run(self) -> Result<Report> {
        let ((a, chosen), (b, _)) = (self.part.open(&self.a)?, self.part.open(&self.b)?);
        let pairs = self.pair(&a.entries()[chosen], b.entries())?;
        let (mut squared, mut flips, mut flickers, mut each) = (vec![], vec![], vec![], vec![]);
        let (mut last, mut worst) = (None::<(i64, [Image; 2])>, None::<Worst<'_>>);
        for (entry, reference) in progress(pairs.len()).wrap_iter(pairs.iter().copied()) {
            let names = || format!("{} against {}", entry.path.display(), reference.path.display());
            let [result, truth] = self.read([&entry.path, &reference.path])?;
            let (mse, errors) = rayon::join(|| measure::mse(&result, &truth), || measure::flip_map(&result, &truth));
            let (mse, errors) = (mse.with_context(names)?, errors.with_context(names)?);
            let flip =
                errors.samples().iter().map(|&error| f64::from(error)).sum::<f64>() / errors.size().pixels() as f64;
            if let Some((_, before)) =
                last.filter(|(n, before)| n + 1 == entry.number && before[0].size() == result.size())
            {
                flickers.push(measure::flicker([&before[0], &result], [&before[1], &truth])?);
            }
            if worst.as_ref().is_none_or(|worst| flip > worst.flip) {
                worst = Some(Worst { entry, flip, errors });
            }
            each.push(json!({ "frame": entry.number, "mse": mse, "psnr": measure::psnr(mse), "flip": flip }));
            squared.push(mse);
            flips.push(flip);
            last = Some((entry.number, [result, truth]));
        }

        let (mse, flip, flicker) = (mean(&squared), mean(&flips), (!flickers.is_empty()).then(|| mean(&flickers)));
        let psnr = measure::psnr(mse);
        let mut text =
            format!("{}\nPSNR     {psnr:.2} dB (error {mse:.3e})\nFLIP     {flip:.4}\n", frames(pairs.len()));
        if let Some(flicker) = flicker {
            writeln!(text, "flicker  {flicker:.3e}")?;
        }
        if let Some((output, worst)) = self.output.as_ref().zip(worst) {
            let inputs: Vec<_> = a.entries().iter().chain(b.entries()).map(|entry| entry.path.as_path()).collect();
            let path = Destination::new(output, &Sequence::open(&worst.entry.path)?)?.paths(&inputs)?.swap_remove(0);
            let options = WriteOptions { overwrite: self.force, ..WriteOptions::default() };
            write_image(&path, measure::heat_map(&worst.errors).view(), &options)?;
            writeln!(text, "{} shows the difference in {}", path.display(), worst.entry.path.display())?;
        }
        let facts = json!({
            "frames": pairs.len(), "mse": mse, "psnr": psnr, "flip": flip, "flicker": flicker, "each": each,
        });
        Ok(Report::new(text, facts))
    }

    fn pair<'a>(&self, results: &'a [Entry], references: &'a [Entry]) -> Result<Vec<(&'a Entry, &'a Entry)>> {
        if self.a.is_file() && self.b.is_file() {
            return Ok(results.iter().zip(references).collect());
        }
        let partner = |entry: &'a Entry| {
            Some((entry, &references[references.binary_search_by_key(&entry.number, |other| other.number).ok()?]))
        };
        let pairs: Vec<_> = results.iter().filter_map(partner).collect();
        let (a, b) = (self.a.display(), self.b.display());
        ensure!(!pairs.is_empty(), "{a} and {b} have no frame number in common; name two files to compare them anyway");
        if self.part.frames.is_none() && pairs.len() < results.len().max(references.len()) {
            note(format_args!("comparing only what {a} and {b} have in common: {}", frames(pairs.len())));
        }
        Ok(pairs)
    }

    /// Both as light. Where one is a finished picture, both are judged as finished pictures, with no tone curve.
    fn read(&self, paths: [&Path; 2]) -> Result<[Image; 2]> {
        let finished = paths.iter().any(|path| Format::of(path) == Some(Format::Png));
        let read = |path| {
            let mut image = FrameFile::read(path, &self.part.reading(Purpose::Colour))?.pixels().colour().to_linear();
            if finished {
                image.samples_mut().iter_mut().for_each(|value| *value = measure::light_of_finished(*value));
            }
            anyhow::Ok(image)
        };
        let (result, truth) = rayon::join(|| read(paths[0]), || read(paths[1]));
        Ok([result?, truth?])
    }
}

fn mean(values: &[f64]) -> f64 {
    values.iter().sum::<f64>() / values.len() as f64
}

//! Scores weights on test sequences from disk. Nothing is learnt from them.

use std::path::Path;

use anyhow::Result;
use upframe::{Feature, Image, Upscaler, convert};
use upframe_io::{FrameFile, Purpose, ReadOptions, Sequence};
use upframe_scenes::measure;

use crate::tape::Tape;

/// One line of scores for a folder that holds `frames/` and `truth/`.
pub fn validate(upscaler: &mut dyn Upscaler<Tape>, folder: &Path) -> Result<String> {
    let purpose = if upscaler.supports(Feature::RayReconstruction) { Purpose::Denoise } else { Purpose::Upscale };
    let (frames, options) = (Sequence::open(folder.join("frames"))?, ReadOptions { purpose, ..Default::default() });
    let read_truth = |path: &Path| -> Result<Image> {
        let file = FrameFile::read(path, &ReadOptions::default())?;
        let mut truth = Image::new(file.size(), 3)?;
        convert(*file.frame().colour(), truth.view_mut())?;
        Ok(truth)
    };
    let size = read_truth(&Sequence::open(folder.join("truth"))?.entries()[0].path)?.size();

    let (mut scores, mut last) = ([const { Vec::new() }; 4], None::<(Image, Image)>);
    for entry in frames.entries() {
        let mut result = Image::new(size, 3)?;
        upscaler.upscale(&FrameFile::read(&entry.path, &options)?.frame(), result.view_mut())?;
        upscaler.device_mut().cut();
        let path = folder.join("truth").join(entry.path.file_name().unwrap_or_default());
        let now = path.exists().then(|| read_truth(&path)).transpose()?.map(|truth| (result, truth));
        if let Some((result, truth)) = &now {
            scores[0].push(measure::mse(result, truth)?);
            scores[1].push(measure::flip(result, truth)?);
            scores[3].push(measure::mean_brightness(result)? / measure::mean_brightness(truth)?);
            if let Some(last) = &last {
                scores[2].push(measure::flicker([&last.0, result], [&last.1, truth])?);
            }
        }
        last = now;
    }
    let [mse, flip, flicker, light] = scores.map(|values| values.iter().sum::<f64>() / values.len().max(1) as f64);
    Ok(format!("{}: mse {mse:.6} flip {flip:.4} flicker {flicker:.6} brightness {light:.3}", folder.display()))
}

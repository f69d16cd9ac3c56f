//! `upframe meter`.

use anyhow::{Context, Result};
use clap::Args;
use serde_json::{Value, json};
use upframe::colour::{self, Reading};
use upframe_io::{FrameFile, Purpose};

use crate::options::{Device, Input};
use crate::report::{Report, progress};

#[derive(Args)]
pub struct Meter {
    #[command(flatten)]
    input: Input,
    /// The frames are finished pictures, to be read as stored
    #[arg(long)]
    passthrough: bool,
    #[command(flatten)]
    device: Device,
}

impl Meter {
    pub fn run(self) -> Result<Report> {
        let (sequence, chosen) = self.input.open()?;
        let mut meter = colour::Meter::on(self.device.open()?).passthrough(self.passthrough);
        let (mut text, mut each) =
            (String::from(" frame  mean luminance      meter  calibrate\n"), Vec::<Value>::new());
        for index in progress(chosen.len()).wrap_iter(chosen) {
            let entry = &sequence.entries()[index];
            let file = FrameFile::read(&entry.path, &self.input.part.reading(Purpose::Colour))?;
            let mut frame = file.frame();
            frame.settings.reset |= sequence.gap_before(index).is_some();
            let Reading { mean_luminance, white_point, calibration } =
                meter.measure(&frame).with_context(|| entry.path.display().to_string())?;
            let calibrated = match calibration {
                Some(found) if found.usable => format!("{:11.3}", found.white_point),
                Some(found) => format!("{:11.3} (not usable)", found.white_point),
                None => format!("{:>11}", "none"),
            };
            text += &format!("{:6}{mean_luminance:16.4}{white_point:11.3}{calibrated}\n", entry.number);
            each.push(json!({
                "frame": entry.number, "mean_luminance": mean_luminance, "meter": white_point,
                "calibrate": calibration.map(|found| found.white_point),
                "usable": calibration.is_some_and(|found| found.usable),
                "steadiness": calibration.map(|found| found.steadiness),
            }));
        }
        text += "Pass either suggestion to --white-point. Both follow the scenery, so a night scene reads too low.";
        let mut facts = each.last().cloned().unwrap_or_default();
        (facts["frames"], facts["each"]) = (each.len().into(), each.into());
        Ok(Report::new(text, facts))
    }
}

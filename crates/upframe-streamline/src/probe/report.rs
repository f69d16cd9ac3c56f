//! The self-test: what it checks, and the report and picture that it saves.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use upframe::streamline::{Options, RayReconstruction, SuperResolution};
use upframe::{Error, Image, Mode, Plan, Result, Size};
use upframe_io::{WriteOptions, write_image};
use upframe_scenes::measure::{display, psnr};
use upframe_scenes::{Scene, draw_text};

use super::trial::{self, Outcome, Trial};
use crate::{Config, DlssFeature, Streamline};

const OUTPUTS: [Size; 4] =
    [Size::fixed(3840, 2160), Size::fixed(2560, 1440), Size::fixed(1920, 1080), Size::fixed(1000, 563)];
const TRIAL_SIZE: Size = Size::fixed(960, 540);
/// A software device would take minutes at the full size.
const SOFTWARE_TRIAL_SIZE: Size = Size::fixed(192, 108);
const COLUMNS: u32 = 4;

/// What [`self_test`] found.
#[derive(Clone, Debug)]
pub struct Report {
    /// Both features ran, gave usable settings, and did better with the right signs than with the wrong ones.
    pub passed: bool,
    /// The findings, for people to read.
    pub text: String,
    /// Where the findings and Streamline's log were saved.
    pub report: PathBuf,
    /// Where each method's last frame was saved, if a feature ran.
    pub picture: Option<PathBuf>,
}

/// Runs both DLSS features on built-in scenes, and saves a report and a picture in `folder` under names not yet taken.
///
/// It prints nothing. It fails if Streamline cannot start or nothing can be saved; whatever else goes wrong is in the
/// report. Call it before any other graphics call.
pub fn self_test(config: &Config, folder: &Path) -> Result<Report> {
    let streamline = super::open(config)?;
    let unsaved = |why: String| Error::Device(format!("cannot save the report in {}: {why}", folder.display()));
    fs::create_dir_all(folder).map_err(|error| unsaved(error.to_string()))?;
    // wgpu would panic on an error, and the report would be lost.
    let complaint = Arc::new(OnceLock::new());
    let heard = complaint.clone();
    streamline.device().on_uncaptured_error(Arc::new(move |error| drop(heard.set(error.to_string()))));

    let (version, system) = (env!("CARGO_PKG_VERSION"), [std::env::consts::OS, std::env::consts::ARCH].join(" "));
    let lines = vec![format!("Upframe {version} DLSS self-test, {system}"), super::describe(&streamline, config)];
    let mut findings = Findings { lines, faults: Vec::new(), tiles: Vec::new() };
    findings.feature::<SuperResolution>(&streamline);
    findings.feature::<RayReconstruction>(&streamline);
    let Findings { mut lines, mut faults, tiles } = findings;
    faults.extend(complaint.get().map(|why| format!("wgpu: {why}")));
    lines.push(if faults.is_empty() { "\nPassed".into() } else { format!("\nFailed:\n- {}", faults.join("\n- ")) });
    let text = lines.join("\n");

    let [report, picture] = free_names(folder);
    let saved = fs::write(&report, format!("{text}\n\nStreamline's log\n{}\n", streamline.log().join("\n")));
    saved.map_err(|error| unsaved(error.to_string()))?;
    let save =
        |sheet: Image<u8>| write_image(&picture, sheet.view(), &WriteOptions::default()).map(|()| picture.clone());
    let picture = sheet(&tiles)?.map(save).transpose().map_err(|error| unsaved(error.to_string()))?;
    Ok(Report { passed: faults.is_empty(), text, report, picture })
}

struct Findings {
    lines: Vec<String>,
    faults: Vec<String>,
    /// Named pictures; `None` fills up a row.
    tiles: Vec<Option<(&'static str, Image)>>,
}

impl Findings {
    fn feature<F: DlssFeature>(&mut self, streamline: &Streamline) {
        self.lines.push(format!("\n{}", F::NAME));
        let software = streamline.adapter().get_info().device_type == wgpu::DeviceType::Cpu;
        let size = if software { SOFTWARE_TRIAL_SIZE } else { TRIAL_SIZE };
        match self.settings::<F>(streamline).and_then(|()| trial::run::<F>(streamline, size)) {
            Ok(trial) => self.trial(F::NAME, trial),
            Err(why) => {
                self.lines.push("  did not finish".into());
                self.faults.push(format!("{}: {why}", F::NAME));
            }
        }
    }

    /// A size that differs from our estimate is noted, but is no fault: the plugin's is the one that is used.
    fn settings<F: DlssFeature>(&mut self, streamline: &Streamline) -> Result<()> {
        let show = |plan: Plan| format!("{} ({} to {})", plan.render, plan.min, plan.max);
        let (mut equal, total) = (0, OUTPUTS.len() * Mode::USABLE.len());
        for (output, mode) in OUTPUTS.into_iter().flat_map(|output| Mode::USABLE.map(|mode| (output, mode))) {
            let theirs = streamline.optimal_settings(&Options::<F>::new(mode, output))?.plan(output)?;
            match Plan::new(mode, output)? {
                ours if ours == theirs => equal += 1,
                ours => self.lines.push(format!("  {mode} at {output}: {}, estimated {}", show(theirs), show(ours))),
            }
        }
        self.lines.push(format!("  optimal settings: {equal} of {total} equal Upframe's estimates"));
        Ok(())
    }

    fn trial(&mut self, feature: &str, Trial { plan, truth, dlss, misled, ours }: Trial) {
        let (frames, Plan { render, output, .. }) = (Scene::FRAMES, plan);
        self.lines.push(format!("  mean squared error after {frames} frames, {render} to {output}:"));
        for wrong in &misled {
            if dlss.error.partial_cmp(&wrong.error) != Some(std::cmp::Ordering::Less) {
                self.faults.push(format!("{feature} did no better with the right signs than \"{}\"", wrong.name));
            }
        }
        self.tiles.push(Some(("truth", truth)));
        for Outcome { name, picture, error } in [dlss].into_iter().chain(misled).chain(ours) {
            self.lines.push(format!("    {name:<22}{error:.6}  {:.1} dB", psnr(error)));
            self.tiles.push(Some((name, picture)));
        }
        self.tiles.resize(self.tiles.len().next_multiple_of(COLUMNS as usize), None);
    }
}

fn free_names(folder: &Path) -> [PathBuf; 2] {
    let mut stem = "upframe-dlss".to_owned();
    for number in 2.. {
        if ["txt", "png"].iter().all(|extension| !folder.join(&stem).with_extension(extension).exists()) {
            break;
        }
        stem = format!("upframe-dlss-{number}");
    }
    ["txt", "png"].map(|extension| folder.join(&stem).with_extension(extension))
}

/// The pictures in a grid, each under its name.
fn sheet(tiles: &[Option<(&str, Image)>]) -> Result<Option<Image<u8>>> {
    let Some((_, first)) = tiles.iter().flatten().next() else { return Ok(None) };
    let (width, scale) = (first.size().width(), first.size().width().div_ceil(480));
    let (caption, height) = (12 * scale, 12 * scale + first.size().height());
    let mut sheet = Image::from_fn(Size::new(COLUMNS * width, tiles.len() as u32 / COLUMNS * height)?, |x, y| {
        match (&tiles[(y / height * COLUMNS + x / width) as usize], (y % height).checked_sub(caption)) {
            (Some((_, picture)), Some(y)) => {
                [0, 1, 2].map(|i| (display(picture.pixel(x % width, y)[i]) * 255.0 + 0.5) as u8)
            }
            _ => [0; 3],
        }
    });
    for (tile, i) in tiles.iter().zip(0..) {
        let corner = [i % COLUMNS * width + 2 * scale, i / COLUMNS * height + 2 * scale];
        draw_text(&mut sheet, corner, scale, &[255; 3], tile.as_ref().map_or("", |(name, _)| name));
    }
    Ok(Some(sheet))
}

//! The demo of ray reconstruction.

use std::fmt::Write;

use anyhow::Result;
use upframe::{Mode, Plan};
use upframe_scenes::Scene;

use super::sheet::{Layout, Panel};
use super::{LAST, Method, Show};
use crate::report::say;

const TRUTH_SAMPLES: u32 = 64;
/// Path tracing takes most of the demo's time, so it has fewer frames and a smaller picture.
const FRAMES: u32 = 16;

pub fn show(show: &mut Show<'_>) -> Result<()> {
    let (scene, plan) = (Scene::room(), Plan::new(Mode::Dlaa, show.size(2.0 / 3.0)?)?);
    let size = plan.output;
    say("Path tracing a room...");
    let trace = |frame: u32| scene.path_trace(frame, size, plan.jitter(frame.into()), 1);
    let frames: Vec<_> = (LAST + 1 - FRAMES..=LAST).map(trace).collect();
    let (truth, noisy) = (scene.path_truth(LAST, size, TRUTH_SAMPLES), &frames[frames.len() - 1].colour);

    writeln!(show.text, "\nRay reconstruction, {size}, the last of {FRAMES} moving frames")?;
    let (result, time) = show.reconstruct(Method::Denoise, &frames, size)?;
    let (before, after) =
        (show.score("noisy", noisy, &truth, None)?, show.score("denoise", &result, &truth, Some(time))?);

    let panel = |title, caption, light| Panel { title, caption, light };
    let sheet = Layout { size, shown: [0.0, 1.0], crops: [[0.3, 0.55], [0.7, 0.6]], zoom: 3 }.draw(&[
        panel("Input", format!("1 sample a pixel, {}", before.caption), noisy),
        panel("Denoised", format!("from {FRAMES} such frames, {}", after.caption), &result),
        panel("Reference", format!("{TRUTH_SAMPLES} samples a pixel"), &truth),
    ])?;
    show.save("demo-denoise.png", &sheet)?;
    show.save_frames("room", &frames)
}

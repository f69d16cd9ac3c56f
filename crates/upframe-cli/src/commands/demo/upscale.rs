//! The demo of super resolution.

use std::fmt::Write;

use anyhow::Result;
use upframe::{Image, Mode, Plan};
use upframe_scenes::Scene;

use super::sheet::{Layout, Panel};
use super::{LAST, Method, Show};
use crate::report::say;

const TRUTH_SAMPLES: u32 = 16;

/// Returns the native render.
pub fn show(show: &mut Show<'_>) -> Result<Image> {
    let (scene, plan) = (Scene::showcase(), Plan::new(Mode::Performance, show.size(1.0)?)?);
    let (render, size) = (plan.render, plan.output);
    say("Rendering a fairground...");
    let frames: Vec<_> = (0..=LAST).map(|frame| scene.render(frame, render, plan.jitter(frame.into()))).collect();
    let (truth, small) = (scene.truth(LAST, size, TRUTH_SAMPLES), &frames[LAST as usize].colour);

    writeln!(show.text, "\nSuper resolution, {render} to {size}, the last of {} moving frames", frames.len())?;
    let (spatial, spatial_time) = show.reconstruct(Method::Spatial, &frames, size)?;
    let (temporal, temporal_time) = show.reconstruct(Method::Temporal, &frames, size)?;
    let plain = show.score("spatial", &spatial, &truth, Some(spatial_time))?;
    let best = show.score("temporal", &temporal, &truth, Some(temporal_time))?;
    writeln!(show.text, "  The temporal error is {:.2} of the spatial one", best.mse / plain.mse)?;
    show.facts["temporal_share"] = (best.mse / plain.mse).into();

    let panel = |title, caption, light| Panel { title, caption, light };
    let sheet = Layout { size, shown: [0.41, 0.5], crops: [[0.73, 0.33], [0.79, 0.79]], zoom: 4 }.draw(&[
        panel("Input", format!("{render}, nearest texel"), small),
        panel("Spatial", format!("{size}, {}", plain.caption), &spatial),
        panel("Temporal", format!("{size}, {}", best.caption), &temporal),
        panel("Native", format!("{size}, {TRUTH_SAMPLES} samples a pixel"), &truth),
    ])?;
    show.save("demo.png", &sheet)?;

    show.save_frames("fairground", &frames)?;
    Ok(truth)
}

//! The demo of the colour bridge.

use std::fmt::Write;

use anyhow::Result;
use upframe::colour::{Bridge, LocalContrast, Options, enhance_clipped};
use upframe::{Frame, Image};
use upframe_scenes::measure::mean_brightness;

use super::Show;
use super::sheet::{Layout, Panel};
use crate::timing::timed;

/// Much of the sunlit scene lies above it, as in a frame that is exposed for its shadows.
const WHITE_POINT: f32 = 0.5;

pub fn show(show: &mut Show<'_>, light: &Image) -> Result<()> {
    let (size, mut filter) = (light.size(), LocalContrast::default());
    let (mut clipped, mut bridged) = (Image::new(size, 3)?, Image::new(size, 3)?);
    enhance_clipped(light.view(), WHITE_POINT, &mut filter, clipped.view_mut())?;
    let mut bridge = Bridge::on(show.device.share()).with_options(Options::manual(WHITE_POINT))?;
    let (done, time) = timed(|| bridge.enhance(&Frame::new(light.view()), &mut filter, bridged.view_mut()));
    done?;

    let kept = |result| anyhow::Ok(mean_brightness(result)? / mean_brightness(light)?);
    let (clipped_light, bridged_light) = (kept(&clipped)?, kept(&bridged)?);
    let [naive, ours] = [clipped_light, bridged_light].map(|share| format!("{:.0}% of the light", 100.0 * share));
    writeln!(show.text, "\nColour bridge, {size}, around a plain contrast filter, with white at {WHITE_POINT}")?;
    writeln!(show.text, "  clipped   {naive}\n  bridged   {ours}   {time:.1} ms")?;
    show.facts["colour"] =
        serde_json::json!({ "clipped_light": clipped_light, "bridged_light": bridged_light, "compute_ms": time });

    let panel = |title, caption, light| Panel { title, caption, light };
    let sheet = Layout { size, shown: [0.17, 0.67], crops: [[0.32, 0.46], [0.72, 0.58]], zoom: 3 }.draw(&[
        panel("HDR frame", "before a contrast filter".into(), light),
        panel("Clipped for the filter", naive, &clipped),
        panel("Through the bridge", ours, &bridged),
    ])?;
    show.save("demo-colour.png", &sheet)
}

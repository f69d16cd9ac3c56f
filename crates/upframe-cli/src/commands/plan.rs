//! `upframe plan`.

use anyhow::Result;
use clap::Args;
use serde_json::json;
use upframe::{Mode, Size};

use crate::report::Report;

#[derive(Args)]
pub struct Plan {
    /// The output size
    #[arg(value_name = "WxH")]
    size: Size,
    /// dlaa, quality, balanced, performance or ultra-performance
    #[arg(long, value_name = "M", default_value = "performance", value_parser = usable)]
    mode: Mode,
}

fn usable(text: &str) -> upframe::Result<Mode> {
    text.parse().and_then(|mode: Mode| mode.render_scale().map(|_| mode))
}

impl Plan {
    pub fn run(self) -> Result<Report> {
        let upframe::Plan { output, render, min, max, jitter_phases, mip_bias } =
            upframe::Plan::new(self.mode, self.size)?;
        let text = format!(
            "output         {output}\nmode           {}\nrender size    {render}\ndynamic range  {min} to {max}\n\
             jitter phases  {jitter_phases}\nmip bias       {mip_bias:.2}",
            self.mode
        );
        let [output, render, min, max] = [output, render, min, max].map(<[u32; 2]>::from);
        let facts = json!({
            "output": output, "mode": self.mode.name(), "render": render, "min": min, "max": max,
            "jitter_phases": jitter_phases, "mip_bias": mip_bias,
        });
        Ok(Report::new(text, facts))
    }
}

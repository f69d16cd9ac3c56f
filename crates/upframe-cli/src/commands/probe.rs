//! `upframe probe`.

use std::fmt::Write;
use std::path::PathBuf;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use upframe::gpu::wgpu::DeviceType;
use upframe::{AnyDevice, DeviceChoice, InstructionSet};
use upframe_streamline::{Api, Config};

use crate::report::Report;

#[derive(Args)]
pub struct Probe {
    /// Run the DLSS self-test with the Streamline in this folder
    #[arg(long, value_name = "DIR")]
    streamline: Option<PathBuf>,
    /// Run it on Direct3D 12, not Vulkan
    #[arg(long, requires = "streamline")]
    d3d12: bool,
    /// Load, and so run, a Streamline that lacks NVIDIA's signature
    #[arg(long, requires = "streamline")]
    allow_unsigned: bool,
    /// The folder for its report and picture
    #[arg(short, long, value_name = "DIR", default_value = "out", requires = "streamline")]
    output: PathBuf,
}

impl Probe {
    pub fn run(self) -> Result<Report> {
        let (api, allow_unsigned) = (if self.d3d12 { Api::Direct3D12 } else { Api::Vulkan }, self.allow_unsigned);
        let config = Config { folder: self.streamline, api, allow_unsigned, ..Config::default() };
        // Streamline must start before any other graphics call.
        let test = config.folder.as_ref().map(|_| upframe_streamline::self_test(&config, &self.output)).transpose()?;
        let streamline = test.as_ref().map_or_else(|| upframe_streamline::state(&config), |test| test.text.clone());

        let (best, threads) = (InstructionSet::best().name(), rayon::current_num_threads());
        let sets: Vec<_> = InstructionSet::available().map(InstructionSet::name).collect();
        let mut text = format!("CPU         {best}, {threads} threads (it has {})\n", sets.join(", "));

        let mut gpus = Vec::new();
        for adapter in upframe::gpu::adapters() {
            let about = adapter.get_info();
            let (kind, api) = (kind(about.device_type), about.backend.to_str());
            let driver = format!("{} {}", about.driver, about.driver_info);
            writeln!(text, "GPU         {}: {kind}, {api}, {}", about.name, driver.trim())?;
            gpus.push(json!({ "name": about.name, "kind": kind, "api": api, "driver": driver.trim() }));
        }
        if gpus.is_empty() {
            text += "GPU         none found\n";
        }
        let (device, _) = AnyDevice::open(DeviceChoice::Auto)?;
        writeln!(text, "Default     {device}\nStreamline  {}", streamline.trim_end())?;
        for path in test.iter().flat_map(|test| [&test.report].into_iter().chain(&test.picture)) {
            writeln!(text, "Wrote {}", path.display())?;
        }
        let passed = test.map(|test| test.passed);
        let facts = json!({
            "instruction_set": best, "instruction_sets": sets, "threads": threads, "gpus": gpus, "device": device.kind(),
            "streamline": streamline, "self_test_passed": passed,
        });
        Ok(Report { text, facts, failed: passed == Some(false) })
    }
}

fn kind(device: DeviceType) -> &'static str {
    match device {
        DeviceType::DiscreteGpu => "discrete",
        DeviceType::IntegratedGpu => "integrated",
        DeviceType::VirtualGpu => "virtual",
        DeviceType::Cpu => "software",
        DeviceType::Other => "other",
    }
}

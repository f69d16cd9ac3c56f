//! `upframe probe`.

use std::fmt::Write;

use anyhow::Result;
use clap::Args;
use serde_json::json;
use upframe::gpu::wgpu::DeviceType;
use upframe::{AnyDevice, DeviceChoice, InstructionSet};

use crate::report::Report;

#[derive(Args)]
pub struct Probe {}

impl Probe {
    pub fn run(self) -> Result<Report> {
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
        writeln!(text, "Default     {device}")?;
        let facts = json!({
            "instruction_set": best, "instruction_sets": sets, "threads": threads, "gpus": gpus, "device": device.kind(),
        });
        Ok(Report::new(text, facts))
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

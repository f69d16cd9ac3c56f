//! A device that is chosen at run time and works on the caller's memory: what the command line, C and Python use.

use std::fmt;
use std::str::FromStr;
use std::time::Duration;

use upframe_core::{Error, Result, View, ViewMut};

#[cfg(feature = "wgpu")]
use crate::gpu::{Offscreen, Readback};
use crate::{Cpu, Device, Plan};

/// Which device a user asked for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum DeviceChoice {
    /// A discrete GPU if there is one, else the CPU. Frames in the caller's memory gain too little on other GPUs.
    #[default]
    Auto,
    /// The CPU.
    Cpu,
    /// The best GPU, even one that is emulated in software.
    Gpu,
}

impl FromStr for DeviceChoice {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        match text.trim().to_ascii_lowercase().as_str() {
            "auto" => Ok(Self::Auto),
            "cpu" => Ok(Self::Cpu),
            "gpu" => Ok(Self::Gpu),
            _ => Err(Error::invalid("device", format!("{text:?}"), "auto, cpu or gpu")),
        }
    }
}

/// The CPU, or a GPU with uploads and readbacks.
#[derive(Debug)]
pub enum AnyDevice {
    /// The CPU.
    Cpu(Cpu),
    /// A GPU.
    #[cfg(feature = "wgpu")]
    Gpu(Box<Offscreen>),
}

/// A result that may still be on its way back from the GPU. See [`AnyDevice::overlap`].
#[derive(Debug, Default)]
#[must_use = "the output is not written until `finish` is called"]
pub struct Pending(#[cfg(feature = "wgpu")] Option<Readback>);

impl Pending {
    /// Waits for the result and writes it to `output`, unless it is there already. Any thread may do this.
    pub fn finish(self, _output: ViewMut<'_>) -> Result<()> {
        #[cfg(feature = "wgpu")]
        if let Some(readback) = self.0 {
            return readback.finish(_output);
        }
        Ok(())
    }
}

/// Evaluates `$gpu` with `$offscreen` bound, or else `$cpu`.
macro_rules! either {
    ($device:expr, $host:pat => $cpu:expr, $offscreen:ident => $gpu:expr) => {
        match $device {
            AnyDevice::Cpu($host) => $cpu,
            #[cfg(feature = "wgpu")]
            AnyDevice::Gpu($offscreen) => $gpu,
        }
    };
}

impl AnyDevice {
    /// Opens a device. When [`DeviceChoice::Auto`] settles for the CPU, the text says why.
    pub fn open(choice: DeviceChoice) -> Result<(Self, Option<String>)> {
        if choice == DeviceChoice::Cpu {
            return Ok((Self::Cpu(Cpu::new()), None));
        }
        #[cfg(feature = "wgpu")]
        let opened = Offscreen::open(choice == DeviceChoice::Auto).map(|gpu| Self::Gpu(Box::new(gpu)));
        #[cfg(not(feature = "wgpu"))]
        let opened = Err(Error::Device("this build has no GPU back end".into()));
        match opened {
            Ok(device) => Ok((device, None)),
            Err(why) if choice == DeviceChoice::Auto => Ok((Self::Cpu(Cpu::new()), Some(why.to_string()))),
            Err(error) => Err(error),
        }
    }

    /// The same processor for another view or stage, with no kept images.
    #[must_use]
    pub fn share(&self) -> Self {
        either!(self, cpu => Self::Cpu(Cpu::with(cpu.instruction_set())), gpu => Self::Gpu(Box::new(gpu.share())))
    }

    /// `"cpu"` or `"gpu"`.
    pub fn kind(&self) -> &'static str {
        either!(self, _ => "cpu", _gpu => "gpu")
    }

    /// With `true`, a call on a GPU returns as soon as it is submitted and leaves its output unwritten, so that the next
    /// frame's upload overlaps it. Follow each call with [`AnyDevice::take_pending`].
    pub fn overlap(&mut self, _overlap: bool) {
        either!(self, _ => (), gpu => gpu.overlap = _overlap);
    }

    /// The last call's result, when calls overlap.
    pub fn take_pending(&mut self) -> Pending {
        either!(self, _ => Pending::default(), gpu => Pending(gpu.pending.take()))
    }

    /// With `true`, a GPU waits for its uploads and then times the work alone, for [`AnyDevice::take_gpu_time`].
    pub fn time(&mut self, _timed: bool) {
        either!(self, _ => (), gpu => gpu.timed = _timed);
    }

    /// The time that the calls since the last one took from textures to texture, waited for. `None` on the CPU.
    pub fn take_gpu_time(&mut self) -> Option<Duration> {
        either!(self, _ => None, gpu => gpu.time.take())
    }
}

impl fmt::Display for AnyDevice {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        either!(self, cpu => write!(f, "CPU ({})", cpu.instruction_set()), gpu => write!(f, "GPU ({})", gpu.name()))
    }
}

impl Device for AnyDevice {
    type Image<'a> = View<'a>;
    type Target<'a> = ViewMut<'a>;

    fn run(&mut self, plan: &Plan<'_>, inputs: &[View<'_>], output: ViewMut<'_>) -> Result<()> {
        either!(self, cpu => cpu.run(plan, inputs, output), gpu => gpu.run(plan, inputs, output))
    }

    fn memory(&self) -> usize {
        either!(self, cpu => cpu.memory(), gpu => gpu.memory())
    }
}

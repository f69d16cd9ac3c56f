//! The back ends against each other and against plain loops.

mod arithmetic;
mod formats;
mod passes;
#[cfg(feature = "wgpu")]
mod textures;

use upframe_core::{Image, Size};
use upframe_kernel::{AnyDevice, Cpu, InstructionSet};

fn cpus() -> impl Iterator<Item = AnyDevice> {
    InstructionSet::available().map(|set| AnyDevice::Cpu(Cpu::with(set)))
}

/// A device with WebGPU's baseline limits.
#[cfg(feature = "wgpu")]
fn gpu() -> upframe_kernel::gpu::Offscreen {
    let adapter = upframe_kernel::gpu::adapters().into_iter().next().expect("a GPU");
    upframe_kernel::gpu::Offscreen::on(&adapter, Default::default()).unwrap()
}

/// Makes a test for every instruction set and one for the GPU out of a function that takes a device.
macro_rules! on_every_device {
    ($($name:ident),*) => {$(
        mod $name {
            #[test]
            fn cpu() {
                crate::cpus().for_each(super::$name);
            }

            #[cfg(feature = "wgpu")]
            #[test]
            #[ignore = "needs a Vulkan device"]
            fn gpu() {
                super::$name(upframe_kernel::AnyDevice::Gpu(Box::new(crate::gpu())));
            }
        }
    )*};
}
use on_every_device;

fn noise(size: Size, seed: u64) -> Image {
    let mut rng = fastrand::Rng::with_seed(seed);
    Image::from_fn(size, |_, _| [(); 4].map(|()| rng.f32()))
}

#[track_caller]
fn assert_close(found: &Image, wanted: &Image, tolerance: f32, device: &AnyDevice) {
    for (i, (found_value, wanted_value)) in found.samples().iter().zip(wanted.samples()).enumerate() {
        let close = (found_value - wanted_value).abs() <= tolerance * wanted_value.abs().max(1.0);
        assert!(close, "{device}, {}, value {i}: {found_value} is not {wanted_value}", found.size());
    }
}

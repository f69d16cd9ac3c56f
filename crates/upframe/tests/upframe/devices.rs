//! The back ends that tests run on.

use upframe::{AnyDevice, Cpu, InstructionSet};

pub fn cpu() -> AnyDevice {
    AnyDevice::Cpu(Cpu::new())
}

pub fn reference() -> AnyDevice {
    AnyDevice::Cpu(Cpu::with(InstructionSet::REFERENCE))
}

/// One device for all tests, so that each shader is built once. It has WebGPU's baseline limits and no feature.
#[cfg(feature = "wgpu")]
pub fn gpu() -> AnyDevice {
    use std::sync::{LazyLock, Mutex};

    use upframe::gpu::{Offscreen, adapters};
    static SHARED: LazyLock<Mutex<Offscreen>> =
        LazyLock::new(|| Mutex::new(Offscreen::on(adapters().first().expect("a GPU"), Default::default()).unwrap()));
    AnyDevice::Gpu(Box::new(SHARED.lock().unwrap().share()))
}

/// Makes a CPU test and a GPU test out of each function that takes a `&AnyDevice`, which it may `share`.
macro_rules! on_both_back_ends {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            #[test]
            fn cpu() {
                super::$name(&crate::devices::cpu());
            }

            #[cfg(feature = "wgpu")]
            #[test]
            #[ignore = "needs a Vulkan device"]
            fn gpu() {
                super::$name(&crate::devices::gpu());
            }
        }
    )*};
}
pub(crate) use on_both_back_ends;

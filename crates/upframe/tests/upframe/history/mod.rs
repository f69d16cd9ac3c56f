//! What breaks other temporal upscalers and denoisers, on each of ours and on both back ends.

mod buffers;
mod conventions;
mod denoising;
mod light;
mod machinery;
mod movement;
mod rig;

/// Makes a test for each method and back end out of each function that takes a [`rig::Rig`].
macro_rules! on_every_rig {
    ($($name:ident),* $(,)?) => {$(
        mod $name {
            use upframe::AnyDevice;

            use crate::history::rig::Rig;

            fn temporal(device: &AnyDevice) {
                super::$name(&Rig::temporal(device));
            }

            fn fast(device: &AnyDevice) {
                super::$name(&Rig::fast(device));
            }

            fn denoiser(device: &AnyDevice) {
                super::$name(&Rig::denoiser(device));
            }

            crate::devices::on_both_back_ends!(temporal, fast, denoiser);
        }
    )*};
}
use on_every_rig;

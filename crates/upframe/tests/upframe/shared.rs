//! The reference files in `../shared`.

use std::path::PathBuf;

use upframe::{Image, Size};

pub fn data(name: &str) -> PathBuf {
    PathBuf::from(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data")).join(name)
}

/// These channels of an OpenEXR file, if it has them.
pub fn channels(path: PathBuf, names: &[&str]) -> Option<Image> {
    let layer = exr::prelude::read_first_flat_layer_from_file(path).unwrap().layer_data;
    let find = |name: &&str| layer.channel_data.list.iter().find(|channel| channel.name == **name);
    let planes: Vec<_> = names.iter().map(find).collect::<Option<_>>()?;
    let pixel = |i| planes.iter().map(move |plane| plane.sample_data.value_by_flat_index(i).to_f32());
    let size = Size::new(layer.size.0 as u32, layer.size.1 as u32).unwrap();
    Some(Image::from_vec((0..size.pixels()).flat_map(pixel).collect(), size).unwrap())
}

/// An OpenEXR file's colour.
pub fn read(path: PathBuf) -> Image {
    channels(path, &["R", "G", "B"]).unwrap()
}

/// As `on_both_back_ends`, for tests that read these files.
macro_rules! with_shared_files {
    ($($name:ident),*) => {$(
        mod $name {
            #[test]
            #[ignore = "needs ../shared"]
            fn cpu() {
                super::$name(&crate::devices::cpu());
            }

            #[cfg(feature = "wgpu")]
            #[test]
            #[ignore = "needs ../shared and a Vulkan device"]
            fn gpu() {
                super::$name(&crate::devices::gpu());
            }
        }
    )*};
}
pub(crate) use with_shared_files;

//! Textures of our own, kept under an index and grown when a frame needs more.

use upframe_core::{Error, Result};
use wgpu::{TextureFormat as Format, TextureUsages as Usages};

#[derive(Debug)]
pub(super) struct Pool {
    usage: Usages,
    views: Vec<Option<wgpu::TextureView>>,
}

impl Pool {
    pub fn new(usage: Usages) -> Self {
        Self { usage, views: Vec::new() }
    }

    /// A texture of at least this size. It keeps its contents unless it has to be made anew.
    pub fn get(&mut self, device: &wgpu::Device, index: usize, size: [u32; 2], format: Format) -> wgpu::TextureView {
        self.views.resize(self.views.len().max(index + 1), None);
        let held = self.views[index].take().filter(|view| view.texture().format() == format);
        let had = held.as_ref().map_or([0; 2], |view| [view.texture().width(), view.texture().height()]);
        let [width, height] = [had[0].max(size[0]), had[1].max(size[1])];
        let view = held.filter(|_| had == [width, height]).unwrap_or_else(|| {
            let texture = device.create_texture(&wgpu::TextureDescriptor {
                label: Some("upframe"),
                size: wgpu::Extent3d { width, height, depth_or_array_layers: 1 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: wgpu::TextureDimension::D2,
                format,
                usage: self.usage,
                view_formats: &[],
                texture_binding_view_dimension: None,
            });
            texture.create_view(&Default::default())
        });
        self.views[index].insert(view).clone()
    }

    pub fn memory(&self) -> usize {
        let bytes = |texture: &wgpu::Texture| texture.format().theoretical_memory_footprint(texture.size()) as usize;
        self.views.iter().flatten().map(|view| bytes(view.texture())).sum()
    }
}

/// Refuses a plan with an image that the device cannot hold.
pub(super) fn check_sizes(device: &wgpu::Device, plan: &crate::Plan<'_>) -> Result<()> {
    let limit = device.limits().max_texture_dimension_2d;
    match plan.images().iter().map(|(image, _)| image.size()).find(|size| size.width().max(size.height()) > limit) {
        Some(size) => Err(Error::invalid("size", size, format!("at most this GPU's limit of {limit} pixels a side"))),
        None => Ok(()),
    }
}

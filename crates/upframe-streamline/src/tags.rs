//! From a frame's textures to resources that DLSS can read and write.

use std::collections::HashMap;
use std::sync::{Mutex, PoisonError};

use upframe::BufferKind::{self, *};
use upframe::gpu::Texture;
use upframe::{Describe, Encoding, Error, Frame, Gpu, Rect, Result, Size};
use upframe_kernel::{CopyPixels, Runner};
use wgpu::util::DeviceExt;
use wgpu::{TextureFormat as Format, TextureUsages as Usages};

use crate::abi;

/// A rectangle of a texture, and its `BufferType`.
pub struct Tag {
    pub kind: u32,
    pub view: wgpu::TextureView,
    pub rect: Rect,
}

impl Tag {
    fn new(kind: impl Into<u32>, texture: &wgpu::Texture, rect: Rect) -> Self {
        let kind = kind.into();
        let view = texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(usage(kind)),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        });
        Self { kind, view, rect }
    }

    /// The state that wgpu leaves it in for DLSS.
    pub fn state(&self) -> wgpu::TextureUses {
        match usage(self.kind) {
            Usages::STORAGE_BINDING => wgpu::TextureUses::STORAGE_READ_WRITE,
            _ => wgpu::TextureUses::RESOURCE,
        }
    }

    /// The part of its description that is the same in every API.
    pub fn shape(&self) -> abi::Resource {
        let texture = self.view.texture();
        abi::Resource {
            width: texture.width(),
            height: texture.height(),
            mip_levels: texture.mip_level_count(),
            array_layers: texture.depth_or_array_layers(),
            ..abi::Resource::new()
        }
    }

    pub fn pointing_to(&self, resource: &abi::Resource) -> abi::ResourceTag {
        let Rect { x: left, y: top, size } = self.rect;
        let extent = abi::Extent { top, left, width: size.width(), height: size.height() };
        let lifecycle = abi::VALID_UNTIL_EVALUATE;
        abi::ResourceTag { resource, r#type: self.kind, lifecycle, extent, ..abi::ResourceTag::new() }
    }
}

fn usage(kind: u32) -> Usages {
    if kind == OutputColour as u32 { Usages::STORAGE_BINDING } else { Usages::TEXTURE_BINDING }
}

/// Refuses textures that DLSS would misread. `frame` holds what it reads, and the output.
pub fn check(frame: &Frame<Texture<'_>>, hdr: bool) -> Result<()> {
    let colour = frame.colour();
    for (kind, texture) in frame.buffers() {
        let (raw, format) = (texture.raw(), texture.raw().format());
        let refuse = |needed: &str| Err(Error::invalid(format!("format of the {kind}"), format!("{format:?}"), needed));
        if !raw.usage().contains(usage(kind.into())) {
            let needed = if kind == OutputColour { "STORAGE_BINDING for DLSS" } else { "TEXTURE_BINDING" };
            return Err(Error::invalid(format!("usage of the {kind}"), format!("{:?}", raw.usage()), needed));
        }
        let encoded = texture.info().encoding != Encoding::Linear;
        match kind {
            Depth | LinearDepth => {}
            _ if format.is_depth_stencil_format() => return refuse("a colour format"),
            Motion if !matches!(format, Format::Rg16Float | Format::Rg32Float) => {
                return refuse("Rg16Float or Rg32Float for DLSS");
            }
            Albedo | SpecularAlbedo if format.has_srgb_suffix() => return refuse("a linear format for DLSS"),
            ColourBeforeTransparency if format != colour.raw().format() => return refuse("the input colour's"),
            InputColour if encoded && hdr => {
                return Err(Error::invalid(kind, "the sRGB encoding", "the option hdr = false"));
            }
            OutputColour if texture.info().encoding != colour.info().encoding => {
                return Err(Error::invalid(kind, "another encoding", "the input colour's for DLSS"));
            }
            OutputColour if frame.buffers().filter(|(_, other)| other.raw() == raw).count() > 1 => {
                return Err(Error::invalid("output texture", "one that is also an input", "another texture"));
            }
            _ => {}
        }
    }
    Ok(())
}

/// One viewport's textures that stand in for what the caller's frame lacks.
pub struct StandIns {
    pub runner: Runner<Gpu>,
    textures: HashMap<u32, wgpu::Texture>,
}

impl StandIns {
    pub fn new(gpu: Gpu) -> Self {
        Self { runner: Runner::new(gpu), textures: HashMap::new() }
    }

    pub fn memory(&self) -> usize {
        self.textures.values().map(|texture| 4 * texture.width() as usize * texture.height() as usize).sum()
    }

    /// The tags of `frame`, and of a declared `exposure`. What makes the stand-ins is recorded in `encoder`.
    pub fn tags(
        &mut self,
        frame: &Frame<Texture<'_>>,
        exposure: Option<f32>,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<Vec<Tag>> {
        let mut tags = Vec::new();
        for (kind, texture) in frame.buffers() {
            let is_depth = texture.raw().format().is_depth_stencil_format();
            tags.push(if is_depth {
                self.depth(kind, *texture, encoder)?
            } else {
                Tag::new(kind, texture.raw(), texture.rect())
            });
        }
        // The plugin takes the subsurface guide's state from the refraction guide. One of zeros says "no refraction".
        if let Some(guide) = frame.get(SubsurfaceGuide) {
            tags.push(self.blank(abi::REFRACTION_GUIDE, guide.info().size));
        }
        if let Some(exposure) = exposure {
            let tag = self.blank(Exposure.into(), Size::ONE);
            let (contents, usage) = (&exposure.to_ne_bytes(), wgpu::BufferUsages::COPY_SRC);
            let descriptor = wgpu::util::BufferInitDescriptor { label: Some("DLSS exposure"), contents, usage };
            let buffer = self.runner.device.device().create_buffer_init(&descriptor);
            let from = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: Default::default() };
            encoder.copy_buffer_to_texture(from, tag.view.texture().as_image_copy(), wgpu::Extent3d::default());
            tags.push(tag);
        }
        Ok(tags)
    }

    /// Ray Reconstruction on Vulkan reads every image's colour aspect, so a depth format is copied to a colour one.
    fn depth(&mut self, kind: BufferKind, from: Texture<'_>, encoder: &mut wgpu::CommandEncoder) -> Result<Tag> {
        let tag = self.blank(kind.into(), from.info().size);
        self.runner.run(Texture::new(tag.view.texture())?.crop(tag.rect)?.target(encoder), |plan, inputs| {
            let from = inputs.add(plan, from);
            plan.pass(CopyPixels { from, to: plan.output() });
        })?;
        Ok(tag)
    }

    /// The R32Float texture for a kind. It only grows, so that dynamic resolution settles on one.
    fn blank(&mut self, kind: u32, size: Size) -> Tag {
        let (width, height) = (size.width(), size.height());
        let held = self.textures.remove(&kind).filter(|held| held.width() >= width && held.height() >= height);
        let texture = held.unwrap_or_else(|| {
            let usage = Usages::TEXTURE_BINDING | Usages::STORAGE_BINDING | Usages::COPY_DST;
            new_texture(self.runner.device.device(), size, Format::R32Float, usage)
        });
        Tag::new(kind, self.textures.entry(kind).or_insert(texture), size.into())
    }
}

pub fn new_texture(device: &wgpu::Device, size: Size, format: Format, usage: Usages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("upframe DLSS"),
        size: wgpu::Extent3d { width: size.width(), height: size.height(), depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

/// Shows wgpu the textures that raw commands will use.
///
/// wgpu clears a texture when it first sees it used. Unseen, an input would be read uncleared, and the output would be
/// cleared after DLSS wrote it. Binding each to an empty shader has them cleared first, outside their rectangles too.
pub struct Initialiser {
    device: wgpu::Device,
    pipelines: Mutex<HashMap<wgpu::BindingType, (wgpu::BindGroupLayout, wgpu::ComputePipeline)>>,
}

impl Initialiser {
    pub fn new(device: &wgpu::Device) -> Self {
        Self { device: device.clone(), pipelines: Mutex::default() }
    }

    /// Leaves each texture initialised and in its [`Tag::state`].
    pub fn prepare(&self, tags: &[Tag], encoder: &mut wgpu::CommandEncoder) {
        let mut pipelines = self.pipelines.lock().unwrap_or_else(PoisonError::into_inner);
        let mut pass = encoder.begin_compute_pass(&Default::default());
        for tag in tags {
            let (format, view_dimension) = (tag.view.texture().format(), wgpu::TextureViewDimension::D2);
            let binding = if usage(tag.kind) == Usages::STORAGE_BINDING {
                wgpu::BindingType::StorageTexture {
                    access: wgpu::StorageTextureAccess::WriteOnly,
                    format,
                    view_dimension,
                }
            } else {
                let sample_type = wgpu::TextureSampleType::Float { filterable: false };
                wgpu::BindingType::Texture { sample_type, view_dimension, multisampled: false }
            };
            let (layout, pipeline) = pipelines.entry(binding).or_insert_with(|| self.pipeline(binding));
            let entries =
                &[wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::TextureView(&tag.view) }];
            pass.set_pipeline(pipeline);
            pass.set_bind_group(
                0,
                &self.device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries }),
                &[],
            );
            pass.dispatch_workgroups(1, 1, 1);
        }
        drop(pass);
        let transitions = tags.iter().map(|tag| wgpu::TextureTransition {
            texture: tag.view.texture(),
            selector: None,
            state: tag.state(),
        });
        encoder.transition_resources(std::iter::empty(), transitions);
    }

    fn pipeline(&self, ty: wgpu::BindingType) -> (wgpu::BindGroupLayout, wgpu::ComputePipeline) {
        let (device, label) = (&self.device, Some("upframe initialise"));
        let entries =
            &[wgpu::BindGroupLayoutEntry { binding: 0, visibility: wgpu::ShaderStages::COMPUTE, ty, count: None }];
        let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries });
        let layout = wgpu::PipelineLayoutDescriptor { label, bind_group_layouts: &[Some(&group)], immediate_size: 0 };
        let source = wgpu::ShaderSource::Wgsl("@compute @workgroup_size(1) fn main() {}".into());
        let pipeline = device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout: Some(&device.create_pipeline_layout(&layout)),
            module: &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source }),
            entry_point: None,
            compilation_options: Default::default(),
            cache: None,
        });
        (group, pipeline)
    }
}

//! The caller's textures, checked before wgpu's validation sees them.

use upframe_core::{Describe, Encoding, Error, ImageInfo, Rect, Result, Size};
use wgpu::{TextureFormat as Format, TextureSampleType, TextureUsages as Usages};

/// A rectangle of the first mip level and layer of a texture.
#[derive(Clone, Copy, Debug)]
pub struct Texture<'a> {
    texture: &'a wgpu::Texture,
    origin: [u32; 2],
    info: ImageInfo,
}

impl<'a> Texture<'a> {
    /// The whole of a 2D, single-sample texture of any float, normalised or depth format.
    ///
    /// Its values count as linear: an `Srgb` format is decoded and encoded by the hardware.
    pub fn new(texture: &'a wgpu::Texture) -> Result<Self> {
        let format = texture.format();
        let readable = matches!(
            format.sample_type(Some(aspect(format)), None),
            Some(TextureSampleType::Float { .. } | TextureSampleType::Depth)
        );
        if !readable || format.is_multi_planar_format() {
            return Err(Error::invalid("texture format", format!("{format:?}"), "a float, normalised or depth format"));
        }
        if texture.dimension() != wgpu::TextureDimension::D2 {
            return Err(Error::invalid("texture dimension", format!("{:?}", texture.dimension()), "D2"));
        }
        if texture.sample_count() != 1 {
            return Err(Error::invalid("texture sample count", texture.sample_count(), "1 (resolve it first)"));
        }
        let size = Size::new(texture.width(), texture.height())?;
        let channels = format.components_with_aspect(aspect(format)).into();
        Ok(Self { texture, origin: [0; 2], info: ImageInfo { size, channels, encoding: Encoding::Linear } })
    }

    /// Narrows it to a rectangle within it.
    pub fn crop(mut self, rect: Rect) -> Result<Self> {
        rect.check_within(self.info.size)?;
        self.origin = [self.origin[0] + rect.x, self.origin[1] + rect.y];
        self.info.size = rect.size;
        Ok(self)
    }

    /// Declares that a format such as `Rgba8Unorm` holds sRGB-encoded colour. An `Srgb` format needs no declaration,
    /// and ignores one.
    #[must_use]
    pub fn with_encoding(mut self, encoding: Encoding) -> Self {
        if !self.texture.format().has_srgb_suffix() {
            self.info.encoding = encoding;
        }
        self
    }

    /// Declares that the fourth channel is not alpha. It is not read, and is written as 1.
    #[must_use]
    pub fn without_alpha(mut self) -> Self {
        self.info.channels = self.info.channels.min(3);
        self
    }

    /// The texture.
    pub fn raw(&self) -> &'a wgpu::Texture {
        self.texture
    }

    /// The rectangle within the texture.
    pub fn rect(&self) -> Rect {
        Rect { x: self.origin[0], y: self.origin[1], size: self.info.size }
    }

    /// Makes it the output of a call that records into `commands`: a `&mut CommandEncoder` or a
    /// `&mut Vec<CommandBuffer>`.
    pub fn target(self, commands: impl Into<Commands<'a>>) -> Target<'a> {
        Target { texture: self, commands: commands.into() }
    }

    pub(super) fn limit_channels(mut self, channels: u32) -> Self {
        self.info.channels = self.info.channels.min(channels);
        self
    }

    pub(super) fn view(&self, usage: Usages) -> wgpu::TextureView {
        self.texture.create_view(&wgpu::TextureViewDescriptor {
            dimension: Some(wgpu::TextureViewDimension::D2),
            usage: Some(usage),
            aspect: aspect(self.texture.format()),
            mip_level_count: Some(1),
            array_layer_count: Some(1),
            ..Default::default()
        })
    }

    pub(super) fn check_input(&self, output: &Self) -> Result<()> {
        if self.texture == output.texture {
            return Err(Error::invalid("output texture", "one that is also an input", "another texture"));
        }
        if self.texture.usage().contains(Usages::TEXTURE_BINDING) {
            return Ok(());
        }
        Err(self.refuse("input", "TEXTURE_BINDING"))
    }

    /// How the output can be written: as storage if it can be, else as an attachment.
    pub(super) fn output_usage(&self) -> Result<Usages> {
        let (format, usage) = (self.texture.format(), self.texture.usage());
        if format.is_depth_stencil_format() {
            return Err(Error::invalid("output texture format", format!("{format:?}"), "a colour format"));
        }
        match storage_name(format) {
            Some(_) if usage.contains(Usages::STORAGE_BINDING) => Ok(Usages::STORAGE_BINDING),
            _ if usage.contains(Usages::RENDER_ATTACHMENT) => Ok(Usages::RENDER_ATTACHMENT),
            Some(_) => Err(self.refuse("output", "STORAGE_BINDING or RENDER_ATTACHMENT")),
            None => Err(self.refuse("output", "RENDER_ATTACHMENT")),
        }
    }

    fn refuse(&self, role: &str, needed: &str) -> Error {
        let field = format!("usage of the {} {:?} {role} texture", self.info.size, self.texture.format());
        Error::invalid(field, format!("{:?}", self.texture.usage()), needed)
    }
}

fn aspect(format: Format) -> wgpu::TextureAspect {
    if format.has_depth_aspect() { wgpu::TextureAspect::DepthOnly } else { wgpu::TextureAspect::All }
}

/// WGSL's name for a float format that every WebGPU device can store to.
pub(super) fn storage_name(format: Format) -> Option<&'static str> {
    Some(match format {
        Format::Rgba8Unorm => "rgba8unorm",
        Format::Rgba16Float => "rgba16float",
        Format::R32Float => "r32float",
        Format::Rg32Float => "rg32float",
        Format::Rgba32Float => "rgba32float",
        _ => return None,
    })
}

impl Describe for Texture<'_> {
    fn info(&self) -> ImageInfo {
        self.info
    }
}

/// Where a call puts its commands. The caller submits them.
#[derive(Debug)]
pub enum Commands<'a> {
    /// The caller's encoder. DLSS cannot use this: its raw commands need an encoder of their own.
    Encoder(&'a mut wgpu::CommandEncoder),
    /// A list to append command buffers to, which every upscaler can use.
    List(&'a mut Vec<wgpu::CommandBuffer>),
}

impl<'a> From<&'a mut wgpu::CommandEncoder> for Commands<'a> {
    fn from(encoder: &'a mut wgpu::CommandEncoder) -> Self {
        Self::Encoder(encoder)
    }
}

impl<'a> From<&'a mut Vec<wgpu::CommandBuffer>> for Commands<'a> {
    fn from(list: &'a mut Vec<wgpu::CommandBuffer>) -> Self {
        Self::List(list)
    }
}

/// An output texture, and where to record the work that writes it. Made by [`Texture::target`].
#[derive(Debug)]
pub struct Target<'a> {
    /// The output.
    pub texture: Texture<'a>,
    /// Where the commands go.
    pub commands: Commands<'a>,
}

impl Describe for Target<'_> {
    fn info(&self) -> ImageInfo {
        self.texture.info
    }
}

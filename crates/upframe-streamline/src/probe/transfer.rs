//! The self-test's pictures, to the GPU and back.

use upframe::{Describe, Error, Image, Layout, Result, SampleType, Size, View, convert, f16};
use wgpu::{TextureFormat as Format, TextureUsages as Usages};

use crate::Streamline;
use crate::tags::new_texture;

/// Uploads in the formats that engines use: floats for one or two channels, half floats for colour.
pub fn upload(streamline: &Streamline, view: View<'_>) -> Result<wgpu::Texture> {
    let (size, channels) = (view.info().size, view.info().channels);
    let (mut floats, mut halves) = (Image::<f32>::new(size, channels)?, Image::<f16>::new(size, 4)?);
    let (format, mut texels) = match channels {
        1 => (Format::R32Float, floats.view_mut()),
        2 => (Format::Rg32Float, floats.view_mut()),
        _ => (Format::Rgba16Float, halves.view_mut()),
    };
    convert(view, texels.reborrow())?;
    let texture = new_texture(streamline.device(), size, format, Usages::TEXTURE_BINDING | Usages::COPY_DST);
    let rows = rows(&texels.layout());
    streamline.queue().write_texture(texture.as_image_copy(), texels.into_bytes(), rows, texture.size());
    Ok(texture)
}

pub fn output(streamline: &Streamline, size: Size) -> wgpu::Texture {
    new_texture(streamline.device(), size, Format::Rgba16Float, Usages::STORAGE_BINDING | Usages::COPY_SRC)
}

/// Reads back a texture made by [`output`].
pub fn download(streamline: &Streamline, texture: &wgpu::Texture) -> Result<Image> {
    let (device, mut image) = (streamline.device(), Image::new(Size::new(texture.width(), texture.height())?, 4)?);
    let mut layout = Layout::tight(image.info(), SampleType::F16);
    layout.row_stride = layout.row_stride.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
    let (size, usage) = (layout.span() as u64, wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let mut encoder = device.create_command_encoder(&Default::default());
    let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows(&layout) };
    encoder.copy_texture_to_buffer(texture.as_image_copy(), to, texture.size());
    // A failure to map shows when the range is asked for.
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., drop);
    streamline.queue().submit([encoder.finish()]);

    let failed = |why: String| Error::Device(format!("the GPU's result cannot be read: {why}"));
    device.poll(wgpu::PollType::wait_indefinitely()).map_err(|error| failed(error.to_string()))?;
    let bytes = buffer.get_mapped_range(..).map_err(|error| failed(error.to_string()))?;
    convert(View::from_bytes(&bytes, layout)?, image.view_mut())?;
    Ok(image)
}

fn rows(layout: &Layout) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(layout.row_stride as u32), ..Default::default() }
}

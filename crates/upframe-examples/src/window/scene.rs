//! A room of boxes, which the vertex shader builds and moves.

use upframe::glam::Mat4;
use upframe::{Camera, Size};
use wgpu::TextureFormat as Format;
use wgpu::util::DeviceExt;

use crate::graphics::{Graphics, attachment, bind_group, pipeline, texture};

/// Colour, motion and depth.
pub const FORMATS: [Format; 3] = [Format::Rgba16Float, Format::Rg16Float, Format::Depth32Float];
const BOXES: u32 = 55;
const TILE: u32 = 256;

/// The shader's `Shot`. Each matrix goes from the world to clip space.
pub struct Shot {
    pub jittered: Mat4,
    pub now: Mat4,
    pub before: Mat4,
    /// This frame's time and the last one's.
    pub seconds: [f32; 2],
    pub mip_bias: f32,
}

pub fn camera(seconds: f32, size: Size) -> Camera {
    let ([width, height], (sin, cos)) = (size.to_f32(), (0.1 * seconds + 0.4).sin_cos());
    let eye = [7.0 * sin, 2.5 + 0.6 * (0.5 * seconds).sin(), 7.0 * cos];
    Camera::perspective(0.9, width / height, 0.1, 100.0).look_at(eye, [0.0, 0.8, 0.0])
}

pub struct Scene {
    pipeline: wgpu::RenderPipeline,
    uniforms: wgpu::Buffer,
    bindings: wgpu::BindGroup,
}

impl Scene {
    pub fn new(Graphics { device, queue, .. }: &Graphics) -> Self {
        let depth = wgpu::DepthStencilState {
            format: FORMATS[2],
            depth_write_enabled: Some(true),
            depth_compare: Some(wgpu::CompareFunction::Less),
            stencil: Default::default(),
            bias: Default::default(),
        };
        let pipeline = pipeline(device, wgpu::include_wgsl!("scene.wgsl"), &FORMATS[..2], Some(depth));
        let usage = wgpu::BufferUsages::UNIFORM | wgpu::BufferUsages::COPY_DST;
        let uniforms =
            device.create_buffer(&wgpu::BufferDescriptor { label: None, size: 208, usage, mapped_at_creation: false });

        let tile = texture(Size::fixed(TILE, TILE), Format::R8Unorm, wgpu::TextureUsages::empty());
        let tile = wgpu::TextureDescriptor { mip_level_count: TILE.ilog2() + 1, ..tile };
        let tile = device.create_texture_with_data(queue, &tile, Default::default(), &tile_levels());
        let sampler = device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: wgpu::AddressMode::Repeat,
            address_mode_v: wgpu::AddressMode::Repeat,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        });
        let view = tile.create_view(&Default::default());
        let resources = [
            uniforms.as_entire_binding(),
            wgpu::BindingResource::TextureView(&view),
            wgpu::BindingResource::Sampler(&sampler),
        ];
        Self { bindings: bind_group(device, &pipeline, resources), pipeline, uniforms }
    }

    /// Draws into textures of [`FORMATS`].
    pub fn draw(&self, graphics: &Graphics, shot: &Shot, targets: &[wgpu::Texture; 3]) -> wgpu::CommandBuffer {
        let matrices = [shot.jittered, shot.now, shot.before].map(|matrix| matrix.to_cols_array());
        let uniforms = [matrices.as_flattened(), &shot.seconds, &[shot.mip_bias]].concat();
        graphics.queue.write_buffer(&self.uniforms, 0, bytemuck::cast_slice(&uniforms));

        let [colour, motion, depth] = targets.each_ref().map(|target| target.create_view(&Default::default()));
        let mut encoder = graphics.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[attachment(&colour), attachment(&motion)],
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth,
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(1.0), store: wgpu::StoreOp::Store }),
                stencil_ops: None,
            }),
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &self.bindings, &[]);
        pass.draw(0..36, 0..BOXES);
        drop(pass);
        encoder.finish()
    }
}

/// Every mip level of a tile of rings within a border: detail that only the right mip bias keeps.
fn tile_levels() -> Vec<u8> {
    let texel = |x: u32, y: u32| {
        let radius = (x as f32 - 127.5).hypot(y as f32 - 127.5);
        if x.min(y) < 6 { 20 } else { [235, 70][usize::from(radius < 110.0 && radius % 22.0 < 9.0)] }
    };
    let level = |step: u32| {
        let mean = move |x, y| (0..step * step).map(|i| texel(x + i % step, y + i / step)).sum::<u32>() / (step * step);
        (0..(TILE / step).pow(2)).map(move |i| mean(i * step % TILE, i * step / TILE * step) as u8)
    };
    (0..=TILE.ilog2()).flat_map(|mip| level(1 << mip)).collect()
}

//! The device, which Streamline makes if it can, and the last step from linear light to the screen.

use std::sync::Arc;

use upframe::{Feature, Gpu, Size};
use upframe_streamline::{Config, Streamline};
use winit::window::Window;

use crate::Result;

pub struct Graphics {
    surface: wgpu::Surface<'static>,
    configuration: wgpu::SurfaceConfiguration,
    pipeline: wgpu::RenderPipeline,
    sampler: wgpu::Sampler,
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
    /// Upframe's pipelines, which every upscaler shares.
    pub gpu: Gpu,
    /// Streamline, or why there is none.
    pub streamline: upframe::Result<Streamline>,
}

fn describe(adapter: &wgpu::Adapter) -> wgpu::DeviceDescriptor<'static> {
    wgpu::DeviceDescriptor { required_limits: adapter.limits(), ..Default::default() }
}

impl Graphics {
    pub fn new(window: &Arc<Window>, config: &Config) -> Result<Self> {
        // This must come before any other graphics call.
        let streamline = Streamline::open(config, describe);
        let (surface, adapter, (device, queue)) = if let Ok(opened) = &streamline {
            let surface = opened.instance().create_surface(window.clone())?;
            (surface, opened.adapter().clone(), (opened.device().clone(), opened.queue().clone()))
        } else {
            let instance = wgpu::Instance::new(wgpu::InstanceDescriptor::new_without_display_handle_from_env());
            let surface = instance.create_surface(window.clone())?;
            let options = wgpu::RequestAdapterOptions {
                power_preference: wgpu::PowerPreference::HighPerformance,
                compatible_surface: Some(&surface),
                ..Default::default()
            };
            let adapter = pollster::block_on(instance.request_adapter(&options))?;
            let opened = pollster::block_on(adapter.request_device(&describe(&adapter)))?;
            (surface, adapter, opened)
        };

        let mut configuration =
            surface.get_default_config(&adapter, 1, 1).ok_or("this GPU cannot draw to the window")?;
        let formats = surface.get_capabilities(&adapter).formats;
        configuration.format =
            formats.into_iter().find(|it| it.has_srgb_suffix()).ok_or("the window has no sRGB format")?;
        let pipeline = pipeline(&device, wgpu::include_wgsl!("present.wgsl"), &[configuration.format], None);
        let bilinear = wgpu::SamplerDescriptor { mag_filter: wgpu::FilterMode::Linear, ..Default::default() };
        let (sampler, gpu) = (device.create_sampler(&bilinear), Gpu::new(&device));
        Ok(Self { surface, configuration, pipeline, sampler, device, queue, gpu, streamline })
    }

    pub fn has_dlss(&self) -> bool {
        self.streamline.as_ref().is_ok_and(|streamline| streamline.support(Feature::SuperResolution).is_ok())
    }

    pub fn resize(&mut self, size: Size) {
        (self.configuration.width, self.configuration.height) = (size.width(), size.height());
        self.surface.configure(&self.device, &self.configuration);
    }

    /// Tone maps `picture` into the window. Effects and the interface also belong here, after the upscaler.
    pub fn present(&mut self, picture: &wgpu::Texture, size: Size) {
        use wgpu::CurrentSurfaceTexture::{Occluded, Suboptimal, Success, Timeout};
        let screen = match self.surface.get_current_texture() {
            Success(screen) | Suboptimal(screen) => screen,
            Occluded | Timeout => return,
            _ => return self.resize(size),
        };
        let [from, to] = [picture, &screen.texture].map(|texture| texture.create_view(&Default::default()));
        let resources = [wgpu::BindingResource::TextureView(&from), wgpu::BindingResource::Sampler(&self.sampler)];
        let mut encoder = self.device.create_command_encoder(&Default::default());
        let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            color_attachments: &[attachment(&to)],
            ..Default::default()
        });
        pass.set_pipeline(&self.pipeline);
        pass.set_bind_group(0, &bind_group(&self.device, &self.pipeline, resources), &[]);
        pass.draw(0..3, 0..1);
        drop(pass);
        self.queue.submit([encoder.finish()]);
        self.queue.present(screen);
    }
}

pub fn texture(
    size: Size,
    format: wgpu::TextureFormat,
    usage: wgpu::TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: size.width(), height: size.height(), depth_or_array_layers: 1 },
        format,
        usage: usage | wgpu::TextureUsages::TEXTURE_BINDING,
        dimension: wgpu::TextureDimension::D2,
        mip_level_count: 1,
        sample_count: 1,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

pub fn attachment(view: &wgpu::TextureView) -> Option<wgpu::RenderPassColorAttachment<'_>> {
    Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: Default::default() })
}

pub fn bind_group<const N: usize>(
    device: &wgpu::Device,
    pipeline: &wgpu::RenderPipeline,
    resources: [wgpu::BindingResource<'_>; N],
) -> wgpu::BindGroup {
    let entries: Vec<_> =
        (0..).zip(resources).map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource }).collect();
    let layout = &pipeline.get_bind_group_layout(0);
    device.create_bind_group(&wgpu::BindGroupDescriptor { label: None, layout, entries: &entries })
}

pub fn pipeline(
    device: &wgpu::Device,
    shader: wgpu::ShaderModuleDescriptor<'_>,
    formats: &[wgpu::TextureFormat],
    depth_stencil: Option<wgpu::DepthStencilState>,
) -> wgpu::RenderPipeline {
    let (label, module) = (shader.label, &device.create_shader_module(shader));
    let targets: Vec<_> = formats.iter().map(|&format| Some(format.into())).collect();
    let options = wgpu::PipelineCompilationOptions::default;
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label,
        layout: None,
        vertex: wgpu::VertexState { module, entry_point: None, compilation_options: options(), buffers: &[] },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: options(),
            targets: &targets,
        }),
        primitive: Default::default(),
        depth_stencil,
        multisample: Default::default(),
        multiview_mask: None,
        cache: None,
    })
}

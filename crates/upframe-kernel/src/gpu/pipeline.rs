//! Shaders, built the first time that a kernel takes a given way through its code, and shared by all views.

use std::collections::HashMap;
use std::hash::BuildHasher;
use std::sync::{Mutex, PoisonError};

use wgpu::{BindingType, StorageTextureAccess as Access, TextureFormat as Format, TextureViewDimension};

use crate::graph::Graph;
use crate::wgsl::{self, Binding, Usage};

#[derive(Clone, Debug)]
pub(super) enum Program {
    Compute(wgpu::ComputePipeline),
    Render(wgpu::RenderPipeline),
}

#[derive(Clone, Debug)]
pub(super) struct Pipeline {
    pub layout: wgpu::BindGroupLayout,
    pub program: Program,
}

#[derive(Debug, Default)]
pub(super) struct Pipelines(Mutex<HashMap<u64, Pipeline>>);

impl Pipelines {
    /// `formats` has the texture format of each binding.
    pub fn get(
        &self,
        device: &wgpu::Device,
        name: &str,
        graph: &Graph,
        bindings: &[Binding],
        formats: &[Format],
    ) -> Pipeline {
        let attachment = bindings.iter().position(|binding| binding.usage == Usage::Attachment).map(|i| formats[i]);
        let weights: &[u32] = bytemuck::cast_slice(&graph.weights);
        let identity = (&graph.nodes, &graph.operands, weights, bindings, attachment);
        let key = foldhash::quality::FixedState::default().hash_one(identity);
        let mut built = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        built.entry(key).or_insert_with(|| build(device, name, graph, bindings, formats, attachment)).clone()
    }

    pub fn len(&self) -> usize {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).len()
    }
}

fn build(
    device: &wgpu::Device,
    name: &str,
    graph: &Graph,
    bindings: &[Binding],
    formats: &[Format],
    attachment: Option<Format>,
) -> Pipeline {
    let label = Some(name);
    let view_dimension = TextureViewDimension::D2;
    let images = bindings.iter().zip(formats).map(|(binding, &format)| match binding.usage {
        Usage::Sampled => {
            let sample_type = wgpu::TextureSampleType::Float { filterable: false };
            Some(BindingType::Texture { sample_type, view_dimension, multisampled: false })
        }
        Usage::Read(_) => Some(BindingType::StorageTexture { access: Access::ReadOnly, format, view_dimension }),
        Usage::Write(_) => Some(BindingType::StorageTexture { access: Access::WriteOnly, format, view_dimension }),
        Usage::Attachment => None,
    });
    let uniforms =
        BindingType::Buffer { ty: wgpu::BufferBindingType::Uniform, has_dynamic_offset: true, min_binding_size: None };
    let visibility = if attachment.is_some() { wgpu::ShaderStages::FRAGMENT } else { wgpu::ShaderStages::COMPUTE };
    let entries: Vec<_> = (0..)
        .zip([Some(uniforms)].into_iter().chain(images))
        .filter_map(|(binding, ty)| Some(wgpu::BindGroupLayoutEntry { binding, visibility, ty: ty?, count: None }))
        .collect();
    let group = device.create_bind_group_layout(&wgpu::BindGroupLayoutDescriptor { label, entries: &entries });
    let layout = device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
        label,
        bind_group_layouts: &[Some(&group)],
        immediate_size: 0,
    });

    let source = wgpu::ShaderSource::Wgsl(wgsl::shader(graph, bindings).into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label, source });
    let (layout, entry_point) = (Some(&layout), Some("main"));
    let program = match attachment {
        None => Program::Compute(device.create_compute_pipeline(&wgpu::ComputePipelineDescriptor {
            label,
            layout,
            module,
            entry_point,
            compilation_options: Default::default(),
            cache: None,
        })),
        Some(format) => Program::Render(device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("cover"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point,
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            primitive: Default::default(),
            depth_stencil: None,
            multisample: Default::default(),
            multiview_mask: None,
            cache: None,
        })),
    };
    Pipeline { layout: group, program }
}

//! A frame's dispatches and draws, gathered first so that all their uniforms fit one buffer.

use std::ops::Range;

use upframe_core::{Error, Result, Size};

use super::pipeline::{Pipeline, Program};
use crate::graph::Graph;
use crate::wgsl::{self, Binding, Shift, Usage, WORKGROUP};

/// An image of the plan as a texture.
#[derive(Clone)]
pub(super) struct Bound {
    pub view: wgpu::TextureView,
    pub size: Size,
    pub shift: Shift,
    /// The origin, or 0 and the ring's mask.
    pub by: [i32; 2],
}

/// A pass, ready to be run on any rows.
struct Step {
    name: &'static str,
    pipeline: Pipeline,
    images: Vec<(Binding, Bound)>,
    width: u32,
    /// The uniform array, whose first entry each run fills in.
    words: Vec<i32>,
}

#[derive(Default)]
pub(super) struct Script {
    steps: Vec<Step>,
    runs: Vec<(usize, Range<i32>)>,
}

impl Script {
    /// Returns the number that [`Script::run`] takes.
    pub fn add(
        &mut self,
        name: &'static str,
        pipeline: Pipeline,
        graph: &Graph,
        images: Vec<(Binding, Bound)>,
        size: Size,
    ) -> usize {
        let mut words = vec![0; 4];
        for (_, Bound { size, by, .. }) in &images {
            words.extend([size.width() as i32 - 1, size.height() as i32 - 1, by[0], by[1]]);
        }
        words.extend(bytemuck::cast_slice::<f32, i32>(&graph.uniforms));
        words.resize(4 * wgsl::uniform_entries(graph, images.len()), 0);
        self.steps.push(Step { name, pipeline, images, width: size.width(), words });
        self.steps.len() - 1
    }

    pub fn run(&mut self, step: usize, rows: Range<i32>) {
        self.runs.push((step, rows));
    }

    /// The uniforms get a buffer of their own, so that several frames may be recorded before one is submitted.
    pub fn record(&self, device: &wgpu::Device, encoder: &mut wgpu::CommandEncoder) -> Result<()> {
        let alignment = device.limits().min_uniform_buffer_offset_alignment as usize / 4;
        let mut words = Vec::new();
        let mut offsets = Vec::new();
        for (step, rows) in &self.runs {
            let step = &self.steps[*step];
            words.resize(words.len().next_multiple_of(alignment), 0);
            offsets.push(4 * words.len() as u32);
            words.extend([rows.start, step.width as i32, rows.end, 0]);
            words.extend(&step.words[4..]);
        }
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            label: Some("upframe uniforms"),
            size: 4 * words.len() as u64,
            usage: wgpu::BufferUsages::UNIFORM,
            mapped_at_creation: true,
        });
        let lost = |_| Error::Device("the GPU failed: the device is lost or out of memory".into());
        buffer.get_mapped_range_mut(..).map_err(lost)?.copy_from_slice(bytemuck::cast_slice(&words));
        buffer.unmap();
        let groups: Vec<_> = self.steps.iter().map(|step| step.bind(device, &buffer)).collect();
        for ((step, rows), offset) in self.runs.iter().zip(offsets) {
            self.steps[*step].record(encoder, &groups[*step], offset, rows);
        }
        Ok(())
    }
}

impl Step {
    fn bind(&self, device: &wgpu::Device, buffer: &wgpu::Buffer) -> wgpu::BindGroup {
        let uniforms =
            wgpu::BufferBinding { buffer, offset: 0, size: wgpu::BufferSize::new(4 * self.words.len() as u64) };
        let mut entries = vec![wgpu::BindGroupEntry { binding: 0, resource: wgpu::BindingResource::Buffer(uniforms) }];
        for (binding, (_, bound)) in (1..).zip(&self.images).filter(|(_, image)| image.0.usage != Usage::Attachment) {
            entries.push(wgpu::BindGroupEntry { binding, resource: wgpu::BindingResource::TextureView(&bound.view) });
        }
        let layout = &self.pipeline.layout;
        device.create_bind_group(&wgpu::BindGroupDescriptor { label: Some(self.name), layout, entries: &entries })
    }

    fn record(&self, encoder: &mut wgpu::CommandEncoder, group: &wgpu::BindGroup, offset: u32, rows: &Range<i32>) {
        let (label, height) = (Some(self.name), rows.len() as u32);
        match (&self.pipeline.program, self.images.iter().find(|image| image.0.usage == Usage::Attachment)) {
            (Program::Render(pipeline), Some((_, target))) => {
                let ops = wgpu::Operations { load: wgpu::LoadOp::Load, store: wgpu::StoreOp::Store };
                let view = &target.view;
                let color_attachments =
                    &[Some(wgpu::RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops })];
                let mut pass = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                    label,
                    color_attachments,
                    ..Default::default()
                });
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, group, &[offset]);
                pass.set_scissor_rect(target.by[0] as u32, (target.by[1] + rows.start) as u32, self.width, height);
                pass.draw(0..3, 0..1);
            }
            (Program::Compute(pipeline), _) => {
                let mut pass =
                    encoder.begin_compute_pass(&wgpu::ComputePassDescriptor { label, timestamp_writes: None });
                pass.set_pipeline(pipeline);
                pass.set_bind_group(0, group, &[offset]);
                pass.dispatch_workgroups(self.width.div_ceil(WORKGROUP[0]), height.div_ceil(WORKGROUP[1]), 1);
            }
            (Program::Render(_), None) => unreachable!("only an attachment makes a render pipeline"),
        }
    }
}

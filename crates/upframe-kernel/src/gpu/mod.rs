//! The GPU back end: each pass becomes a WGSL shader, recorded on the caller's device. It needs no optional feature.

mod offscreen;
mod pipeline;
mod pool;
mod script;
mod texture;

use std::sync::Arc;

use upframe_core::{Describe, Result};
pub use wgpu;
use wgpu::{TextureFormat as Format, TextureUsages as Usages};

pub use self::offscreen::{Offscreen, Readback, adapters};
use self::pipeline::Pipelines;
use self::pool::Pool;
use self::script::{Bound, Script};
use self::texture::storage_name;
pub use self::texture::{Commands, Target, Texture};
use crate::graph::{Graph, Node};
use crate::plan::MAX_IMAGES;
use crate::schedule::{Schedule, Task};
use crate::wgsl::{Binding, Shift, Usage};
use crate::{CopyPixels, Device, Pass, Place, Plan, Precision, Slot};

/// A stage whose local images would take more than this is run in strips, through rings of rows.
const WHOLE_BYTES: usize = 40 << 20;
/// Rows of the tallest pass in a strip. With its margins, a strip at half that size fits a ring of 256 rows.
const STRIP_ROWS: u32 = 448;

/// Records plans on [`Texture`]s. It never submits, waits or reads back.
///
/// The commands of each call must be submitted, in order: the next call reads what they keep.
#[derive(Debug)]
pub struct Gpu {
    device: wgpu::Device,
    pipelines: Arc<Pipelines>,
    /// How many images a shader may bind for storage when reading that way is faster, else 0.
    storage_budget: usize,
    kept: Pool,
    locals: Pool,
    graph: Graph,
}

impl Gpu {
    /// Uses the caller's device.
    pub fn new(device: &wgpu::Device) -> Self {
        // Mesa's software device reads a storage texture three times as fast as a sampled one.
        let software = cfg!(not(target_family = "wasm")) && device.adapter_info().device_type == wgpu::DeviceType::Cpu;
        let budget = if software { device.limits().max_storage_textures_per_shader_stage as usize } else { 0 };
        Self::with(device, Arc::default(), budget)
    }

    /// The same device and pipelines for another view or stage, with no kept images.
    #[must_use]
    pub fn share(&self) -> Self {
        Self::with(&self.device, self.pipelines.clone(), self.storage_budget)
    }

    /// The device.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// How many pipelines it and those that share them have built. It stops growing after the first frames.
    pub fn pipeline_count(&self) -> usize {
        self.pipelines.len()
    }

    fn with(device: &wgpu::Device, pipelines: Arc<Pipelines>, storage_budget: usize) -> Self {
        let pool = || Pool::new(Usages::TEXTURE_BINDING | Usages::STORAGE_BINDING);
        Self {
            device: device.clone(),
            pipelines,
            storage_budget,
            kept: pool(),
            locals: pool(),
            graph: Graph::default(),
        }
    }

    fn stage(
        &mut self,
        script: &mut Script,
        plan: &Plan<'_>,
        passes: &[Pass<'_>],
        inputs: &[Texture<'_>],
        output: &Output,
    ) {
        let local_bytes = |&(image, place): &(Slot, Place)| match place {
            Place::Local(precision) => image.size().pixels() * texel_bytes(format(image, precision)),
            _ => 0,
        };
        let whole = plan.images().iter().map(local_bytes).sum::<usize>() <= WHOLE_BYTES;
        let strip = if whole { upframe_core::Size::MAX_SIDE } else { STRIP_ROWS };
        let schedule = Schedule { staggered: false, ..Schedule::new(passes, plan.images(), strip) };
        let ring_rows = schedule.ring_rows(0..schedule.steps);

        let mut bound = [const { None }; MAX_IMAGES];
        for image in passes.iter().flat_map(|pass| pass.access.reads().chain(pass.access.writes.iter().copied())) {
            bound[image.index()].get_or_insert_with(|| match plan.images()[image.index()].1 {
                Place::Input(index) => external(&inputs[index], Usages::TEXTURE_BINDING),
                Place::Output if output.drawn => self.ring(image, strip.next_power_of_two(), Format::Rgba32Float),
                Place::Output => output.bound.clone(),
                Place::Local(precision) => self.ring(image, ring_rows[image.index()].max(1), format(image, precision)),
                Place::Kept(index, precision) => {
                    let size = image.size();
                    let view =
                        self.kept.get(&self.device, index, [size.width(), size.height()], format(image, precision));
                    Bound { view, size, shift: Shift::None, by: [0; 2] }
                }
            });
        }

        // An output that cannot be storage is written to a ring, and drawn from there.
        let (from, to) = (plan.output(), Slot::spare(plan.output().info()));
        bound[to.index()] = Some(output.bound.clone());
        let mut steps = Vec::new();
        for pass in passes {
            pass.record(&mut self.graph);
            let compute = self.step(script, pass.name, &bound, pass.size);
            let draw = (output.drawn && pass.access.writes.contains(&from)).then(|| {
                self.graph.record(&CopyPixels { from, to });
                self.step(script, "upframe output", &bound, pass.size)
            });
            steps.push([Some(compute), draw]);
        }
        schedule.walk(0..schedule.steps, |task, rows| {
            if let Task::Compute(i) = task {
                steps[i].into_iter().flatten().for_each(|step| script.run(step, rows.clone()));
            }
        });
    }

    fn ring(&mut self, image: Slot, rows: u32, format: Format) -> Bound {
        let size = image.size();
        let view = self.locals.get(&self.device, image.index(), [size.width(), size.height().min(rows)], format);
        Bound { view, size, shift: Shift::Ring, by: [0, rows as i32 - 1] }
    }

    /// Adds the graph that was just recorded to the script.
    fn step(
        &self,
        script: &mut Script,
        name: &'static str,
        bound: &[Option<Bound>],
        size: upframe_core::Size,
    ) -> usize {
        let (mut reads, mut written) = ([0_u32; MAX_IMAGES], [false; MAX_IMAGES]);
        for node in &self.graph.nodes {
            match *node {
                Node::Texel(image, ..) => reads[usize::from(image)] += 1,
                Node::Store(image, ..) => written[usize::from(image)] = true,
                _ => {}
            }
        }
        let mut used: Vec<_> = bound.iter().enumerate().filter_map(|(i, bound)| Some((i, bound.as_ref()?))).collect();
        used.retain(|&(i, _)| written[i] || reads[i] > 0);
        // What is written takes its storage bindings first, and then what is read the most.
        used.sort_by_key(|&(i, _)| (!written[i], std::cmp::Reverse(reads[i])));

        let (mut storage, mut bindings, mut formats) = (0, Vec::new(), Vec::new());
        for &(i, bound) in &used {
            let (format, theirs) = (bound.view.texture().format(), bound.shift == Shift::Origin);
            let usage = match storage_name(format) {
                _ if i == MAX_IMAGES - 1 => Usage::Attachment,
                Some(name) if written[i] => Usage::Write(name),
                Some(name) if !theirs && storage < self.storage_budget => Usage::Read(name),
                _ => Usage::Sampled,
            };
            storage += usize::from(usage != Usage::Sampled);
            let saturate = written[i] && theirs && matches!(format, Format::Rgba16Float | Format::Rg11b10Ufloat);
            bindings.push(Binding { image: i as u8, usage, shift: bound.shift, saturate });
            formats.push(format);
        }
        let pipeline = self.pipelines.get(&self.device, name, &self.graph, &bindings, &formats);
        let images = bindings.into_iter().zip(used.into_iter().map(|(_, bound)| bound.clone())).collect();
        script.add(name, pipeline, &self.graph, images, size)
    }
}

struct Output {
    bound: Bound,
    drawn: bool,
}

fn external(texture: &Texture<'_>, usage: Usages) -> Bound {
    let rect = texture.rect();
    Bound { view: texture.view(usage), size: rect.size, shift: Shift::Origin, by: [rect.x as i32, rect.y as i32] }
}

/// The smallest format that every device can store to.
fn format(image: Slot, precision: Precision) -> Format {
    match (image.channels(), precision) {
        (1, _) => Format::R32Float,
        (_, Precision::Half) => Format::Rgba16Float,
        (2, Precision::Float) => Format::Rg32Float,
        (_, Precision::Float) => Format::Rgba32Float,
    }
}

fn texel_bytes(format: Format) -> usize {
    format.block_copy_size(None).unwrap_or(0) as usize
}

impl Device for Gpu {
    type Image<'a> = Texture<'a>;
    type Target<'a> = Target<'a>;

    fn run(&mut self, plan: &Plan<'_>, inputs: &[Texture<'_>], output: Target<'_>) -> Result<()> {
        pool::check_sizes(&self.device, plan)?;
        inputs.iter().try_for_each(|input| input.check_input(&output.texture))?;
        let usage = output.texture.output_usage()?;
        let target = Output { bound: external(&output.texture, usage), drawn: usage == Usages::RENDER_ATTACHMENT };

        let mut script = Script::default();
        plan.stages().for_each(|passes| self.stage(&mut script, plan, passes, inputs, &target));
        match output.commands {
            Commands::Encoder(encoder) => script.record(&self.device, encoder)?,
            Commands::List(list) => {
                let mut encoder = self.device.create_command_encoder(&Default::default());
                script.record(&self.device, &mut encoder)?;
                list.push(encoder.finish());
            }
        }
        Ok(())
    }

    fn memory(&self) -> usize {
        self.kept.memory() + self.locals.memory()
    }
}

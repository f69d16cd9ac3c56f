//! A back end that remembers every pass of a sequence, so that a gradient can flow back through all of them.

use std::collections::HashMap;
use std::sync::Arc;

use upframe::{Describe, Device, Result, Size, View, ViewMut, convert};
use upframe_kernel::graph::{Graph, Node};
use upframe_kernel::{Place, Plan};

use crate::interpret::{Buffer, Call, Registers};
use crate::program::Program;

struct Record {
    program: Arc<Program>,
    size: Size,
    uniforms: Vec<f32>,
    weights: Vec<f32>,
    images: Vec<usize>,
}

impl Record {
    fn call(&self) -> Call<'_> {
        let Self { program, size, uniforms, weights, images } = self;
        Call { program, size: *size, uniforms, weights, images }
    }
}

/// Runs plans in `f32`, on whole images.
#[derive(Default)]
pub struct Tape {
    buffers: Vec<Buffer>,
    /// The buffer that holds each kept image.
    kept: HashMap<usize, usize>,
    records: Vec<Record>,
    outputs: Vec<usize>,
    /// Each way through a kernel, with the images that were trained when it was taken.
    programs: Vec<(Vec<Node>, u64, Arc<Program>)>,
    registers: Registers,
    graph: Graph,
}

impl Tape {
    /// Drops all but the kept images. No gradient flows back past this point.
    pub fn cut(&mut self) {
        let mut old = std::mem::take(&mut self.buffers);
        for index in self.kept.values_mut() {
            self.buffers.push(Buffer { trained: false, gradients: Vec::new(), ..std::mem::take(&mut old[*index]) });
            *index = self.buffers.len() - 1;
        }
        self.records.clear();
        self.outputs.clear();
    }

    /// The gradient of the loss in the pixels of the output `back` calls before the last, for the caller to fill.
    pub fn output_gradient(&mut self, back: usize) -> &mut [[f32; 4]] {
        self.buffers[self.outputs[self.outputs.len() - 1 - back]].gradients_mut()
    }

    /// The gradient in `count` weights. Cuts the tape.
    pub fn backward(&mut self, count: usize) -> Vec<f32> {
        let mut gradient = vec![0.0; count];
        for record in self.records.iter().rev().filter(|record| record.program.trained.contains(&true)) {
            record.call().backward(&mut self.registers, &mut self.buffers, &mut gradient);
        }
        self.cut();
        gradient
    }

    fn add(&mut self, buffer: Buffer) -> usize {
        self.buffers.push(buffer);
        self.buffers.len() - 1
    }

    fn program(&mut self, trained: u64) -> Arc<Program> {
        if let Some(known) = self.programs.iter().find(|known| known.1 == trained && known.0 == self.graph.nodes) {
            return known.2.clone();
        }
        let program = Arc::new(Program::new(&self.graph, trained));
        self.programs.push((self.graph.nodes.clone(), trained, program.clone()));
        program
    }
}

impl Device for Tape {
    type Image<'a> = View<'a>;
    type Target<'a> = ViewMut<'a>;

    fn run(&mut self, plan: &Plan<'_>, inputs: &[View<'_>], output: ViewMut<'_>) -> Result<()> {
        let mut images = Vec::new();
        for &(image, place) in plan.images() {
            let size = image.size();
            images.push(match place {
                Place::Input(index) => {
                    let mut buffer = Buffer::new(size, false);
                    convert(inputs[index], ViewMut::new(buffer.values[..size.pixels()].as_flattened_mut(), size)?)?;
                    self.add(buffer)
                }
                Place::Kept(index, _) if self.kept.contains_key(&index) => self.kept[&index],
                _ => self.add(Buffer::new(Size::ONE, false)),
            });
        }
        for pass in plan.passes() {
            pass.record(&mut self.graph);
            let trained =
                images.iter().rev().fold(0, |bits, &index| bits << 1 | u64::from(self.buffers[index].trained));
            let program = self.program(trained);
            let mut written = HashMap::<usize, bool>::new();
            for step in &program.steps {
                if let Node::Store(image, ..) = step.node {
                    *written.entry(image.into()).or_default() |= program.trained[step.register];
                }
            }
            for (image, trained) in written {
                images[image] = self.add(Buffer::new(pass.size, trained));
                if let Place::Kept(index, _) = plan.images()[image].1 {
                    self.kept.insert(index, images[image]);
                }
            }
            let (uniforms, weights) = (self.graph.uniforms.clone(), self.graph.weights.clone());
            let record = Record { program, size: pass.size, uniforms, weights, images: images.clone() };
            record.call().forward(&mut self.registers, &mut self.buffers);
            self.records.push(record);
        }
        let (result, size) = (images[plan.output().index()], output.info().size);
        self.outputs.push(result);
        convert(View::new(self.buffers[result].values[..size.pixels()].as_flattened(), size)?, output)
    }

    fn memory(&self) -> usize {
        self.buffers.iter().map(|buffer| 16 * (buffer.values.len() + buffer.gradients.len())).sum()
    }
}

#[cfg(test)]
mod tests {
    use upframe::{CameraJitter, Cpu, Denoiser, Image, Upscaler};
    use upframe_scenes::Drill;

    use super::*;

    const SIZE: Size = Size::fixed(24, 24);

    /// The sum of the squares of the third frame's values, and that frame.
    fn run<D>(denoiser: &mut Denoiser<D>) -> (f64, Image)
    where
        D: for<'a> Device<Image<'a> = View<'a>, Target<'a> = ViewMut<'a>>,
    {
        let (drill, mut result) = (Drill::new(3, SIZE, 1), Image::new(SIZE, 4).unwrap());
        for t in 0..3 {
            let rendered = drill.render(t, Size::fixed(16, 16), CameraJitter::halton(t.into(), 8), Some(4));
            denoiser.upscale(&rendered.frame().reset(t == 0), result.view_mut()).unwrap();
        }
        (result.samples().iter().map(|&value| f64::from(value).powi(2)).sum(), result)
    }

    #[test]
    fn the_tape_computes_what_the_product_does() {
        let (tape, product) = (run(&mut Denoiser::on(Tape::default())).0, run(&mut Denoiser::on(Cpu::new())).0);
        assert!((tape / product - 1.0).abs() < 3e-3, "{tape} and {product}");
    }

    #[test]
    fn the_gradient_is_the_slope() {
        let mut denoiser = Denoiser::on(Tape::default());
        let (result, weights) = (run(&mut denoiser).1, denoiser.network_mut().1.to_vec());
        let tape = denoiser.device_mut();
        let seeds = tape.output_gradient(0).as_flattened_mut();
        seeds.iter_mut().zip(result.samples()).for_each(|(seed, value)| *seed = 2.0 * value);
        let gradient = tape.backward(weights.len());

        let length = gradient.iter().map(|g| g * g).sum::<f32>().sqrt();
        let mut along = |step: f32| {
            let moved = weights.iter().zip(&gradient).map(|(weight, g)| weight + step * g / length);
            denoiser.network_mut().1.iter_mut().zip(moved).for_each(|(weight, moved)| *weight = moved);
            run(&mut denoiser).0
        };
        let slope = (along(1e-3) - along(-1e-3)) / 2e-3;
        assert!((slope / f64::from(length) - 1.0).abs() < 0.05, "{slope} and {length}");
    }
}

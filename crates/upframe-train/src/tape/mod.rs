//! A back end that remembers every pass of a sequence, so that a gradient can flow back through all of them.

mod compiled;
mod source;

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex, OnceLock};

use upframe::{Describe, Device, Result, Size, View, ViewMut, convert};
use upframe_kernel::graph::Graph;
use upframe_kernel::{Place, Plan};

use self::compiled::{Buffer, Call, Compiled, LANES};

/// One way through a kernel.
struct Program {
    graph: Graph,
    /// A bit for each image that depends on a weight before it runs.
    trained: u64,
    /// See [`source::written`].
    written: [u64; 2],
    forward: OnceLock<Compiled>,
    backward: OnceLock<Compiled>,
}

/// The programs that tapes share.
pub struct Shelf {
    cache: PathBuf,
    programs: Mutex<Vec<Arc<Program>>>,
}

impl Shelf {
    /// Compiled kernels are kept in `cache`.
    pub fn new(cache: PathBuf) -> Arc<Self> {
        Arc::new(Self { cache, programs: Mutex::default() })
    }

    fn program(&self, graph: &Graph, trained: u64) -> Arc<Program> {
        let mut programs = self.programs.lock().expect("no other tape has panicked");
        if let Some(known) = programs.iter().find(|known| known.trained == trained && known.graph.nodes == graph.nodes)
        {
            return known.clone();
        }
        let (written, [forward, backward]) = (source::written(graph, trained), Default::default());
        let program = Arc::new(Program { graph: graph.clone(), trained, written, forward, backward });
        programs.push(program.clone());
        program
    }

    fn compile(&self, source: &str) -> Compiled {
        Compiled::new(source, &self.cache).expect("a recorded kernel compiles")
    }
}

/// Runs plans in `f32`, on whole images.
pub struct Tape {
    shelf: Arc<Shelf>,
    buffers: Vec<Buffer>,
    /// The buffers that are not in use, the next to be taken last.
    free: Vec<usize>,
    /// The buffer that holds each kept image.
    kept: HashMap<usize, usize>,
    records: Vec<(Arc<Program>, Call)>,
    outputs: Vec<usize>,
    graph: Graph,
}

impl Tape {
    pub fn new(shelf: &Arc<Shelf>) -> Self {
        let (buffers, free, kept, records, outputs, graph) = Default::default();
        Self { shelf: shelf.clone(), buffers, free, kept, records, outputs, graph }
    }

    /// Drops all but the kept images. No gradient flows back past this point.
    pub fn cut(&mut self) {
        self.free =
            (0..self.buffers.len()).rev().filter(|index| !self.kept.values().any(|kept| kept == index)).collect();
        self.records.clear();
        self.outputs.clear();
    }

    /// The gradient of the loss in the pixels of the output `back` calls before the last, for the caller to fill.
    pub fn output_gradient(&mut self, back: usize) -> &mut [[f32; 4]] {
        self.buffers[self.outputs[self.outputs.len() - 1 - back]].gradients()
    }

    /// The gradient in `count` weights. Cuts the tape.
    pub fn backward(&mut self, count: usize) -> Vec<f32> {
        let mut totals = vec![0.0; count + LANES];
        for (program, call) in self.records.iter().rev().filter(|record| record.0.written[1] != 0) {
            let compile = || self.shelf.compile(&source::backward(&program.graph, program.trained));
            program.backward.get_or_init(compile).call(call, &mut self.buffers, &mut totals);
        }
        self.cut();
        totals.truncate(count);
        totals
    }

    fn add(&mut self, size: Size, trained: bool) -> usize {
        let index = self.free.pop().unwrap_or(self.buffers.len());
        self.buffers.resize_with(self.buffers.len().max(index + 1), Buffer::default);
        self.buffers[index].reset(size, trained);
        index
    }
}

impl Device for Tape {
    type Image<'a> = View<'a>;
    type Target<'a> = ViewMut<'a>;

    fn run(&mut self, plan: &Plan<'_>, inputs: &[View<'_>], output: ViewMut<'_>) -> Result<()> {
        let (mut images, black) = (Vec::new(), self.add(Size::ONE, false));
        for &(image, place) in plan.images() {
            images.push(match place {
                Place::Input(input) => {
                    let index = self.add(image.size(), false);
                    convert(
                        inputs[input],
                        ViewMut::new(self.buffers[index].values().as_flattened_mut(), image.size())?,
                    )?;
                    index
                }
                // Only the 1 x 1 exposure never depends on a weight. To say so at once saves compiling a second gradient.
                Place::Kept(index, _) => match self.kept.get(&index) {
                    Some(&kept) => kept,
                    None => self.add(Size::ONE, image.size() != Size::ONE),
                },
                _ => black,
            });
        }
        for pass in plan.passes() {
            pass.record(&mut self.graph);
            let trained = images.iter().rev().fold(0, |bits, &i| bits << 1 | u64::from(self.buffers[i].trained()));
            let program = self.shelf.program(&self.graph, trained);
            for image in (0..images.len()).filter(|image| program.written[0] >> image & 1 == 1) {
                images[image] = self.add(pass.size, program.written[1] >> image & 1 == 1);
                if let Place::Kept(index, _) = plan.images()[image].1 {
                    self.kept.insert(index, images[image]);
                }
            }
            let (uniforms, weights) = (self.graph.uniforms.clone(), self.graph.weights.clone());
            let call = Call { size: pass.size, uniforms, weights, images: images.clone() };
            let compile = || self.shelf.compile(&source::forward(&program.graph));
            program.forward.get_or_init(compile).call(&call, &mut self.buffers, &mut []);
            self.records.push((program, call));
        }
        let result = images[plan.output().index()];
        self.outputs.push(result);
        convert(View::new(self.buffers[result].values().as_flattened(), output.info().size)?, output)
    }

    fn memory(&self) -> usize {
        self.buffers.iter().map(Buffer::bytes).sum()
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

    /// One test, so that the kernels are compiled once.
    #[test]
    fn the_tape_computes_what_the_product_does_and_its_gradient_is_the_slope() {
        let cache = tempfile::tempdir().unwrap();
        let mut denoiser = Denoiser::on(Tape::new(&Shelf::new(cache.path().into())));
        let ((tape, result), product) = (run(&mut denoiser), run(&mut Denoiser::on(Cpu::new())).0);
        assert!((tape / product - 1.0).abs() < 3e-3, "{tape} and {product}");

        let weights = denoiser.network_mut().1.to_vec();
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

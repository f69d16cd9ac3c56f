//! The back ends agree, and a running upscaler needs nothing new.

use upframe::{
    AnyDevice, CameraJitter, Cpu, Denoiser, Device, Image, InstructionSet, Preset, Result, Size, Spatial, Temporal,
    Upscaler, View, ViewMut,
};
use upframe_kernel::Plan;
use upframe_kernel::graph::{Graph, Node};
use upframe_kernel::wgsl::{self, Binding, Shift, Usage};
use upframe_scenes::{Pace, Rendered, Synthetic};

use super::rig::*;
use crate::devices::{cpu, reference};

fn rendered(t: u32, size: Size, noisy: bool) -> Rendered {
    Synthetic { pace: Pace::Smooth, noisy }.render(t, size, CameraJitter::halton(t.into(), 32))
}

fn picture(rig: &Rig, render: Size, size: Size) -> Image {
    let (mut run, mut output) = (rig.sharpened(0.3), Image::new(size, 4).unwrap());
    (0..6).for_each(|t| run.0.upscale(&rendered(t, render, rig.denoises).frame(), output.view_mut()).unwrap());
    output
}

/// The root mean square difference from the reference. History is kept in half floats, whose step is 5e-4 at 1.
fn against_the_reference(device: &AnyDevice, tolerance: f32) {
    let (render, size, plain) = (Size::fixed(53, 37), Size::fixed(91, 64), reference());
    for make in [Rig::temporal, Rig::fast, Rig::denoiser] {
        let (rig, plain) = (make(device), make(&plain));
        below(
            &device.to_string(),
            error(&picture(&rig, render, size), &picture(&plain, render, size), everywhere),
            tolerance,
        );
    }
}

#[test]
fn every_instruction_set_is_close_to_the_reference() {
    InstructionSet::available().for_each(|set| against_the_reference(&AnyDevice::Cpu(Cpu::with(set)), 3e-4));
}

/// The GPU also rounds the images between passes to half floats.
#[cfg(feature = "wgpu")]
#[test]
#[ignore = "needs a Vulkan device"]
fn the_gpu_is_close_to_the_reference() {
    against_the_reference(&crate::devices::gpu(), 3e-3);
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let [one, several @ ..] = [1, 2, 5].map(|threads| {
        rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap().install(|| {
            [Rig::temporal(&cpu()), Rig::fast(&cpu()), Rig::denoiser(&cpu())]
                .map(|rig| picture(&rig, Size::fixed(50, 270), Size::fixed(90, 480)))
        })
    });
    assert!(several.iter().all(|pictures| *pictures == one));
}

#[test]
fn a_change_of_preset_keeps_the_history() {
    let (scene, device) = (sliding([0.0; 2]), cpu());
    let (mut run, wanted) = (Rig::temporal(&device).start(), truth(&scene, 0));
    (0..16).for_each(|t| _ = run.next(&film(&scene, t)));
    run.0.set_preset(Preset::Fast);
    let fresh = error(&Rig::fast(&device).start().next(&film(&scene, 16)), &wanted, everywhere);
    below("against a new history", error(&run.next(&film(&scene, 16)), &wanted, everywhere), 0.6 * fresh);
}

#[test]
fn a_running_upscaler_does_not_allocate() {
    // With one thread, all the work is done on the thread that counts.
    rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let frames: Vec<_> = (0..40).map(|t| rendered(t, RENDER, true)).collect();
        let mut output = Image::<f32>::new(OUTPUT, 4).unwrap();
        let upscalers: [Box<dyn Upscaler>; 3] =
            [Box::new(Temporal::new()), Box::new(Denoiser::new()), Box::new(Spatial::new())];
        for mut upscaler in upscalers {
            let mut run = |frames: &[Rendered]| {
                frames.iter().for_each(|frame| upscaler.upscale(&frame.frame(), output.view_mut()).unwrap())
            };
            run(&frames[..3]);
            assert_eq!(allocation_counter::measure(|| run(&frames[3..])).count_total, 0);
        }
    });
}

#[cfg(feature = "wgpu")]
#[test]
#[ignore = "needs a Vulkan device"]
fn a_running_upscaler_builds_no_pipeline() {
    let adapters = upframe::gpu::adapters();
    let mut denoiser = Denoiser::on(upframe::gpu::Offscreen::on(&adapters[0], Default::default()).unwrap());
    let mut output = Image::<f32>::new(OUTPUT, 4).unwrap();
    let counts = [0, 1, 2, 3, 4].map(|t| {
        let frame = rendered(t, Size::new(48 + t, 32 + t).unwrap(), true);
        denoiser.upscale(&frame.frame().reset(t == 3), output.view_mut()).unwrap();
        denoiser.device_mut().gpu().pipeline_count()
    });
    assert!(counts.iter().all(|&count| count == counts[0]), "{counts:?}");
}

/// Validates each pass as WGSL, and counts them.
#[derive(Default)]
struct Validator(usize);

impl Device for Validator {
    type Image<'a> = View<'a>;
    type Target<'a> = ViewMut<'a>;

    fn run(&mut self, plan: &Plan<'_>, _: &[View<'_>], _: ViewMut<'_>) -> Result<()> {
        let mut graph = Graph::default();
        for pass in plan.passes() {
            pass.record(&mut graph);
            let binding = |image: u8| {
                let usage = graph.nodes.iter().find_map(|node| match *node {
                    Node::Texel(read, ..) if read == image => Some(Usage::Sampled),
                    Node::Store(written, ..) if written == image => Some(Usage::Write("rgba16float")),
                    _ => None,
                });
                Some(Binding { image, usage: usage?, shift: Shift::Ring, saturate: true })
            };
            let bindings: Vec<_> = (0..plan.images().len() as u8).filter_map(binding).collect();
            let module = naga::front::wgsl::parse_str(&wgsl::shader(&graph, &bindings)).expect(pass.name);
            let mut validator =
                naga::valid::Validator::new(naga::valid::ValidationFlags::all(), naga::valid::Capabilities::empty());
            validator.validate(&module).expect(pass.name);
            self.0 += 1;
        }
        Ok(())
    }

    fn memory(&self) -> usize {
        0
    }
}

#[test]
fn every_kernel_is_valid_wgsl() {
    let (frame, mut output) = (rendered(0, RENDER, true), Image::<u8>::new(OUTPUT, 4).unwrap());
    let upscalers: [Box<dyn Upscaler<Validator>>; 4] = [
        Box::new(Temporal::on(Validator::default()).preset(Preset::Fast)),
        Box::new(Temporal::on(Validator::default()).sharpness(0.5).unwrap()),
        Box::new(Denoiser::on(Validator::default())),
        Box::new(Spatial::on(Validator::default()).sharpness(0.5).unwrap()),
    ];
    for mut upscaler in upscalers {
        upscaler.upscale(&frame.frame(), output.view_mut()).unwrap();
        assert!(upscaler.device_mut().0 >= 4);
    }
}

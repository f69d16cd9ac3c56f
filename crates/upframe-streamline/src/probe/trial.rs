//! Runs one feature, with the right and the wrong signs, beside Upframe's upscalers on a built-in scene.

use upframe::gpu::Texture;
use upframe::streamline::Options;
use upframe::{BufferKind, Denoiser, Feature, Frame, FrameSettings, Gpu, Image, Mode, Plan, Result, Size};
use upframe::{Spatial, Temporal, Upscaler};
use upframe_scenes::{Rendered, Scene, measure};

use super::transfer;
use crate::{Dlss, DlssFeature, Streamline};

pub const MODE: Mode = Mode::Performance;

/// How DLSS is misled, if it is.
type Twist = fn(&mut FrameSettings);
const WRONG: [(&str, Twist); 2] = [
    ("DLSS, jitter negated", |settings| {
        let jitter = &mut settings.jitter_offset;
        (jitter.x, jitter.y) = (-jitter.x, -jitter.y);
    }),
    ("DLSS, motion negated", |settings| settings.motion.forwards = true),
];

/// One method's last frame, and its mean squared error.
pub struct Outcome {
    pub name: &'static str,
    pub picture: Image,
    pub error: f64,
}

pub struct Trial {
    pub plan: Plan,
    pub truth: Image,
    pub dlss: Outcome,
    pub misled: Vec<Outcome>,
    pub ours: Vec<Outcome>,
}

pub fn run<F: DlssFeature>(streamline: &Streamline, output: Size) -> Result<Trial> {
    let dlss = || Dlss::<F>::new(streamline, Options::new(MODE, output));
    let (plan, last, noisy) = (*dlss()?.plan(), Scene::FRAMES - 1, F::FEATURE == Feature::RayReconstruction);
    let scene = if noisy { Scene::room() } else { Scene::showcase() };
    let render = |index: u32| {
        let jitter = plan.jitter(index.into());
        if noisy { scene.path_trace(index, plan.render, jitter, 1) } else { scene.render(index, plan.render, jitter) }
    };
    let frames = (0..=last).map(|index| upload(streamline, &render(index))).collect::<Result<Vec<_>>>()?;
    let truth = if noisy { scene.path_truth(last, output, 64) } else { scene.truth(last, output, 16) };

    let play = |name, upscaler: &mut dyn Upscaler<Gpu>, twist: Twist| -> Result<Outcome> {
        let result = transfer::output(streamline, output);
        for frame in &frames {
            let (mut textures, mut commands) = (frame.frame()?, Vec::new());
            twist(&mut textures.settings);
            upscaler.upscale(&textures, Texture::new(&result)?.target(&mut commands))?;
            streamline.queue().submit(commands);
        }
        let picture = transfer::download(streamline, &result)?;
        Ok(Outcome { name, error: measure::mse(&picture, &truth)?, picture })
    };
    let play_dlss = |(name, twist)| {
        let mut dlss = dlss()?;
        let outcome = play(name, &mut dlss, twist)?;
        dlss.confirm().map(|()| outcome)
    };
    let (dlss, misled) = (play_dlss(("DLSS", |_| ()))?, WRONG.into_iter().map(play_dlss).collect::<Result<_>>()?);

    let gpu = || streamline.0.gpu.share();
    let mut ours: Vec<Box<dyn Upscaler<Gpu>>> = vec![Box::new(Spatial::on(gpu())), Box::new(Temporal::on(gpu()))];
    if noisy {
        ours.push(Box::new(Denoiser::on(gpu())));
    }
    let ours = ours.into_iter().map(|mut ours| play(ours.name(), &mut *ours, |_| ())).collect::<Result<_>>()?;
    Ok(Trial { plan, truth, dlss, misled, ours })
}

/// A frame on the GPU.
struct Uploaded {
    textures: Vec<(BufferKind, wgpu::Texture)>,
    settings: FrameSettings,
}

impl Uploaded {
    fn frame(&self) -> Result<Frame<Texture<'_>>> {
        let tags = self.textures.iter().map(|(kind, texture)| Ok((*kind, Texture::new(texture)?.without_alpha())));
        let mut frame = Frame::from_tags(tags.collect::<Result<Vec<_>>>()?)?;
        frame.settings = self.settings;
        Ok(frame)
    }
}

/// Uploads a frame with the depth buffer that a rasteriser would have, which Super Resolution needs.
fn upload(streamline: &Streamline, rendered: &Rendered) -> Result<Uploaded> {
    let (projection, [_, far]) = (rendered.camera.projection, rendered.camera.depth.ends());
    let depth = Image::from_fn(rendered.depth.size(), |x, y| {
        let distance = rendered.depth.pixel(x, y)[0];
        let depth = projection.project_point3([0.0, 0.0, distance * projection.z_axis.w.signum()].into()).z;
        [if distance.is_finite() { depth.clamp(0.0, 1.0) } else { far }]
    });
    let mut frame = rendered.frame().depth(depth.view());
    frame.remove(BufferKind::LinearDepth);
    let textures = frame.buffers().map(|(kind, view)| Ok((kind, transfer::upload(streamline, *view)?)));
    Ok(Uploaded { textures: textures.collect::<Result<_>>()?, settings: frame.settings })
}

//! One view of the scene: what an engine does for an upscaler at each new size, and in each frame.

use upframe::gpu::Texture;
use upframe::{CameraJitter, Feature, Frame, Gpu, Mode, MotionConvention, Plan, Result, Size};
use upframe::{Spatial, Temporal, Upscaler};
use upframe_streamline::best;
use wgpu::TextureUsages as Usages;

use crate::graphics::{Graphics, texture};
use crate::scene::{self, Scene, Shot};

#[derive(Clone, Copy)]
pub enum Method {
    Best,
    Temporal,
    Spatial,
    /// No upscaler, to compare with: the small picture is stretched.
    Bilinear,
}

pub struct View {
    pub description: String,
    upscaler: Option<Box<dyn Upscaler<Gpu>>>,
    plan: Plan,
    /// Whether the upscaler adds frames up, and so gains from jitter and from sharper textures.
    accumulates: bool,
    /// Colour, motion and depth, at the render size.
    targets: [wgpu::Texture; 3],
    output: wgpu::Texture,
    index: u64,
    last_seconds: Option<f32>,
}

impl View {
    pub fn new(graphics: &Graphics, method: Method, mode: Mode, output: Size) -> Result<Self> {
        let (gpu, plan) = (&graphics.gpu, Plan::new(mode, output)?);
        let named = |name| format!("{name}, {} to {output}", plan.render);
        let (description, plan, upscaler): (_, _, Option<Box<dyn Upscaler<Gpu>>>) = match method {
            Method::Best => {
                let choice = best(&graphics.streamline, gpu, Feature::SuperResolution, mode, output)?;
                (choice.to_string(), choice.plan, Some(choice.upscaler))
            }
            Method::Temporal => (named("temporal"), plan, Some(Box::new(Temporal::on(gpu.share())))),
            Method::Spatial => (named("spatial"), plan, Some(Box::new(Spatial::on(gpu.share())))),
            Method::Bilinear => (named("bilinear"), plan, None),
        };
        let create = |size, format, usage| graphics.device.create_texture(&texture(size, format, usage));
        Ok(Self {
            description,
            upscaler,
            plan,
            accumulates: matches!(method, Method::Best | Method::Temporal),
            targets: scene::FORMATS.map(|format| create(plan.render, format, Usages::RENDER_ATTACHMENT)),
            output: create(output, wgpu::TextureFormat::Rgba16Float, Usages::STORAGE_BINDING),
            index: 0,
            last_seconds: None,
        })
    }

    /// Renders and upscales one frame, and returns it in linear light.
    pub fn render(&mut self, graphics: &Graphics, scene: &Scene, seconds: f32) -> Result<&wgpu::Texture> {
        let (plan, last_seconds) = (self.plan, self.last_seconds.replace(seconds).unwrap_or(seconds));
        let (jitter, mip_bias) =
            if self.accumulates { (plan.jitter(self.index), plan.mip_bias) } else { (CameraJitter::default(), 0.0) };
        self.index += 1;

        // Only the rasteriser's matrix carries jitter. The motion vectors' matrices and the upscaler's camera do not.
        let [camera, last_camera] = [seconds, last_seconds].map(|seconds| scene::camera(seconds, plan.output));
        let shot = Shot {
            jittered: jitter.apply(camera.projection, plan.render) * camera.view,
            now: camera.projection * camera.view,
            before: last_camera.projection * last_camera.view,
            seconds: [seconds, last_seconds],
            mip_bias,
        };
        // A list of command buffers suits every upscaler. Upframe's own can also record into your encoder.
        let mut commands = vec![scene.draw(graphics, &shot, &self.targets)];

        let [colour, motion, depth] = &self.targets;
        if let Some(upscaler) = &mut self.upscaler {
            let frame = Frame::new(Texture::new(colour)?.without_alpha())
                .depth(Texture::new(depth)?)
                .motion(Texture::new(motion)?)
                .motion_convention(MotionConvention::CLIP_VELOCITY)
                .jitter(jitter)
                .camera(camera);
            upscaler.upscale(&frame, Texture::new(&self.output)?.target(&mut commands))?;
        }
        graphics.queue.submit(commands);
        Ok(if self.upscaler.is_some() { &self.output } else { colour })
    }
}

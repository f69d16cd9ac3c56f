//! One viewport of a DLSS feature, as an [`Upscaler`].

#![expect(unsafe_code, reason = "the FFI layer")]

use upframe::gpu::{Commands, Target, Texture};
use upframe::streamline::{Constants, Options};
use upframe::{BufferKind, Camera, Describe, Device, Error, Feature, Frame, Gpu, Needs, Plan, Result, Size, Upscaler};

use crate::session::Evaluation;
use crate::tags::{self, StandIns};
use crate::{Streamline, abi, log};

/// [`SuperResolution`](upframe::streamline::SuperResolution) or
/// [`RayReconstruction`](upframe::streamline::RayReconstruction).
pub trait DlssFeature: abi::Plugin {}

impl<F: abi::Plugin> DlssFeature for F {}

/// DLSS for one view. Up to four can exist at once.
///
/// Its target must record into a list of command buffers, and each frame must hold a camera. The output's size comes
/// from the target, and Ray Reconstruction's view matrices from the camera.
pub struct Dlss<F: DlssFeature> {
    viewport: u32,
    options: Options<F>,
    plan: Plan,
    stand_ins: StandIns,
    live: Option<Live<F>>,
    streamline: Streamline,
}

/// What NVIDIA's runtime has made for the viewport.
struct Live<F: DlssFeature> {
    recipe: Recipe<F>,
    /// The log's end before the first evaluation.
    since: log::Mark,
    camera: Option<Camera>,
}

/// All that is fixed when DLSS is created. Streamline either ignores a change or leaks the old one, so we free it first.
#[derive(PartialEq)]
struct Recipe<F: DlssFeature> {
    options: Options<F>,
    depth: BufferKind,
    depth_inverted: bool,
    motion_jittered: bool,
    motion_at_output_size: bool,
    has_exposure: bool,
    /// Only Ray Reconstruction starts again at each render size.
    render: Option<Size>,
}

impl<F: DlssFeature> Dlss<F> {
    /// Takes a viewport, and asks the plugin what size to render at. The first frame allocates.
    pub fn new(streamline: &Streamline, options: Options<F>) -> Result<Self> {
        let plan = plan(streamline, &options)?;
        let (viewport, stand_ins) = (streamline.0.claim(F::FEATURE)?, StandIns::new(streamline.0.gpu.share()));
        Ok(Self { viewport, options, plan, stand_ins, live: None, streamline: streamline.clone() })
    }

    /// How to render: the plugin's optimal settings, checked.
    pub fn plan(&self) -> &Plan {
        &self.plan
    }

    /// The options.
    pub fn options(&self) -> &Options<F> {
        &self.options
    }

    /// Changes the options and the plan. Unless only exposure changed, the next frame waits for the GPU and loses the
    /// history.
    pub fn set_options(&mut self, options: Options<F>) -> Result<()> {
        self.plan = plan(&self.streamline, &options)?;
        self.options = options;
        Ok(())
    }

    /// Waits a moment for Streamline's log, and reports an evaluation that failed although its call succeeded.
    ///
    /// Each frame reports such a failure of an earlier one, so call this only after the last.
    pub fn confirm(&self) -> Result<()> {
        log::settle();
        self.live.as_ref().map_or(Ok(()), |live| self.check_log(live.since))
    }

    fn check_log(&self, since: log::Mark) -> Result<()> {
        if !log::failed_since(since) {
            return Ok(());
        }
        let why = Error::Device(format!("{} failed, as only its log tells:{}", F::NAME, log::problems_since(since)));
        self.streamline.0.lock().session.stop(F::FEATURE, &why);
        Err(why)
    }

    /// The buffers that DLSS is given: those that it reads, and the output.
    fn given<'a>(&self, frame: &Frame<Texture<'a>>, output: Texture<'a>) -> Frame<Texture<'a>> {
        let mut given = Frame::new(*frame.colour()).with(BufferKind::OutputColour, output);
        for (kind, texture) in frame.buffers() {
            let spare = matches!(kind, BufferKind::Depth | BufferKind::LinearDepth) && kind != F::depth_kind(frame);
            if self.needs().reads(kind) && !spare {
                given.set(kind, *texture);
            }
        }
        given
    }

    fn evaluate(
        &mut self,
        given: &Frame<Texture<'_>>,
        exposure: Option<f32>,
        (options, constants): (&abi::AnyOptions, &abi::Constants),
        list: &mut Vec<wgpu::CommandBuffer>,
    ) -> Result<()> {
        let (runtime, feature, viewport) = (&*self.streamline.0, F::FEATURE, self.viewport);
        let (device, route) = (&runtime.opened.device, &runtime.opened.route);
        let mut encoder = device.create_command_encoder(&Default::default());
        let tags = self.stand_ins.tags(given, exposure, &mut encoder)?;
        let gone =
            || Error::invalid("texture", "one that is destroyed or of another device", "one of Streamline's device");
        let resources = tags.iter().map(|tag| route.resource(tag).ok_or_else(gone)).collect::<Result<Vec<_>>>()?;
        let raw: Vec<_> = tags.iter().zip(&resources).map(|(tag, resource)| tag.pointing_to(resource)).collect();
        runtime.initialiser.prepare(&tags, &mut encoder);

        let keep = Box::new((tags, runtime.lock().lease(viewport)));
        let since = self.live.is_none().then(log::mark);
        let mut record = |commands| {
            let evaluation = Evaluation { feature, viewport, options, constants, tags: &raw };
            let mut state = runtime.lock();
            // SAFETY: the route gives an open command buffer that runs after the transitions, and holds on to `keep`.
            unsafe { state.session.evaluate(&evaluation, commands) }
                .inspect_err(|why| state.session.stop(feature, why))?;
            drop(state);
            // Most failures come at creation, which is slow anyway: wait for the log, to blame the right frame.
            since.map_or(Ok(()), |since| {
                log::settle();
                self.check_log(since)
            })
        };
        route.run(list, vec![encoder.finish()], &mut record, keep)
    }
}

fn plan<F: DlssFeature>(streamline: &Streamline, options: &Options<F>) -> Result<Plan> {
    options.mode.render_scale()?;
    options.feature.needs().check_sizes(options.output, options.output)?;
    streamline.optimal_settings(options)?.plan(options.output)
}

impl<F: DlssFeature> Upscaler<Gpu> for Dlss<F> {
    fn name(&self) -> &'static str {
        F::NAME
    }

    fn needs(&self) -> &'static Needs {
        self.options.feature.needs()
    }

    fn supports(&self, feature: Feature) -> bool {
        feature == F::FEATURE
    }

    fn upscale(&mut self, frame: &Frame<Texture<'_>>, output: Target<'_>) -> Result<()> {
        self.streamline.support(F::FEATURE)?;
        self.live.as_ref().map_or(Ok(()), |live| self.check_log(live.since))?;
        let Target { texture: output, commands: Commands::List(list) } = output else {
            return Err(Error::invalid("commands", "an encoder", "a list of command buffers for DLSS"));
        };
        let (settings, render) = (&frame.settings, frame.colour().info().size);
        let options = Options { output: output.info().size, ..self.options };
        options.check_frame(frame, output.info())?;
        let given = self.given(frame, output);
        tags::check(&given, options.hdr)?;
        let plan = if options.output == self.plan.output { self.plan } else { plan(&self.streamline, &options)? };
        plan.check_render_size(render)?;

        let has_buffer = frame.get(BufferKind::Exposure).is_some();
        let exposure = settings.exposure.filter(|_| !has_buffer && F::FEATURE == Feature::SuperResolution);
        let recipe = Recipe {
            options: Options { pre_exposure: 1.0, exposure_scale: 1.0, ..F::with_view(options, &Default::default()) },
            depth: F::depth_kind(frame),
            depth_inverted: settings.resolved_depth_encoding() == upframe::DepthEncoding::Reversed,
            motion_jittered: settings.motion.jittered,
            motion_at_output_size: settings.motion.at_output_size,
            has_exposure: has_buffer || exposure.is_some(),
            render: (F::FEATURE == Feature::RayReconstruction).then_some(render),
        };
        let kept = self.live.as_ref().filter(|live| live.recipe == recipe);
        let constants = Constants::new(settings, kept.and_then(|live| live.camera.as_ref()), render, options.output)?;
        let now = Options { pre_exposure: options.pre_exposure * settings.pre_exposure, ..options };
        let now = F::with_view(now, &settings.camera.map(|camera| camera.view).unwrap_or_default());
        now.check()?;

        let since = kept.map(|live| live.since);
        if since.is_none() && self.live.is_some() {
            self.streamline.0.restart(F::FEATURE, self.viewport)?;
            self.live = None;
        }
        let since = since.unwrap_or_else(log::mark);
        self.evaluate(&given, exposure, (&F::fill(&now), &(&constants).into()), list)?;
        (self.options, self.plan, self.live) = (options, plan, Some(Live { recipe, since, camera: settings.camera }));
        Ok(())
    }

    /// The plugin's own estimate, and our stand-in textures.
    fn memory(&self) -> usize {
        let ask = |_| self.streamline.0.lock().session.memory(F::FEATURE, self.viewport).ok();
        let theirs = self.live.as_ref().and_then(ask).unwrap_or(0);
        theirs as usize + self.stand_ins.memory() + self.stand_ins.runner.device.memory()
    }

    fn device_mut(&mut self) -> &mut Gpu {
        &mut self.stand_ins.runner.device
    }
}

impl<F: DlssFeature> Drop for Dlss<F> {
    fn drop(&mut self) {
        self.streamline.0.release(self.viewport);
    }
}

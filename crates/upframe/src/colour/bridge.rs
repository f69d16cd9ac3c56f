//! The bridge's state, the checks of its images, and the order of its passes.

use upframe_core::{BufferKind, Describe, Encoding, Error, Frame, Image, ImageInfo, Result, Size, View, ViewMut};
use upframe_kernel::{CopyPixels, Cpu, Device, Inputs, Plan, Precision, Runner, Slot};

use super::resample::MAX_RATIO;
use super::resolve::{Exchange, Resolve};
use super::views::{Comparison, Inspect};
use super::workspace::{HELD, Transfer, colour_size, whole};
use super::{Compare, DebugView, HostDevice, Model, Options, Scan, WhiteSource, encode, white};

/// Shows frames to an image model, and brings its answers back. Each view needs its own.
///
/// Of a [`Frame`] it reads the colour, the exposure and the pre-exposure.
pub struct Bridge<D: Device = Cpu> {
    runner: Runner<D>,
    scan: Scan,
    state: State,
    /// The proxy of [`Bridge::enhance`], kept for its memory.
    proxy: Option<Image>,
}

/// What plans are built from. A call works on a copy, so one that fails changes nothing.
#[derive(Clone, Copy, Default)]
struct State {
    options: Options,
    white: white::Memory,
    /// The white point as far as the host knows it.
    known: f32,
    holds: bool,
    held: Option<ImageInfo>,
}

impl Bridge {
    /// On the CPU, with the default options.
    pub fn new() -> Self {
        Self::on(Cpu::new())
    }
}

impl Default for Bridge {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: Device> Bridge<D> {
    /// On `device`, with the default options.
    pub fn on(device: D) -> Self {
        Self { runner: Runner::new(device), scan: Scan::default(), state: State::default(), proxy: None }
    }

    /// Sets the options, if they pass [`Options::check`].
    pub fn with_options(mut self, options: Options) -> Result<Self> {
        self.set_options(options)?;
        Ok(self)
    }

    /// Changes the options, if they pass [`Options::check`]. A new white source forgets the last good exposure.
    pub fn set_options(&mut self, options: Options) -> Result<()> {
        options.check()?;
        self.state.white.has_exposure &= options.white_source == self.state.options.white_source;
        self.state.options = options;
        Ok(())
    }

    /// The options in force.
    pub fn options(&self) -> Options {
        self.state.options
    }

    /// With `true`, the next frame and its white point stand in for all later frames of its size and format, so that
    /// settings can be compared on one picture.
    pub fn hold(&mut self, hold: bool) {
        self.state.holds = hold;
        self.state.held = self.state.held.filter(|_| hold);
    }

    /// The scan behind [`WhiteSource::Scan`]. Give it each frame's candidates before [`Bridge::encode`].
    pub fn scan_mut(&mut self) -> &mut Scan {
        &mut self.scan
    }

    /// Anchors the scan's reading to the white point in force, and resets the scan's trim to 1.
    pub fn anchor_now(&mut self) -> Result<()> {
        let options = &mut self.state.options;
        if options.white_source == WhiteSource::Exposure {
            return Err(Error::invalid("white source", options.white_source, "scan or manual, to set an anchor,"));
        }
        self.scan.anchor(white::on_host(options, &self.scan))?;
        options.scan_trim = 1.0;
        Ok(())
    }

    /// Writes the picture that the model is to see: sRGB codes, whatever encoding `proxy` declares, with an alpha of 1.
    ///
    /// The size of `proxy` is the model's, usually [`Options::model_size`].
    pub fn encode(&mut self, frame: &Frame<D::Image<'_>>, proxy: D::Target<'_>) -> Result<()> {
        check_proxy(check_frame(frame)?, &proxy)?;
        let mut state = self.begin();
        self.runner.run(proxy, |plan, inputs| {
            let frame = bind(frame, plan, inputs);
            state.encode(plan, &frame);
        })?;
        self.state = state;
        Ok(())
    }

    /// Writes the frame with the model's edit to `output`, which has the frame's size.
    ///
    /// `proxy` is what the model received, after any rounding, and `answer` has its size or is an enlargement of it.
    /// Both are read as sRGB codes. The call stands alone: another bridge with the same options may have encoded.
    pub fn resolve<'a>(
        &mut self,
        frame: &Frame<D::Image<'a>>,
        proxy: D::Image<'a>,
        answer: D::Image<'a>,
        output: D::Target<'_>,
    ) -> Result<()> {
        let size = check_output(frame, &output)?;
        check_answer(check_proxy(size, &proxy)?, &answer)?;
        let mut state = self.begin();
        self.runner.run(output, |plan, inputs| {
            let frame = bind(frame, plan, inputs);
            let exchange = Exchange { proxy: inputs.add(plan, proxy), answer: inputs.add(plan, answer) };
            state.resolve(plan, &frame, exchange);
        })?;
        self.state = state;
        Ok(())
    }

    /// Bytes of working memory that it holds.
    pub fn memory(&self) -> usize {
        self.runner.device.memory() + self.proxy.as_ref().map_or(0, |proxy| size_of_val(proxy.samples()))
    }

    /// Its device.
    pub fn device_mut(&mut self) -> &mut D {
        &mut self.runner.device
    }

    fn begin(&self) -> State {
        State { known: white::on_host(&self.state.options, &self.scan), ..self.state }
    }
}

impl<D: HostDevice> Bridge<D> {
    /// Encodes `frame` at the model scale, runs `model`, and resolves its answer into `output`.
    pub fn enhance(
        &mut self,
        frame: &Frame<View<'_>>,
        model: &mut (impl Model + ?Sized),
        output: ViewMut<'_>,
    ) -> Result<()> {
        let size = self.state.options.model_size(check_output(frame, &output)?)?;
        let mut proxy = match self.proxy.take().filter(|proxy| proxy.size() == size) {
            Some(proxy) => proxy,
            None => Image::new(size, 3)?.with_encoding(Encoding::Srgb),
        };
        self.encode(frame, proxy.view_mut())?;
        self.runner.device.wait(proxy.view_mut())?;
        let answer = model.run(&proxy)?;
        self.resolve(frame, proxy.view(), answer.view(), output)?;
        self.proxy = Some(proxy);
        Ok(())
    }

    /// The white point of the last frame, if there was one. On a GPU this waits for a readback.
    pub fn white_point(&mut self) -> Result<Option<f32>> {
        let mut white = Image::new(Size::ONE, 1)?;
        let Some(memory) = Some(self.state.white).filter(|_| self.state.known > 0.0) else { return Ok(None) };
        self.runner.run(white.view_mut(), |plan, _| read_back(plan, memory))?;
        self.runner.device.wait(white.view_mut())?;
        Ok(Some(white.samples()[0]))
    }
}

fn read_back(plan: &mut Plan<'_>, memory: white::Memory) {
    let from = memory.last(plan);
    plan.pass(CopyPixels { from, to: plan.output() });
}

fn bind<I: Describe + Copy>(frame: &Frame<I>, plan: &mut Plan<'_>, inputs: &mut Inputs<I>) -> Frame<Slot> {
    let mut bound = Frame::new(inputs.add(plan, *frame.colour()));
    bound.settings = frame.settings;
    frame.get(BufferKind::Exposure).inspect(|&&image| bound.set(BufferKind::Exposure, inputs.add(plan, image)));
    bound
}

fn check_frame<I: Describe>(frame: &Frame<I>) -> Result<Size> {
    let pre_exposure = frame.settings.pre_exposure;
    if !(pre_exposure.is_finite() && pre_exposure > 0.0) {
        return Err(Error::invalid("pre-exposure", pre_exposure, "a finite, positive number"));
    }
    match frame.get(BufferKind::Exposure).map(|image| image.info().size) {
        Some(size) if size != Size::ONE => Err(Error::invalid(BufferKind::Exposure, size, "1x1")),
        _ => colour_size("frame", frame.colour()),
    }
}

pub(super) fn check_output<I: Describe>(frame: &Frame<I>, output: &impl Describe) -> Result<Size> {
    let (size, found) = (check_frame(frame)?, colour_size("output", output)?);
    if found == size { Ok(size) } else { Err(Error::invalid("output size", found, format!("{size} (the frame's)"))) }
}

/// Whether `large` is `small` times 1 to [`MAX_RATIO`], to within a pixel of `small`.
fn enlarges(large: Size, small: Size) -> bool {
    let [[w, h], [width, height]] = [small, large].map(<[u32; 2]>::from);
    let alike = (width * h).abs_diff(height * w) <= width + height;
    small.fits_in(large) && alike && width <= MAX_RATIO * w && height <= MAX_RATIO * h
}

fn check_proxy(frame: Size, proxy: &impl Describe) -> Result<Size> {
    let size = colour_size("proxy", proxy)?;
    if enlarges(frame, size) || enlarges(size, frame) {
        return Ok(size);
    }
    Err(Error::invalid(
        "proxy size",
        size,
        format!("the frame's {frame}, or that scaled by at most {MAX_RATIO} either way,"),
    ))
}

pub(super) fn check_answer(proxy: Size, answer: &impl Describe) -> Result<()> {
    let size = colour_size("answer", answer)?;
    if enlarges(size, proxy) {
        return Ok(());
    }
    Err(Error::invalid("answer size", size, format!("the proxy's {proxy}, or that enlarged up to {MAX_RATIO} times,")))
}

impl State {
    /// Returns the frame's colour as stored, or the held one, and the white point.
    fn enter(&mut self, plan: &mut Plan<'_>, frame: &Frame<Slot>) -> (Slot, Slot) {
        let colour = *frame.colour();
        self.white.frozen = self.held == Some(colour.info());
        let white = self.white.decide(plan, frame, &self.options, self.known);
        if !self.holds {
            return (colour, white);
        }
        let held = plan.kept(HELD, colour.size(), Precision::Float);
        if self.held.replace(colour.info()) != Some(colour.info()) {
            plan.pass(CopyPixels { from: colour, to: held });
        }
        (held, white)
    }

    /// What the arithmetic works on: light, or in passthrough the stored values.
    fn working(&self, plan: &mut Plan<'_>, stored: Slot, is_srgb: bool) -> Slot {
        if !is_srgb || self.options.passthrough {
            return stored;
        }
        let to = whole(plan, stored.size());
        plan.pass(Transfer { from: stored, to, encodes: false, white: 1.0 });
        to
    }

    fn encode(&mut self, plan: &mut Plan<'_>, frame: &Frame<Slot>) {
        let (stored, white) = self.enter(plan, frame);
        let light = self.working(plan, stored, frame.colour().is_srgb());
        encode::build(plan, light, white, self.options);
    }

    fn resolve(&mut self, plan: &mut Plan<'_>, frame: &Frame<Slot>, exchange: Exchange) {
        let (stored, white) = self.enter(plan, frame);
        let (options, output, is_srgb) = (self.options, plan.output(), frame.colour().is_srgb());
        // A finished picture that is labelled linear is not encoded a second time.
        let stored_codes = is_srgb || options.passthrough && output.is_srgb();
        let plain = options.debug == DebugView::Off && options.compare == Compare::Off;
        if !options.apply || options.detail == 0.0 && plain {
            return deliver(plan, stored, stored_codes);
        }

        let (frame, size) = (self.working(plan, stored, is_srgb), output.size());
        let codes = options.passthrough && stored_codes;
        let to = if codes == output.is_srgb() { output } else { plan.local(size, 4, Precision::Float) };
        let reduced = exchange.proxy.size().pixels() < size.pixels();
        if options.debug != DebugView::Off {
            let exchange = exchange.at_size(plan, size, options.filter);
            plan.pass(Inspect { frame, exchange, options, to });
        } else {
            let mut result = frame;
            if options.detail > 0.0 {
                result = if plain { to } else { whole(plan, size) };
                let exchange = exchange.at_size(plan, size, options.filter);
                plan.pass(Resolve { frame, white, exchange, reduced, options, to: result });
            }
            if !plain {
                plan.pass(Comparison { frame, result, white, options, to });
            }
        }
        if to != output {
            deliver(plan, to, codes);
        }
    }
}

/// Copies a picture to the output. It holds sRGB `codes` or light, and is converted if the output holds the other.
fn deliver(plan: &mut Plan<'_>, from: Slot, codes: bool) {
    let to = plan.output();
    if codes == to.is_srgb() {
        plan.pass(CopyPixels { from, to });
    } else {
        plan.pass(Transfer { from, to, encodes: !codes, white: 1.0 });
    }
}

//! Suggests a white point from what a frame shows.

use std::collections::VecDeque;

use upframe_core::{Describe, Error, Frame, Image, Result, Size, View};
use upframe_kernel::{Cpu, Device, Kernel, Machine, Plan, Real, Runner, Slot, Vector, convert, each};

use super::HostDevice;
use super::workspace::{colour_size, whole};
use crate::pixel::from_srgb;
use crate::pixel::luminance;

const SIDE: u32 = 64;
const TILES: Size = Size::fixed(SIDE, SIDE);
/// No channel counts for more, so that sums stay finite.
const BRIGHTEST: f32 = 1e30;
/// Suggestions that steadiness looks back on, and the fewest that it needs.
const REMEMBERED: [usize; 2] = [32, 8];

/// What one frame suggests.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Reading {
    /// The mean of the tiles' mean luminances.
    pub mean_luminance: f32,
    /// The meter's white point, which puts that mean at middle grey. It follows a sequence gradually.
    pub white_point: f32,
    /// Calibrate's white point, unless the frame is nearly all black or far too bright.
    pub calibration: Option<Calibration>,
}

/// A white point from the brightest parts of a frame.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Calibration {
    /// The 90th percentile of the tiles' greatest luminances.
    pub white_point: f32,
    /// Whether enough of the frame is bright for this to mean something.
    pub usable: bool,
    /// From 0 to 1: how well the last suggestions agree. It is 0 until there are eight.
    pub steadiness: f32,
}

/// Measures input frames, never results. It follows the scenery, so a night scene reads far too low.
pub struct Meter<D: Device = Cpu> {
    runner: Runner<D>,
    passthrough: bool,
    white_point: Option<f32>,
    suggestions: VecDeque<f32>,
}

impl Meter {
    /// The size of the image of tiles.
    pub const TILES: Size = TILES;

    /// On the CPU.
    pub fn new() -> Self {
        Self::on(Cpu::new())
    }
}

impl Default for Meter {
    fn default() -> Self {
        Self::new()
    }
}

impl<D: Device> Meter<D> {
    /// On `device`.
    pub fn on(device: D) -> Self {
        Self { runner: Runner::new(device), passthrough: false, white_point: None, suggestions: VecDeque::new() }
    }

    /// Says that frames are finished pictures, to be read as stored. No calibration is then usable.
    #[must_use]
    pub fn passthrough(self, passthrough: bool) -> Self {
        Self { passthrough, ..self }
    }

    /// Writes each tile's mean and greatest luminance to the first two channels of a 64 × 64 `f32` image, for
    /// [`Meter::read`]. An infinite pixel adds nothing to the mean, and makes the greatest `f32::MAX`.
    pub fn tiles(&mut self, colour: D::Image<'_>, tiles: D::Target<'_>) -> Result<()> {
        colour_size("frame", &colour)?;
        check_tiles(&tiles)?;
        self.runner.run(tiles, |plan, inputs| {
            let colour = inputs.add(plan, colour);
            build(plan, colour, colour.is_srgb() && !self.passthrough);
        })
    }

    /// Takes the next frame's tiles. After a cut, `reset` makes the meter jump to its new value.
    pub fn read(&mut self, tiles: View<'_>, reset: bool) -> Result<Reading> {
        check_tiles(&tiles)?;
        let mut values = Image::<f32>::new(TILES, 2)?;
        convert(tiles, values.view_mut())?;
        let channel = |c| values.samples().iter().copied().skip(c).step_by(2).filter(|value| value.abs() < f32::MAX);

        let mean_luminance = (channel(0).map(f64::from).sum::<f64>() / TILES.pixels() as f64) as f32;
        let grey = 0.45_f32.powf(2.2);
        let suggested = (mean_luminance * (1.0 - grey) / grey).clamp(0.01, 10000.0);
        let white_point = self.white_point.filter(|_| !reset).map_or(suggested, |last| last + (suggested - last) / 4.0);
        self.white_point = Some(white_point);
        let calibration = self.calibrate(channel(1).filter(|&peak| peak > 1e-6).collect());
        Ok(Reading { mean_luminance, white_point, calibration })
    }

    fn calibrate(&mut self, mut peaks: Vec<f32>) -> Option<Calibration> {
        peaks.sort_by(f32::total_cmp);
        let (count, brightest) = (peaks.len(), *peaks.last()?);
        let white_point =
            Some(peaks[9 * (count - 1) / 10]).filter(|&peak| count >= 16 && peak < 1999.0)?.clamp(0.25, 1990.0);
        let bright = peaks.iter().filter(|&&peak| peak > brightest / 10.0).count();

        self.suggestions.push_front(white_point);
        self.suggestions.truncate(REMEMBERED[0]);
        let [lowest, highest] =
            [f32::min, f32::max].map(|pick| self.suggestions.iter().copied().fold(white_point, pick));
        let steadiness = if self.suggestions.len() < REMEMBERED[1] { 0.0 } else { (2.0 - highest / lowest).max(0.0) };
        Some(Calibration { white_point, usable: 5 * bright > count && !self.passthrough, steadiness })
    }
}

impl<D: HostDevice> Meter<D> {
    /// Measures the next frame: [`Meter::tiles`], then [`Meter::read`].
    pub fn measure(&mut self, frame: &Frame<View<'_>>) -> Result<Reading> {
        let mut tiles = Image::<f32>::new(TILES, 2)?;
        self.tiles(*frame.colour(), tiles.view_mut())?;
        self.runner.device.wait(tiles.view_mut())?;
        self.read(tiles.view(), frame.settings.reset)
    }
}

fn check_tiles(tiles: &impl Describe) -> Result<()> {
    let info = tiles.info();
    if info.size == TILES && info.channels >= 2 {
        return Ok(());
    }
    Err(Error::invalid("tiles", format!("{} with {} channels", info.size, info.channels), "64x64 with 2 or more"))
}

fn build(plan: &mut Plan<'_>, colour: Slot, decodes: bool) {
    let strips = whole(plan, Size::fixed(SIDE, colour.size().height()));
    plan.pass(Gather { from: colour, to: strips, axis: 0, decodes });
    plan.pass(Gather { from: strips, to: plan.output(), axis: 1, decodes: false });
}

/// The mean and the greatest along one axis of a tile: first across the colour, then down those results.
struct Gather {
    from: Slot,
    to: Slot,
    axis: usize,
    decodes: bool,
}

impl Gather {
    #[inline(always)]
    fn texel<M: Machine>(&self, m: &M, at: Vector<M::F, 2>) -> Vector<M::F, 2> {
        if self.axis == 1 {
            return m.pick(self.from, at);
        }
        let stored = m.pick::<3>(self.from, at);
        let light = each!(|c| stored[c].finite_or(0.0)).within(0.0, BRIGHTEST);
        let level = luminance(if self.decodes { each!(|c| from_srgb(light[c])) } else { light });
        let infinite: Vector<_, 3> = each!(|c| !(stored[c].is_finite() | stored[c].is_nan()) & stored[c].above(0.0));
        let infinite = infinite[0] | infinite[1] | infinite[2];
        Vector::select(infinite, Vector([m.constant(0.0), m.constant(f32::MAX)]), Vector([level; 2]))
    }
}

impl Kernel for Gather {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let (here, zero) = (m.position(), m.constant(0.0));
        let length = self.from.size().to_f32()[self.axis] / SIDE as f32;
        let start = (here[self.axis] * m.uniform(length)).floor();
        let end = ((here[self.axis] + 1.0) * m.uniform(length)).floor().max(start + 1.0);
        let (mut sum, mut greatest) = (zero, zero);
        for step in 0..length.ceil() as u32 {
            let index = start + step as f32;
            let texel = self.texel(m, each!(|i| if i == self.axis { index } else { here[i] }));
            let texel = Vector::select(index.lt(end), texel, Vector([zero; 2]));
            (sum, greatest) = (sum + texel[0], greatest.max(texel[1]));
        }
        m.store(self.to, Vector([sum / (end - start), greatest, zero, zero]));
    }
}

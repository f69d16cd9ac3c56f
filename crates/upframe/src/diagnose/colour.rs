//! Signs that colour declared as linear has been through a display transform.

use upframe_core::{Describe, Encoding, Frame, Image};

use super::still::{self, lattice};
use super::{Kind, Report};

/// Counts of pixels, over all frames whose colour is declared linear.
#[derive(Default)]
pub struct Census {
    /// The greatest finite value, and the greatest that is not the sky's.
    peak: f32,
    solid_peak: f32,
    /// Pixels that are neither black, white nor the same as the one before, and those of them on the 8-bit steps.
    varied: usize,
    eight_bit: usize,
    /// Pixels above middle grey, out of all.
    bright: usize,
    pixels: usize,
    /// Pixels at the same depth as one far away, as on a test card that faces the camera.
    level: usize,
    /// Sums of the steps in red and green from one pixel to the next: their product, and their mean square.
    together: f64,
    variation: f64,
}

impl Census {
    pub fn add(&mut self, frame: &Frame<Image>) {
        let colour = frame.colour();
        if colour.info().encoding != Encoding::Linear {
            return;
        }
        let (depth, far) = (still::depth(frame), still::far(frame));
        for (i, pixel) in colour.samples().chunks_exact(colour.channels() as usize).enumerate() {
            let peak = pixel[0].max(pixel[1]).max(pixel[2]);
            if peak > self.solid_peak && peak.is_finite() {
                self.peak = self.peak.max(peak);
                if depth.is_none_or(|(z, _)| z.samples()[i * z.channels() as usize].min(still::SKY) != far) {
                    self.solid_peak = peak;
                }
            }
        }
        let mut before = [0.0; 3];
        for (x, y) in lattice(colour.size(), 4000, 1, 0) {
            let pixel = [0, 1, 2].map(|channel| colour.pixel(x, y)[channel]);
            if !pixel.iter().all(|value| value.is_finite()) {
                continue;
            }
            self.pixels += 1;
            let distances = depth.map(|(z, _)| [z.pixel(x, y)[0], z.pixel(x / 2, y / 2)[0]]);
            self.level += usize::from(distances.is_some_and(|[a, b]| a < still::SKY && (a - b).abs() <= 1e-5 * a));
            self.bright += usize::from(pixel[1] > 0.18);
            if pixel != before && pixel[1] > 0.02 && pixel[1] < 0.98 {
                self.varied += 1;
                // Half floats hold a step to within 0.07 of it.
                self.eight_bit += usize::from(pixel.iter().all(|v| (v * 255.0 - (v * 255.0).round()).abs() < 0.07));
            }
            let [red, green] = [0, 1].map(|channel| f64::from(pixel[channel] - before[channel]));
            self.together += red * green;
            self.variation += (red * red + green * green) / 2.0;
            before = pixel;
        }
    }

    pub fn judge(&self, report: &mut Report) {
        // Light beyond white is what a display transform removes.
        if self.pixels == 0 || self.peak > 1.001 {
            return;
        }
        // A test card spans 0 to 1 by design. A scene has relief, and shading that moves the channels together.
        let shaded =
            4 * self.level < self.pixels && 4 * self.varied > self.pixels && self.together > 0.5 * self.variation;
        let sign = if self.varied > 200 && 10 * self.eight_bit > 9 * self.varied {
            "its values are the 256 steps of an 8-bit picture"
        } else if shaded && self.solid_peak > 0.95 && 2 * self.bright > self.pixels {
            "its highlights reach 1 but never pass it, and most of it is above middle grey"
        } else {
            let message = "nothing is brighter than 1, so the values do not show whether the colour is linear; make \
                           sure that it is taken before tone mapping and the sRGB curve";
            return report.cannot_tell(Kind::Colour, message);
        };
        let mend = "give the linear colour from before tone mapping and the sRGB curve, or declare the sRGB encoding";
        report
            .problem(Kind::Colour, format!("the colour is declared linear but looks display-encoded: {sign}; {mend}"));
    }
}

//! One run of the student over a clip, as a renderer might hand it over.

use anyhow::Result;
use fastrand::Rng;
use upframe::{BufferKind, Image};

use crate::Student;
use crate::clip::{Clip, SIZE};
use crate::loss::{Shown, loss};

pub struct Lesson {
    clip: usize,
    /// The scored frame at which it cuts to another clip without saying so, and that clip.
    cut: Option<(usize, usize)>,
    /// The display's exposure, as a multiple of the clip's own.
    shown: f32,
    /// The filter's exposure, as a multiple of the display's.
    declared: f32,
    /// Guides that the renderer lacks.
    withheld: &'static [BufferKind],
}

impl Lesson {
    pub fn plain(clip: usize) -> Self {
        Self { clip, cut: None, shown: 1.0, declared: 1.0, withheld: &[] }
    }

    pub fn draw(clips: usize, rng: &mut Rng) -> Self {
        use BufferKind::{Roughness, SpecularHitDistance};
        Self {
            clip: rng.usize(..clips),
            cut: (rng.f32() < 0.12).then(|| (rng.usize(5..11), rng.usize(..clips))),
            shown: (2.0 * rng.f32() - 1.0).exp2(),
            declared: (3.0 * rng.f32() - 1.5).exp2(),
            withheld: if rng.f32() < 0.15 { &[Roughness, SpecularHitDistance] } else { &[] },
        }
    }

    /// The loss, and its gradient in each scored frame's values.
    pub fn run(&self, student: &mut Student, weights: &[f32], clips: &[Clip]) -> Result<(f32, Vec<Vec<f32>>)> {
        student.weights_mut().copy_from_slice(weights);
        let (upscaler, first) = (student.upscaler(), &clips[self.clip]);
        let (mut shown, mut age) = (Vec::new(), 0);
        for t in 0..first.frames.len() {
            let scored = t.checked_sub(first.lead_in);
            let cut = self.cut.filter(|cut| scored.is_some_and(|scored| scored >= cut.0));
            let clip = cut.map_or(first, |cut| &clips[cut.1]);
            let mut frame = clip.frames[t + clip.lead_in - first.lead_in].frame().reset(t == 0);
            self.withheld.iter().for_each(|&kind| _ = frame.remove(kind));
            frame.settings.exposure = Some(first.gain * self.shown * self.declared);
            if t <= first.lead_in {
                upscaler.device_mut().cut();
            }
            let mut result = Image::new(SIZE, 3)?;
            upscaler.upscale(&frame, result.view_mut())?;
            // The first frames of a shot are the worst by far, and would drown the rest.
            age = if cut.is_some_and(|cut| scored == Some(cut.0)) { 1 } else { age + 1 };
            if let Some(scored) = scored {
                let weight = (age as f32 / 7.0).min(1.0);
                shown.push(Shown { result, truth: &clip.truth[scored], gain: clip.gain * self.shown, weight });
            }
        }
        Ok(loss(&shown))
    }

    /// The loss, and its gradient in the weights.
    pub fn learn(&self, student: &mut Student, weights: &[f32], clips: &[Clip]) -> Result<(f32, Vec<f32>)> {
        let (loss, gradients) = self.run(student, weights, clips)?;
        let tape = student.upscaler().device_mut();
        for (n, gradient) in gradients.iter().enumerate() {
            for (texel, rgb) in tape.output_gradient(n).iter_mut().zip(gradient.chunks(3)) {
                texel[..3].copy_from_slice(rgb);
            }
        }
        Ok((loss, tape.backward(weights.len())))
    }
}

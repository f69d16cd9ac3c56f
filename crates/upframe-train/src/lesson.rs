//! One run of the student over a clip, as a renderer might hand it over.

use anyhow::Result;
use fastrand::Rng;
use upframe::{BufferKind, Image};

use crate::clip::Clip;
use crate::loss::{Shown, loss};
use crate::student::Student;

/// Frames before the first scored one that the gradient still reaches.
const TRACED_LEAD_IN: usize = 4;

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

    pub fn draw(clips: &[Clip], rng: &mut Rng) -> Self {
        use BufferKind::{LinearDepth, Motion, Roughness, SpecularAlbedo, SpecularHitDistance};
        Self {
            clip: rng.usize(..clips.len()),
            cut: (rng.f32() < 0.15).then(|| (rng.usize(2..11), rng.usize(..clips.len()))),
            shown: (2.0 * rng.f32() - 1.0).exp2(),
            declared: (3.0 * rng.f32() - 1.5).exp2(),
            withheld: match rng.u32(..20) {
                0..4 => &[SpecularAlbedo, Roughness, SpecularHitDistance],
                4 => &[Roughness, SpecularHitDistance],
                5 => &[SpecularAlbedo, Roughness, SpecularHitDistance, LinearDepth, Motion],
                _ => &[],
            },
        }
    }

    /// The loss, and its gradient in each scored frame's values.
    pub fn run(&self, student: &mut Student, weights: &[f32], clips: &[Clip]) -> Result<(f32, Vec<Vec<f32>>)> {
        let (upscaler, first) = (student.with(weights), &clips[self.clip]);
        let (mut shown, mut age) = (Vec::new(), 0);
        for t in 0..first.frames.len() {
            let scored = t.checked_sub(first.lead_in);
            let cut = self.cut.filter(|cut| scored.is_some_and(|scored| scored >= cut.0));
            let clip = cut.map_or(first, |cut| &clips[cut.1]);
            let rendered = &clip.frames[t + clip.lead_in - first.lead_in];
            let mut frame = rendered.frame().reset(t == 0);
            let withheld = if rendered.guides.is_some() { self.withheld } else { &[] };
            withheld.iter().for_each(|&kind| _ = frame.remove(kind));
            // A renderer with one albedo puts every lobe in it.
            let whole =
                rendered.guides.as_ref().filter(|_| withheld.contains(&BufferKind::SpecularAlbedo)).map(|guides| {
                    let mut whole = guides.albedo.clone();
                    whole
                        .samples_mut()
                        .iter_mut()
                        .zip(guides.specular_albedo.samples())
                        .for_each(|(sum, more)| *sum += more);
                    whole
                });
            whole.iter().for_each(|whole| frame.set(BufferKind::Albedo, whole.view()));
            frame.settings.exposure = Some(first.gain * self.shown * self.declared);
            if t <= first.lead_in.saturating_sub(TRACED_LEAD_IN) {
                upscaler.device_mut().cut();
            }
            let mut result = Image::new(clip.size, 3)?;
            upscaler.upscale(&frame, result.view_mut())?;
            // The first frames of a shot are the worst by far, and would drown the rest.
            age = if cut.is_some_and(|cut| scored == Some(cut.0)) { 2 } else { age + 1 };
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
        let tape = student.with(weights).device_mut();
        for (back, gradient) in gradients.iter().rev().enumerate() {
            for (texel, rgb) in tape.output_gradient(back).iter_mut().zip(gradient.chunks(3)) {
                texel[..3].copy_from_slice(rgb);
            }
        }
        Ok((loss, tape.backward(weights.len())))
    }
}

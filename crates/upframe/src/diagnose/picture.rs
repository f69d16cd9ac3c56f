//! A frame's brightness, blurred so that it can be read between its pixels.
//!
//! Interpolation smooths noise and aliasing most at half a pixel, which would favour any reading that lands there.
//! After a binomial blur little is left for it to smooth.

use upframe_core::glam::{Vec2, Vec3, Vec4};
use upframe_core::{BufferKind, Frame, Image, Size};

const BLUR: [f32; 5] = [1.0 / 16.0, 4.0 / 16.0, 6.0 / 16.0, 4.0 / 16.0, 1.0 / 16.0];
const WHITE: f32 = u16::MAX as f32;

#[derive(Default)]
pub struct Plane {
    width: usize,
    values: Vec<u16>,
}

pub struct Picture {
    pub sharp: Plane,
    pub blurred: Plane,
}

fn triples(image: &Image) -> impl Iterator<Item = Vec3> {
    let pixels = image.samples().chunks_exact(image.channels() as usize).map(Vec3::from_slice);
    pixels.map(|pixel| if pixel.is_finite() { pixel } else { Vec3::ZERO })
}

fn brightness(colour: Vec3) -> f32 {
    colour.dot(Vec3::new(0.25, 0.5, 0.25)).max(0.0)
}

impl Picture {
    /// Compressed about the frame's own level, so that neither exposure nor a highlight counts.
    pub fn of_colour(colour: &Image) -> Self {
        let lit = triples(colour).step_by(7).map(brightness).filter(|&value| value > 0.0);
        let (sum, count) = lit.fold((0.0, 0_u32), |(sum, count), value| (sum + f64::from(value.sqrt()), count + 1));
        let knee = (3.0 * (sum / f64::from(count)).powi(2) as f32).max(f32::MIN_POSITIVE);
        Self::new(colour.size(), triples(colour).map(brightness).map(|value| value / (value + knee)))
    }

    /// The albedo, plus the normals lit from one side.
    pub fn of_guides(frame: &Frame<Image>) -> Option<Self> {
        let normals = frame.get(BufferKind::Normals).or(frame.get(BufferKind::NormalRoughness))?;
        let pixels = triples(frame.get(BufferKind::Albedo)?).zip(triples(normals));
        let shade =
            |(albedo, normal): (_, Vec3)| 0.6 * brightness(albedo) + 0.2 + normal.dot(Vec3::new(0.06, 0.1, 0.15));
        Some(Self::new(normals.size(), pixels.map(shade)))
    }

    fn new(size: Size, values: impl Iterator<Item = f32>) -> Self {
        let sharp =
            Plane { width: size.width() as usize, values: values.map(|value| (value * WHITE) as u16).collect() };
        Self { blurred: sharp.blur(), sharp }
    }
}

impl Plane {
    fn height(&self) -> usize {
        self.values.len() / self.width
    }

    fn blur(&self) -> Self {
        let (width, mut values) = (self.width, Vec::with_capacity(self.values.len()));
        let mut line = vec![0.0; width + 4];
        for y in 0..self.height() {
            line.fill(0.0);
            for (tap, weight) in BLUR.into_iter().enumerate() {
                let row = &self.values[(y + tap).saturating_sub(2).min(self.height() - 1) * width..][..width];
                line[2..].iter_mut().zip(row).for_each(|(sum, &value)| *sum += weight * f32::from(value));
            }
            (line[0], line[1], line[width + 2], line[width + 3]) = (line[2], line[2], line[width + 1], line[width + 1]);
            values.extend(line.windows(5).map(|taps| (0..5).map(|i| taps[i] * BLUR[i]).sum::<f32>().round() as u16));
        }
        Self { width, values }
    }

    pub fn at(&self, x: u32, y: u32) -> f32 {
        f32::from(self.values[y as usize * self.width + x as usize]) / WHITE
    }

    /// A Catmull-Rom read, where whole numbers are pixels. There is none at or beyond the edges.
    pub fn between(&self, at: Vec2) -> Option<f32> {
        let inside = at.x >= 1.0 && at.y >= 1.0 && at.x < self.width as f32 - 2.0 && at.y < self.height() as f32 - 2.0;
        inside.then(|| {
            let (x, y) = (at.x as usize, at.y as usize);
            let (across, down) = (cubic(at.x - x as f32), cubic(at.y - y as f32));
            let row = |i: usize| {
                let taps = &self.values[(y + i - 1) * self.width + x - 1..][..4];
                Vec4::new(taps[0].into(), taps[1].into(), taps[2].into(), taps[3].into())
            };
            (row(0) * down.x + row(1) * down.y + row(2) * down.z + row(3) * down.w).dot(across) / WHITE
        })
    }
}

fn cubic(t: f32) -> Vec4 {
    ((Vec4::new(-0.5, 1.5, -1.5, 0.5) * t + Vec4::new(1.0, -2.5, 2.0, -0.5)) * t + Vec4::new(-0.5, 0.0, 0.5, 0.0)) * t
        + Vec4::Y
}

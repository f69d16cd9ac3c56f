//! A renderer of flat scenes that are given as functions, and measures of what comes out.

use upframe::{
    AnyDevice, BufferKind, CameraJitter, Denoiser, Frame, FrameSettings, Image, Preset, Size, Temporal, Upscaler,
    jitter_phases,
};

pub const OUTPUT: Size = Size::fixed(96, 64);
pub const RENDER: Size = Size::fixed(48, 32);

/// What a scene shows at a point.
#[derive(Clone, Copy)]
pub struct Point {
    pub colour: [f32; 4],
    pub distance: f32,
    /// The last position less this one, in output pixels.
    pub motion: [f32; 2],
    pub reactive: f32,
    /// For the denoiser. With none, the colour is all texture under an even light.
    pub albedo: Option<[f32; 3]>,
}

pub fn grey(value: f32) -> Point {
    coloured([value; 3])
}

pub fn coloured([r, g, b]: [f32; 3]) -> Point {
    Point { colour: [r, g, b, 1.0], distance: 10.0, motion: [0.0; 2], reactive: 0.0, albedo: None }
}

/// Blue-green waves, some finer than a render pixel.
pub fn wall(x: f32, y: f32) -> Point {
    let wave = |a: f32, b: f32| (a * x + b * y).sin();
    coloured([0.1, 0.35 + 0.12 * (wave(0.5, 0.2) + wave(-0.4, 1.7)), 0.35 + 0.12 * (wave(0.1, -0.6) + wave(1.8, 0.3))])
}

/// The wall, sliding by `speed` output pixels a frame.
pub fn sliding(speed: [f32; 2]) -> impl Scene {
    move |x: f32, y: f32, t: f32| Point { motion: speed.map(|v| -v), ..wall(x - speed[0] * t, y - speed[1] * t) }
}

/// From a position in output pixels and a frame number to what is there.
pub trait Scene: Fn(f32, f32, f32) -> Point {}

impl<S: Fn(f32, f32, f32) -> Point> Scene for S {}

pub fn camera_jitter(t: u32) -> CameraJitter {
    CameraJitter::halton(t.into(), jitter_phases(RENDER, OUTPUT))
}

pub fn film(scene: &impl Scene, t: u32) -> Frame<Image> {
    film_at(scene, t, RENDER, camera_jitter(t))
}

pub fn film_at(scene: &impl Scene, t: u32, size: Size, jitter: CameraJitter) -> Frame<Image> {
    let ratio = [0, 1].map(|i| OUTPUT.to_f32()[i] / size.to_f32()[i]);
    let point = |x: u32, y: u32| {
        scene((x as f32 + 0.5 + jitter.x) * ratio[0], (y as f32 + 0.5 + jitter.y) * ratio[1], t as f32)
    };
    let albedo = |point: Point| point.albedo.unwrap_or([0, 1, 2].map(|c| point.colour[c].min(1.0)));
    Frame::new(Image::from_fn(size, |x, y| point(x, y).colour))
        .linear_depth(Image::from_fn(size, |x, y| [point(x, y).distance]))
        .motion(Image::from_fn(size, |x, y| [0, 1].map(|i| point(x, y).motion[i] / ratio[i])))
        .reactive(Image::from_fn(size, |x, y| [point(x, y).reactive]))
        .albedo(Image::from_fn(size, |x, y| albedo(point(x, y))))
        .specular_albedo(Image::from_fn(size, |_, _| [0.0; 3]))
        .normals(Image::from_fn(size, |_, _| [0.0, 0.0, 1.0]))
        .jitter(jitter)
}

/// The scene under a one-pixel box filter.
pub fn truth(scene: &impl Scene, t: u32) -> Image {
    Image::from_fn(OUTPUT, |x, y| {
        let sample =
            |k: u32| scene(x as f32 + ((k % 8) as f32 + 0.5) / 8.0, y as f32 + ((k / 8) as f32 + 0.5) / 8.0, t as f32);
        (0..64).map(sample).fold([0.0; 4], |sum, point| [0, 1, 2, 3].map(|c| sum[c] + point.colour[c] / 64.0))
    })
}

/// A bilinear enlargement that undoes the jitter.
pub fn resize(frame: &Frame<Image>) -> Image {
    resize_to(frame, OUTPUT)
}

pub fn resize_to(frame: &Frame<Image>, size: Size) -> Image {
    let (image, FrameSettings { jitter_offset, .. }) = (frame.colour(), frame.settings);
    let [width, height] = image.size().to_f32();
    Image::from_fn(size, |x, y| {
        let u = (x as f32 + 0.5) * width / size.to_f32()[0] - 0.5 + jitter_offset.x;
        let v = (y as f32 + 0.5) * height / size.to_f32()[1] - 0.5 + jitter_offset.y;
        let tap = |i: f32, j: f32, c: usize| {
            let texel = image.pixel(i.clamp(0.0, width - 1.0) as u32, j.clamp(0.0, height - 1.0) as u32);
            texel[c] * (1.0 - (u - i).abs()) * (1.0 - (v - j).abs())
        };
        [0, 1, 2, 3].map(|c| (0..4).map(|k| tap(u.floor() + (k % 2) as f32, v.floor() + (k / 2) as f32, c)).sum())
    })
}

pub fn changed(image: &Image, change: impl Fn(f32) -> f32) -> Image {
    Image::from_vec(image.samples().iter().map(|&value| change(value)).collect(), image.size()).unwrap()
}

/// Multiplies the colour, but not the alpha.
pub fn brighten(image: &mut Image, factor: f32) {
    image.samples_mut().chunks_mut(4).for_each(|pixel| pixel[..3].iter_mut().for_each(|value| *value *= factor));
}

pub fn buffer(frame: &mut Frame<Image>, kind: BufferKind) -> &mut Image {
    frame.get_mut(kind).unwrap()
}

pub fn everywhere(_: f32, _: f32) -> bool {
    true
}

/// The colour values of the pixels whose centres are in `area`.
pub fn values(image: &Image, area: impl Fn(f32, f32) -> bool) -> Vec<f32> {
    let size = image.size();
    let pixels = (0..size.height()).flat_map(|y| (0..size.width()).map(move |x| (x, y)));
    let inside = pixels.filter(|&(x, y)| area(x as f32 + 0.5, y as f32 + 0.5));
    let values: Vec<f32> = inside.flat_map(|(x, y)| image.pixel(x, y)[..3].to_vec()).collect();
    assert!(!values.is_empty() && values.iter().all(|value| value.is_finite()));
    values
}

pub fn mean(image: &Image, area: impl Fn(f32, f32) -> bool) -> f32 {
    let values = values(image, area);
    values.iter().sum::<f32>() / values.len() as f32
}

/// The root of the mean squared difference.
pub fn error(a: &Image, b: &Image, area: impl Fn(f32, f32) -> bool) -> f32 {
    let (a, b) = (values(a, &area), values(b, &area));
    (a.iter().zip(&b).map(|(a, b)| (a - b).powi(2)).sum::<f32>() / a.len() as f32).sqrt()
}

/// The same of the whole pictures as they are displayed.
pub fn shown_error(a: &Image, b: &Image) -> f32 {
    upframe_scenes::measure::mse(a, b).unwrap().sqrt() as f32
}

/// The largest difference.
pub fn worst(a: &Image, b: &Image, area: impl Fn(f32, f32) -> bool) -> f32 {
    values(a, &area).iter().zip(values(b, &area)).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

#[track_caller]
pub fn below(what: &str, found: f32, limit: f32) {
    eprintln!("{what}: {found} of {limit}");
    assert!(found <= limit, "{what}: {found} is over {limit}");
}

/// A method on a device.
pub struct Rig<'a> {
    device: &'a AnyDevice,
    pub denoises: bool,
    preset: Preset,
}

pub struct Run(pub Box<dyn Upscaler<AnyDevice>>);

impl<'a> Rig<'a> {
    pub fn temporal(device: &'a AnyDevice) -> Self {
        Self { device, denoises: false, preset: Preset::Quality }
    }

    pub fn fast(device: &'a AnyDevice) -> Self {
        Self { preset: Preset::Fast, ..Self::temporal(device) }
    }

    pub fn denoiser(device: &'a AnyDevice) -> Self {
        Self { denoises: true, ..Self::temporal(device) }
    }

    /// The factor on a limit of sharpness, steadiness or fading, which the fast preset gives up some of.
    pub fn slack(&self) -> f32 {
        if self.preset == Preset::Fast { 1.6 } else { 1.0 }
    }

    pub fn start(&self) -> Run {
        self.sharpened(0.0)
    }

    pub fn sharpened(&self, sharpness: f32) -> Run {
        Run(if self.denoises {
            Box::new(Denoiser::on(self.device.share()).sharpness(sharpness).unwrap())
        } else {
            Box::new(Temporal::on(self.device.share()).preset(self.preset).sharpness(sharpness).unwrap())
        })
    }

    /// The results of frames 0 to `count` − 1.
    pub fn all(&self, count: u32, frame: impl FnMut(u32) -> Frame<Image>) -> Vec<Image> {
        let mut run = self.start();
        (0..count).map(frame).map(|frame| run.next(&frame)).collect()
    }

    /// The result of frame `t`, after all before it.
    pub fn at(&self, t: u32, frame: impl FnMut(u32) -> Frame<Image>) -> Image {
        self.all(t + 1, frame).pop().unwrap()
    }
}

impl Run {
    pub fn next(&mut self, frame: &Frame<Image>) -> Image {
        let mut output = Image::new(OUTPUT, 4).unwrap();
        self.0.upscale(&frame.map(|_, image| image.view()), output.view_mut()).unwrap();
        output
    }
}

//! A running double, and textures to give it.

use std::sync::{Mutex, MutexGuard, PoisonError};

use serde_json::Value;
use upframe::gpu::Texture;
use upframe::streamline::{Options, RayReconstruction, SuperResolution};
use upframe::{BufferKind, Camera, Frame, Gpu, Mode, Result, Size, Upscaler};
use upframe_streamline::{Config, Dlss, Streamline};
use upframe_streamline_double::Double;
use wgpu::{TextureFormat as Format, TextureUsages as Usages};

pub const DATA: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/streamline");
pub const RENDER: Size = Size::fixed(32, 24);
pub const OUTPUT: Size = Size::fixed(64, 48);

/// A process can run one Streamline, so tests take turns.
pub fn turn() -> MutexGuard<'static, ()> {
    static TURN: Mutex<()> = Mutex::new(());
    TURN.lock().unwrap_or_else(PoisonError::into_inner)
}

pub fn config(double: &Double) -> Config {
    Config { allow_unsigned: true, ..Config::new(double.folder()) }
}

pub fn open(double: &Double) -> Result<Streamline> {
    Streamline::open(&config(double), |adapter| wgpu::DeviceDescriptor {
        required_limits: adapter.limits(),
        ..Default::default()
    })
}

/// Runs `test` on an open double, which must then shut down with no rule broken.
pub fn with_rig(test: impl FnOnce(&Rig<'_>)) {
    let (_turn, double) = (turn(), Double::install(DATA));
    test(&Rig::new(&double));
    double.assert_clean();
}

#[track_caller]
pub fn assert_says<T>(result: Result<T>, words: &[&str]) {
    let message = result.err().expect("it should fail").to_string();
    assert!(words.iter().all(|word| message.contains(word)), "{message:?} lacks one of {words:?}");
}

pub fn camera() -> Camera {
    Camera::perspective(1.0, 4.0 / 3.0, 0.1, 100.0).look_at([1.0, 2.0, 3.0], [0.0; 3])
}

pub fn whole(texture: &wgpu::Texture) -> Texture<'_> {
    Texture::new(texture).unwrap()
}

pub fn texture(streamline: &Streamline, size: Size, format: Format, usage: Usages) -> wgpu::Texture {
    streamline.device().create_texture(&wgpu::TextureDescriptor {
        size: wgpu::Extent3d { width: size.width(), height: size.height(), ..Default::default() },
        dimension: wgpu::TextureDimension::D2,
        texture_binding_view_dimension: None,
        view_formats: &[],
        label: None,
        sample_count: 1,
        mip_level_count: 1,
        format,
        usage,
    })
}

pub fn input(streamline: &Streamline, size: Size, format: Format) -> wgpu::Texture {
    texture(streamline, size, format, Usages::TEXTURE_BINDING | Usages::COPY_DST)
}

pub fn output(streamline: &Streamline, size: Size) -> wgpu::Texture {
    texture(streamline, size, Format::Rgba32Float, Usages::STORAGE_BINDING | Usages::COPY_SRC)
}

pub struct Rig<'a> {
    pub double: &'a Double,
    pub streamline: Streamline,
    /// Inputs of the output's size, which frames crop: one, two and four channels.
    pub inputs: [wgpu::Texture; 3],
    pub output: wgpu::Texture,
}

impl<'a> Rig<'a> {
    pub fn new(double: &'a Double) -> Self {
        let streamline = open(double).unwrap();
        let inputs =
            [Format::R32Float, Format::Rg32Float, Format::Rgba32Float].map(|it| input(&streamline, OUTPUT, it));
        Self { double, inputs, output: output(&streamline, OUTPUT), streamline }
    }

    pub fn sr(&self) -> Dlss<SuperResolution> {
        Dlss::new(&self.streamline, Options::new(Mode::Performance, OUTPUT)).unwrap()
    }

    pub fn rr(&self) -> Dlss<RayReconstruction> {
        Dlss::new(&self.streamline, Options::new(Mode::Performance, OUTPUT)).unwrap()
    }

    /// A frame that suits both features.
    pub fn frame_at(&self, render: Size) -> Frame<Texture<'_>> {
        let [one, two, four] = self.inputs.each_ref().map(|texture| whole(texture).crop(render.into()).unwrap());
        let frame = Frame::new(four).depth(one).motion(two).albedo(four).specular_albedo(four).normals(four);
        frame.roughness(one).with(BufferKind::SpecularHitDistance, one).camera(camera())
    }

    pub fn frame(&self) -> Frame<Texture<'_>> {
        self.frame_at(RENDER)
    }

    pub fn run_into(
        &self,
        upscaler: &mut dyn Upscaler<Gpu>,
        frame: &Frame<Texture<'_>>,
        output: Texture<'_>,
    ) -> Result<()> {
        let mut commands = Vec::new();
        let result = upscaler.upscale(frame, output.target(&mut commands));
        assert_eq!(result.is_err(), commands.is_empty());
        self.streamline.queue().submit(commands);
        result
    }

    pub fn run(&self, upscaler: &mut dyn Upscaler<Gpu>, frame: &Frame<Texture<'_>>) -> Result<()> {
        self.run_into(upscaler, frame, whole(&self.output))
    }

    /// What the double last evaluated.
    pub fn seen(&self) -> Value {
        self.double.calls("slEvaluateFeature").pop().unwrap()
    }

    pub fn frees(&self) -> usize {
        self.double.calls("slFreeResources").len()
    }

    pub fn fill<const C: usize>(&self, texture: &wgpu::Texture, texel: impl Fn(u32, u32) -> [f32; C]) {
        let image = upframe::Image::from_fn(Size::fixed(texture.width(), texture.height()), texel);
        let rows =
            wgpu::TexelCopyBufferLayout { bytes_per_row: Some(texture.width() * 4 * C as u32), ..Default::default() };
        self.streamline.queue().write_texture(texture.as_image_copy(), image.view().into_bytes(), rows, texture.size());
    }

    /// The texels of an output whose width is a multiple of 16.
    pub fn read(&self, texture: &wgpu::Texture) -> upframe::Image {
        let (device, size) = (self.streamline.device(), Size::fixed(texture.width(), texture.height()));
        let buffer = device.create_buffer(&wgpu::BufferDescriptor {
            usage: wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            size: 16 * size.pixels() as u64,
            mapped_at_creation: false,
            label: None,
        });
        let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(16 * size.width()), ..Default::default() };
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.copy_texture_to_buffer(
            texture.as_image_copy(),
            wgpu::TexelCopyBufferInfo { buffer: &buffer, layout },
            texture.size(),
        );
        self.streamline.queue().submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., Result::unwrap);
        device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
        let floats =
            buffer.get_mapped_range(..).unwrap().as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect();
        upframe::Image::from_vec(floats, size).unwrap()
    }
}

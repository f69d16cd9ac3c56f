//! A GPU of our own for pixels in the caller's memory: upload, run, read back.

use std::sync::{Arc, Mutex, OnceLock, PoisonError, mpsc};
use std::time::{Duration, Instant};

use upframe_core::{Describe, Error, ImageInfo, Layout, Result, SampleType, View, ViewMut};
use wgpu::{DeviceType, TextureFormat as Format, TextureUsages as Usages};

use super::pool::{Pool, check_sizes};
use super::{Gpu, Texture};
use crate::{Device, Plan, convert};

/// Every adapter on this machine, the best first. `WGPU_BACKEND` limits the graphics APIs.
pub fn adapters() -> Vec<wgpu::Adapter> {
    let descriptor = wgpu::InstanceDescriptor {
        flags: wgpu::InstanceFlags::empty(),
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    };
    let instance = wgpu::Instance::new(descriptor.with_env());
    let mut adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::all()));
    let order = [DeviceType::DiscreteGpu, DeviceType::IntegratedGpu, DeviceType::VirtualGpu, DeviceType::Other];
    adapters.sort_by_key(|adapter| {
        order.iter().position(|&kind| kind == adapter.get_info().device_type).unwrap_or(order.len())
    });
    adapters
}

/// What all users of one device share.
#[derive(Debug)]
struct Link {
    device: wgpu::Device,
    queue: wgpu::Queue,
    /// The first thing that went wrong. wgpu reports through callbacks, and would otherwise panic.
    failure: Arc<OnceLock<String>>,
    idle_buffers: Mutex<Vec<wgpu::Buffer>>,
}

impl Link {
    fn check(&self) -> Result<()> {
        self.failure.get().map_or(Ok(()), |why| Err(Error::Device(format!("the GPU failed: {why}"))))
    }

    fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        let waited = self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None });
        self.check()?;
        waited.map(drop).map_err(|error| Error::Device(format!("the GPU failed: {error}")))
    }

    fn buffer(&self, size: u64) -> Result<wgpu::Buffer> {
        let limit = self.device.limits().max_buffer_size;
        if size > limit {
            return Err(Error::invalid(
                "output",
                format!("{size} bytes"),
                format!("at most this GPU's limit of {limit}"),
            ));
        }
        let idle = self.idle_buffers.lock().unwrap_or_else(PoisonError::into_inner).pop();
        let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
        let descriptor =
            wgpu::BufferDescriptor { label: Some("upframe readback"), size, usage, mapped_at_creation: false };
        Ok(idle.filter(|buffer| buffer.size() >= size).unwrap_or_else(|| self.device.create_buffer(&descriptor)))
    }
}

/// Runs plans on [`View`]s through a GPU.
#[derive(Debug)]
pub struct Offscreen {
    link: Arc<Link>,
    gpu: Gpu,
    uploads: Pool,
    outputs: Pool,
    converted: Vec<f32>,
    pub(crate) overlap: bool,
    pub(crate) pending: Option<Readback>,
    pub(crate) timed: bool,
    pub(crate) time: Option<Duration>,
}

impl Offscreen {
    /// Opens the best adapter, with all its limits.
    pub fn open(discrete_only: bool) -> Result<Self> {
        let adapter = adapters().into_iter().next();
        let adapter = adapter
            .ok_or_else(|| Error::Device("no GPU was found: no Vulkan, Metal or Direct3D 12 driver answered".into()))?;
        let about = adapter.get_info();
        if discrete_only && about.device_type != DeviceType::DiscreteGpu {
            return Err(Error::Device(format!("{} is not a discrete GPU", about.name)));
        }
        Self::on(&adapter, adapter.limits())
    }

    /// Opens a device on `adapter` with these limits and no optional feature.
    pub fn on(adapter: &wgpu::Adapter, required_limits: wgpu::Limits) -> Result<Self> {
        let descriptor = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
        let (device, queue) = pollster::block_on(adapter.request_device(&descriptor))
            .map_err(|error| Error::Device(format!("cannot open {}: {error}", adapter.get_info().name)))?;
        let failure = Arc::new(OnceLock::new());
        let (on_error, on_loss) = (failure.clone(), failure.clone());
        device.on_uncaptured_error(Arc::new(move |error| drop(on_error.set(error.to_string()))));
        device.set_device_lost_callback(move |reason, why| {
            drop(on_loss.set(format!("the device was lost ({reason:?}) {why}")))
        });
        let gpu = Gpu::new(&device);
        Ok(Self::with(Arc::new(Link { device, queue, failure, idle_buffers: Mutex::default() }), gpu))
    }

    /// The same device and pipelines for another view or stage, with no kept images.
    #[must_use]
    pub fn share(&self) -> Self {
        Self { timed: self.timed, ..Self::with(self.link.clone(), self.gpu.share()) }
    }

    /// The back end that it records with.
    pub fn gpu(&self) -> &Gpu {
        &self.gpu
    }

    /// The adapter's name.
    pub fn name(&self) -> String {
        self.link.device.adapter_info().name
    }

    fn with(link: Arc<Link>, gpu: Gpu) -> Self {
        let uploads = Pool::new(Usages::TEXTURE_BINDING | Usages::COPY_DST);
        let outputs = Pool::new(Usages::STORAGE_BINDING | Usages::COPY_SRC);
        Self {
            link,
            gpu,
            uploads,
            outputs,
            converted: Vec::new(),
            overlap: false,
            pending: None,
            timed: false,
            time: None,
        }
    }

    fn upload(&mut self, index: usize, view: View<'_>) -> Result<wgpu::TextureView> {
        let Layout { info, sample, row_stride } = view.layout();
        let channels = info.channels.next_power_of_two();
        let (sample, formats) = match sample {
            SampleType::U8 => (sample, [Format::R8Unorm, Format::Rg8Unorm, Format::Rgba8Unorm]),
            SampleType::F16 => (sample, [Format::R16Float, Format::Rg16Float, Format::Rgba16Float]),
            SampleType::F32 | SampleType::U16 => {
                (SampleType::F32, [Format::R32Float, Format::Rg32Float, Format::Rgba32Float])
            }
        };
        let layout = Layout::tight(ImageInfo { channels, ..info }, sample);
        let bytes = if (channels, sample, layout.row_stride) == (info.channels, view.layout().sample, row_stride) {
            view.into_bytes()
        } else {
            self.converted.resize(layout.span().div_ceil(4), 0.0);
            convert(view, ViewMut::from_bytes(bytemuck::cast_slice_mut(&mut self.converted), layout)?)?;
            bytemuck::cast_slice(&self.converted)
        };
        let size = [info.size.width(), info.size.height()];
        let texture = self.uploads.get(&self.link.device, index, size, formats[channels.ilog2() as usize]);
        self.link.queue.write_texture(texture.texture().as_image_copy(), bytes, rows(&layout), extent(info));
        Ok(texture)
    }

    fn submit(&mut self, plan: &Plan<'_>, inputs: &[View<'_>], wanted: Layout) -> Result<Readback> {
        self.link.check()?;
        check_sizes(&self.link.device, plan)?;
        let half = wanted.sample == SampleType::F16;
        let (sample, format) =
            if half { (SampleType::F16, Format::Rgba16Float) } else { (SampleType::F32, Format::Rgba32Float) };
        let mut layout = Layout::tight(ImageInfo { channels: 4, ..wanted.info }, sample);
        layout.row_stride = layout.row_stride.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT as usize);
        let buffer = self.link.buffer(layout.span() as u64)?;

        let uploaded = inputs.iter().enumerate().map(|(i, view)| self.upload(i, *view)).collect::<Result<Vec<_>>>()?;
        let textures = uploaded.iter().zip(inputs).map(|(texture, view)| standing_for(texture, view.info()));
        let textures = textures.collect::<Result<Vec<_>>>()?;
        let Link { device, queue, .. } = &*self.link;
        let output = self.outputs.get(device, 0, [wanted.info.size.width(), wanted.info.size.height()], format);

        let start = self.timed.then(|| self.link.wait(queue.submit([])).map(|()| Instant::now())).transpose()?;
        let mut commands = Vec::new();
        self.gpu.run(plan, &textures, standing_for(&output, wanted.info)?.target(&mut commands))?;
        let submission = queue.submit(commands);
        if let Some(start) = start {
            self.link.wait(submission)?;
            *self.time.get_or_insert_default() += start.elapsed();
        }

        let mut encoder = device.create_command_encoder(&Default::default());
        let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: rows(&layout) };
        encoder.copy_texture_to_buffer(output.texture().as_image_copy(), to, extent(wanted.info));
        let submission = queue.submit([encoder.finish()]);
        self.link.check()?;
        let (sender, mapped) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| drop(sender.send(result)));
        Ok(Readback { link: self.link.clone(), buffer, layout, submission, mapped })
    }
}

fn standing_for(view: &wgpu::TextureView, info: ImageInfo) -> Result<Texture<'_>> {
    Ok(Texture::new(view.texture())?.crop(info.size.into())?.limit_channels(info.channels).with_encoding(info.encoding))
}

fn rows(layout: &Layout) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(layout.row_stride as u32), ..Default::default() }
}

fn extent(info: ImageInfo) -> wgpu::Extent3d {
    wgpu::Extent3d { width: info.size.width(), height: info.size.height(), depth_or_array_layers: 1 }
}

impl Device for Offscreen {
    type Image<'a> = View<'a>;
    type Target<'a> = ViewMut<'a>;

    fn run(&mut self, plan: &Plan<'_>, inputs: &[View<'_>], output: ViewMut<'_>) -> Result<()> {
        let readback = self.submit(plan, inputs, output.layout())?;
        if !self.overlap {
            return readback.finish(output);
        }
        self.pending = Some(readback);
        Ok(())
    }

    /// What an engine's own device would hold: the uploaded inputs and the output are not counted.
    fn memory(&self) -> usize {
        self.gpu.memory()
    }
}

/// A result on its way back from the GPU.
#[derive(Debug)]
pub struct Readback {
    link: Arc<Link>,
    buffer: wgpu::Buffer,
    layout: Layout,
    submission: Option<wgpu::SubmissionIndex>,
    mapped: mpsc::Receiver<Result<(), wgpu::BufferAsyncError>>,
}

impl Readback {
    /// Waits for the result and writes it to `output`.
    pub fn finish(self, output: ViewMut<'_>) -> Result<()> {
        let lost = || Error::Device("the GPU failed: its result cannot be read".into());
        self.link.wait(self.submission)?;
        self.mapped.recv().map_err(|_| lost())?.map_err(|_| lost())?;
        convert(View::from_bytes(&self.buffer.get_mapped_range(..).map_err(|_| lost())?, self.layout)?, output)?;
        self.buffer.unmap();
        self.link.idle_buffers.lock().unwrap_or_else(PoisonError::into_inner).push(self.buffer);
        Ok(())
    }
}

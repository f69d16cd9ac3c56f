//! The formats, rectangles and mistakes that engines bring.

use upframe_core::{Image, Rect, Result, Size};
use upframe_kernel::gpu::wgpu::{self, TextureFormat as Format, TextureUsages as Usages};
use upframe_kernel::gpu::{Gpu, Texture};
use upframe_kernel::{CopyPixels, Runner};

const SIDE: u32 = 16;

fn texture(device: &wgpu::Device, format: Format, usage: Usages) -> wgpu::Texture {
    device.create_texture(&wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d { width: SIDE, height: SIDE, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage,
        view_formats: &[],
        texture_binding_view_dimension: None,
    })
}

fn copy(gpu: &Gpu, from: Texture<'_>, to: Texture<'_>) -> Result<()> {
    let mut encoder = gpu.device().create_command_encoder(&Default::default());
    Runner::new(gpu.share()).run(to.target(&mut encoder), |plan, inputs| {
        let from = inputs.add(plan, from);
        plan.pass(CopyPixels { from, to: plan.output() });
    })?;
    gpu.device().queue().submit([encoder.finish()]);
    Ok(())
}

fn layout(texel: u32) -> wgpu::TexelCopyBufferLayout {
    wgpu::TexelCopyBufferLayout { bytes_per_row: Some(SIDE * texel), ..Default::default() }
}

fn read(gpu: &Gpu, from: &wgpu::Texture) -> Image {
    let device = gpu.device();
    let floats = texture(device, Format::Rgba32Float, Usages::STORAGE_BINDING | Usages::COPY_SRC);
    copy(gpu, Texture::new(from).unwrap(), Texture::new(&floats).unwrap()).unwrap();
    let usage = wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST;
    let size = u64::from(SIDE * SIDE * 16);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor { label: None, size, usage, mapped_at_creation: false });
    let mut encoder = device.create_command_encoder(&Default::default());
    let to = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout: layout(16) };
    encoder.copy_texture_to_buffer(floats.as_image_copy(), to, floats.size());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., Result::unwrap);
    device.queue().submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).unwrap();
    let samples = bytemuck::cast_slice(&buffer.get_mapped_range(..).unwrap()).to_vec();
    Image::from_vec(samples, Size::fixed(SIDE, SIDE)).unwrap()
}

#[test]
#[ignore = "needs a Vulkan device"]
fn a_rectangle_passes_through_every_format_and_nothing_else_is_written() {
    let offscreen = crate::gpu();
    let (gpu, device) = (offscreen.gpu(), offscreen.gpu().device());
    let pixels = crate::noise(Size::fixed(SIDE, SIDE), 1);
    let source = texture(device, Format::Rgba32Float, Usages::TEXTURE_BINDING | Usages::COPY_DST);
    device.queue().write_texture(
        source.as_image_copy(),
        bytemuck::cast_slice(pixels.samples()),
        layout(16),
        source.size(),
    );
    let size = Size::fixed(9, 7);
    let from = Texture::new(&source).unwrap().crop(Rect { x: 1, y: 2, size }).unwrap();

    let (stored, drawn) = (Usages::STORAGE_BINDING, Usages::RENDER_ATTACHMENT);
    for (format, usage) in [
        (Format::Rgba16Float, stored),
        (Format::Rgba16Float, drawn),
        (Format::Rgba8Unorm, stored),
        (Format::Rgba8UnormSrgb, drawn),
        (Format::Bgra8UnormSrgb, drawn),
        (Format::Rgb10a2Unorm, drawn),
        (Format::Rg16Float, drawn),
        (Format::Rg32Float, stored),
    ] {
        let target = texture(device, format, usage | Usages::TEXTURE_BINDING);
        copy(gpu, from, Texture::new(&target).unwrap().crop(Rect { x: 5, y: 4, size }).unwrap()).unwrap();
        let result = read(gpu, &target);
        for (x, y) in (0..SIDE).flat_map(|x| (0..SIDE).map(move |y| (x, y))) {
            let inside = (5..14).contains(&x) && (4..11).contains(&y);
            let wanted = if inside { pixels.pixel(x - 4, y - 2)[1] } else { 0.0 };
            assert!((result.pixel(x, y)[1] - wanted).abs() < 0.01, "{format:?} at ({x}, {y})");
        }
    }
}

#[test]
#[ignore = "needs a Vulkan device"]
fn depth_and_packed_floats_are_read() {
    let offscreen = crate::gpu();
    let (gpu, device) = (offscreen.gpu(), offscreen.gpu().device());
    for format in [Format::Depth32Float, Format::Depth24PlusStencil8, Format::Depth16Unorm] {
        let depth = texture(device, format, Usages::RENDER_ATTACHMENT | Usages::TEXTURE_BINDING);
        let mut encoder = device.create_command_encoder(&Default::default());
        encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
            depth_stencil_attachment: Some(wgpu::RenderPassDepthStencilAttachment {
                view: &depth.create_view(&Default::default()),
                depth_ops: Some(wgpu::Operations { load: wgpu::LoadOp::Clear(0.25), store: wgpu::StoreOp::Store }),
                stencil_ops: format.has_stencil_aspect().then(Default::default),
            }),
            ..Default::default()
        });
        device.queue().submit([encoder.finish()]);
        assert!((read(gpu, &depth).pixel(3, 3)[0] - 0.25).abs() < 1e-4, "{format:?}");
    }

    let packed = texture(device, Format::Rg11b10Ufloat, Usages::TEXTURE_BINDING | Usages::COPY_DST);
    let one_two_four = [15_u32 << 6 | 16 << 17 | 17 << 27; (SIDE * SIDE) as usize];
    device.queue().write_texture(packed.as_image_copy(), bytemuck::cast_slice(&one_two_four), layout(4), packed.size());
    assert_eq!(read(gpu, &packed).pixel(3, 3), [1.0, 2.0, 4.0, 1.0]);
}

#[test]
#[ignore = "needs a Vulkan device"]
fn mistakes_are_our_own_errors() {
    let mut runner = Runner::new(crate::gpu());
    let gpu = &runner.device.gpu().share();
    let good = texture(gpu.device(), Format::Rgba16Float, Usages::TEXTURE_BINDING | Usages::STORAGE_BINDING);
    let useless = texture(gpu.device(), Format::Rgba16Float, Usages::COPY_DST);
    let [good, useless] = [&good, &useless].map(|texture| Texture::new(texture).unwrap());
    let message = |result: Result<()>| result.unwrap_err().to_string();
    assert!(message(copy(gpu, useless, good)).contains("TEXTURE_BINDING is needed"));
    assert!(message(copy(gpu, good, useless)).contains("STORAGE_BINDING or RENDER_ATTACHMENT"));
    assert!(message(copy(gpu, good, good)).contains("also an input"));
    let integers = texture(gpu.device(), Format::Rgba8Uint, Usages::TEXTURE_BINDING);
    assert!(message(Texture::new(&integers).map(drop)).contains("Rgba8Uint"));

    let mut run = |size: Size| {
        let (input, mut output) = (Image::<f32>::new(size, 1).unwrap(), Image::<f32>::new(size, 1).unwrap());
        runner.run(output.view_mut(), |plan, inputs| {
            let from = inputs.add(plan, input.view());
            plan.pass(CopyPixels { from, to: plan.output() });
        })
    };
    assert!(message(run(Size::fixed(9000, 1))).contains("limit of 8192"));
    run(Size::ONE).unwrap();
    gpu.device().destroy();
    assert!(message(run(Size::ONE)).contains("the GPU failed"));
}

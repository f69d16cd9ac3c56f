//! The header is current, and C's calls give Rust's results. What C itself sees is tested by `tests/misuse.c`.

use std::path::Path;
use std::ptr::null_mut;

use upframe::colour::{self, Bridge, Options};
use upframe::{
    AnyDevice, Camera, Cpu, Denoiser, DepthEncoding, Frame, Image, JitterOffset, MotionConvention, MotionCoverage,
    Size, Spatial, Temporal, Upscaler,
};
use upframe_c::*;

const RENDER: Size = Size::fixed(24, 16);
const OUTPUT: Size = Size::fixed(48, 32);
const CPU: u32 = UpframeDevice::Cpu as u32;

fn pattern<const C: usize>(seed: u32) -> Image {
    Image::from_fn(RENDER, |x, y| {
        std::array::from_fn::<_, C, _>(|c| ((x * 7 + y * seed + c as u32) % 11) as f32 / 11.0)
    })
}

/// Makes calls whose pointers are all to the test's own variables.
macro_rules! ok {
    ($call:expr) => {
        // SAFETY: every pointer is to a live variable or handle.
        #[expect(unsafe_code, reason = "calls the C interface")]
        let status = unsafe { $call };
        assert_eq!(status, UpframeStatus::Ok);
    };
}

#[test]
fn the_header_is_current() {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
    let config = cbindgen::Config::from_root_or_default(folder);
    let made = cbindgen::Builder::new().with_config(config).with_src(folder.join("src/lib.rs")).generate().unwrap();
    let (mut text, header) = (Vec::new(), folder.join("include/upframe.h"));
    made.write(&mut text);
    if std::env::var_os("UPDATE_HEADER").is_some() {
        std::fs::write(&header, &text).unwrap();
    }
    let current = std::fs::read_to_string(header).unwrap().lines().eq(str::from_utf8(&text).unwrap().lines());
    assert!(current, "the header is stale; run: UPDATE_HEADER=1 cargo test -p upframe-c");
}

#[test]
fn each_upscaler_gives_the_pixels_of_rust() {
    let cpu = || AnyDevice::Cpu(Cpu::new());
    let methods: [(Box<dyn Upscaler<AnyDevice>>, _); 3] = [
        (
            Box::new(Spatial::on(cpu()).sharpness(0.5).unwrap()),
            upframe_spatial_new as unsafe extern "C" fn(_, _, _) -> _,
        ),
        (Box::new(Temporal::on(cpu()).sharpness(0.5).unwrap()), upframe_temporal_new),
        (Box::new(Denoiser::on(cpu()).sharpness(0.5).unwrap()), upframe_denoiser_new),
    ];
    for (mut native, new) in methods {
        let mut handle = null_mut();
        ok!(new(CPU, 0.5, &raw mut handle));
        for index in 0..3 {
            if index == 2 {
                native.set_preset(upframe::Preset::Fast);
                ok!(upframe_upscaler_set_preset(handle, UpframePreset::Fast as u32));
            }
            let images = [pattern::<4>(index), pattern::<1>(3), pattern::<2>(4), pattern::<3>(5), pattern::<3>(6)];
            let [colour, depth, motion, albedo, normals] = images.each_ref().map(Image::view);
            let camera = Camera::perspective(0.9, 1.5, 0.1, 50.0).look_at([index as f32 * 0.01, 0.0, 4.0], [0.0; 3]);
            let mut frame = Frame::new(colour).depth(depth).motion(motion).albedo(albedo).normals(normals);
            frame = frame.camera(camera).jitter(JitterOffset { x: 0.25, y: -0.125 });
            frame.settings.motion =
                MotionConvention { y_up: true, coverage: MotionCoverage::WithoutCamera, ..Default::default() };
            (frame.settings.depth_encoding, frame.settings.exposure) = (Some(DepthEncoding::Reversed), Some(0.5));
            let [mut expected, mut found] = [(); 2].map(|()| Image::<f32>::new(OUTPUT, 4).unwrap());
            native.upscale(&frame, expected.view_mut()).unwrap();

            let [colour, depth, motion, albedo, normals] = images.each_ref().map(|image| image.view().into());
            let [view, projection] = [camera.view, camera.projection].map(|matrix| matrix.to_cols_array());
            let camera = UpframeCamera { struct_size: size_of::<UpframeCamera>(), view, projection, depth: 0 };
            let frame = UpframeFrame {
                struct_size: size_of::<UpframeFrame>(),
                colour: &colour,
                depth: &depth,
                motion: &motion,
                albedo: &albedo,
                normals: &normals,
                camera: &camera,
                jitter_offset: UpframeJitterOffset { x: 0.25, y: -0.125 },
                exposure: 0.5,
                depth_encoding: UpframeDepthEncoding::Reversed as u32,
                motion_coverage: UpframeMotionCoverage::WithoutCamera as u32,
                motion_y_up: true,
                ..Default::default()
            };
            ok!(upframe_upscale(handle, &frame, &found.view_mut().into()));
            assert!(found == expected, "{}, frame {index}", native.name());
        }
    }
}

#[test]
fn the_bridge_gives_the_pixels_of_rust() {
    let [colour, proxy, answer] = [1, 2, 3].map(pattern::<3>);
    let [mut expected, mut found] = [colour.clone(), colour.clone()];
    let options = Options { curve: colour::Curve::Neutwo, detail: 0.7, ..Options::manual(0.5) };
    let mut native = Bridge::new().with_options(options).unwrap();
    native.resolve(&Frame::new(colour.view()), proxy.view(), answer.view(), expected.view_mut()).unwrap();

    let mut options = UpframeBridgeOptions { struct_size: size_of::<UpframeBridgeOptions>(), ..Default::default() };
    ok!(upframe_bridge_options_default(&mut options));
    (options.white_source, options.white_point) = (UpframeWhiteSource::Manual as u32, 0.5);
    (options.curve, options.detail) = (UpframeCurve::Neutwo as u32, 0.7);
    let [colour, proxy, answer] = [&colour, &proxy, &answer].map(|image| image.view().into());
    let frame = UpframeFrame { struct_size: size_of::<UpframeFrame>(), colour: &colour, ..Default::default() };
    let mut bridge = null_mut();
    ok!(upframe_bridge_new(CPU, &mut bridge));
    ok!(upframe_bridge_set_options(bridge, &options));
    ok!(upframe_bridge_resolve(bridge, &frame, &proxy, &answer, &found.view_mut().into()));
    assert!(found == expected);
}

#[test]
fn enums_have_the_numbers_of_rust() {
    macro_rules! same {
        ($($c:ident, $rust:ty: $($value:ident)*;)*) => {$($(assert_eq!($c::$value as u32, <$rust>::$value as u32);)*)*};
    }
    same! {
        UpframeMode, upframe::Mode: Performance Balanced Quality UltraPerformance Dlaa;
        UpframeCurve, colour::Curve: Hybrid SoftKnee Neutwo;
        UpframeBridgeMode, colour::Mode: Composed Replace;
        UpframeEnlargement, colour::Enlargement: Matched Classic;
        UpframeFilter, colour::Filter: Lanczos3 Bicubic Area;
        UpframeDebugView, colour::DebugView: Off Proxy Answer Edit;
        UpframeCompare, colour::Compare: Off SideBySide Wipe;
    }
}

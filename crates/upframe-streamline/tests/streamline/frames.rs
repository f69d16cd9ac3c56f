//! What the double receives for a frame, and what comes back.

use serde_json::{Value, json};
use upframe::glam::Mat4;
use upframe::streamline::{Dlss45, NormalRoughnessMode, Options};
use upframe::{BufferKind, Encoding, JitterOffset, MotionConvention, Rect, Size, Upscaler};
use wgpu::{TextureFormat as Format, TextureUsages as Usages};

use crate::rig::*;

fn matrix(floats: &Value) -> Mat4 {
    Mat4::from_cols_array(&serde_json::from_value(floats.clone()).unwrap())
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn pixels_land_in_the_output_rectangle_and_wgpu_does_not_erase_them() {
    with_rig(|rig| {
        rig.fill(&rig.inputs[2], |x, y| [x as f32, y as f32, 7.0, 1.0]);
        let mut frame = rig.frame().jitter(JitterOffset { x: 0.25, y: -0.5 });
        frame.set(BufferKind::InputColour, whole(&rig.inputs[2]).crop(Rect { x: 5, y: 3, size: RENDER }).unwrap());
        let atlas = output(&rig.streamline, Size::fixed(96, 64));
        rig.run_into(&mut rig.sr(), &frame, whole(&atlas).crop(Rect { x: 16, y: 8, size: OUTPUT }).unwrap()).unwrap();

        let result = rig.read(&atlas);
        assert_eq!(result.pixel(15, 8), [0.0; 4]);
        // Output pixel (20, 10) is centred on render pixel (9.75, 4.75), before the jitter and the input's origin.
        let expected = [9.75 + 0.25 + 5.0, 4.75 - 0.5 + 3.0, 7.0, 1.0];
        let found = result.pixel(16 + 20, 8 + 10);
        assert!(found.iter().zip(expected).all(|(found, expected)| (found - expected).abs() < 1e-3), "{found:?}");
    });
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn super_resolution_gets_the_frames_constants_options_and_tags() {
    with_rig(|rig| {
        let mut dlss = rig.sr();
        dlss.set_options(Options { exposure_scale: 3.0, ..dlss.options().use_dlss_4_5(Dlss45::M) }).unwrap();
        let depth = texture(&rig.streamline, RENDER, Format::Depth24PlusStencil8, Usages::TEXTURE_BINDING);
        let mut frame = rig.frame().depth(whole(&depth)).motion_convention(MotionConvention::CLIP_VELOCITY);
        (frame.settings.pre_exposure, frame.settings.exposure) = (2.0, Some(0.5));
        rig.run(&mut dlss, &frame).unwrap();
        assert_eq!(rig.seen()["constants"]["reset"], 1);

        let moved = camera().look_at([2.0, 2.0, 3.0], [0.0; 3]);
        rig.run(&mut dlss, &frame.camera(moved)).unwrap();
        let seen = rig.seen();
        let (constants, options, tags) = (&seen["constants"], &seen["options"], &seen["tags"]);
        assert_eq!((&constants["reset"], &constants["mvecScale"]), (&json!(0), &json!([-0.5, 0.5])));
        assert_eq!(matrix(&constants["clipToPrevClip"]), moved.clip_to_prev_clip(&camera()));
        assert_eq!(matrix(&constants["cameraViewToClip"]), moved.projection);
        let fields = ["mode", "performancePreset", "preExposure", "exposureScale", "colorBuffersHDR"];
        assert_eq!(json!(fields.map(|field| &options[field])), json!([1, 13, 2.0, 3.0, 1]));
        let kinds: Vec<_> = tags.as_object().unwrap().keys().collect();
        assert_eq!(kinds, ["Depth", "Exposure", "MotionVectors", "ScalingInputColor", "ScalingOutputColor"]);
        let states = ["ScalingInputColor", "ScalingOutputColor"].map(|kind| &tags[kind]["resource"]["state"]);
        assert_eq!(json!(states), json!([5, 1]));
        assert!(dlss.memory() > 32 * OUTPUT.pixels());

        rig.run(&mut dlss, &frame.reset(true)).unwrap();
        assert_eq!((&rig.seen()["constants"]["reset"], rig.frees()), (&json!(1), 0));
    });
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn ray_reconstruction_gets_the_view_and_one_depth_and_a_refraction_guide() {
    with_rig(|rig| {
        let (mut dlss, mut frame) = (rig.rr(), rig.frame());
        let (one, four) = (*frame.get(BufferKind::Depth).unwrap(), *frame.colour());
        frame = frame.linear_depth(one).with(BufferKind::SubsurfaceGuide, one).normal_roughness(four);
        assert_says(rig.run(&mut dlss, &frame), &["normal roughness", "unpacked"]);
        let mut options = dlss.options().use_dlss_4_5();
        options.feature.normal_roughness = NormalRoughnessMode::Packed;
        dlss.set_options(options).unwrap();
        rig.run(&mut dlss, &frame).unwrap();

        let seen = rig.seen();
        assert_eq!((&seen["feature"], &seen["options"]["qualityPreset"]), (&json!(1001), &json!(6)));
        assert_eq!(matrix(&seen["options"]["worldToCameraView"]), camera().view);
        let tagged = ["LinearDepth", "ScreenSpaceRefractionGuide", "NormalRoughness", "Depth", "Normals"];
        assert_eq!(tagged.map(|kind| seen["tags"][kind].is_object()), [true, true, true, false, false]);
    });
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn a_refused_frame_names_its_fault_and_changes_nothing() {
    with_rig(|rig| {
        let (mut sr, mut rr, frame, streamline) = (rig.sr(), rig.rr(), rig.frame(), &rig.streamline);
        rig.run(&mut sr, &frame).unwrap();
        let calls = rig.double.journal().len();

        let mut encoder = streamline.device().create_command_encoder(&Default::default());
        assert_says(sr.upscale(&frame, whole(&rig.output).target(&mut encoder)), &["list of command buffers"]);
        assert_says(rig.run_into(&mut sr, &frame, whole(&rig.inputs[2])), &["output colour", "STORAGE_BINDING"]);
        assert_says(rig.run(&mut sr, &rig.frame_at(Size::fixed(30, 24))), &["render size", "32x24"]);
        let (bytes, srgb) =
            (input(streamline, RENDER, Format::Rg8Snorm), input(streamline, RENDER, Format::Rgba8UnormSrgb));
        assert_says(rig.run(&mut sr, &frame.motion(whole(&bytes))), &["motion", "Rg16Float"]);
        assert_says(rig.run(&mut rr, &frame.albedo(whole(&srgb))), &["albedo", "linear"]);
        let encoded = frame.with(BufferKind::InputColour, frame.colour().with_encoding(Encoding::Srgb));
        assert_says(rig.run(&mut sr, &encoded), &["sRGB", "hdr"]);
        let both = texture(streamline, OUTPUT, Format::Rgba16Float, Usages::TEXTURE_BINDING | Usages::STORAGE_BINDING);
        let in_place = frame.with(BufferKind::InputColour, whole(&both).crop(RENDER.into()).unwrap());
        assert_says(rig.run_into(&mut sr, &in_place, whole(&both)), &["also an input"]);
        let mut blind = frame;
        blind.settings.camera = None;
        assert_says(rig.run(&mut sr, &blind), &["camera"]);

        assert_eq!(rig.double.journal().len(), calls);
        rig.run(&mut sr, &frame).unwrap();
        assert_eq!(rig.seen()["constants"]["reset"], 0);
    });
}

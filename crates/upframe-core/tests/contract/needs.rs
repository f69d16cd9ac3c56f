//! The checker, with each upscaler's table.

use upframe_core::BufferKind::{self, *};
use upframe_core::{Camera, Encoding, Frame, FrameSettings, ImageInfo, JitterOffset, MotionCoverage, Needs, Size};

use crate::refused;

pub const RENDER: Size = Size::fixed(64, 36);
pub const OUTPUT: ImageInfo = ImageInfo::linear(Size::fixed(128, 72), 4);

/// Each table with the least that it accepts besides colour.
const TABLES: [(Needs, &[BufferKind]); 6] = [
    (Needs::SPATIAL, &[]),
    (Needs::TEMPORAL, &[Depth, Motion]),
    (Needs::DENOISE, &[Albedo, Normals]),
    (Needs::DLSS_SR, &[Depth, Motion]),
    (Needs::DLSS_RR_PACKED, &[Depth, Motion, Albedo, SpecularAlbedo, NormalRoughness, SpecularMotion]),
    (Needs::DLSS_RR_UNPACKED, &[Depth, Motion, Albedo, SpecularAlbedo, Normals, Roughness, SpecularMotion]),
];

pub fn tag(kind: BufferKind) -> (BufferKind, ImageInfo) {
    let info = match kind {
        OutputColour => OUTPUT,
        Exposure => ImageInfo::linear(Size::ONE, 1),
        Motion | SpecularMotion => ImageInfo::linear(RENDER, 2),
        Normals | Albedo | SpecularAlbedo => ImageInfo::linear(RENDER, 3),
        InputColour | NormalRoughness | TransparencyLayer | ColourBeforeTransparency => ImageInfo::linear(RENDER, 4),
        _ => ImageInfo::linear(RENDER, 1),
    };
    (kind, info)
}

fn frame(kinds: &[BufferKind]) -> Frame<ImageInfo> {
    Frame::from_tags(kinds.iter().copied().chain([InputColour]).map(tag)).unwrap()
}

fn camera() -> Camera {
    Camera::perspective(1.0, 2.0, 0.1, 100.0)
}

#[test]
fn a_missing_buffer_is_named_and_its_alternative_serves() {
    for (needs, kinds) in TABLES {
        needs.check(&frame(kinds), OUTPUT).unwrap();
        for &kind in kinds {
            let mut frame = frame(kinds);
            frame.remove(kind);
            assert!(needs.check(&frame, OUTPUT).unwrap_err().to_string().starts_with(kind.name()), "{kind}");
            let (other, serves) = match kind {
                Depth => (LinearDepth, needs != Needs::DLSS_SR),
                Normals => (NormalRoughness, needs == Needs::DENOISE),
                NormalRoughness => (Normals, false),
                SpecularMotion => (SpecularHitDistance, true),
                _ => continue,
            };
            assert_eq!(needs.check(&frame.with(other, tag(other).1), OUTPUT).is_ok(), serves, "{other}: {needs:?}");
        }
    }
}

#[test]
fn exactly_the_kinds_that_are_read_are_checked() {
    for ((needs, kinds), count) in TABLES.into_iter().zip([1, 6, 15, 5, 16, 17]) {
        assert_eq!(BufferKind::ALL.into_iter().filter(|&kind| needs.reads(kind)).count(), count, "{needs:?}");
        for kind in BufferKind::ALL.into_iter().filter(|kind| ![InputColour, OutputColour].contains(kind)) {
            let check = |info| needs.check(&frame(kinds).with(kind, info), OUTPUT);
            if (needs, kind) == (Needs::DLSS_RR_UNPACKED, NormalRoughness) {
                refused(check(tag(kind).1), kind.name());
                continue;
            }
            check(tag(kind).1).unwrap();
            let misfit = check(ImageInfo { size: Size::fixed(64, 35), ..tag(kind).1 });
            if needs.reads(kind) {
                assert!(refused(misfit, kind.name()).contains("found 64x35"));
            } else {
                misfit.unwrap();
            }
        }
    }
}

#[test]
fn ours_skip_spare_channels_and_decode_albedo_but_dlss_does_neither() {
    let all = frame(TABLES[5].1);
    let srgb = |kind| all.with(kind, ImageInfo { encoding: Encoding::Srgb, ..tag(kind).1 });
    let channels = |kind, count| all.with(kind, ImageInfo::linear(RENDER, count));
    for (frame, kind, ours) in [
        (channels(Motion, 4), Motion, true),
        (channels(Depth, 2), Depth, true),
        (channels(TransparencyOpacity, 2), TransparencyOpacity, true),
        (srgb(Albedo), Albedo, true),
        (srgb(SpecularAlbedo), SpecularAlbedo, true),
        (srgb(Normals), Normals, false),
        (channels(Motion, 1), Motion, false),
        (channels(Motion, 5), Motion, false),
        (channels(InputColour, 2), InputColour, false),
    ] {
        refused(Needs::DLSS_RR_UNPACKED.check(&frame, OUTPUT), kind.name());
        assert_eq!(Needs::DENOISE.check(&frame, OUTPUT).is_ok(), ours, "{kind}");
    }
    Needs::DLSS_RR_UNPACKED.check(&channels(TransparencyOpacity, 3), OUTPUT).unwrap();
    assert_eq!(
        refused(Needs::SPATIAL.check(&all, ImageInfo { channels: 1, ..OUTPUT }), "output colour"),
        "output colour: found 1 channel, but a buffer with 3 or 4 is needed"
    );
}

#[test]
fn the_render_is_from_a_third_of_the_output_to_all_of_it() {
    let sizes = |needs: Needs, render: &str, output: &str| needs.check_sizes(render.parse()?, output.parse()?);
    for (render, output) in [("1x1", "1x1"), ("1x1", "3x3"), ("853x480", "2560x1440"), ("7x1", "7x3")] {
        sizes(Needs::TEMPORAL, render, output).unwrap();
    }
    for (render, output) in [("852x480", "2560x1440"), ("853x479", "2560x1440"), ("9x8", "8x16"), ("8x9", "16x8")] {
        refused(sizes(Needs::DENOISE, render, output), "render size");
    }
    sizes(Needs::SPATIAL, "1x1", "16384x16384").unwrap();
    refused(sizes(Needs::SPATIAL, "2x1", "1x1"), "render size");
    refused(sizes(Needs::DLSS_SR, "31x32", "31x32"), "output size");
}

#[test]
fn motion_is_at_the_output_size_only_when_declared() {
    let mut frame = frame(&[Depth]).motion(ImageInfo::linear(OUTPUT.size, 2));
    assert_eq!(
        refused(Needs::TEMPORAL.check(&frame, OUTPUT), "motion"),
        "motion: found 128x72, but 64x36 (the render size) is needed"
    );
    frame.settings.motion.at_output_size = true;
    Needs::TEMPORAL.check(&frame, OUTPUT).unwrap();
    refused(Needs::TEMPORAL.check(&frame.motion(tag(Motion).1), OUTPUT), "motion");
}

#[test]
fn a_camera_supplies_missing_motion_for_ours_alone() {
    let without = frame(&[Depth]).camera(camera());
    Needs::TEMPORAL.check(&without, OUTPUT).unwrap();
    refused(Needs::DLSS_SR.check(&without, OUTPUT), "motion");
    for coverage in [MotionCoverage::WithoutSky, MotionCoverage::WithoutCamera] {
        let mut partial = frame(&[Depth, Motion, Albedo, Normals]);
        partial.settings.motion.coverage = coverage;
        Needs::SPATIAL.check(&partial, OUTPUT).unwrap();
        refused(Needs::TEMPORAL.check(&partial, OUTPUT), "camera");
        partial = partial.camera(camera());
        Needs::TEMPORAL.check(&partial, OUTPUT).unwrap();
        refused(Needs::DLSS_SR.check(&partial, OUTPUT), "motion");
        partial.remove(Depth);
        refused(Needs::DENOISE.check(&partial, OUTPUT), "depth or linear depth");
    }
}

#[test]
fn bad_settings_are_named() {
    let good = FrameSettings::default();
    for (settings, field) in [
        (FrameSettings { jitter_offset: JitterOffset { x: -0.6, y: 0.0 }, ..good }, "jitter offset"),
        (FrameSettings { jitter_offset: JitterOffset { x: 0.0, y: f32::NAN }, ..good }, "jitter offset"),
        (FrameSettings { pre_exposure: 0.0, ..good }, "pre-exposure"),
        (FrameSettings { exposure: Some(f32::INFINITY), ..good }, "exposure"),
        (FrameSettings { camera: Some(camera().look_at([0.0; 3], [0.0; 3])), ..good }, "view matrix"),
    ] {
        let mut frame = frame(&[Depth, Motion]);
        frame.settings = settings;
        refused(Needs::TEMPORAL.check(&frame, OUTPUT), field);
    }
}

#[test]
fn a_list_holds_each_kind_once_and_both_colours() {
    Needs::DLSS_SR.check_tags(&[OutputColour, Motion, InputColour, Depth].map(tag)).unwrap();
    refused(Needs::SPATIAL.check_tags(&[InputColour, OutputColour, Depth, Depth].map(tag)), "depth");
    refused(Needs::SPATIAL.check_tags(&[tag(InputColour)]), "output colour");
    refused(Needs::SPATIAL.check_tags(&[tag(OutputColour)]), "input colour");
}

#[test]
fn a_good_frame_is_checked_without_allocating() {
    for (needs, kinds) in TABLES {
        let frame = frame(kinds).camera(camera());
        assert_eq!(allocation_counter::measure(|| needs.check(&frame, OUTPUT).unwrap()).count_total, 0);
    }
}

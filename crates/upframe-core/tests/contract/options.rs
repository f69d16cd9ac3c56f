//! Streamline's numbers, presets and options.

use upframe_core::BufferKind::{self, *};
use upframe_core::glam::{Mat4, Vec3};
use upframe_core::streamline::{
    Dlss45, NormalRoughnessMode, Presets, RayReconstructionOptions, RayReconstructionPreset, SuperResolutionOptions,
    SuperResolutionPreset,
};
use upframe_core::{Camera, Feature, Frame, ImageInfo, Mode, Size};

use crate::needs::{OUTPUT, RENDER, tag};
use crate::{refused, streamline_data};

#[test]
#[ignore = "needs ../shared"]
fn the_numbers_are_those_of_the_headers() {
    fn assert_numbers<T: Into<u32>>(kind: &str, prefix: &str, ours: impl IntoIterator<Item = T>, names: &str) {
        let abi: serde_json::Value = serde_json::from_str(&streamline_data("abi.json")).unwrap();
        let number = |name| abi["enums"][kind]["values"][format!("{prefix}{name}")].as_u64().unwrap() as u32;
        assert_eq!(Vec::from_iter(ours.into_iter().map(T::into)), Vec::from_iter(names.split(' ').map(number)));
    }
    assert_numbers("Feature", "kFeature", Feature::ALL, "DLSS DLSS_RR");
    assert_numbers(
        "DLSSMode",
        "e",
        Mode::ALL,
        "Off MaxPerformance Balanced MaxQuality UltraPerformance UltraQuality DLAA",
    );
    assert_numbers("DLSSDNormalRoughnessMode", "e", NormalRoughnessMode::ALL, "Unpacked Packed");
    assert_numbers("DLSSPreset", "ePreset", SuperResolutionPreset::ALL.into_iter().skip(1), "E F G H I J K L M N O");
    assert_numbers(
        "DLSSDPreset",
        "ePreset",
        RayReconstructionPreset::ALL.into_iter().skip(1),
        "D E F G H I J K L M N O",
    );
    let kinds = "Depth MotionVectors ScalingInputColor ScalingOutputColor Normals Roughness Albedo SpecularAlbedo \
        SpecularMotionVectors Exposure NormalRoughness BiasCurrentColorHint ColorBeforeTransparency SpecularHitDistance \
        LinearDepth TransparencyLayer TransparencyLayerOpacity ScreenSpaceSubsurfaceScatteringGuide DepthOfFieldGuide \
        ResponsivityMask";
    assert_numbers("BufferType", "kBufferType", BufferKind::ALL, kinds);
}

#[test]
fn outside_numbers_and_names_are_checked() {
    assert_eq!(Feature::try_from(1001), Ok(Feature::RayReconstruction));
    assert_eq!(
        refused(Feature::try_from(1), "feature"),
        "feature: found 1, but 0 (super resolution) or 1001 (ray reconstruction) is needed"
    );
    refused(BufferKind::try_from(2), "buffer kind");
    refused(Mode::try_from(7), "mode");
    refused("fast".parse::<Mode>(), "mode");
    assert_eq!("Ultra_Performance".parse(), Ok(Mode::UltraPerformance));
    assert_eq!("m".parse(), Ok(SuperResolutionPreset::M));
    for number in 0..16 {
        assert_eq!(SuperResolutionPreset::try_from(number).is_err(), SuperResolutionPreset::REMOVED.contains(&number));
        assert_eq!(
            RayReconstructionPreset::try_from(number).is_err(),
            RayReconstructionPreset::REMOVED.contains(&number)
        );
    }
}

#[test]
fn presets_know_their_standing() {
    let sr = |has: fn(_) -> bool| {
        String::from_iter(SuperResolutionPreset::ALL.into_iter().filter(|&p| has(p)).map(|p| p.name()))
    };
    let rr = |has: fn(_) -> bool| {
        String::from_iter(RayReconstructionPreset::ALL.into_iter().filter(|&p| has(p)).map(|p| p.name()))
    };
    assert_eq!(sr(SuperResolutionPreset::is_deprecated), "EF");
    assert_eq!(sr(SuperResolutionPreset::reverts_to_default), "GHINO");
    assert_eq!(sr(SuperResolutionPreset::is_dlss_4_5), "LM");
    assert_eq!(rr(RayReconstructionPreset::reverts_to_default), "GHIJKLMNO");
    assert_eq!(rr(RayReconstructionPreset::is_dlss_4_5), "F");
    let defaults = Mode::USABLE.map(|mode| SuperResolutionPreset::default_for(mode).unwrap().name());
    assert_eq!(defaults.concat(), "KKKML");
}

#[test]
fn options_start_at_streamlines_defaults_and_one_call_sets_every_preset() {
    let sr = SuperResolutionOptions::new(Mode::Quality, OUTPUT.size);
    let rr = RayReconstructionOptions::new(Mode::Quality, OUTPUT.size);
    assert_eq!((sr.pre_exposure, sr.exposure_scale, sr.hdr, sr.alpha_upscaling), (1.0, 1.0, true, false));
    assert_eq!((sr.feature.auto_exposure, sr.presets), (false, Presets::all(SuperResolutionPreset::Default)));
    assert_eq!(
        (rr.feature.normal_roughness, rr.feature.world_to_view),
        (NormalRoughnessMode::Unpacked, Mat4::IDENTITY)
    );
    for mode in Mode::ALL {
        let on = mode != Mode::Off;
        assert_eq!(sr.use_dlss_4_5(Dlss45::L).presets.get(mode), on.then_some(SuperResolutionPreset::L));
        assert_eq!(rr.use_dlss_4_5().presets.get(mode), on.then_some(RayReconstructionPreset::F));
    }
}

#[test]
fn unusable_options_are_named() {
    let sr = SuperResolutionOptions::new(Mode::Quality, OUTPUT.size);
    SuperResolutionOptions { hdr: false, ..sr }.check().unwrap();
    refused(SuperResolutionOptions { pre_exposure: f32::NAN, ..sr }.check(), "pre-exposure");
    refused(SuperResolutionOptions { exposure_scale: 0.0, ..sr }.check(), "exposure scale");

    let distant = Camera::perspective(1.0, 1.0, 0.1, 10.0).look_at([3e5, 1e4, -7e5], [0.0; 3]);
    let mut rr = RayReconstructionOptions::new(Mode::Quality, OUTPUT.size).camera(&distant);
    rr.check().unwrap();
    refused(RayReconstructionOptions { hdr: false, ..rr }.check(), "hdr");
    rr.feature.view_to_world = Mat4::IDENTITY;
    rr.feature.world_to_view = Mat4::from_translation(Vec3::X * 1e-4);
    refused(rr.check(), "view to world");
    rr.feature.world_to_view = Mat4::NAN;
    refused(rr.check(), "world to view");
}

#[test]
fn options_choose_the_table_and_fix_the_sizes() {
    let tags =
        [InputColour, OutputColour, Depth, Motion, Albedo, SpecularAlbedo, NormalRoughness, SpecularMotion].map(tag);
    let mut options = RayReconstructionOptions::new(Mode::Performance, OUTPUT.size);
    refused(options.check_tags(RENDER, &tags), "normal roughness");
    options.feature.normal_roughness = NormalRoughnessMode::Packed;
    options.check_tags(RENDER, &tags).unwrap();
    refused(options.check_tags(OUTPUT.size, &tags), "input colour");
    let other = ImageInfo::linear(Size::fixed(100, 72), 4);
    refused(options.check_frame(&Frame::from_tags(tags).unwrap(), other), "output colour");
    options.output = other.size;
    refused(options.check_tags(RENDER, &tags), "output colour");
}

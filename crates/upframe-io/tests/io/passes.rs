//! Choosing among layers, views and passes.

use exr::prelude::{AttributeValue, Compression, FlatSamples};
use upframe_core::glam::Vec3;
use upframe_core::{BufferKind as Kind, JitterOffset, MotionCoverage};
use upframe_io::*;

use crate::{part, refused, save};

const NOTE: &str = "upframe/1 jitter=0.25,-0.5 view=1,0,0,0,0,1,0,0,0,0,1,-3 perspective=2,4,0.1,0,1,9 later=x | a | b";

fn read(names: &[&str], options: impl Into<ReadOptions>) -> Result<FrameFile> {
    FrameFile::read(save(vec![part(names)], (8, 4)), &options.into())
}

fn first(file: &FrameFile, kind: Kind) -> Vec<f32> {
    file.pixels().get(kind).map(|pixels| pixels.to_linear().pixel(0, 0).to_vec()).unwrap_or_default()
}

fn mapped(maps: &[&str]) -> ReadOptions {
    ReadOptions { channels: maps.iter().map(|map| map.parse().unwrap()).collect(), ..Purpose::Denoise.into() }
}

/// `L.Pass:RGB` stands for three channels.
fn expand(passes: &[&str]) -> Vec<String> {
    let passes = passes.iter().map(|pass| pass.split_once(':').unwrap());
    passes.flat_map(|(pass, letters)| letters.chars().map(move |letter| format!("{pass}.{letter}"))).collect()
}

fn read_passes(passes: &[&str], options: impl Into<ReadOptions>) -> Result<FrameFile> {
    read(&expand(passes).iter().map(String::as_str).collect::<Vec<_>>(), options)
}

#[test]
fn the_purpose_picks_between_like_passes() {
    let passes = [
        "a.b é.Combined:RGB",
        "a.b é.Noisy Image:RGB",
        "a.b é.Denoising Depth:Z",
        "a.b é.Depth:Z",
        "a.b é.Vector:XYZW",
        "a.b é.Denoising Normal:XYZ",
        "a.b é.Normal:XYZ",
        "Composite.Combined:RGB",
    ];
    let (upscale, denoise) =
        (read_passes(&passes, Purpose::Upscale).unwrap(), read_passes(&passes, Purpose::Denoise).unwrap());
    assert_eq!(first(&upscale, Kind::InputColour), [1.0, 2.0, 3.0]);
    assert_eq!(first(&denoise, Kind::InputColour), [4.0, 5.0, 6.0]);
    assert_eq!(first(&denoise, Kind::LinearDepth), [8.0]);
    assert_eq!(first(&denoise, Kind::Motion), [9.0, -10.0]);
    assert_eq!(first(&denoise, Kind::Normals), [16.0, 17.0, 18.0]);
    assert!(upscale.notes()[0].to_string().contains("Composite.Combined"));
}

#[test]
fn denoising_data_stands_in_only_where_it_can() {
    let passes = [
        "L.Combined:RGB",
        "L.Denoising Albedo:RGB",
        "L.GlossCol:RGB",
        "L.Denoising Normal:XYZ",
        "L.Denoising Depth:Z",
        "L.Roughness:X",
    ];
    let file = read_passes(&passes, Purpose::Denoise).unwrap();
    assert_eq!(
        [Kind::Albedo, Kind::SpecularAlbedo, Kind::Roughness].map(|kind| first(&file, kind)),
        [vec![4.0, 5.0, 6.0], vec![], vec![14.0]]
    );
    assert!(file.notes().contains(&Note::CameraSpaceNormals));
    refused(file.require_history(), &["no depth", "Blender's Z pass", "L.Denoising Depth"]);
}

#[test]
fn several_layers_need_a_choice() {
    let passes = ["back.Combined:RGB", "back.001.Combined:RGB", "back.001.Depth:Z", "back.Crypto00:rgba"];
    let layer = |name: &str| ReadOptions { layer: Some(name.into()), ..Default::default() };
    refused(read_passes(&passes, Purpose::Upscale), &["\"back\"", "\"back.001\"", "--layer"]);
    refused(read_passes(&passes, layer("front")), &["\"front\"", "\"back.001\""]);
    assert_eq!(first(&read_passes(&passes, layer("back.001")).unwrap(), Kind::LinearDepth), [7.0]);
    assert_eq!(first(&read_passes(&passes, layer("Back")).unwrap(), Kind::LinearDepth), []);
    assert_eq!(first(&read_passes(&passes, mapped(&["colour=back.001.Combined"])).unwrap(), Kind::LinearDepth), [7.0]);
}

#[test]
fn a_map_names_any_renderers_passes() {
    let names =
        ["R", "G", "B", "A", "zdepth", "mv.x", "mv.y", "mv.z", "dif.red", "dif.green", "dif.blue", "N.X", "N.Y", "N.Z"];
    let maps =
        ["Depth = -zdepth", "motion=mv.x, -mv.y", "albedo=dif", "specular_motion=mv", "normal=none", "alpha=none"];
    let file = read(&names, mapped(&maps)).unwrap();
    assert_eq!(first(&file, Kind::InputColour), [1.0, 2.0, 3.0]);
    assert_eq!(first(&file, Kind::LinearDepth), [-5.0]);
    assert_eq!(first(&file, Kind::Motion), [6.0, -7.0]);
    assert_eq!(first(&file, Kind::SpecularMotion), [6.0, 7.0]);
    assert_eq!(first(&file, Kind::Albedo), [9.0, 10.0, 11.0]);
    assert_eq!(first(&file, Kind::Normals), []);
    refused(read(&names, mapped(&["motion=velocity"])), &["motion=velocity", "\"mv\""]);
    refused("dept=Z".parse::<ChannelMapping>(), &["dept", "\"depth\""]);
    refused("motion=a,b,c".parse::<ChannelMapping>(), &["2 channels"]);
}

#[test]
fn a_missing_channel_is_named() {
    refused(read(&["R", "G", "Z"], Purpose::Upscale), &["missing channel \"B\""]);
    refused(read(&["R", "G", "B", "motion.X"], Purpose::Upscale), &["missing channel \"motion.Y\""]);
    refused(read(&["Z"], Purpose::Upscale), &["no colour", "--channel colour="]);
    refused(read(&["R", "G", "B", "Z"], Purpose::Upscale).unwrap().require_history(), &["motion.X"]);
}

#[test]
fn parts_with_plain_channels_are_named_after_the_part() {
    let parts =
        [("albedo", &["B", "G", "R"][..]), ("P", &["X", "Y", "Z"]), ("rgba", &["R", "G", "B"]), ("depth", &["Z"])];
    let parts = parts.map(|(name, channels)| {
        let mut part = part(channels);
        part.attributes.layer_name = Some(name.into());
        part
    });
    let file = FrameFile::read(save(parts.into(), (8, 4)), &Purpose::Denoise.into()).unwrap();
    assert_eq!(
        [Kind::InputColour, Kind::Albedo, Kind::LinearDepth].map(|kind| first(&file, kind)),
        [vec![1.0, 2.0, 3.0], vec![3.0, 2.0, 1.0], vec![1.0]]
    );
}

#[test]
fn stereo_writes_both_views() {
    let names = expand(&["L.Combined.left:RGB", "L.Combined.right:RGB", "L.Depth.left:Z", "L.Depth.right:Z"]);
    let mut part = part(&names.iter().map(String::as_str).collect::<Vec<_>>());
    part.attributes.multi_view_names = Some(vec!["left".into(), "right".into()]);
    let path = save(vec![part], (8, 4));
    let eyes = FrameFile::read_views(&path, &ReadOptions::default()).unwrap();
    assert_eq!(eyes.iter().map(|eye| first(eye, Kind::LinearDepth)).collect::<Vec<_>>(), [[7.0], [8.0]]);
    refused(
        FrameFile::read(&path, &ReadOptions { view: Some("top".into()), ..Default::default() }),
        &["\"left\", \"right\""],
    );

    let folder = tempfile::tempdir().unwrap();
    let views: Vec<_> = eyes.iter().map(|eye| (*eye.frame().colour(), eye.metadata())).collect();
    refused(write_result(folder.path().join("a.png"), &views, &WriteOptions::default()), &["--view"]);
    write_result(folder.path().join("a.exr"), &views, &WriteOptions::default()).unwrap();
    let right =
        FrameFile::read(folder.path().join("a.exr"), &ReadOptions { view: Some("right".into()), ..Default::default() });
    assert_eq!(first(&right.unwrap(), Kind::InputColour), [4.0, 5.0, 6.0]);
}

/// A Blender frame whose first pixel is sky, and whose geometry lies at one depth.
fn blender(speed: f32, note: &str, compression: Compression) -> FrameFile {
    let mut part = part(&["L.Combined.B", "L.Combined.G", "L.Combined.R", "L.Depth.Z", "L.Vector.X", "L.Vector.Y"]);
    let list = &mut part.channel_data.list;
    list[3].sample_data = FlatSamples::F32((0..32).map(|i| if i == 0 { 1e10 } else { 5.0 }).collect());
    list[4..].iter_mut().for_each(|channel| channel.sample_data = FlatSamples::F32(vec![speed; 32]));
    part.attributes.other.insert("Note".into(), AttributeValue::Text(note.into()));
    part.encoding.compression = compression;
    FrameFile::read(save(vec![part], (8, 4)), &ReadOptions::default()).unwrap()
}

#[test]
fn the_add_ons_note_gives_jitter_and_camera() {
    let file = blender(1.0, NOTE, Compression::PIZ);
    let settings = file.frame().settings;
    assert_eq!(settings.jitter_offset, JitterOffset { x: 0.25, y: -0.5 });
    assert_eq!(settings.motion.coverage, MotionCoverage::WithoutSky);
    assert_eq!(file.metadata().text("Note").unwrap(), "a | b");
    let camera = settings.camera.unwrap();
    let clip = |z| (camera.projection * camera.view).project_point3(Vec3::new(0.0, 0.0, z));
    assert!(
        clip(2.0).abs_diff_eq(Vec3::new(0.1, 0.0, 0.0), 1e-6) && clip(-6.0).abs_diff_eq(Vec3::new(0.1, 0.0, 1.0), 1e-6)
    );

    let orthographic = blender(1.0, &NOTE.replace("perspective", "vector=0 orthographic"), Compression::PIZ);
    assert!(orthographic.frame().get(Kind::Motion).is_none() && orthographic.supports_history());

    assert_eq!(BlenderNote::parse("upframe/test render"), Ok(None));
    refused(BlenderNote::parse("upframe/2 jitter=0,0"), &["version 2"]);
    refused(BlenderNote::parse(&NOTE[..40]), &["view", "12 numbers"]);
    refused(BlenderNote::parse(&NOTE.replace("2,4,", "0,4,")), &["inverted"]);
}

#[test]
fn what_hurts_the_result_is_said_once() {
    let moving = blender(1.0, "", Compression::DWAA(None));
    assert_eq!(moving.pixels().get(Kind::Reactive).unwrap().to_linear().samples()[..2], [1.0, 0.0]);
    let lossy = Note::LossyGuides { compression: "DWAA", channels: vec!["L.Vector.Y".into()] };
    let still = blender(0.0, "", Compression::PIZ);

    let mut notes = Notes::default();
    assert!(matches!(notes.add(&still)[..], [Note::NotCarried(_)]));
    assert_eq!(notes.add(&moving), [lossy, Note::SkyWithoutHistory]);
    assert_eq!(notes.add(&moving), []);
    assert_eq!(notes.finish(), [Note::NoJitter]);

    let mut notes = Notes::default();
    let said: Vec<_> = (0..20).flat_map(|_| notes.add(&still)).collect();
    assert_eq!(said[1..], [Note::ZeroVector, Note::NoJitter]);
    assert_eq!(notes.finish(), []);
}

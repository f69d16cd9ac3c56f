//! Files that other programs wrote: Blender's, and OpenEXR's sample images.

use std::path::{Path, PathBuf};

use exr::prelude::read_first_flat_layer_from_file;
use upframe_core::glam::Vec3;
use upframe_core::{BufferKind, Describe, Size};
use upframe_io::*;

use crate::refused;

fn data(name: &str) -> PathBuf {
    Path::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data")).join(name)
}

fn read(name: &str, purpose: Purpose) -> Result<FrameFile> {
    FrameFile::read(data(name), &purpose.into())
}

#[test]
#[ignore = "needs ../shared"]
fn every_ordinary_sample_survives_a_round_trip() {
    let unreadable = [("htj2k32", "HTJ2K"), ("Flowers", "subsampled"), ("Rec709_YC", "subsampled")];
    let folders = data("openexr").read_dir().unwrap().filter_map(|entry| entry.unwrap().path().read_dir().ok());
    let (out, mut count) = (tempfile::tempdir().unwrap(), 0);
    for path in folders.flatten().map(|entry| entry.unwrap().path()).filter(|path| Format::of(path).is_some()) {
        let files = FrameFile::read_views(&path, &Purpose::Colour.into());
        if let Some((_, feature)) = unreadable.iter().find(|(name, _)| path.file_stem().unwrap() == *name) {
            refused(files, &[feature, "oiiotool"]);
            continue;
        }
        let (files, copy) = (files.unwrap(), out.path().join(path.file_name().unwrap()));
        let views: Vec<_> = files.iter().map(|file| (*file.frame().colour(), file.metadata())).collect();
        write_result(&copy, &views, &WriteOptions::default()).unwrap();
        let copies = FrameFile::read_views(&copy, &Purpose::Colour.into()).unwrap();
        assert_eq!(copies.len(), files.len());
        for (copy, file) in copies.iter().zip(&files) {
            let facts =
                |file: &FrameFile| (file.metadata().display_size(), file.metadata().view(), file.metadata().to_bt709());
            assert_eq!(facts(copy), facts(file));
            assert!(copy.frame().colour().into_bytes() == file.frame().colour().into_bytes(), "{path:?}");
        }
        count += 1;
    }
    assert_eq!(count, 29);
    refused(read("openexr/v2/LowResLeftView/Trunks.exr", Purpose::Colour), &["deep", "--flatten"]);
}

#[test]
#[ignore = "needs ../shared"]
fn lossless_methods_and_colour_spaces_agree() {
    let colour =
        |name: &str| read(&format!("openexr/{name}.exr"), Purpose::Colour).unwrap().pixels().colour().to_linear();
    for method in ["rle", "zips", "zip", "piz", "pxr24"] {
        assert!(colour(&format!("Compression/{method}")) == colour("Compression/none"), "{method}");
    }
    let matrix = read("openexr/Chromaticities/XYZ.exr", Purpose::Colour).unwrap().metadata().to_bt709().unwrap();
    let (xyz, rgb) = (colour("Chromaticities/XYZ"), colour("Chromaticities/Rec709"));
    for (&xyz, &rgb) in xyz.samples().as_chunks().0.iter().zip(rgb.samples().as_chunks().0) {
        assert!(
            (matrix * Vec3::from_array(xyz))
                .abs_diff_eq(Vec3::from_array(rgb), 0.01 * Vec3::from(rgb).max_element() + 1e-4)
        );
    }
}

#[test]
#[ignore = "needs ../shared"]
fn blender_4_and_5_give_the_same_frame() {
    let [four, five] =
        ["4.5", "5.0"].map(|version| read(&format!("blender-{version}/0003.exr"), Purpose::Denoise).unwrap());
    for file in [&four, &five] {
        file.require(&[Role::Alpha, Role::Depth, Role::Motion, Role::Albedo, Role::SpecularAlbedo, Role::Normal])
            .unwrap();
        assert_eq!(file.frame().colour().info().size, Size::fixed(160, 90));
        assert!(
            matches!(file.notes(), [Note::NotCarried(_), Note::SkyEstimated, Note::NoJitter]),
            "{:?}",
            file.notes()
        );
        assert_eq!(file.metadata().text("Frame").unwrap(), "3");
    }
    let values = |file: &FrameFile, kind| file.pixels().get(kind).unwrap().to_linear().into_samples();
    for kind in [BufferKind::Motion, BufferKind::Albedo, BufferKind::Normals] {
        let (a, b) = (values(&four, kind), values(&five, kind));
        let difference = a.iter().zip(&b).map(|(a, b)| (a - b).abs()).sum::<f32>() / a.len() as f32;
        assert!(difference < 0.05, "{kind:?}: {difference}");
    }

    let layer = read_first_flat_layer_from_file(four.path()).unwrap().layer_data;
    let y = layer.channel_data.list.iter().find(|channel| channel.name.eq("ViewLayer.Vector.Y")).unwrap();
    let (motion, depth) = (values(&four, BufferKind::Motion), values(&four, BufferKind::LinearDepth));
    assert!(y.sample_data.values_as_f32().enumerate().all(|(i, y)| depth[i] >= 1e9 || motion[2 * i + 1] == -y));
}

/// These sequences hold the sky's true motion. Saved as Blender would, without it, the estimate must find it again.
#[test]
#[ignore = "needs ../shared"]
fn the_skys_motion_is_found_from_the_geometrys() {
    use exr::prelude::{AnyChannel, AnyChannels, FlatSamples, Vec2};

    let mut estimated = 0;
    for (scene, number) in ["courtyard", "machine"].into_iter().flat_map(|scene| [3, 12, 20, 30].map(|n| (scene, n))) {
        let truth = read(&format!("{scene}/frames/frame.{number:04}.exr"), Purpose::Upscale).unwrap();
        let values = |file: &FrameFile, kind| file.pixels().get(kind).unwrap().to_linear().into_samples();
        let (depth, motion) = (values(&truth, BufferKind::LinearDepth), values(&truth, BufferKind::Motion));
        let vector = |axis: usize, sign: f32| {
            (0..depth.len()).map(|i| if depth[i] < 1e9 { sign * motion[2 * i + axis] } else { 0.0 }).collect()
        };
        let channels = [
            ("Y", depth.clone()),
            ("Depth.Z", depth.clone()),
            ("Vector.X", vector(0, 1.0)),
            ("Vector.Y", vector(1, -1.0)),
        ];
        let mut part = crate::part(&[]);
        part.size = Vec2(truth.size().width() as usize, truth.size().height() as usize);
        part.channel_data = AnyChannels::sort(
            channels.into_iter().map(|(name, values)| AnyChannel::new(name, FlatSamples::F32(values))).collect(),
        );
        let display = part.size.into();
        let file = FrameFile::read(crate::save(vec![part], display), &ReadOptions::default()).unwrap();
        if file.notes().contains(&Note::SkyEstimated) {
            let worst =
                values(&file, BufferKind::Motion).iter().zip(&motion).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max);
            println!("{scene} {number}: {worst} px");
            assert!(worst < 0.1, "{scene} {number}: {worst} px");
            estimated += 1;
        }
    }
    assert!(estimated >= 4, "{estimated}");
}

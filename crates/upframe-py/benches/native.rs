//! The Rust and C part of `interfaces.py`, which passes it a folder, a feature, a motion, a size and a count of frames.
//!
//! It prints the median milliseconds of a frame through Rust, then through the C interface. If the folder is empty, it
//! leaves the frame there for the other interfaces: each buffer's floats, and a half-float OpenEXR file.

#![expect(unsafe_code, reason = "calls the C interface")]

use std::error::Error;
use std::path::Path;
use std::ptr::{null, null_mut};
use std::time::Instant;
use std::{env, fs};

use upframe::colour::Bridge;
use upframe::{BufferKind, Denoiser, Frame, Image, JitterOffset, Preset, Size, Spatial, Temporal, Upscaler, View};
use upframe_c::*;
use upframe_io::{Precision, WriteOptions, write_frame};
use upframe_scenes::{Pace, Synthetic};

const JITTER: JitterOffset = JitterOffset { x: 0.25, y: -0.125 };
const CPU: u32 = UpframeDevice::Cpu as u32;
/// Both copies of a history are touched before the timing starts.
const UNTIMED: usize = 2;
/// Each buffer's keyword in Python.
const BUFFERS: [(BufferKind, &str); 8] = [
    (BufferKind::InputColour, "colour"),
    (BufferKind::LinearDepth, "depth"),
    (BufferKind::Motion, "motion"),
    (BufferKind::Albedo, "albedo"),
    (BufferKind::SpecularAlbedo, "specular_albedo"),
    (BufferKind::Normals, "normals"),
    (BufferKind::Roughness, "roughness"),
    (BufferKind::SpecularHitDistance, "specular_hit_distance"),
];

fn median(count: usize, mut call: impl FnMut()) -> f64 {
    let time = |_| {
        let start = Instant::now();
        call();
        start.elapsed().as_secs_f64() * 1e3
    };
    let mut times = (0..UNTIMED + count).map(time).collect::<Vec<_>>().split_off(UNTIMED);
    times.sort_by(f64::total_cmp);
    times[count / 2]
}

fn ok(status: UpframeStatus) {
    assert_eq!(status, UpframeStatus::Ok);
}

fn save(frame: &Frame<View<'_>>, folder: &Path) -> Result<(), Box<dyn Error>> {
    for (view, name) in BUFFERS.iter().filter_map(|&(kind, name)| Some((frame.get(kind)?, name))) {
        fs::write(folder.join(name).with_extension("f32"), view.into_bytes())?;
    }
    Ok(write_frame(folder.join("frame.exr"), frame, &WriteOptions { precision: Precision::Low, ..Default::default() })?)
}

fn upscale(
    feature: &str,
    frame: &Frame<View<'_>>,
    theirs: &UpframeFrame,
    picture: &mut Image,
    count: usize,
) -> [f64; 2] {
    let (preset, sharpness) = (usize::from(feature == "fast"), if feature == "spatial" { 0.9 } else { 0.0 });
    let (mut ours, new): (Box<dyn Upscaler>, unsafe extern "C" fn(_, _, _) -> _) = match feature {
        "spatial" => (Box::new(Spatial::new().sharpness(sharpness).unwrap()), upframe_spatial_new),
        "denoise" => (Box::new(Denoiser::new()), upframe_denoiser_new),
        _ => (Box::new(Temporal::new().preset(Preset::ALL[preset])), upframe_temporal_new),
    };
    let rust = median(count, || ours.upscale(frame, picture.view_mut()).unwrap());
    let (mut handle, target) = (null_mut(), picture.view_mut().into());
    // SAFETY: the handle and every image are alive.
    unsafe {
        ok(new(CPU, sharpness, &raw mut handle));
        ok(upframe_upscaler_set_preset(handle, preset as u32));
        [rust, median(count, || ok(upframe_upscale(handle, theirs, &target)))]
    }
}

/// Encode and resolve, with the proxy as its own answer.
fn colour(frame: &Frame<View<'_>>, theirs: &UpframeFrame, picture: &mut Image, count: usize) -> [f64; 2] {
    let (mut bridge, mut proxy, mut handle) = (Bridge::new(), picture.clone(), null_mut());
    let rust = median(count, || {
        bridge.encode(frame, proxy.view_mut()).unwrap();
        bridge.resolve(frame, proxy.view(), proxy.view(), picture.view_mut()).unwrap();
    });
    let [proxy, target] = [proxy.view_mut().into(), picture.view_mut().into()];
    // SAFETY: the handle and every image are alive.
    unsafe {
        ok(upframe_bridge_new(CPU, &raw mut handle));
        let both = || {
            ok(upframe_bridge_encode(handle, theirs, &proxy));
            ok(upframe_bridge_resolve(handle, theirs, &proxy, &proxy, &target));
        };
        [rust, median(count, both)]
    }
}

fn main() -> Result<(), Box<dyn Error>> {
    let [_, folder, feature, motion, size, count] = &env::args().collect::<Vec<_>>()[..] else {
        return Err("run interfaces.py".into());
    };
    let (size, count): (Size, usize) = (size.parse()?, count.parse()?);
    let pace = match motion.as_str() {
        "still" => Pace::Still,
        "chaotic" => Pace::Chaotic,
        _ => Pace::Smooth,
    };
    let render = size.scaled(if feature == "colour" { 1.0 } else { 0.5 })?;
    let rendered = Synthetic { pace, noisy: feature == "denoise" }.render(1, render, JITTER);
    let (mut frame, mut picture) = (rendered.frame(), Image::new(size, 4)?);
    frame.settings.camera = None;
    if ["colour", "spatial"].contains(&feature.as_str()) {
        frame = Frame::new(*frame.colour()).jitter(JITTER);
    }
    if fs::read_dir(folder)?.next().is_none() {
        save(&frame, Path::new(folder))?;
    }

    let images = BUFFERS.map(|(kind, _)| frame.get(kind).map(|&view| UpframeImage::from(view)));
    let pointer = |i: usize| images[i].as_ref().map_or(null(), std::ptr::from_ref);
    let theirs = UpframeFrame {
        struct_size: size_of::<UpframeFrame>(),
        colour: pointer(0),
        linear_depth: pointer(1),
        motion: pointer(2),
        albedo: pointer(3),
        specular_albedo: pointer(4),
        normals: pointer(5),
        roughness: pointer(6),
        specular_hit_distance: pointer(7),
        jitter_offset: UpframeJitterOffset { x: JITTER.x, y: JITTER.y },
        ..Default::default()
    };
    let [rust, c] = match feature.as_str() {
        "colour" => colour(&frame, &theirs, &mut picture, count),
        _ => upscale(feature, &frame, &theirs, &mut picture, count),
    };
    println!("{rust} {c}");
    Ok(())
}

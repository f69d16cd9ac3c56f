//! Sound frames raise no alarm, and each injected fault is found as its own kind and no other.

mod faults;

use std::ops::Range;
use std::path::Path;

use faults::{FAULTS, Shot};
use upframe::diagnose::{Checker, Finding, Kind, Report};
use upframe::glam::Vec2;
use upframe::{BufferKind, CameraJitter, DepthEncoding, Describe, Frame, Image, MotionConvention, Size, View};
use upframe_io::{FrameFile, Purpose, Sequence};
use upframe_scenes::{Rendered, Scene};

const RENDER: Size = Size::fixed(160, 90);
const OUTPUT: Size = Size::fixed(320, 180);

fn owned(frame: &Frame<View<'_>>) -> Frame<Image> {
    frame.map(|_, &view| {
        let mut image = Image::new(view.info().size, view.info().channels).unwrap();
        upframe::convert(view, image.view_mut()).unwrap();
        image
    })
}

fn film(frames: Range<u32>, render: impl Fn(u32, CameraJitter) -> Rendered) -> Shot {
    frames.map(|i| owned(&render(i, CameraJitter::halton(i.into(), 32)).frame())).collect()
}

fn showcase() -> Shot {
    let scene = Scene::showcase();
    film(8..12, |i, jitter| scene.render(i, OUTPUT, jitter))
}

fn read(folder: &Path) -> Shot {
    let read = |path| owned(&FrameFile::read(path, &Purpose::Denoise.into()).unwrap().frame());
    Sequence::open(folder).unwrap().entries().iter().map(|entry| read(entry.path.clone())).collect()
}

fn check(shot: &[Frame<Image>]) -> Report {
    let mut checker = Checker::new();
    shot.iter().enumerate().for_each(|(i, frame)| checker.add(i, &frame.map(|_, image| image.view())));
    checker.report()
}

fn kinds(findings: &[Finding]) -> Vec<Kind> {
    findings.iter().map(|finding| finding.kind).collect()
}

/// Injects each fault that `wanted` picks by name.
fn finds(name: &str, shot: &Shot, wanted: impl Fn(&str) -> bool) {
    assert_eq!(check(shot).problems, [], "{name}");
    for fault in FAULTS.iter().filter(|fault| wanted(fault.name)) {
        let mut shot = shot.clone();
        (fault.inject)(&mut shot);
        let problems = check(&shot).problems;
        let found = kinds(&problems) == [fault.kind] && problems[0].message.contains(fault.words);
        assert!(found, "{name} with {}: {problems:#?}", fault.name);
    }
}

#[test]
fn each_fault_is_named() {
    finds("showcase", &showcase(), |_| true);
}

#[test]
fn sound_scenes_raise_no_alarm() {
    // The later seeds come close to a false alarm, of colour or of depth.
    for seed in (0..6).chain([23, 126, 60]) {
        let scene = Scene::random(seed, OUTPUT);
        assert_eq!(check(&film(6..9, |i, jitter| scene.render(i, RENDER, jitter))).problems, [], "scene {seed}");
    }
    // In the last, half of the patches favour a wrong jitter.
    for seed in [0, 12] {
        let scene = Scene::random_lit(seed, OUTPUT);
        assert_eq!(check(&film(0..5, |i, jitter| scene.path_trace(i, RENDER, jitter, 1))).problems, [], "lit {seed}");
    }
}

#[test]
fn declared_conventions_are_no_fault() {
    let mut shot = showcase();
    faults::leave_jitter_in_motion(&mut shot);
    faults::motion(&mut shot, |motion, size| motion * Vec2::new(-2.0, 2.0) / size);
    faults::values(&mut shot, BufferKind::LinearDepth, |z| 0.1 / z);
    for frame in &mut shot {
        let depth = frame.remove(BufferKind::LinearDepth).unwrap();
        frame.set(BufferKind::Depth, depth);
        frame.settings.motion = MotionConvention { jittered: true, ..MotionConvention::CLIP_VELOCITY };
        let camera = frame.settings.camera.as_mut().unwrap();
        (camera.projection.z_axis.z, camera.projection.w_axis.z, camera.depth) = (0.0, 0.1, DepthEncoding::Reversed);
    }
    let report = check(&shot);
    assert_eq!((report.problems, report.undecided), (vec![], vec![]));

    shot.iter_mut().for_each(|frame| frame.settings.depth_encoding = Some(DepthEncoding::Standard));
    assert_eq!(kinds(&check(&shot).problems), [Kind::Depth]);
}

#[test]
fn faults_of_several_kinds_are_all_found() {
    let mut shot = showcase();
    let names = ["jitter y flipped", "motion in clip", "colour NaN"];
    FAULTS.iter().filter(|fault| names.contains(&fault.name)).for_each(|fault| (fault.inject)(&mut shot));
    assert_eq!(kinds(&check(&shot).problems), [Kind::Jitter, Kind::Motion, Kind::Colour]);
}

fn blank(side: u32) -> Frame<Image> {
    let size = Size::new(side, side).unwrap();
    let frame = Frame::new(Image::from_fn(size, |_, _| [2.0; 3])).motion(Image::new(size, 2).unwrap());
    frame.linear_depth(Image::from_fn(size, |_, _| [5.0]))
}

#[test]
fn blank_frames_cannot_tell_and_few_of_them_are_kept() {
    let shot: Shot = (0..100).map(|i| blank([1, 2, 30][i % 3]).jitter(CameraJitter::halton(i as u64, 8))).collect();
    for length in [0, 1, 100] {
        let report = check(&shot[..length]);
        assert_eq!((report.frames, &report.problems), (length, &vec![]));
        assert_eq!(kinds(&report.undecided), [Kind::Jitter, Kind::Motion, Kind::Depth]);
        assert!(report.pairs <= 12 && (length < 2) == (report.pairs == 0));
    }
}

#[test]
fn a_cut_is_not_compared() {
    assert_eq!(check(&[blank(8), blank(8), blank(8).reset(true), blank(8)]).pairs, 2);
}

#[test]
fn a_broken_contract_is_said_once() {
    let broken = blank(8).motion(Image::new(RENDER, 2).unwrap());
    let problems = check(&[blank(8), broken.clone(), broken]).problems;
    assert_eq!(kinds(&problems), [Kind::Contract]);
    assert!(problems[0].message.starts_with("1: motion: found 160x90") && problems[0].message.contains("2 frames"));
}

#[test]
#[ignore = "needs ../shared"]
fn real_renders_raise_no_alarm_and_show_each_fault() {
    for name in ["courtyard", "machine", "room-1spp"] {
        let shot = read(&crate::shared::data(name).join("frames"));
        let report = check(&shot);
        assert_eq!((report.problems, report.undecided), (vec![], vec![]), "{name}");
        finds(name, &shot[20..24].to_vec(), |_| true);
    }
    // These have no jitter and no camera.
    for name in ["blender-4.5", "blender-5.0"] {
        finds(name, &read(&crate::shared::data(name)), |fault| !fault.contains("jitter") && !fault.contains("camera"));
    }
}

//! The white point's sources, hold, and the meter.

use upframe::colour::{Anchors, Bridge, Candidate, Meter, Options, Scan, ScanState, Shape, WhiteSource};
use upframe::{AnyDevice, BufferKind, Frame, Image, SampleType, Size, View};

use super::{bridge, size};
use crate::devices::on_both_back_ends;

fn flat(value: f32) -> Image {
    Image::from_fn(size(8, 4), |_, _| [value; 3])
}

fn exposed(light: &Image, exposure: Option<f32>) -> Frame<View<'_>> {
    let mut frame = Frame::new(light.view());
    frame.settings.exposure = exposure;
    frame
}

/// Checks the white point as reported, and as the proxy of a frame of 1e-6 shows it.
#[track_caller]
fn assert_white(bridge: &mut Bridge<AnyDevice>, frame: &Frame<View<'_>>, expected: f32) {
    let mut proxy = flat(0.0);
    bridge.encode(frame, proxy.view_mut()).unwrap();
    for found in [bridge.white_point().unwrap().unwrap(), 12.92e-6 / proxy.samples()[0]] {
        assert!((found / expected - 1.0).abs() < 1e-5, "{found} for {expected}");
    }
}

fn exposure_gives_the_white_point(device: &AnyDevice) {
    let (options, light) = (Options { white_point: 7.0, exposure_trim: 2.0, ..Options::default() }, flat(1e-6));
    let mut bridge = bridge(device, options);
    assert_eq!(bridge.white_point(), Ok(None));
    for (exposure, white) in
        [(None, 7.0), (Some(0.5), 4.0), (None, 4.0), (Some(f32::NAN), 4.0), (Some(1e7), 4.0), (Some(1e-5), 4096.0)]
    {
        assert_white(&mut bridge, &exposed(&light, exposure), white);
    }
    for (stored, white) in [(0.25_f32, 24.0), (f32::INFINITY, 24.0), (1e5, 0.01)] {
        let buffer = Image::from_fn(Size::ONE, |_, _| [stored]);
        let mut frame = exposed(&light, Some(1.0)).with(BufferKind::Exposure, buffer.view());
        frame.settings.pre_exposure = 3.0;
        assert_white(&mut bridge, &frame, white);
    }
    bridge.set_options(Options::manual(3.0)).unwrap();
    bridge.set_options(options).unwrap();
    assert_white(&mut bridge, &exposed(&light, None), 7.0);
    bridge.set_options(Options::manual(3.0)).unwrap();
    assert_white(&mut bridge, &exposed(&light, Some(0.5)), 3.0);
}

fn hold_freezes_the_frame_and_its_white_point(device: &AnyDevice) {
    let (mut bridge, light, other) = (bridge(device, Options::default()), flat(1e-6), flat(5.0));
    bridge.hold(true);
    assert_white(&mut bridge, &exposed(&light, Some(0.5)), 2.0);
    assert_white(&mut bridge, &exposed(&other, Some(4.0)), 2.0);
    let mut output = flat(9.0);
    bridge.enhance(&exposed(&other, None), &mut |proxy: &Image| Ok(proxy.clone()), output.view_mut()).unwrap();
    assert!((output.samples()[0] - 1e-6).abs() < 1e-10);
    bridge.hold(false);
    assert_white(&mut bridge, &exposed(&light, Some(4.0)), 0.25);
}

fn numbers(values: &[f32]) -> Vec<Candidate> {
    (0..).zip(values).map(|(id, &value)| Candidate { id, shape: Shape::Number, value }).collect()
}

fn the_scan_follows_its_anchors(device: &AnyDevice) {
    let options = Options { white_source: WhiteSource::Scan, white_point: 5.0, scan_trim: 3.0, ..Options::default() };
    let (mut bridge, light) = (bridge(device, options), flat(1e-6));
    let frame = exposed(&light, Some(100.0));
    assert!(bridge.anchor_now().unwrap_err().to_string().contains("no winner"));
    bridge.scan_mut().observe(&numbers(&[1.0, 1.0]));
    bridge.scan_mut().observe(&numbers(&[1.0, 2.0]));
    assert_white(&mut bridge, &frame, 5.0);
    bridge.anchor_now().unwrap();
    bridge.scan_mut().observe(&numbers(&[1.0, 4.0]));
    assert_white(&mut bridge, &frame, 2.5);
    bridge.set_options(options).unwrap();
    assert_white(&mut bridge, &frame, 7.5);
    // Another winner has no anchors.
    bridge.scan_mut().choose(Some(0));
    assert_white(&mut bridge, &frame, 5.0);
}

fn the_meter_and_calibrate_suggest_white_points(device: &AnyDevice) {
    let mut meter = Meter::on(device.share());
    let mut read = |light: &Image, reset| meter.measure(&Frame::new(light.view()).reset(reset)).unwrap();
    let first = read(&flat(2.0), false);
    assert!((first.white_point / 9.5867 - 1.0).abs() < 1e-3, "{first:?}");
    assert!((read(&flat(10.0), false).white_point / first.white_point - 2.0).abs() < 1e-4);
    assert!((read(&flat(10.0), true).white_point / first.white_point - 5.0).abs() < 1e-4);
    assert_eq!([read(&flat(0.0), false).calibration, read(&flat(5000.0), false).calibration], [None; 2]);

    let mut ramp = Image::from_fn(size(200, 131), |x, _| [x as f32; 3]);
    ramp.pixel_mut(0, 0)[0] = f32::INFINITY;
    ramp.pixel_mut(9, 9)[1] = f32::NAN;
    let readings: Vec<_> = (0..32).map(|_| read(&ramp, false)).collect();
    let [early, late] = [0, 31].map(|i| readings[i].calibration.unwrap());
    assert!((readings[0].mean_luminance - 99.5).abs() < 0.5 && (late.white_point - 180.0).abs() < 1e-3, "{late:?}");
    assert_eq!((early.steadiness, late.steadiness, late.usable), (0.0, 1.0, true));
    let lamp = Image::from_fn(size(200, 131), |x, _| [if x < 9 { 100.0 } else { 1.0 }; 3]);
    assert!(!read(&lamp, false).calibration.unwrap().usable);
}

on_both_back_ends!(
    exposure_gives_the_white_point,
    hold_freezes_the_frame_and_its_white_point,
    the_scan_follows_its_anchors,
    the_meter_and_calibrate_suggest_white_points,
);

#[test]
fn the_scan_takes_the_candidate_that_moves_most() {
    let mut scan = Scan::default();
    let texture = |side, channels, sample| Shape::Texture { size: size(side, side), channels, sample, writable: true };
    let buffer = |bytes, writable| Shape::Buffer { bytes, writable };
    let unfit = [
        texture(17, 1, SampleType::F32),
        texture(1, 4, SampleType::F16),
        texture(1, 1, SampleType::U8),
        buffer(132, true),
        buffer(4, false),
    ];
    scan.observe(&unfit.map(|shape| Candidate { id: 0, shape, value: 1.0 }));
    assert!(
        scan.state() == ScanState::Waiting
            && texture(16, 2, SampleType::F16).qualifies()
            && buffer(128, true).qualifies()
    );

    for frame in 1..=1800 {
        let mut values = [1.0; 65];
        (values[1], values[2], values[64]) = ([1.0, 1.25][frame % 2], [1.0, 1e5][frame % 2], frame as f32);
        scan.observe(&numbers(&values));
        assert_eq!(scan.state(), if frame < 1800 { ScanState::Watching } else { ScanState::Barren });
    }
    scan.observe(&numbers(&[2.0, 1.0, 3.0, 3.0]));
    scan.observe(&numbers(&[2.0, 1.0, f32::NAN, 2.0]));
    assert_eq!((scan.state(), scan.winner()), (ScanState::Found, Some((2, 3.0))));
}

#[test]
fn anchors_are_interpolated_in_logarithms() {
    let mut anchors: Anchors = "4:100; 1:2;1.01:1".parse().unwrap();
    assert_eq!(anchors.to_string(), "1:1;4:100");
    assert_eq!([0.1, 2.0, 9.0].map(|x| anchors.white_point(x).unwrap().round()), [1.0, 10.0, 100.0]);
    anchors.remove(0);
    assert_eq!(anchors.white_point(8.0), Some(50.0));
    anchors.inverted = true;
    assert_eq!(anchors.white_point(8.0), Some(200.0));
    for text in ["1", "1:x", "0:1", "1:0", "1:1;2:1;3:1;4:1;5:1;6:1;7:1;8:1;9:1"] {
        assert!(text.parse::<Anchors>().unwrap_err().to_string().starts_with("anchor"), "{text}");
    }
}

//! Render sizes, replies, mip bias and the jitter sequence.

use upframe_core::streamline::OptimalSettings;
use upframe_core::{CameraJitter, JitterOffset, Mode, Needs, Plan, Size, jitter_phases};

use crate::{refused, streamline_data};

const UHD: Size = Size::fixed(3840, 2160);

#[test]
#[ignore = "needs ../shared"]
fn every_measured_reply_is_predicted() {
    let names = ["Off", "MaxPerformance", "Balanced", "MaxQuality", "UltraPerformance", "UltraQuality", "DLAA"];
    let (mut answers, mut refusals) = (0, 0);
    for line in streamline_data("optimal_settings.tsv").lines().skip(1) {
        let cells: Vec<_> = line.split('\t').collect();
        let pair = |at: usize| [cells[at], cells[at + 1]].map(|cell| cell.parse::<u32>().unwrap());
        let mode = Mode::try_from(names.iter().position(|&name| name == cells[1]).unwrap() as u32).unwrap();
        let output = Size::try_from(pair(2)).unwrap();
        let reply =
            OptimalSettings { render: pair(5), min: pair(7), max: pair(9), sharpness: cells[11].parse().unwrap() };
        assert_eq!(mode.is_usable(), cells[4] == "0", "{line}");
        if mode.is_usable() {
            let plan = Plan::new(mode, output).unwrap();
            assert_eq!([plan.render, plan.min, plan.max].map(<[u32; 2]>::from), [reply.render, reply.min, reply.max]);
            assert_eq!(reply.plan(output), Ok(plan), "{line}");
            answers += 1;
        } else {
            refused(Plan::new(mode, output), "mode");
            refused(reply.plan(output), "optimal render size");
            refusals += 1;
        }
    }
    assert_eq!((answers, refusals), (50, 20));
}

#[test]
fn each_mode_has_its_size_phases_and_bias() {
    let expected = [
        ("3840x2160", 8, -1.0),
        ("2560x1440", 18, -1.585),
        ("2227x1253", 24, -1.786),
        ("1920x1080", 32, -2.0),
        ("1280x720", 72, -2.585),
    ];
    for (mode, (render, phases, bias)) in Mode::USABLE.into_iter().zip(expected) {
        let plan = Plan::new(mode, UHD).unwrap();
        assert_eq!((plan.render, plan.jitter_phases), (render.parse().unwrap(), phases));
        assert!((plan.mip_bias - bias).abs() < 1e-3, "{plan:?}");
    }
    assert_eq!(Mode::Balanced.render_scale(), Ok(0.58));
    assert_eq!(
        refused(Plan::new(Mode::UltraQuality, UHD), "mode"),
        "mode: found ultra-quality, but dlaa, quality, balanced, performance or ultra-performance is needed"
    );
    refused(Mode::Off.render_scale(), "mode");
}

#[test]
fn ties_round_up() {
    assert_eq!(Plan::new(Mode::Balanced, Size::fixed(25, 75)).unwrap().render, Size::fixed(15, 44));
}

#[test]
fn every_planned_size_suits_our_upscalers() {
    for side in (1..200).chain([Size::MAX_SIDE]) {
        for mode in Mode::USABLE {
            let plan = Plan::new(mode, Size::fixed(side, side)).unwrap();
            for render in [plan.min, plan.render, plan.max] {
                Needs::TEMPORAL.check_sizes(render, plan.output).unwrap();
            }
        }
    }
}

#[test]
fn a_dynamic_size_stays_in_range_on_both_axes() {
    let plan = Plan::new(Mode::Quality, UHD).unwrap();
    plan.check_render_size(Size::fixed(1920, 2160)).unwrap();
    for (width, height) in [(1919, 1080), (1920, 1079), (3841, 2160), (3840, 2161)] {
        refused(plan.check_render_size(Size::fixed(width, height)), "render size");
    }
}

#[test]
fn an_impossible_reply_is_refused() {
    let good = OptimalSettings { render: [2560, 1440], sharpness: 0.35, min: [1920, 1080], max: [3840, 2160] };
    assert_eq!(good.plan(UHD), Plan::new(Mode::Quality, UHD));
    for (reply, field) in [
        (OptimalSettings { min: [0, 1080], ..good }, "smallest render size"),
        (OptimalSettings { max: [u32::MAX; 2], ..good }, "largest render size"),
        (OptimalSettings { min: [1920, 1441], ..good }, "render size"),
        (OptimalSettings { max: [2559, 2160], ..good }, "render size"),
        (OptimalSettings { render: [3841, 2160], max: [4000, 4000], ..good }, "render size"),
        (OptimalSettings { sharpness: f32::NAN, ..good }, "optimal sharpness"),
        (OptimalSettings { sharpness: 1.5, ..good }, "optimal sharpness"),
    ] {
        refused(reply.plan(UHD), field);
    }
}

#[test]
fn jitter_is_halton_from_index_one_and_repeats() {
    let plan = Plan::new(Mode::Dlaa, UHD).unwrap();
    for (index, [x, y]) in (0..).zip([[0.5, 1.0 / 3.0], [0.25, 2.0 / 3.0], [0.75, 1.0 / 9.0]]) {
        let jitter = plan.jitter(index);
        assert_eq!(jitter, CameraJitter { x: x - 0.5, y: y - 0.5 });
        assert_eq!(JitterOffset::from(jitter), JitterOffset { x: 0.5 - x, y: 0.5 - y });
        assert_eq!(plan.jitter(index + 8), jitter);
    }
    let phases = jitter_phases(Size::ONE, Size::fixed(Size::MAX_SIDE, 1));
    assert_eq!(phases, 1 << 31);
    assert!(CameraJitter::halton(u64::MAX, phases).x.abs() <= 0.5);
}

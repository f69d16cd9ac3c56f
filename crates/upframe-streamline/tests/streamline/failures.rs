//! Each result that Streamline can give, and the failure that it does not report.

use serde_json::Value;
use upframe::streamline::{Options, SuperResolution};
use upframe::{Feature, Gpu, Mode};
use upframe_streamline::best;
use upframe_streamline_double::Double;

use crate::rig::*;

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn every_result_is_explained_with_the_log() {
    let meanings: [(&[i32], &str); 8] = [
        (&[2], "driver is too old"),
        (&[3], "Windows is too old"),
        (&[4], "scheduling"),
        (&[6, 7, 32], "does not support the feature"),
        (&[8, 31, 34], "plugin is absent"),
        (&[9, 10, 11, 15, 22, 24, 40, -1], "Streamline failed"),
        (&[25], "mode or size"),
        (&[5, 18, 19, 20, 21, 23, 26, 27, 28], "Upframe called Streamline wrongly"),
    ];
    with_rig(|rig| {
        let mut bystander = rig.sr();
        rig.run(&mut bystander, &rig.frame()).unwrap();
        for (result, meaning) in
            meanings.iter().flat_map(|(results, meaning)| results.iter().map(move |it| (*it, meaning)))
        {
            rig.double.set("GetOptimalSettings", result);
            let reply = rig.streamline.optimal_settings(&Options::<SuperResolution>::new(Mode::Dlaa, OUTPUT));
            assert_says(reply, &[meaning, &format!("returned {result},"), "the script has"]);
        }
        rig.run(&mut bystander, &rig.frame()).unwrap();
    });
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn a_failure_at_any_step_of_starting_shuts_down_again() {
    let (_turn, double) = (turn(), Double::install(DATA));
    for (call, result) in [
        ("slInit", 3),
        ("slGetFeatureRequirements", 2),
        ("slSetVulkanInfo", 9),
        ("slIsFeatureSupported", 7),
        ("slGetFeatureFunction", 34),
    ] {
        double.set(call, result);
        assert_says(open(&double), &[&format!("{call} returned {result}")]);
        double.set(call, Value::Null);
    }
    double.assert_clean();
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn a_failed_frame_stops_that_feature_and_the_next_choice_says_so() {
    for (call, result) in
        [("slEvaluateFeature", 15), ("slSetConstants", 27), ("SetOptions", 24), ("slGetNewFrameToken", 21)]
    {
        with_rig(|rig| {
            let (mut dlss, why) = (rig.sr(), format!("{call} returned {result}"));
            rig.double.set(call, result);
            assert_says(rig.run(&mut dlss, &rig.frame()), &[&why]);
            rig.double.set(call, Value::Null);
            assert_says(rig.run(&mut dlss, &rig.frame()), &[&why]);
            rig.run(&mut rig.rr(), &rig.frame()).unwrap();

            let (running, gpu) = (Ok(rig.streamline.clone()), Gpu::new(rig.streamline.device()));
            let choice = best(&running, &gpu, Feature::SuperResolution, Mode::Quality, OUTPUT).unwrap();
            assert_eq!(choice.upscaler.name(), "temporal");
            assert!(choice.passed_over[0].reason.to_string().contains(&why));
        });
    }
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn a_failure_that_returns_success_is_found_in_the_log() {
    with_rig(|rig| {
        let mut sr = rig.sr();
        rig.run(&mut sr, &rig.frame()).unwrap();
        rig.double.set("silent", "late");
        rig.run(&mut sr, &rig.frame()).unwrap();
        rig.double.set("silent", Value::Null);
        rig.run(&mut sr, &rig.frame()).unwrap();
        assert_says(rig.run(&mut sr, &rig.frame()), &["0xbad00005"]);
        assert_says(sr.confirm(), &["0xbad00005"]);
        // A first frame waits for the log.
        rig.double.set("silent", "now");
        assert_says(rig.run(&mut rig.rr(), &rig.frame()), &["DLSS Ray Reconstruction failed", "0xbad00005"]);
        assert_eq!(rig.seen()["result"], 0);
    });
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn running_out_of_video_memory_is_only_a_warning() {
    with_rig(|rig| {
        rig.double.set("slEvaluateFeature", 39);
        rig.fill(&rig.inputs[2], |_, _| [0.5; 4]);
        rig.run(&mut rig.sr(), &rig.frame()).unwrap();
        assert_eq!(rig.read(&rig.output).pixel(0, 0), [0.5; 4]);
        assert!(rig.streamline.log().iter().any(|line| line.contains("video memory")));
    });
}

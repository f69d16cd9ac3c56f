//! Finding and starting Streamline, its device, and its optimal settings.

use serde_json::{Value, json};
use upframe::streamline::{Options, RayReconstruction, SuperResolution};
use upframe::{Feature, Gpu, Mode, Plan, Size};
use upframe_streamline::{Api, Config, Dlss, Streamline, best, state};
use upframe_streamline_double::Double;

use crate::rig::*;

fn open_with(config: &Config) -> upframe::Result<Streamline> {
    Streamline::open(config, |_| Default::default())
}

#[test]
fn what_cannot_be_streamline_is_refused_by_name() {
    let (_turn, folder) = (turn(), tempfile::tempdir().unwrap());
    let config = Config::new(folder.path());
    assert_eq!(state(&Config::default()), "unavailable: Streamline is Windows only");
    assert_says(open_with(&config), &["no sl.interposer.dll", folder.path().to_str().unwrap()]);
    std::fs::write(folder.path().join("sl.interposer.dll"), "MZ").unwrap();
    assert_says(open_with(&config), &["Windows only"]);
    assert_says(open_with(&Config { allow_unsigned: true, ..config.clone() }), &["cannot load", "Windows only"]);
    assert_says(open_with(&Config { project_id: "mine".into(), ..config.clone() }), &["project id", "GUID"]);
    assert_says(open_with(&Config { engine_version: String::new(), ..config }), &["engine version"]);
}

#[test]
#[ignore = "needs ../shared"]
fn an_unverified_library_is_not_run() {
    let (_turn, double) = (turn(), Double::install(DATA));
    assert_says(open_with(&Config::new(double.folder())), &["Windows only"]);
    assert_eq!(double.journal(), [] as [Value; 0]);
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn a_process_runs_one_at_a_time_from_a_relative_folder_too() {
    let (_turn, double) = (turn(), Double::install(DATA));
    let up = std::env::current_dir().unwrap().iter().skip(1).map(|_| "..").collect::<std::path::PathBuf>();
    let relative = Config { folder: Some(up.join(double.folder().strip_prefix("/").unwrap())), ..config(&double) };
    let first = open_with(&relative).unwrap();
    assert_says(open(&double), &["already running"]);
    drop(first);
    drop(open_with(&relative).unwrap());

    let init = &double.calls("slInit")[0];
    assert_eq!((&init["features"], &init["preferences"]["renderAPI"]), (&json!([0, 1001]), &json!(2)));
    double.assert_clean();
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn unmet_requirements_are_named_and_never_reach_wgpu() {
    let (_turn, double) = (turn(), Double::install(DATA));
    for (key, name) in [
        ("instance extension", "VK_KHR_win32_surface"),
        ("device extension", "VK_NVX_absent"),
        ("device feature", "shaderInt8"),
    ] {
        double.set(key, name);
        assert_says(open(&double), &[name]);
        double.set(key, Value::Null);
    }
    assert_says(open_with(&Config { api: Api::Direct3D12, ..config(&double) }), &["Direct3D 12"]);
    let required_limits = wgpu::Limits { max_bind_groups: 1000, ..Default::default() };
    let greedy = wgpu::DeviceDescriptor { required_limits, ..Default::default() };
    assert_says(Streamline::open(&config(&double), |_| greedy), &["max_bind_groups"]);
    double.set("queues", 1);
    assert_says(open(&double), &["queues"]);
    double.assert_clean();
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn the_measured_settings_come_through_and_impossible_ones_are_refused() {
    with_rig(|Rig { streamline, double, .. }| {
        for output in ["3840x2160", "2560x1440", "1920x1080", "1280x720", "1000x563"].map(|it| it.parse().unwrap()) {
            for mode in Mode::USABLE {
                let expected = Plan::new(mode, output).unwrap();
                assert_eq!(
                    Dlss::<SuperResolution>::new(streamline, Options::new(mode, output)).unwrap().plan(),
                    &expected
                );
                assert_eq!(
                    Dlss::<RayReconstruction>::new(streamline, Options::new(mode, output)).unwrap().plan(),
                    &expected
                );
            }
        }
        let options = Options::<SuperResolution>::new(Mode::UltraQuality, Size::fixed(1280, 720));
        assert_says(streamline.optimal_settings(&options), &["mode or size", "eErrorInvalidParameter"]);
        assert!(double.calls("GetOptimalSettings").iter().all(|call| call["replayed"] == true));

        assert_says(Dlss::new(streamline, options), &["ultra-quality"]);
        assert_says(
            Dlss::new(streamline, Options { mode: Mode::Dlaa, output: Size::fixed(31, 40), ..options }),
            &["32x32"],
        );
        double.set("render width", 5000);
        assert_says(Dlss::new(streamline, Options { mode: Mode::Quality, ..options }), &["5000x480"]);
    });
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn the_best_upscaler_is_dlss_or_says_why_not() {
    let (_turn, double) = (turn(), Double::install(DATA));
    double.set("slIsFeatureSupported 1001", 31);
    let rig = Rig::new(&double);
    let (running, gpu) = (Ok(rig.streamline.clone()), Gpu::new(rig.streamline.device()));
    let pick = |streamline, feature| {
        let mut choice = best(streamline, &gpu, feature, Mode::Performance, OUTPUT).unwrap();
        assert!(choice.upscaler.supports(feature));
        rig.run(&mut *choice.upscaler, &rig.frame()).unwrap();
        choice.to_string()
    };
    assert_eq!(pick(&running, Feature::SuperResolution), "DLSS Super Resolution, 32x24 to 64x48");
    let absent = open_with(&Config::default());
    assert_eq!(
        pick(&absent, Feature::SuperResolution),
        "temporal, 32x24 to 64x48 (not DLSS Super Resolution: Streamline is Windows only)"
    );
    let denoiser = pick(&running, Feature::RayReconstruction);
    assert!(denoiser.contains("(not DLSS Ray Reconstruction: a plugin is absent"), "{denoiser}");
}

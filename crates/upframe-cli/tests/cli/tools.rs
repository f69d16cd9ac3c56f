use serde_json::json;
use upframe::Image;
use upframe_scenes::measure;

use crate::desk::{Desk, RENDER, name};

#[test]
fn plan_gives_sizes_jitter_and_mip_bias() {
    let desk = Desk::with(0..0);
    let plan = desk.json("plan 3840x2160 --mode performance");
    let found = ["render", "min", "max", "jitter_phases", "mip_bias"].map(|key| &plan[key]);
    assert_eq!(json!(found), json!([[1920, 1080], [1920, 1080], [3840, 2160], 32, -2.0]));
    assert!(desk.run("plan 1920X1080 --mode Quality").out.contains("1280x720"));
    desk.refuses(2, "plan 1920x1080 --mode off", &["dlaa"]);
}

#[test]
fn compare_matches_frames_by_number_and_draws_the_difference() {
    let desk = Desk::with(0..4);
    let [a, b] = [0.2_f32, 0.3].map(|light| Image::from_fn(RENDER, |_, _| [light; 3]));
    (1..4).for_each(|number| desk.put_image(&name("a", number), if number == 2 { &a } else { &b }));
    (0..3).for_each(|number| desk.put_image(&format!("b/truth{number}.exr"), &b));
    let (facts, error) = (desk.json("compare a b -o difference.png"), measure::mse(&a, &b).unwrap());
    assert_eq!(facts["frames"], 2);
    assert!((facts["mse"].as_f64().unwrap() - error / 2.0).abs() < 1e-9);
    assert!((facts["flicker"].as_f64().unwrap() - error).abs() < 1e-9);
    assert!(desk.image("difference.png").pixel(9, 9)[0] > 0.01);

    assert!(desk.run("compare in in").out.contains("inf dB"));
    desk.refuses(1, "compare a b -o b/truth0.exr --force", &["overwrite the input"]);
    desk.run("upscale in -o large");
    desk.refuses(1, "compare large in", &["shot.0000.exr", "192x108", "96x54"]);
}

#[test]
fn compare_judges_finished_pictures_by_their_codes() {
    let desk = Desk::with(0..0);
    desk.put_image("a.png", &Image::from_fn(RENDER, |_, _| [200_u8; 3]));
    desk.put_image("b.png", &Image::from_fn(RENDER, |_, _| [210_u8; 3]));
    assert!((desk.json("compare a.png b.png")["psnr"].as_f64().unwrap() - 20.0 * 25.5_f64.log10()).abs() < 0.01);
}

#[test]
fn bench_times_each_feature_beside_a_copy() {
    let desk = Desk::with(0..0);
    let facts = desk.json("bench --render 64x36 --frames 3 --motion chaotic --format u8");
    assert_eq!((&facts["frames"], &facts["size"]), (&json!(3), &json!([128, 72])));
    let features = facts["features"].as_array().unwrap();
    assert!(features.len() == 4 && features.iter().all(|each| each["times_copy"].as_f64().unwrap() > 0.0));
    assert_eq!(desk.json("bench --feature colour --size 64x36")["features"].as_array().unwrap().len(), 1);
    desk.refuses(1, "bench --feature temporal --render 64x36 --size 1920x1080", &["64x36"]);
}

#[test]
fn probe_says_what_is_there_and_what_is_not() {
    let facts = Desk::with(0..0).json("probe");
    assert_eq!(facts["instruction_set"], upframe::InstructionSet::best().name());
    assert_eq!((&facts["gpus"], &facts["device"]), (&json!([]), &json!("cpu")));
    assert!(facts["streamline"].as_str().unwrap().starts_with("unavailable"));
    Desk::with(0..1).refuses(1, "probe --streamline in", &["sl.interposer"]);
}

#[test]
fn the_demo_writes_its_pictures_and_replaces_only_its_own() {
    let desk = Desk::with(0..0);
    let facts = desk.json("demo --height 108 --save-frames");
    assert!(facts["temporal_share"].as_f64().unwrap() < 0.57, "{facts}");
    assert!(facts["denoise"]["mse"].as_f64().unwrap() < facts["noisy"]["mse"].as_f64().unwrap() / 2.0);
    assert!(facts["colour"]["clipped_light"].as_f64() < facts["colour"]["bridged_light"].as_f64());
    assert_eq!(desk.json("upscale out/fairground -o results")["frames"], 24);

    desk.put_image("out/demo-colour.png", &Image::from_fn(RENDER, |_, _| [1_u8; 3]));
    desk.refuses(1, "demo --height 72", &["demo-colour.png", "--force"]);
    assert_eq!(desk.file("out/demo-colour.png").size(), RENDER);
}

use upframe::colour::{Bridge, LocalContrast, Model, Options};
use upframe::{Frame, Image, Size};
use upframe_scenes::measure;

use crate::desk::{Desk, RENDER, name, rendered};

fn greatest_difference(a: &Image, b: &Image) -> f32 {
    assert_eq!((a.size(), a.channels()), (b.size(), b.channels()));
    a.samples().iter().zip(b.samples()).map(|(a, b)| (a - b).abs() / (1.0 + b.abs())).fold(0.0, f32::max)
}

#[test]
fn an_untouched_proxy_returns_the_frames() {
    let desk = Desk::with(0..3);
    for (proxies, options) in [("png/p.#.png", ""), ("exr", "--model-scale 0.5 --curve neutwo --white-point 2")] {
        desk.run(&format!("encode in -o {proxies} {options}"));
        desk.run(&format!("resolve in --proxy {proxies} --answer {proxies} -o out --force {options}"));
        for frame in 0..3 {
            assert!(greatest_difference(&desk.image(&name("out", frame)), &desk.image(&name("in", frame))) < 1e-4);
        }
    }
    assert_eq!(desk.file(&name("exr", 0)).size(), Size::fixed(48, 27));
}

#[test]
fn an_outside_model_gives_what_the_library_gives() {
    let desk = Desk::with(0..1);
    desk.run("encode in -o proxy.exr --white-point 0.5");
    let answer = LocalContrast::default().run(&desk.image("proxy.exr")).unwrap();
    desk.put_image("answer.exr", &answer.with_encoding(upframe::Encoding::Linear));
    desk.run("resolve in --proxy proxy.exr --answer answer.exr -o out.exr --white-point 0.5 --detail 1.5");

    let light = rendered(0, RENDER).colour;
    let (mut expected, options) = (light.clone(), Options { detail: 1.5, ..Options::manual(0.5) });
    let mut bridge = Bridge::new().with_options(options).unwrap();
    bridge.enhance(&Frame::new(light.view()), &mut LocalContrast::default(), expected.view_mut()).unwrap();
    assert!(greatest_difference(&desk.image("out.exr"), &expected) < 1e-5);
    assert!(greatest_difference(&light, &expected) > 0.05);
}

#[test]
fn resolve_guards_its_three_inputs() {
    let desk = Desk::with(0..2);
    desk.run("encode in -o proxy/p.#.png");
    desk.run("encode in -o answer/a.#.png --frames 0");
    let resolve = "resolve in --proxy proxy --answer answer";
    desk.refuses(1, &format!("{resolve} -o out"), &["answer", "no frame 1"]);
    desk.refuses(1, &format!("{resolve} -o answer/a.#.png --force --frames 0"), &["overwrite the input"]);
    desk.run(&format!("{resolve} -o out --frames 0"));

    desk.put_image("answer/a.0.png", &Image::from_fn(Size::fixed(50, 50), |_, _| [9_u8; 3]));
    desk.refuses(1, &format!("{resolve} -o out --frames 0"), &["stale"]);
    desk.refuses(1, &format!("{resolve} -o other --frames 0"), &["a.0.png", "50x50"]);
    desk.put_image("answer/a.0.png", &Image::from_fn(RENDER, |_, _| [0.5_f32; 4]));
    desk.refuses(1, &format!("{resolve} -o other --frames 0"), &["a.0.png", "transparency"]);
}

#[test]
fn the_meter_reads_a_flat_picture() {
    let desk = Desk::with(0..0);
    desk.put_image("flat.exr", &Image::from_fn(RENDER, |_, _| [3.0_f32; 3]));
    let (facts, grey) = (desk.json("meter flat.exr"), 0.45_f64.powf(2.2));
    assert!((facts["meter"].as_f64().unwrap() - 3.0 * (1.0 - grey) / grey).abs() < 1e-3);
    assert!((facts["calibrate"].as_f64().unwrap() - 3.0).abs() < 1e-4);
}

#[test]
#[ignore = "needs ../shared"]
fn a_model_after_upscaling_is_enhance_on_the_result() {
    let (desk, model) = (Desk::with(0..2), "--model $SHARED/models/espcn-luma-x3.onnx --model-scale 0.5");
    desk.run(&format!("upscale in -o together {model}"));
    desk.run("upscale in -o plain");
    desk.run(&format!("enhance plain -o apart {model}"));
    let [together, plain, apart] = ["together", "plain", "apart"].map(|folder| desk.image(&name(folder, 1)));
    assert!(greatest_difference(&together, &apart) < 1e-5);
    assert!((1e-7..1e-2).contains(&measure::mse(&together, &plain).unwrap()));
}

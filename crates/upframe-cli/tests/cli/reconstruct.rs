use upframe::{BufferKind, CameraJitter, Image, SampleType, Size, Temporal, Upscaler};
use upframe_io::{WriteOptions, write_frame};
use upframe_scenes::{Rendered, Scene, measure};

use crate::desk::{Desk, OUTPUT, RENDER, name, rendered};

#[test]
fn files_give_what_the_library_gives_on_any_number_of_threads() {
    let desk = Desk::with(0..6);
    let facts = desk.json("upscale in -o one --no-warm-up --threads 1 --time");
    assert_eq!((&facts["frames"], &facts["method"], &facts["device"]), (&6.into(), &"temporal".into(), &"cpu".into()));
    assert!(facts["compute_ms"].as_f64().unwrap() > 0.0);
    desk.run("upscale in/shot.%04d.exr -o five/shot.####.exr --no-warm-up --threads 5 --device cpu");

    let (mut temporal, mut expected) = (Temporal::new(), Image::new(OUTPUT, 4).unwrap());
    for frame in 0..6 {
        temporal.upscale(&rendered(frame, RENDER).frame(), expected.view_mut()).unwrap();
        assert!(desk.image(&name("one", frame)) == expected, "frame {frame}");
        assert!(desk.bytes(&name("one", frame)) == desk.bytes(&name("five", frame)));
    }
}

#[test]
fn warming_up_sharpens_the_first_frame_of_each_shot() {
    let desk = Desk::with(0..10);
    (10..20).for_each(|number| desk.put(number, &rendered(number - 6, RENDER), number == 10));
    desk.run("upscale in -o warm");
    desk.run("upscale in -o cold --no-warm-up");
    for (number, frame) in [(0, 0), (10, 4)] {
        let [warm, cold] = ["warm", "cold"].map(|folder| desk.psnr(&name(folder, number), frame));
        assert!(warm > cold + 2.0, "frame {number}: {warm} dB, and {cold} without");
    }
}

#[test]
fn frames_with_only_a_camera_warm_up_too() {
    let desk = Desk::with(0..0);
    for number in 0..10 {
        let rendered = rendered(number, RENDER);
        let mut frame = rendered.frame();
        frame.remove(BufferKind::Motion);
        write_frame(desk.path(&name("in", number)), &frame, &WriteOptions::default()).unwrap();
    }
    desk.run("upscale in -o warm");
    desk.run("upscale in -o cold --no-warm-up");
    assert!(desk.psnr(&name("warm", 0), 0) > desk.psnr(&name("cold", 0), 0) + 2.0);
}

#[test]
fn a_gap_starts_a_shot_and_is_noted_once() {
    let desk = Desk::with(0..9);
    [3, 6].into_iter().for_each(|number| std::fs::remove_file(desk.path(&name("in", number))).unwrap());
    assert_eq!(desk.run("upscale in -o out").err.matches("is missing").count(), 1);

    let alone = Desk::with(4..6);
    alone.run("upscale in -o out");
    assert!(desk.image(&name("out", 4)) == alone.image(&name("out", 4)));
}

#[test]
fn the_render_size_may_change_only_when_the_output_size_is_fixed() {
    let desk = Desk::with(0..8);
    [2, 3].into_iter().for_each(|number| desk.put(number, &rendered(number, Size::fixed(128, 72)), false));
    desk.run("upscale in -o out --size 192x108");
    desk.run("upscale in -o spatial --size 192x108 --method spatial");
    assert!((0..8).all(|frame| desk.psnr(&name("out", frame), frame) > desk.psnr(&name("spatial", frame), frame)));
    desk.refuses(1, "upscale in -o other", &["shot.0002.exr", "128x72", "96x54", "--size"]);
}

#[test]
fn a_plain_picture_is_enlarged_spatially_in_its_own_precision() {
    let desk = Desk::with(0..0);
    desk.put_image("grey.png", &Image::from_fn(RENDER, |_, _| [128_u8; 3]));
    assert!(desk.run("upscale grey.png -o out --scale 3").err.contains("spatial"));
    desk.run("upscale grey.png -o deep.png --float");
    desk.run("upscale grey.png -o light.exr");
    for (name, sample) in
        [("out/grey.png", SampleType::U8), ("deep.png", SampleType::U16), ("light.exr", SampleType::F16)]
    {
        assert_eq!(desk.file(name).frame().colour().layout().sample, sample);
        assert!((desk.image(name).pixel(9, 9)[0] - 0.2159).abs() < 1e-3, "{name}");
    }
    assert_eq!(desk.file("out/grey.png").size(), Size::fixed(288, 162));
    desk.refuses(1, "upscale grey.png -o t.png --method temporal", &["grey.png", "no depth"]);
}

#[test]
fn denoise_cleans_a_shot_and_a_still_with_few_guides() {
    let (desk, room) = (Desk::with(0..0), Scene::room());
    let trace = |frame: u32| room.path_trace(frame, RENDER, CameraJitter::halton(frame.into(), 8), 1);
    (0..8).for_each(|frame| desk.put(frame, &trace(frame), false));
    desk.run("denoise in -o shot");
    let stills = desk.run("denoise in -o stills --frames 0 --channel depth=none --channel motion=none");
    assert!(stills.err.contains("on its own"));

    let truth = room.path_truth(0, RENDER, 64);
    let [shot, still, noisy] =
        ["shot", "stills", "in"].map(|folder| measure::mse(&desk.image(&name(folder, 0)), &truth).unwrap());
    assert!(shot < still && still < noisy / 2.0, "{shot} {still} {noisy}");

    desk.run("denoise in -o large --scale 2 --frames 7");
    assert_eq!(desk.file(&name("large", 7)).size(), OUTPUT);
    Desk::with(0..1).refuses(1, "denoise in -o out", &["shot.0000.exr", "albedo"]);
}

#[test]
fn a_note_is_printed_once_a_run() {
    let desk = Desk::with(0..0);
    (0..12).for_each(|n| desk.put(n, &Rendered { jitter: Default::default(), ..rendered(n, RENDER) }, false));
    assert_eq!(desk.run("upscale in -o out").err.matches("no jitter").count(), 1);
}

#[test]
#[ignore = "needs a Vulkan device"]
fn a_gpu_gives_the_same_pictures() {
    let desk = Desk::with(0..4);
    desk.run("upscale in -o cpu");
    for (folder, options) in [("overlapped", ""), ("timed", "--time")] {
        assert_eq!(desk.json(&format!("upscale in -o {folder} --device gpu {options}"))["device"], "gpu");
        for frame in 0..4 {
            let error = measure::mse(&desk.image(&name(folder, frame)), &desk.image(&name("cpu", frame))).unwrap();
            assert!(error < 1e-5, "{folder} {frame}: {error}");
        }
    }
}

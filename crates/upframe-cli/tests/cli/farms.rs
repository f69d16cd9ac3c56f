use std::ops::Range;

use crate::desk::{Desk, PROGRAM, RENDER, name, rendered};

#[track_caller]
fn assert_joins(desk: &Desk, folder: &str, frames: Range<u32>) {
    for frame in frames {
        let [whole, chunk] = ["whole", folder].map(|folder| desk.psnr(&name(folder, frame), frame));
        assert!((whole - chunk).abs() < 0.1, "frame {frame}: {chunk} dB, and {whole} in one run");
    }
}

#[test]
fn chunks_join_as_one_run_and_count_as_its_results() {
    let desk = Desk::with(0..80);
    desk.run("upscale in -o whole");
    assert_eq!(desk.json("upscale in -o out --frames 76-")["frames"], 4);
    assert_eq!(desk.count("out"), 4);
    desk.run("upscale in -o out --frames 3-75");
    assert_joins(&desk, "out", 75..78);
    assert!(desk.bytes(&name("out", 3)) == desk.bytes(&name("whole", 3)));

    let rest = desk.json("upscale in -o out");
    assert_eq!((&rest["frames"], &rest["kept"]), (&3.into(), &77.into()));
}

#[test]
fn an_interrupted_run_resumes() {
    let desk = Desk::with(0..6);
    desk.run("upscale in -o out/shot.##.png");
    let lost = ["out/shot.02.png", "out/shot.05.png"];
    let before = lost.map(|name| desk.bytes(name));
    lost.into_iter().for_each(|name| std::fs::remove_file(desk.path(name)).unwrap());
    assert_eq!(desk.json("upscale in -o out/shot.##.png --threads 1")["frames"], 2);
    assert!(lost.map(|name| desk.bytes(name)) == before);
    assert!(desk.run("upscale in -o out/shot.##.png").out.contains("6 frames up to date"));
}

#[test]
fn a_new_render_or_option_makes_exactly_its_dependants_stale() {
    let desk = Desk::with(0..8);
    desk.put(4, &rendered(4, RENDER), true);
    desk.run("upscale in -o out");
    for options in
        ["--sharpness 0.5", "--preset fast", "--scale 3", "--no-warm-up", "--method spatial", "--channel reactive=Z"]
    {
        desk.refuses(1, &format!("upscale in -o out {options}"), &["shot.0000.exr", "stale", "--force"]);
    }

    // The shot's first frames warmed up on this one; the other shot knows nothing of it.
    desk.put(6, &rendered(20, RENDER), false);
    let before = desk.bytes(&name("out", 4));
    desk.refuses(1, "upscale in -o out", &["shot.0004.exr", "--force", "--frames 4-7"]);
    assert!(desk.bytes(&name("out", 4)) == before);
    desk.run("upscale in -o out --frames 4-7 --force");
    assert_eq!(desk.json("upscale in -o out")["kept"], 8);
}

#[test]
fn a_file_of_the_users_is_not_overwritten() {
    let desk = Desk::with(0..2);
    std::fs::write(desk.path("mine.exr"), "mine").unwrap();
    desk.refuses(1, "upscale in/shot.0001.exr -o mine.exr", &["mine.exr", "--force"]);
    assert_eq!(desk.bytes("mine.exr"), b"mine");
}

#[test]
#[ignore = "needs GNU parallel"]
fn the_documented_parallel_command_makes_every_frame() {
    let page = include_str!("../../docs/farms.md");
    let line = page.lines().find(|line| line.contains("| parallel")).unwrap().replace("upframe ", "'\"$UPFRAME\"' ");
    let desk = Desk::with(1..49);
    let script = format!("FIRST=1 LAST=48 CHUNK=20 IN=in OUT=out; {line}");
    let output = desk.command("sh", "-c").arg(script).env("UPFRAME", PROGRAM).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    assert_eq!(desk.json("upscale in -o out")["kept"], 48);
    desk.run("upscale in -o whole");
    assert_joins(&desk, "out", 40..43);
}

use std::process::Stdio;

use crate::desk::{Desk, PROGRAM, name};

#[test]
fn bad_usage_is_status_2() {
    let desk = Desk::with(0..1);
    for (options, word) in [
        ("--size 0x5", "0x5"),
        ("--size 99999x99999", "16384"),
        ("--size 640x360 --scale 2", "--scale"),
        ("--scale 1,5", "1,5"),
        ("--scale nan", "nan"),
        ("--sharpness -1", "0 to 1"),
        ("--preset K", "quality or fast"),
        ("--frames 9-2", "rising"),
        ("--threads 0", "--threads"),
        ("--device tpu", "cpu"),
        ("--channel depth", "depth"),
        ("--detail 0.5", "--model"),
        ("--model m.onnx --guard 0", "guard"),
    ] {
        desk.refuses(2, &format!("upscale in -o out {options}"), &[word]);
    }
    desk.refuses(2, "enhance in -o out", &["--model"]);
    desk.exits(2, "");
    assert_eq!(desk.count("out"), 0);
}

#[test]
fn bad_input_is_status_1_and_names_the_file() {
    let desk = Desk::with(0..2);
    let before = desk.bytes(&name("in", 0));
    desk.refuses(1, "upscale nowhere -o out", &["nowhere"]);
    desk.refuses(1, "upscale in -o out --frames 7-9", &["7-9", "0 to 1"]);
    desk.refuses(1, "upscale in -o out --scale 4", &["shot.0000.exr", "96x54", "--method spatial"]);
    desk.refuses(1, "upscale in -o out --scale 9000", &["shot.0000.exr", "16384"]);
    desk.refuses(1, "upscale in -o out --size 48x27", &["shot.0000.exr", "48x27"]);
    desk.refuses(1, "upscale in -o out.jpg", &["out.jpg", ".exr"]);
    desk.refuses(1, "upscale in -o in --force", &["overwrite the input"]);
    desk.refuses(1, "enhance in -o out --model in/shot.0001.exr", &["shot.0001.exr"]);
    assert!(desk.count("out") == 0 && desk.bytes(&name("in", 0)) == before);
}

#[test]
fn the_frames_before_a_truncated_one_are_finished() {
    let desk = Desk::with(0..8);
    let whole = desk.bytes(&name("in", 4));
    std::fs::write(desk.path(&name("in", 4)), &whole[..whole.len() / 2]).unwrap();
    desk.refuses(1, "upscale in -o out", &["shot.0004.exr", "truncated"]);
    assert_eq!(desk.count("out"), 4);

    assert!(desk.run("upscale in -o part --frames 0-3").err.contains("left out of the warm-up"));
    assert!(desk.bytes(&name("part", 3)) == desk.bytes(&name("out", 3)));
}

#[test]
#[cfg(unix)]
fn a_write_that_fails_names_the_file_and_leaves_nothing() {
    let desk = Desk::with(0..3);
    let limited = "trap '' XFSZ; ulimit -f 16; exec \"$0\" upscale in -o out";
    let output = desk.command("sh", "-c").args([limited, PROGRAM]).output().unwrap();
    let message = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.code() == Some(1) && message.contains("shot.0000.exr: cannot write it"), "{message}");
    assert_eq!(desk.count("out"), 0);
}

#[test]
fn closed_pipes_stop_nothing() {
    let desk = Desk::with(0..2);
    let closed = || Stdio::from(std::io::pipe().unwrap().1);
    for line in ["--help", "plan 1920x1080", "upscale in -o out --json"] {
        let status = desk.command(PROGRAM, line).stdout(closed()).stderr(closed()).status().unwrap();
        assert_eq!(status.code(), Some(0), "{line}");
    }
    assert_eq!(desk.count("out"), 2);
}

#[test]
fn without_a_gpu_the_default_is_the_cpu_and_asking_for_one_is_an_error() {
    let desk = Desk::with(0..1);
    assert!(desk.run("upscale in -o out").err.contains("using the CPU: no GPU was found"));
    assert!(!desk.run("upscale in -o out --device cpu").err.contains("GPU"));
    desk.refuses(1, "upscale in -o other --device=gpu", &["no GPU was found"]);
}

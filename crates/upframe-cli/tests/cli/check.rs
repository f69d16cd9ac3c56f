//! `upframe check`.

use serde_json::{Value, json};
use upframe::Size;

use crate::desk::{Desk, OUTPUT, name, rendered};

fn problems(desk: &Desk, line: &str) -> Value {
    serde_json::from_str::<Value>(&desk.exits(1, line).out).unwrap()["problems"].take()
}

#[test]
fn a_wrong_sign_is_named_and_fails_the_run() {
    let (desk, mut frames) = (Desk::with(0..0), [8, 9, 10].map(|number| (number, rendered(number, OUTPUT))));
    frames.iter().for_each(|(number, frame)| desk.put(*number, frame, false));
    assert_eq!(desk.json("check in")["problems"], json!([]));

    for (number, frame) in &mut frames {
        frame.motion.samples_mut().iter_mut().for_each(|value| *value = -*value);
        desk.put(*number, frame, false);
    }
    let found = problems(&desk, "check in --json");
    assert_eq!((found.as_array().unwrap().len(), &found[0]["kind"]), (1, &json!("motion")));
    assert!(desk.exits(1, "check in").out.starts_with("motion: the motion points the wrong way"));
}

#[test]
fn a_long_sequence_is_sampled_and_a_broken_file_is_a_problem() {
    let (desk, frame) = (Desk::with(0..0), rendered(0, Size::fixed(8, 8)));
    (0..200).for_each(|number| desk.put(number, &frame, true));
    std::fs::write(desk.path(&name("in", 5)), "not a picture").unwrap();
    assert!(desk.run("check in").out.contains("in 64 frames of 200"));

    let found = problems(&desk, "check in --all --json");
    assert_eq!(found[0]["kind"], "contract");
    assert!(found[0]["message"].as_str().unwrap().contains("shot.0005.exr"));
}

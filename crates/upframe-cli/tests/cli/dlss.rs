//! The DLSS self-test, against the test double of Streamline.

#![cfg(target_os = "linux")]

use serde_json::Value;
use upframe_streamline_double::Double;

use crate::desk::{Desk, PROGRAM, SHARED};

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn the_self_test_passes_on_the_double_and_fails_when_it_fails_silently() {
    let (desk, double) = (Desk::with(0..0), Double::install(format!("{SHARED}/streamline")));
    let probe = |status: i32| {
        let output = desk.command(PROGRAM, "probe --allow-unsigned --json --streamline").arg(double.folder()).output();
        let output = output.unwrap();
        let [out, err] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        assert_eq!(output.status.code(), Some(status), "{out}{err}");
        // A validation layer prints to standard output, and would spoil the JSON.
        let facts: Value = serde_json::from_str(&out).expect(&out);
        facts["streamline"].as_str().unwrap().to_owned()
    };
    let text = probe(0);
    for words in ["20 of 20 equal", "DLSS, jitter negated", "DLSS, motion negated", "spatial", "temporal"] {
        assert_eq!(text.matches(words).count(), 2, "{words} for each feature in {text}");
    }
    assert!(desk.bytes("out/upframe-dlss.txt").starts_with(text.as_bytes()));
    assert_eq!(desk.file("out/upframe-dlss.png").size().width(), 4 * 192);

    double.set("silent", "now");
    assert!(probe(1).contains("0xbad00005"));
    double.assert_clean();
}

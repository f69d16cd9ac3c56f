//! The self-test when DLSS fails. The command line's tests run it when it works.

use upframe_streamline::{self_test, state};
use upframe_streamline_double::Double;

use crate::rig::*;

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn a_failed_self_test_saves_its_reasons_beside_an_earlier_report() {
    let (_turn, double, folder) = (turn(), Double::install(DATA), tempfile::tempdir().unwrap());
    double.set("slIsFeatureSupported 1001", 32);
    let state = state(&config(&double));
    assert!(
        state.contains("super resolution: Streamline 2.14.16") && state.contains("ray reconstruction: unavailable")
    );

    double.set("silent", "now");
    std::fs::write(folder.path().join("upframe-dlss.txt"), "earlier").unwrap();
    let report = self_test(&config(&double), folder.path()).unwrap();
    assert!(!report.passed && report.picture.is_none());
    assert_eq!(report.report, folder.path().join("upframe-dlss-2.txt"));
    let saved = std::fs::read_to_string(report.report).unwrap();
    assert!(
        saved.starts_with(&report.text) && saved.contains("0xbad00005") && saved.contains("returned 32"),
        "{saved}"
    );
    double.assert_clean();
}

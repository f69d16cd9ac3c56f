//! Viewports, changed options and teardown.

use upframe::streamline::{Dlss45, Options, SuperResolution};
use upframe::{BufferKind, DepthEncoding, Mode, Size, Upscaler};
use upframe_streamline::Dlss;
use upframe_streamline_double::Double;

use crate::rig::*;

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn whatever_is_fixed_at_creation_is_freed_before_it_changes() {
    with_rig(|rig| {
        let (mut dlss, mut frame) = (rig.sr(), rig.frame());
        let mut frees = 0;
        let mut expect = |dlss: &mut dyn Upscaler<_>, frame: &_, freed: bool| {
            rig.run(dlss, frame).unwrap();
            frees += usize::from(freed);
            assert_eq!(rig.frees(), frees);
        };
        expect(&mut dlss, &frame, false);
        expect(&mut dlss, &rig.frame_at(Size::fixed(40, 30)), false);
        type Change = fn(Options<SuperResolution>) -> Options<SuperResolution>;
        let changes: [(Change, bool); 6] = [
            (|it| Options { pre_exposure: 2.0, exposure_scale: 2.0, ..it }, false),
            (|it| Options { mode: Mode::Quality, ..it }, true),
            (|it| it.use_dlss_4_5(Dlss45::L), true),
            (|it| Options { hdr: false, ..it }, true),
            (|it| Options { alpha_upscaling: true, ..it }, true),
            (|it| Options { feature: SuperResolution { auto_exposure: true }, ..it }, true),
        ];
        for (change, freed) in changes {
            dlss.set_options(change(*dlss.options())).unwrap();
            expect(&mut dlss, &frame, freed);
        }
        frame.settings.motion.jittered = true;
        expect(&mut dlss, &frame, true);
        frame.settings.depth_encoding = Some(DepthEncoding::Reversed);
        expect(&mut dlss, &frame, true);
        frame.settings.exposure = Some(1.0);
        expect(&mut dlss, &frame, true);
        frame.settings.motion.at_output_size = true;
        expect(&mut dlss, &frame.motion(whole(&rig.inputs[1])), true);

        let (mut rr, larger) = (rig.rr(), rig.frame_at(Size::fixed(40, 30)));
        expect(&mut rr, &rig.frame(), false);
        expect(&mut rr, &rig.frame().camera(camera().look_at([5.0; 3], [0.0; 3])), false);
        expect(&mut rr, &larger, true);
        expect(&mut rr, &larger.linear_depth(*larger.get(BufferKind::Depth).unwrap()), true);

        let smaller = Size::fixed(48, 36);
        rig.run_into(&mut dlss, &rig.frame(), whole(&rig.output).crop(smaller.into()).unwrap()).unwrap();
        assert_eq!((dlss.plan().output, rig.frees()), (smaller, frees + 1));
    });
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn four_viewports_run_on_four_threads_and_a_fifth_waits_its_turn() {
    with_rig(|rig| {
        let mut views = [(); 4].map(|()| rig.sr());
        let options = *views[0].options();
        assert_says(Dlss::new(&rig.streamline, options), &["viewports", "at most 4"]);
        std::thread::scope(|scope| {
            for view in &mut views {
                // Past the sixtieth, Streamline logs an error about presents, which is no failure.
                scope.spawn(|| (0..17).for_each(|_| rig.run(view, &rig.frame()).unwrap()));
            }
        });
        views.iter().for_each(|view| view.confirm().unwrap());
        assert!(rig.streamline.log().iter().any(|line| line.contains("presentCommon")));
        let calls = rig.double.calls("slEvaluateFeature");
        assert_eq!([0, 1, 2, 3].map(|id| calls.iter().filter(|call| call["viewport"] == id).count()), [17; 4]);
        drop(views);
        rig.run(&mut rig.sr(), &rig.frame()).unwrap();
    });
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn nothing_is_freed_under_commands_that_are_not_yet_submitted() {
    with_rig(|rig| {
        let (mut dlss, mut commands) = (rig.sr(), Vec::new());
        dlss.upscale(&rig.frame(), whole(&output(&rig.streamline, OUTPUT)).target(&mut commands)).unwrap();
        dlss.set_options(Options { hdr: false, ..*dlss.options() }).unwrap();
        assert_says(rig.run(&mut dlss, &rig.frame()), &["not yet submitted"]);
        drop(dlss);
        assert_eq!(rig.frees(), 0);
        rig.streamline.queue().submit(commands);
    });
}

#[test]
#[ignore = "needs ../shared and a Vulkan device"]
fn teardown_is_in_order_whichever_handle_goes_last() {
    let (_turn, double) = (turn(), Double::install(DATA));
    let rig = Rig::new(&double);
    let mut dlss = rig.rr();
    rig.run(&mut dlss, &rig.frame()).unwrap();
    drop(rig);
    drop(dlss);
    let calls: Vec<_> = double.journal().iter().map(|entry| entry["call"].as_str().unwrap().to_owned()).collect();
    let last =
        ["slGetNewFrameToken", "slSetConstants", "SetOptions", "slEvaluateFeature", "slFreeResources", "slShutdown"];
    assert_eq!(calls[calls.len() - last.len()..], last);
    double.assert_clean();
}

use upframe::rewind::Rewind;
use upframe::{BufferKind, Frame, Image, MotionConvention, Size, View, convert};

const SIZE: Size = Size::fixed(48, 8);

/// A near bar, 8 pixels wide, that moves 5 to the right each frame, before a wall that moves 2 to the left.
struct Bar {
    colour: Image,
    depth: Image,
    motion: Image,
}

impl Bar {
    /// `fineness` is the render size over [`SIZE`].
    fn at(frame: u32, fineness: u32) -> Self {
        let size = SIZE.scaled(fineness.into()).unwrap();
        let near = |x: u32| (16 + 5 * frame..24 + 5 * frame).contains(&(x / fineness));
        Self {
            colour: Image::new(size, 3).unwrap(),
            depth: Image::from_fn(size, |x, _| [if near(x) { 1.0 } else { 9.0 }]),
            motion: Image::from_fn(size, |x, _| [fineness as f32 * if near(x) { -5.0 } else { 2.0 }, 0.0]),
        }
    }

    fn frame(&self) -> Frame<View<'_>> {
        Frame::new(self.colour.view()).linear_depth(self.depth.view()).motion(self.motion.view())
    }
}

/// Each column's motion to the right, or `None` where it is reactive.
fn forwards(earlier: &Frame<View<'_>>, later: &Frame<View<'_>>) -> Vec<Option<f32>> {
    let rewind = Rewind::new(earlier, later).unwrap();
    let frame = rewind.apply(earlier);
    assert!(!frame.settings.reset && frame.settings.motion == MotionConvention::default());
    let [motion, reactive] = [BufferKind::Motion, BufferKind::Reactive].map(|kind| {
        let mut image = Image::<f32>::new(SIZE, 1).unwrap();
        convert(*frame.get(kind).unwrap(), image.view_mut()).map(|()| image).unwrap()
    });
    (0..48).map(|x| (reactive.pixel(x, 4)[0] == 0.0).then_some(motion.pixel(x, 4)[0])).collect()
}

#[test]
fn each_surface_gets_its_own_way_forwards_and_what_vanishes_is_reactive() {
    for fineness in [1, 2] {
        let found = forwards(&Bar::at(0, 1).frame().reset(true), &Bar::at(1, fineness).frame());
        assert_eq!(found[0], None, "it leaves the frame");
        assert_eq!(found[2..16], [Some(-2.0); 14]);
        assert_eq!(found[16..24], [Some(5.0); 8], "the wall that comes out from behind the bar lands here too");
        assert_eq!(found[25..30], [None; 5], "the bar covers it");
        assert_eq!(found[31..], [Some(-2.0); 17]);
    }
}

#[test]
fn declared_conventions_are_followed() {
    let (earlier, later) = (Bar::at(0, 1), Bar::at(1, 1));
    let velocity = Image::from_fn(SIZE, |x, y| [later.motion.pixel(x, y)[0] / -24.0, 0.0]);
    let declared = later.frame().motion(velocity.view()).motion_convention(MotionConvention::CLIP_VELOCITY);
    assert_eq!(forwards(&earlier.frame(), &declared), forwards(&earlier.frame(), &later.frame()));
}

#[test]
fn wild_vectors_leave_everything_reactive_and_a_frame_without_depth_is_refused() {
    let (bar, wild) = (Bar::at(0, 1), Image::from_fn(SIZE, |x, _| [[1e30_f32, 0.0], [0.0, -1e30]][x as usize % 2]));
    assert_eq!(forwards(&bar.frame(), &bar.frame().motion(wild.view())), [None; 48]);
    assert!(Rewind::new(&Frame::new(bar.colour.view()), &bar.frame()).unwrap_err().to_string().contains("depth"));
}

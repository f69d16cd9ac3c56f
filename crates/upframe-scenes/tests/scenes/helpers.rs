use upframe_core::{Image, JitterOffset, Size};
use upframe_scenes::{Pace, Synthetic, draw_text, text_size};

#[test]
fn text_stays_inside_its_box_and_the_image() {
    let mut image = Image::<u8>::new(Size::fixed(60, 30), 4).unwrap();
    draw_text(&mut image, [5, 7], 2, &[255; 3], "Hé");
    assert_eq!(text_size("Hé", 2), [32, 16]);
    let inked: Vec<_> = (0..60 * 30).map(|i| (i % 60, i / 60)).filter(|&(x, y)| image.pixel(x, y)[0] > 0).collect();
    assert!(inked.len() > 100 && inked.iter().all(|(x, y)| (5..37).contains(x) && (7..23).contains(y)));
    assert_eq!(image.pixel(5, 7), [255, 255, 255, 0]);

    let before = image.clone();
    draw_text(&mut image, [u32::MAX, 0], 3, &[9], "far away");
    draw_text(&mut image, [0, 0], 0, &[9], "no size");
    assert_eq!(image, before);
}

#[test]
fn synthetic_frames_move_as_their_vectors_say() {
    let render = |pace, frame, jitter| Synthetic { pace, noisy: false }.render(frame, Size::fixed(100, 70), jitter);
    let centred = JitterOffset::default();
    let now = render(Pace::Smooth, 6, centred);
    for (x, y) in [(10, 10), (80, 60)] {
        let motion = now.motion.pixel(x, y);
        let before = render(Pace::Smooth, 5, JitterOffset { x: -motion[0], y: -motion[1] });
        assert!(now.colour.pixel(x, y).iter().zip(before.colour.pixel(x, y)).all(|(a, b)| (a - b).abs() < 1e-3));
    }
    assert!(now.colour != render(Pace::Smooth, 5, centred).colour);
    assert!(render(Pace::Still, 0, centred) == render(Pace::Still, 9, centred));
    assert!(render(Pace::Chaotic, 1, centred).motion.samples().iter().any(|v| v.abs() > 60.0));
}

#[test]
fn noisy_synthetic_frames_have_guides_and_fresh_noise() {
    let noisy = Synthetic { pace: Pace::Still, noisy: true };
    let [first, second] = [0, 1].map(|frame| noisy.render(frame, Size::fixed(9, 7), JitterOffset::default()));
    assert!(first.guides.is_some() && first.guides == second.guides && first.colour != second.colour);
}

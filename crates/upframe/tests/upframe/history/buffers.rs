//! Sizes, rectangles, formats and refusals.

use upframe::{BufferKind, Frame, Image, Rect, Size, f16};

use super::rig::*;

super::on_every_rig!(
    odd_sizes_work,
    history_survives_a_changing_render_size,
    rectangles_give_the_same_pixels_and_nothing_else_is_written,
    every_colour_format_gives_the_same_picture,
    a_refused_frame_changes_nothing,
);

fn odd_sizes_work(rig: &Rig) {
    let mut run = rig.start();
    for sides in [[1, 1, 1, 1], [1, 1, 3, 3], [1, 17, 2, 34], [17, 1, 29, 2], [13, 7, 31, 17], [5, 5, 5, 5]] {
        let (render, size) = (Size::new(sides[0], sides[1]).unwrap(), Size::new(sides[2], sides[3]).unwrap());
        let mut output = Image::<f32>::new(size, 3).unwrap();
        for t in 0..3 {
            let frame = film_at(&|_, _, _| grey(0.3), t, render, camera_jitter(t));
            run.0.upscale(&frame.map(|_, image| image.view()), output.view_mut()).unwrap();
            below("flat grey", worst(&output, &changed(&output, |_| 0.3), everywhere), 2e-3);
        }
    }
    assert!(Size::new(0, 4).is_err() && Size::new(4, 16385).unwrap_err().to_string().contains("16384"));
}

/// The frame within larger buffers that are full of NaN.
fn embedded(frame: &Frame<Image>) -> (Frame<Image>, Rect) {
    let rect = Rect { x: 3, y: 5, size: frame.colour().size() };
    let embed = |_, image: &Image| {
        let size = Size::fixed(70, 50);
        let mut large = Image::from_vec(vec![f32::NAN; size.pixels() * image.channels() as usize], size).unwrap();
        upframe::convert(image.view(), large.view_mut().crop(rect).unwrap()).unwrap();
        large
    };
    (frame.map(embed), rect)
}

fn history_survives_a_changing_render_size(rig: &Rig) {
    let scene = sliding([0.6, 0.3]);
    let frame = |t: u32| film_at(&scene, t, Size::new(48 + t * 7 % 13, 32 + t * 5 % 9).unwrap(), camera_jitter(t));
    let (changing, wanted) = (rig.at(23, frame), truth(&scene, 23));
    let fixed = error(&rig.at(23, |t| film(&scene, t)), &wanted, everywhere);
    below("against a fixed size", error(&changing, &wanted, everywhere), 1.1 * fixed);
    below(
        "against one frame",
        error(&changing, &wanted, everywhere),
        0.75 * error(&resize(&frame(23)), &wanted, everywhere),
    );
}

fn rectangles_give_the_same_pixels_and_nothing_else_is_written(rig: &Rig) {
    let (mut tight, mut within) = (rig.start(), rig.start());
    let target = Rect { x: 7, y: 2, size: OUTPUT };
    for t in 0..4 {
        let frame = film_at(&sliding([0.6, 0.3]), t, Size::new(60 - 4 * t, 40 - 2 * t).unwrap(), camera_jitter(t));
        let mut wanted = Image::from_fn(Size::fixed(110, 70), |_, _| [-1.0_f32; 4]);
        let (mut output, (large, rect)) = (wanted.clone(), embedded(&frame));
        upframe::convert(tight.next(&frame).view(), wanted.view_mut().crop(target).unwrap()).unwrap();
        within
            .0
            .upscale(&large.map(|_, image| image.view().crop(rect).unwrap()), output.view_mut().crop(target).unwrap())
            .unwrap();
        assert!(output == wanted);
    }
}

fn every_colour_format_gives_the_same_picture(rig: &Rig) {
    let encode = |light: f32| (255.0 * (1.055 * light.powf(1.0 / 2.4) - 0.055)).round() as u8;
    let (mut floats, mut halves, mut bytes) = (rig.start(), rig.start(), rig.start());
    let (mut half_output, mut byte_output) =
        (Image::<f16>::new(OUTPUT, 3).unwrap(), Image::<u8>::new(OUTPUT, 4).unwrap());
    for t in 0..5 {
        let frame = film(&sliding([0.6, 0.3]), t);
        let light = |x, y| [0, 1, 2].map(|c| frame.colour().pixel(x, y)[c]);
        let half = Image::from_fn(RENDER, |x, y| light(x, y).map(f16::from_f32));
        let byte = Image::from_fn(RENDER, |x, y| light(x, y).map(encode));
        let views = frame.map(|_, image| image.view());
        halves.0.upscale(&views.with(BufferKind::InputColour, half.view()), half_output.view_mut()).unwrap();
        bytes.0.upscale(&views.with(BufferKind::InputColour, byte.view()), byte_output.view_mut()).unwrap();
        let wanted = floats.next(&frame);
        for (x, y) in (0..96).flat_map(|x| (0..64).map(move |y| (x, y))) {
            assert!((half_output.pixel(x, y)[1].to_f32() - wanted.pixel(x, y)[1]).abs() < 4e-3);
            assert!(byte_output.pixel(x, y)[1].abs_diff(encode(wanted.pixel(x, y)[1])) <= 3);
            assert_eq!(byte_output.pixel(x, y)[3], 255);
        }
    }
}

fn a_refused_frame_changes_nothing(rig: &Rig) {
    let (scene, mut run) = (sliding([0.6, 0.3]), rig.start());
    run.next(&film(&scene, 0));
    let wrong = film(&scene, 1).motion(Image::new(Size::fixed(5, 5), 2).unwrap());
    let mut output = Image::<f32>::new(OUTPUT, 4).unwrap();
    let message = run.0.upscale(&wrong.map(|_, image| image.view()), output.view_mut()).unwrap_err().to_string();
    assert!(message.contains("motion") && message.contains("5x5") && message.contains("48x32"), "{message}");
    assert!(output.samples().iter().all(|&value| value == 0.0));
    assert!(run.next(&film(&scene, 1)) == rig.at(1, |t| film(&scene, t)));
}

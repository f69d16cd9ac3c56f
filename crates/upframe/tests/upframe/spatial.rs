//! The spatial upscaler and the sharpener.

use upframe::{AnyDevice, Encoding, Feature, Frame, Image, JitterOffset, Rect, Size, Spatial, Upscaler, f16};

use crate::devices::{on_both_back_ends, reference};
use crate::shared::{data, read, with_shared_files};

fn size(width: u32, height: u32) -> Size {
    Size::new(width, height).unwrap()
}

fn upscale_frame(device: &AnyDevice, frame: &Frame<upframe::View<'_>>, to: Size, sharpness: f32) -> Image {
    let info = upframe::Describe::info(frame.colour());
    let mut output = Image::new(to, info.channels).unwrap().with_encoding(info.encoding);
    Spatial::on(device.share()).sharpness(sharpness).unwrap().upscale(frame, output.view_mut()).unwrap();
    output
}

fn double(device: &AnyDevice, image: &Image, sharpness: f32) -> Image {
    upscale_frame(device, &Frame::new(image.view()), image.size().scaled(2.0).unwrap(), sharpness)
}

fn waves(x: f32, y: f32) -> [f32; 4] {
    [0.5 + 0.3 * (0.4 * x + 0.2 * y).sin(), 0.4 + 0.3 * (0.3 * y).cos(), 0.3 + 0.2 * (0.25 * (x - y)).sin(), 1.0]
}

fn scene(size: Size) -> Image {
    Image::from_fn(size, |x, y| waves(x as f32, y as f32))
}

/// The mean and the 99th percentile of the absolute differences.
fn distance(a: &[f32], b: &[f32]) -> [f32; 2] {
    let mut errors: Vec<_> = a.iter().zip(b).map(|(a, b)| (a - b).abs()).collect();
    errors.sort_by(f32::total_cmp);
    [errors.iter().sum::<f32>() / errors.len() as f32, errors[errors.len() * 99 / 100]]
}

fn matches_amd(device: &AnyDevice) {
    // AMD's sharpener divides approximately, which darkens flat white to 0.9968. Ours is exact.
    for (stage, sharpness, limits) in [("easu", 0.0, [1e-5, 2e-5]), ("rcas", 0.9, [0.0012, 0.0033])] {
        for name in ["photo", "edges", "noise"] {
            let input = read(data(&format!("fsr1/{name}.exr"))).with_encoding(Encoding::Srgb);
            for to in [size(144, 81), size(166, 93), size(192, 108)] {
                let expected = read(data(&format!("fsr1/{name}.{to}.{stage}.exr")));
                let output = upscale_frame(device, &Frame::new(input.view()), to, sharpness);
                let found = distance(output.samples(), expected.samples());
                assert!(found[0] < limits[0] && found[1] < limits[1], "{name} {to} {stage}: {found:?}");
            }
        }
    }
}

with_shared_files!(matches_amd);

fn agrees_with_plain_arithmetic(device: &AnyDevice) {
    let input = scene(size(41, 23));
    let found = distance(double(device, &input, 0.7).samples(), double(&reference(), &input, 0.7).samples());
    assert!(found[1] < 1e-4, "{found:?}");
}

fn bad_pixels_stay_local(device: &AnyDevice) {
    for encoding in [Encoding::Linear, Encoding::Srgb] {
        let clean = scene(size(32, 24)).with_encoding(encoding);
        let expected = double(device, &clean, 1.0);
        for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, -5.0] {
            let mut input = clean.clone();
            input.pixel_mut(16, 12).fill(bad);
            let output = double(device, &input, 1.0);
            assert!(output.samples().iter().all(|value| value.is_finite() && *value >= 0.0), "{bad}");
            for (x, y) in (0..64 * 48)
                .map(|i| (i % 64, i / 64))
                .filter(|&(x, y): &(u32, u32)| x.abs_diff(33).max(y.abs_diff(25)) > 7)
            {
                assert!(distance(output.pixel(x, y), expected.pixel(x, y))[1] < 0.01, "{bad} at {x}, {y}");
            }
        }
    }
}

fn a_sun_stays_bright_without_a_ring(device: &AnyDevice) {
    let input = Image::from_fn(size(32, 24), |x, y| {
        [if x.abs_diff(16).pow(2) + y.abs_diff(12).pow(2) < 9 { 1e6 } else { 0.2_f32 }; 3]
    });
    for sharpness in [0.0, 1.0] {
        let output = double(device, &input, sharpness);
        assert!((output.pixel(32, 24)[0] / 1e6 - 1.0).abs() < 1e-4);
        let floor = if sharpness == 0.0 { 0.1999 } else { 0.166 };
        assert!(
            output.samples().iter().all(|value| (floor..=1.21e6).contains(value)),
            "{:?}",
            output.samples().iter().copied().reduce(f32::min)
        );

        let mut half = Image::<f16>::new(output.size(), 3).unwrap();
        let mut spatial = Spatial::on(device.share()).sharpness(sharpness).unwrap();
        spatial.upscale(&Frame::new(input.view()), half.view_mut()).unwrap();
        assert!(half.samples().iter().all(|value| value.is_finite()) && half.pixel(32, 24)[0] == f16::MAX);
    }
}

fn brightness_only_scales_the_picture(device: &AnyDevice) {
    let input = Image::from_fn(size(40, 24), |x, y| *waves(x as f32, y as f32).first_chunk::<3>().unwrap());
    let expected = double(device, &input, 0.8);
    for factor in [1e3, 1e-3, 8.0] {
        let scaled =
            Image::from_vec(input.samples().iter().map(|value| value * factor).collect(), input.size()).unwrap();
        let output: Vec<_> = double(device, &scaled, 0.8).samples().iter().map(|value| value / factor).collect();
        assert!(distance(&output, expected.samples())[1] < 1e-4, "{factor}");
    }
    let ramp = double(device, &Image::from_fn(size(64, 4), |x, _| [1e-5 + x as f32 * 1e-7; 3]), 0.0);
    assert!((2..125).all(|x| ramp.pixel(x, 4)[0] < ramp.pixel(x + 1, 4)[0]));
}

fn alpha_leaves_no_fringe(device: &AnyDevice) {
    let paint = [3.0_f32, 0.8, 0.1, 1.0];
    let input = Image::from_fn(size(24, 24), |x, y| if 2 * x + y < 30 { paint } else { [0.0; 4] });
    for sharpness in [0.0, 1.0] {
        let output = double(device, &input, sharpness);
        assert!(output.samples().chunks(4).any(|pixel| (0.2..0.8).contains(&pixel[3])));
        assert_eq!([output.pixel(2, 2)[3], output.pixel(45, 45)[3]], [1.0, 0.0]);
        for pixel in output.samples().chunks(4) {
            assert!(
                (0..3).all(|c| ((pixel[c] / paint[c]).min(1.0) - pixel[3]).abs() < 0.01 * sharpness + 1e-5),
                "{pixel:?}"
            );
        }
    }
}

fn any_size_keeps_a_flat_colour(device: &AnyDevice) {
    for (from, to) in [((1, 1), (1, 1)), ((1, 1), (7, 5)), ((1, 13), (3, 29)), ((17, 1), (131, 2)), ((13, 7), (13, 7))]
    {
        let input = Image::from_fn(size(from.0, from.1), |_, _| [0.0_f32, 0.5, 7.0, 0.25]);
        let output = upscale_frame(device, &Frame::new(input.view()), size(to.0, to.1), 1.0);
        assert!(output.samples().chunks(4).all(|pixel| distance(pixel, input.pixel(0, 0))[1] < 1e-4), "{from:?}");
    }
}

fn rectangles_of_changing_size_match_tight_buffers(device: &AnyDevice) {
    let mut spatial = Spatial::on(device.share()).sharpness(0.5).unwrap();
    for live in [size(21, 13), size(30, 9), size(11, 11)] {
        let inside = |x: u32, y: u32| (3..3 + live.width()).contains(&x) && (2..2 + live.height()).contains(&y);
        let large = Image::from_fn(size(40, 20), |x, y| {
            if inside(x, y) { waves(x as f32 - 3.0, y as f32 - 2.0) } else { [f32::NAN; 4] }
        });
        let (mut canvas, to) =
            (Image::from_fn(size(50, 30), |_, _| [-1.0_f32; 4]), Rect { x: 5, y: 4, size: size(37, 23) });
        let frame = Frame::new(large.view().crop(Rect { x: 3, y: 2, size: live }).unwrap());
        spatial.upscale(&frame, canvas.view_mut().crop(to).unwrap()).unwrap();
        let tight = upscale_frame(device, &Frame::new(scene(live).view()), to.size, 0.5);
        let framed = Image::from_fn(canvas.size(), |x, y| {
            let within = (5..42).contains(&x) && (4..27).contains(&y);
            if within { tight.pixel(x - 5, y - 4).try_into().unwrap() } else { [-1.0_f32; 4] }
        });
        assert!(canvas == framed, "{live}");
    }
}

fn jitter_is_undone(device: &AnyDevice) {
    let truth = Image::from_fn(size(128, 96), |x, y| waves(x as f32 / 2.0 - 0.25, y as f32 / 2.0 - 0.25));
    for (dx, dy) in [(0.0, 0.0), (0.5, -0.5), (-0.4, 0.3)] {
        let input = Image::from_fn(size(64, 48), |x, y| waves(x as f32 - dx, y as f32 - dy));
        let output =
            upscale_frame(device, &Frame::new(input.view()).jitter(JitterOffset { x: dx, y: dy }), truth.size(), 0.0);
        let mean = distance(output.samples(), truth.samples())[0];
        assert!(mean < 0.006, "({dx}, {dy}): {mean}");
    }
}

fn sharpening_is_bounded(device: &AnyDevice) {
    let mut random = fastrand::Rng::with_seed(3);
    let input = Image::from_fn(size(40, 30), |_, _| [[0.0, 0.3, 0.4, 2.0, 500.0_f32][random.usize(..5)]; 3]);
    let (soft, sharp) = (double(device, &input, 0.0), double(device, &input, 1.0));
    assert_ne!(soft, sharp);
    for (x, y) in (1..79).flat_map(|x| (1..59).map(move |y| (x, y))) {
        let near = [(x, y), (x - 1, y), (x + 1, y), (x, y - 1), (x, y + 1)].map(|(x, y)| soft.pixel(x, y)[0]);
        assert!((0.0..=1.201 * near.into_iter().fold(0.0, f32::max)).contains(&sharp.pixel(x, y)[0]));
    }
}

fn encodings_are_converted_only_when_they_differ(device: &AnyDevice) {
    let mut spatial = Spatial::on(device.share());
    let codes = Image::from_fn(size(4, 4), |_, _| [0_u8, 188, 255]);
    let (mut light, mut back) = (Image::<f32>::new(size(8, 8), 4).unwrap(), Image::<u8>::new(size(9, 9), 3).unwrap());
    spatial.upscale(&Frame::new(codes.view()), light.view_mut()).unwrap();
    assert!(distance(light.pixel(3, 3), &[0.0, 0.5029, 1.0, 1.0])[1] < 1e-4);
    for input in [light.view(), codes.view()] {
        spatial.upscale(&Frame::new(input), back.view_mut()).unwrap();
        assert_eq!(back.pixel(4, 4), [0, 188, 255]);
    }
}

on_both_back_ends!(
    agrees_with_plain_arithmetic,
    bad_pixels_stay_local,
    a_sun_stays_bright_without_a_ring,
    brightness_only_scales_the_picture,
    alpha_leaves_no_fringe,
    any_size_keeps_a_flat_colour,
    rectangles_of_changing_size_match_tight_buffers,
    jitter_is_undone,
    sharpening_is_bounded,
    encodings_are_converted_only_when_they_differ,
);

#[test]
fn refuses_what_it_cannot_do() {
    let mut spatial = Spatial::new();
    assert!(spatial.supports(Feature::SuperResolution) && !spatial.supports(Feature::RayReconstruction));
    for sharpness in [-0.1, 1.1, f32::NAN] {
        assert!(spatial.set_sharpness(sharpness).unwrap_err().to_string().starts_with("sharpness"));
    }
    let shrunk = spatial.upscale(&Frame::new(scene(size(8, 8)).view()), scene(size(4, 4)).view_mut());
    assert!(shrunk.unwrap_err().to_string().starts_with("render size"));
}

//! Models, encodings, sizes and refusals.

use upframe::colour::{Bridge, Compare, Curve, DebugView, Filter, LocalContrast, Mode, Options, enhance_clipped};
use upframe::{AnyDevice, Frame, Image, Size, View};

use super::{bridge, encode, gap, peak, pixels, resolve, size};
use crate::devices::on_both_back_ends;

fn waves(size: Size) -> Image {
    let [width, height] = size.to_f32();
    Image::from_fn(size, |x, y| {
        let (u, v) = ((x as f32 + 0.5) / width, (y as f32 + 0.5) / height);
        [0.5 + 0.3 * (9.425 * u).cos(), 0.5 + 0.3 * (9.425 * v).cos(), 0.4]
    })
}

fn largest_gap(a: &Image, b: &Image) -> f32 {
    pixels(a).zip(pixels(b)).map(|(a, b)| gap(a, b)).max_by(f32::total_cmp).unwrap()
}

fn highlights_survive_where_clipping_loses_them(device: &AnyDevice) {
    let fire = [40.0, 10.0, 1.0];
    let light = Image::from_fn(size(64, 8), |x, _| if x < 20 { fire } else { [if x < 44 { 0.2 } else { 0.4 }; 3] });
    let (mut bridged, mut clipped, mut filter) = (light.clone(), light.clone(), LocalContrast::default());
    // Overlapped calls leave the last output pending, but the model must still see its proxy.
    let mut bridge = bridge(device, Options::default());
    bridge.device_mut().overlap(true);
    bridge.enhance(&Frame::new(light.view()), &mut filter, bridged.view_mut()).unwrap();
    bridge.device_mut().take_pending().finish(bridged.view_mut()).unwrap();
    enhance_clipped(light.view(), 1.0, &mut filter, clipped.view_mut()).unwrap();
    assert!(gap(bridged.pixel(4, 4), &fire) < 1e-3 && gap(clipped.pixel(4, 4), &[1.0; 3]) < 1e-5);
    assert!(bridged.pixel(43, 4)[0] < 0.17 && gap(bridged.pixel(43, 4), clipped.pixel(43, 4)) < 1e-4);
}

fn a_larger_answer_is_reduced_by_area(device: &AnyDevice) {
    let (frame, options) = (waves(size(13, 7)), Options::default());
    let proxy: Image = encode(device, options, &frame);
    let mut small = Image::from_fn(proxy.size(), |x, y| [0, 1, 2].map(|c| proxy.pixel(x, y)[c] * 0.9));
    let mut large = Image::from_fn(size(39, 21), |x, y| {
        [0, 1, 2].map(|c| small.pixel(x / 3, y / 3)[c] + 0.05 * ((x % 3) as f32 - 1.0))
    });
    (0..9).for_each(|i| large.pixel_mut(6 + i % 3, 3 + i / 3)[1] = f32::NAN);
    small.pixel_mut(2, 1).copy_from_slice(proxy.pixel(2, 1));
    let [found, expected] = [large, small].map(|answer| resolve(device, options, &frame, &proxy, &answer));
    assert!(largest_gap(&found, &expected) < 1e-5 && largest_gap(&found, &frame) > 0.05);
}

fn a_larger_model_scale_goes_there_and_back(device: &AnyDevice) {
    for (&filter, limit) in Filter::ALL.iter().zip([0.003, 0.003, 0.04]) {
        let options = Options { passthrough: true, model_scale: 1.7, filter, ..Options::default() };
        let frame = waves(size(40, 30));
        let proxy: Image = encode(device, options, &frame);
        assert!(largest_gap(&proxy, &waves(size(68, 51))) < limit, "{filter}");
        let seen = resolve(device, Options { debug: DebugView::Answer, ..options }, &frame, &proxy, &proxy);
        assert!(largest_gap(&seen, &frame) < limit, "{filter}");
    }
}

fn encoded_frames_come_back_encoded(device: &AnyDevice) {
    let codes = Image::from_fn(size(32, 8), |x, y| [(8 * y + x) as u8 * 2, 255 - x as u8, 3, x as u8]);
    for options in [
        Options::default(),
        Options { passthrough: true, model_scale: 0.5, ..Options::default() },
        Options { detail: 0.0, ..Options::default() },
        Options { compare: Compare::Wipe, split: 1.0, model_scale: 0.5, ..Options::default() },
    ] {
        let (mut output, mut light) =
            (Image::<u8>::new(codes.size(), 4).unwrap(), Image::<f32>::new(codes.size(), 3).unwrap());
        for output in [output.view_mut(), light.view_mut()] {
            bridge(device, options)
                .enhance(&Frame::new(codes.view()), &mut |proxy: &Image| Ok(proxy.clone()), output)
                .unwrap();
        }
        assert!((0..31 * 8).all(|i| output.pixel(i % 31, i / 31) == codes.pixel(i % 31, i / 31)), "{options:?}");
        assert!(gap(light.pixel(0, 0), &[0.0, 1.0, 3.0 / 255.0 / 12.92]) < 1e-5, "{options:?}");
    }
}

fn thin_frames_work_at_any_scale(device: &AnyDevice) {
    for (width, height, model_scale) in [(1, 1, 0.25), (1, 1, 2.0), (1, 37, 0.25), (131, 1, 1.3), (5, 5, 0.25)] {
        let frame = waves(size(width, height));
        let (mut output, options) =
            (Image::new(frame.size(), 3).unwrap(), Options { model_scale, ..Options::default() });
        bridge(device, options)
            .enhance(&Frame::new(frame.view()), &mut LocalContrast { amount: 0.0 }, output.view_mut())
            .unwrap();
        assert!(largest_gap(&output, &frame) < 1e-5 * peak(frame.pixel(0, 0)));
    }
}

on_both_back_ends!(
    highlights_survive_where_clipping_loses_them,
    a_larger_answer_is_reduced_by_area,
    a_larger_model_scale_goes_there_and_back,
    encoded_frames_come_back_encoded,
    thin_frames_work_at_any_scale,
);

#[test]
fn refusals_name_their_cause() {
    let default = Options::default();
    for (options, field) in [
        (Options { guard: 0.5, ..default }, "guard"),
        (Options { detail: f32::NAN, ..default }, "detail"),
        (Options::manual(0.0), "white point"),
        (Options { mode: Mode::Replace, curve: Curve::SoftKnee, ..default }, "curve"),
    ] {
        assert!(Bridge::new().set_options(options).unwrap_err().to_string().starts_with(field));
    }
    assert_eq!("Side-by-side".parse(), Ok(Compare::SideBySide));
    assert!("reinhard".parse::<Curve>().unwrap_err().to_string().contains("hybrid, softknee, neutwo"));
    assert_eq!(Options { model_scale: 0.7, ..default }.model_size(size(5, 100)), Ok(size(4, 70)));

    let [frame, half, square] = [size(64, 32), size(32, 16), size(64, 64)].map(waves);
    let grey = Image::<f32>::new(frame.size(), 1).unwrap();
    let refusal = |proxy: View<'_>, answer: View<'_>, output: &Image| {
        Bridge::new()
            .resolve(&Frame::new(frame.view()), proxy, answer, output.clone().view_mut())
            .unwrap_err()
            .to_string()
    };
    assert!(refusal(square.view(), square.view(), &frame).starts_with("proxy size: found 64x64"));
    assert!(refusal(frame.view(), half.view(), &frame).starts_with("answer size: found 32x16"));
    assert!(refusal(frame.view(), grey.view(), &frame).starts_with("channels of the answer"));
    assert!(refusal(frame.view(), frame.view(), &half).starts_with("output size"));
}

//! What holds for any frame, answer and settings.

use fastrand::Rng;
use upframe::colour::{Curve, Enlargement, Filter, Mode, Options, correct_hue, from_oklab, to_oklab};
use upframe::{AnyDevice, Image, Sample, Size, f16};

use super::{encode, gap, luminance, peak, pixels, resolve, size};
use crate::devices::on_both_back_ends;

struct Case {
    random: Rng,
    options: Options,
    frame: Image,
}

/// Every curve, mode and kind of model scale, with random numbers, over frames from black to 10⁴ white points.
fn cases(seed: u64) -> impl Iterator<Item = Case> {
    (0..40).map(move |i| {
        let mut random = Rng::with_seed(100 * seed + i as u64);
        let curve = Curve::ALL[i % 4 % 3];
        let options = Options {
            curve,
            passthrough: i % 4 == 3,
            mode: if curve != Curve::SoftKnee && i / 20 == 1 { Mode::Replace } else { Mode::Composed },
            model_scale: [1.0, 0.5, 0.3, 1.0, 1.5][i % 5],
            enlargement: Enlargement::ALL[usize::from(i % 7 == 0)],
            filter: Filter::ALL[i % 3],
            detail: 0.05 + 1.95 * random.f32(),
            colour: [1.0, random.f32(), 4.0 * random.f32()][i % 3],
            guard: 1.0 + 7.0 * random.f32(),
            ..Options::manual(if i % 4 == 3 { 1.0 } else { (12.0 * random.f32() - 2.0).exp2() })
        };
        let frame = Image::from_fn(size(30, 20), |_, _| {
            let level = options.white_point * (28.0 * random.f32() - 15.0).exp2();
            let [r, g, b] = [(); 3].map(|()| if random.u8(..5) == 0 { 0.0 } else { level * random.f32() });
            [r, g, b, random.f32()]
        });
        Case { random, options, frame }
    })
}

impl Case {
    fn composed(mut self) -> Self {
        self.options.mode = Mode::Composed;
        self
    }

    fn spoil(&mut self, values: &[f32]) {
        for value in self.frame.samples_mut().iter_mut().step_by(37) {
            *value = values[self.random.usize(..values.len())] * self.options.white_point;
        }
    }

    /// Noise, with black, out-of-range and non-finite values among it.
    fn wild_answer(&mut self, size: Size) -> Image {
        let odd = [0.0, 1e-4, -3.0, 50.0, 9e11, 1e30, f32::NAN, f32::INFINITY];
        Image::from_fn(size, |_, _| {
            let dim = [1.0, 1.0, 1e-3, 0.0][self.random.usize(..4)];
            [(); 3].map(|()| odd.get(self.random.usize(..80)).copied().unwrap_or(dim * self.random.f32()))
        })
    }

    fn wildly(&mut self, device: &AnyDevice) -> Image {
        let proxy = encode(device, self.options, &self.frame);
        let answer = self.wild_answer(proxy.size());
        resolve(device, self.options, &self.frame, &proxy, &answer)
    }

    fn check(&self, output: &Image, holds: impl Fn(&[f32], &[f32]) -> bool) {
        for (before, after) in pixels(&self.frame).zip(pixels(output)) {
            assert!(holds(before, after), "{before:?} became {after:?} with {:?}", self.options);
            assert_eq!(before[3].to_bits(), after[3].to_bits());
        }
    }

    fn check_unchanged(&self, output: &Image) {
        self.check(output, |before, after| gap(before, after) <= 1e-5 * peak(before) + 1e-6 * self.options.white_point);
    }

    fn echo<T: Sample>(&self, device: &AnyDevice) {
        let proxy = encode::<T>(device, self.options, &self.frame);
        self.check_unchanged(&resolve(device, self.options, &self.frame, &proxy, &proxy));
    }
}

fn no_detail_returns_the_frame_exactly(device: &AnyDevice) {
    for (i, mut case) in cases(1).enumerate() {
        case.spoil(&[-1.0, f32::NAN, f32::INFINITY, 1e30]);
        case.options =
            if i % 2 == 0 { Options { detail: 0.0, ..case.options } } else { Options { apply: false, ..case.options } };
        let output = case.wildly(device);
        case.check(&output, |before, after| (0..3).all(|c| before[c].to_bits() == after[c].to_bits()));
    }
}

fn an_echo_returns_the_frame(device: &AnyDevice) {
    for mut case in cases(2) {
        case.spoil(&[-0.5]);
        case.options =
            Options { colour: case.options.colour.min(1.0), enlargement: Enlargement::Matched, ..case.options };
        case.echo::<u8>(device);
        case.echo::<f16>(device);
        case.echo::<f32>(device);
    }
}

fn the_guard_bounds_luminance(device: &AnyDevice) {
    for mut case in cases(3).map(Case::composed) {
        let (output, guard) = (case.wildly(device), case.options.guard * 1.0001);
        case.check(&output, |before, after| {
            (luminance(before) / guard..=luminance(before) * guard).contains(&luminance(after))
        });
    }
}

fn no_colour_only_scales_and_a_black_answer_does_nothing(device: &AnyDevice) {
    for mut case in cases(4).map(Case::composed) {
        case.spoil(&[-0.5]);
        case.options.colour = case.options.colour.min(1.0);
        let proxy: Image = encode(device, case.options, &case.frame);
        case.check_unchanged(&resolve(
            device,
            case.options,
            &case.frame,
            &proxy,
            &Image::new(proxy.size(), 3).unwrap(),
        ));

        case.options.colour = 0.0;
        let output = case.wildly(device);
        case.check(&output, |before, after| {
            let factor = peak(after) / peak(before).max(1e-30);
            gap(&[0, 1, 2].map(|c| before[c] * factor), after) <= 1e-5 * peak(after)
        });
    }
}

fn finite_stays_finite_and_the_rest_is_copied(device: &AnyDevice) {
    for mut case in cases(5) {
        case.spoil(&[-1.0, f32::NAN, f32::INFINITY, f32::NEG_INFINITY, 9e11, 1e30]);
        assert!(encode::<f32>(device, case.options, &case.frame).samples().iter().all(|value| value.is_finite()));
        let output = case.wildly(device);
        case.check(&output, |before, after| {
            if before[..3].iter().all(|value| value.is_finite()) {
                (0..3).all(|c| after[c].is_finite() && (after[c] >= 0.0 || before[c] < 0.0))
            } else {
                (0..3).all(|c| before[c].to_bits() == after[c].to_bits())
            }
        });
    }
}

fn decoded(codes: &[f32]) -> [f32; 3] {
    [0, 1, 2].map(|c| if codes[c] < 0.04045 { codes[c] / 12.92 } else { ((codes[c] + 0.055) / 1.055).powf(2.4) })
}

fn the_proxy_keeps_ratios_and_the_low_range(device: &AnyDevice) {
    for Case { options, frame, .. } in cases(6).filter(|case| !case.options.passthrough) {
        for (light, codes) in
            pixels(&frame).zip(pixels(&encode(device, Options { model_scale: 1.0, ..options }, &frame)))
        {
            let (light, shown) = ([0, 1, 2].map(|c| light[c] / options.white_point), decoded(codes));
            let untouched = peak(&light) <= 0.75 && options.curve != Curve::Neutwo;
            let gain = if untouched { 1.0 } else { peak(&shown) / peak(&light).max(1e-30) };
            assert!(codes.iter().all(|code| (0.0..=1.0).contains(code)), "{codes:?}");
            assert!(gap(&light.map(|value| value * gain), &shown) <= 3e-5 * peak(&shown), "{light:?} as {shown:?}");
        }
    }
}

fn units_do_not_matter_and_reduction_keeps_the_mean(device: &AnyDevice) {
    for mut case in cases(7).filter(|case| !case.options.passthrough) {
        let proxy: Image = encode(device, case.options, &case.frame);
        let answer = case.wild_answer(proxy.size());
        let times = |image: &Image| {
            Image::from_vec(image.samples().iter().map(|value| value * 32.0).collect(), image.size()).unwrap()
        };
        let (options, frame) =
            (Options { white_point: 32.0 * case.options.white_point, ..case.options }, times(&case.frame));
        assert!(encode(device, options, &frame) == proxy);
        assert!(
            resolve(device, options, &frame, &proxy, &answer)
                == times(&resolve(device, case.options, &case.frame, &proxy, &answer))
        );

        let mean = |model_scale| {
            let proxy: Image = encode(device, Options { model_scale, ..options }, &frame);
            proxy.samples().iter().sum::<f32>() / proxy.samples().len() as f32
        };
        assert!((mean(0.25 + 0.7 * case.random.f32()) - mean(1.0)).abs() < 1e-5);
    }
}

/// Resolve leaves out hue correction. Here the chain is written out with it, for answers within the guard.
fn resolve_equals_the_chain_with_hue_correction(device: &AnyDevice) {
    for Case { options, frame, mut random } in cases(8).filter(|case| !case.options.passthrough).take(6) {
        let options = Options { curve: options.curve, guard: 8.0, ..Options::manual(options.white_point) };
        let proxy: Image = encode(device, options, &frame);
        let answer = proxy.samples().iter().map(|code| code * (0.8 + 0.2 * random.f32())).collect();
        let answer = Image::from_vec(answer, proxy.size()).unwrap();
        let output = resolve(device, options, &frame, &proxy, &answer);
        for (((light, shown), answered), found) in
            pixels(&frame).zip(pixels(&proxy)).zip(pixels(&answer)).zip(pixels(&output))
        {
            let (answered, lost) =
                (decoded(answered), luminance(light) / options.white_point - luminance(&decoded(shown)));
            if luminance(&answered) > 2e-5 {
                let literal = correct_hue(answered.map(|value| value * (1.0 + lost / luminance(&answered))), answered);
                assert!(gap(&literal.map(|value| value * options.white_point), found) <= 2e-4 * peak(found));
            }
        }
    }
}

on_both_back_ends!(
    no_detail_returns_the_frame_exactly,
    an_echo_returns_the_frame,
    the_guard_bounds_luminance,
    no_colour_only_scales_and_a_black_answer_does_nothing,
    finite_stays_finite_and_the_rest_is_copied,
    the_proxy_keeps_ratios_and_the_low_range,
    units_do_not_matter_and_reduction_keeps_the_mean,
    resolve_equals_the_chain_with_hue_correction,
);

#[test]
fn hue_correction_is_safe_near_grey() {
    assert!(gap(&to_oklab([1.0, 0.0, 0.0]), &[0.627_955, 0.224_863, 0.125_846]) < 1e-5);
    assert!(gap(&from_oklab(to_oklab([-0.2, 3.0, 0.5])), &[-0.2, 3.0, 0.5]) < 1e-5);
    for grey in [0.0, 1e-12, 0.5, 1e9] {
        assert_eq!(correct_hue([0.9, 0.1, 0.3], [grey, grey * 1.000_000_1, grey]), [0.9, 0.1, 0.3]);
        assert!(gap(&correct_hue([grey; 3], [0.9, 0.1, 0.3]), &[grey; 3]) <= 1e-5 * grey);
    }
}

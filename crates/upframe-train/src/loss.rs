//! What training minimises: the logarithms of error, flicker and perceived error as displayed, and lost light.
//!
//! Logarithms make a tenth off any scene's error worth the same, whether the scene is easy or hard.

use upframe::Image;

/// The weights of the error, of flicker, and of the blurred absolute error that stands in for FLIP.
const ERROR: f32 = 1.6;
const FLICKER: f32 = 1.0;
const PERCEIVED: f32 = 0.6;
/// The weights of the error in the light of small blocks, which is where a lost highlight shows, of the error where the
/// truth is even, and of each per cent of lost light.
const LOCAL: f32 = 0.4;
const EVEN: f32 = 0.9;
const LIGHT: f32 = 0.09;
/// Added to the first five, because errors far below these are not worth chasing.
const FLOORS: [f32; 5] = [4e-4, 2e-4, 3e-3, 3e-3, 2e-5];
const BLOCK: usize = 8;
/// Light is counted up to this, as `measure::mean_brightness` does.
const BRIGHT: f32 = 8.0;

/// One frame to score.
pub struct Shown<'a> {
    pub result: Image,
    pub truth: &'a Image,
    /// The display's exposure.
    pub gain: f32,
    /// How much it counts.
    pub weight: f32,
}

/// x / (1 + x), then a square root that is close to the sRGB curve.
fn display(light: f32) -> f32 {
    (light / (1.0 + light) + 0.0015).sqrt()
}

fn map(a: &[f32], term: impl Fn(f32) -> f32) -> Vec<f32> {
    a.iter().map(|&a| term(a)).collect()
}

fn zip(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> Vec<f32> {
    a.iter().zip(b).map(|(&a, &b)| term(a, b)).collect()
}

fn add(to: &mut [f32], from: &[f32], factor: f32) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += factor * from);
}

fn total(a: &[f32], b: &[f32], term: impl Fn(f32, f32) -> f32) -> f32 {
    let (mut sums, [a, b]) = ([0.0; 16], [a, b].map(|values| values.as_chunks::<16>().0));
    a.iter().zip(b).for_each(|(a, b)| (0..16).for_each(|i| sums[i] += term(a[i], b[i])));
    sums.iter().sum()
}

/// A binomial blur of RGB rows of this many values, with black beyond the edges, which is its own adjoint.
fn blur(values: &[f32], row: usize) -> Vec<f32> {
    let mut across = map(values, |value| 0.5 * value);
    for (to, from) in across.chunks_mut(row).zip(values.chunks(row)) {
        add(&mut to[3..], from, 0.25);
        add(to, &from[3..], 0.25);
    }
    let mut down = map(&across, |value| 0.5 * value);
    add(&mut down[row..], &across, 0.25);
    add(&mut down, &across[row..], 0.25);
    down
}

/// The mean light of each block.
fn blocks(image: &Image, gain: f32, row: usize) -> Vec<f32> {
    let strip = |rows: &[f32]| {
        let mut columns = vec![0.0; row];
        for values in rows.chunks(row) {
            columns.iter_mut().zip(values).for_each(|(sum, value)| *sum += (value * gain).min(BRIGHT));
        }
        columns
            .chunks(3 * BLOCK)
            .map(|block| block.iter().sum::<f32>() / (3 * BLOCK * BLOCK) as f32)
            .collect::<Vec<_>>()
    };
    image.samples().chunks(BLOCK * row).flat_map(strip).collect()
}

/// One frame's errors.
struct Errors {
    /// The result as displayed, and that less the truth.
    shown: Vec<f32>,
    plain: Vec<f32>,
    blurred: Vec<f32>,
    /// Only where the truth is even around it: that is where ghosts and rings show most.
    even: Vec<f32>,
    /// Of the result and of the truth.
    blocks: [Vec<f32>; 2],
}

impl Errors {
    fn new(frame: &Shown<'_>, row: usize) -> Self {
        let images = [&frame.result, frame.truth];
        let [shown, wanted] = images.map(|image| map(image.samples(), |light| display(light * frame.gain)));
        let plain = zip(&shown, &wanted, |a, b| a - b);
        let detail = blur(&zip(&blur(&wanted, row), &wanted, |around, own| (own - around).powi(2)), row);
        let even = zip(&plain, &detail, |error, detail| error / (1.0 + detail * 1e4));
        Self {
            blurred: blur(&plain, row),
            shown,
            plain,
            even,
            blocks: images.map(|image| blocks(image, frame.gain, row)),
        }
    }
}

/// The loss of consecutive RGB frames, whose sides are multiples of 8, and its gradient in each one's values.
pub fn loss(frames: &[Shown<'_>]) -> (f32, Vec<Vec<f32>>) {
    let row = 3 * frames[0].truth.size().width() as usize;
    let count = frames.iter().map(|frame| frame.weight * frame.truth.samples().len() as f32).sum::<f32>();
    let errors: Vec<_> = frames.iter().map(|frame| Errors::new(frame, row)).collect();
    let last = |t: usize| &errors[t.max(1) - 1].plain;
    // Where the frame before counts for less, so does the change from it.
    let change_weight = |t: usize| frames[t].weight.min(frames[t.max(1) - 1].weight);
    let root = |light: f32| (light + 0.01).sqrt();

    let mean = |term: &dyn Fn(&Errors) -> f32| {
        frames.iter().zip(&errors).map(|(frame, errors)| frame.weight * term(errors)).sum::<f32>() / count
    };
    let by_block = |term: &dyn Fn(f32, f32) -> f32| {
        mean(&|e| zip(&e.blocks[0], &e.blocks[1], term).iter().sum::<f32>()) * (3 * BLOCK * BLOCK) as f32
    };
    let error = mean(&|e| total(&e.plain, &e.plain, |a, b| a * b)) + FLOORS[0];
    let change = |t: usize| change_weight(t) * total(&errors[t].plain, last(t), |a, b| (a - b) * (a - b));
    let flicker = (0..frames.len()).map(change).sum::<f32>() / count + FLOORS[1];
    let perceived = mean(&|e| total(&e.blurred, &e.blurred, |a, _| a.abs())) + FLOORS[2];
    let local = by_block(&|result, truth| (root(result) - root(truth)).abs()) + FLOORS[3];
    let even = mean(&|e| total(&e.even, &e.plain, |a, b| a * b)) + FLOORS[4];
    let wanted = by_block(&|_, truth| truth) + 0.05;
    let lost = by_block(&|result, truth| result - truth) / wanted;
    // Quadratic within a per cent, and linear beyond.
    let lost_root = (1.0 + (100.0 * lost).powi(2)).sqrt();

    let gradients = frames.iter().zip(&errors).enumerate().map(|(t, (frame, e))| {
        let mut gradient =
            blur(&map(&e.blurred, |e| (e * 500.0).clamp(-1.0, 1.0) * (PERCEIVED * frame.weight / perceived)), row);
        add(&mut gradient, &e.plain, 2.0 * ERROR * frame.weight / error);
        add(&mut gradient, &e.even, 2.0 * EVEN * frame.weight / even);
        for (other, pair) in [(t.max(1) - 1, t), (t + 1, t + 1)].into_iter().filter(|pair| pair.0 < frames.len()) {
            let factor = 2.0 * FLICKER * change_weight(pair) / flicker;
            add(&mut gradient, &e.plain, factor);
            add(&mut gradient, &errors[other].plain, -factor);
        }
        let push = LIGHT * 1e4 * lost / lost_root * frame.weight / wanted;
        let pushes = zip(&e.blocks[0], &e.blocks[1], |result, truth| {
            let pull = ((root(result) - root(truth)) * 500.0).clamp(-1.0, 1.0) * 0.5 / root(result);
            push + LOCAL * frame.weight / local * pull
        });
        for (strip, pushes) in pushes.chunks(row / (3 * BLOCK)).enumerate() {
            let pushes: Vec<_> = pushes.iter().flat_map(|&push| [push; 3 * BLOCK]).collect();
            for start in (strip * BLOCK..(strip + 1) * BLOCK).map(|y| y * row) {
                let values = frame.result.samples()[start..].iter().zip(&e.shown[start..]).zip(&pushes);
                for (gradient, ((result, shown), &push)) in gradient[start..].iter_mut().zip(values) {
                    let light = result * frame.gain;
                    let slope = 0.5 / ((1.0 + light) * (1.0 + light) * shown);
                    *gradient = (*gradient * slope + if light < BRIGHT { push } else { 0.0 }) * (frame.gain / count);
                }
            }
        }
        gradient
    });
    let logarithms = [(ERROR, error), (FLICKER, flicker), (PERCEIVED, perceived), (LOCAL, local), (EVEN, even)];
    (logarithms.iter().map(|(weight, value)| weight * value.ln()).sum::<f32>() + LIGHT * lost_root, gradients.collect())
}

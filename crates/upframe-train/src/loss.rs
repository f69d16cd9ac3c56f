//! What training minimises: the logarithms of error, flicker and perceived error as displayed, and lost light.
//!
//! Logarithms make a tenth off any scene's error worth the same, whether the scene is easy or hard.

use upframe::Image;

/// The weights of flicker, of the blurred absolute error that stands in for FLIP, and of each per cent of lost light.
const FLICKER: f32 = 0.35;
const PERCEIVED: f32 = 0.6;
const LIGHT: f32 = 0.03;
/// The weight of the error in the light of small blocks, which is where a lost highlight shows.
const LOCAL: f32 = 0.4;
const BLOCK: usize = 8;
/// The weight of the error over the truth's local variance: ghosts and rings show most where the picture is even.
const EVEN: f32 = 0.6;
/// Errors far below these are not worth chasing.
const FLOORS: [f32; 5] = [2e-4, 2e-4, 3e-3, 3e-3, 2e-5];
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

/// x / (1 + x), then a square root that is close to the sRGB curve; and the slope of that.
fn display(light: f32) -> (f32, f32) {
    let inverse = 1.0 / (1.0 + light);
    let shown = (light * inverse + 0.0015).sqrt();
    (shown, 0.5 * inverse * inverse / shown)
}

/// A binomial blur of interleaved RGB with black beyond the edges, which is its own adjoint.
fn blur(values: &[f32], width: usize) -> Vec<f32> {
    let row = 3 * width;
    let mut across: Vec<f32> = values.iter().map(|value| 0.5 * value).collect();
    for (to, from) in across.chunks_mut(row).zip(values.chunks(row)) {
        add(&mut to[3..], from, 0.25);
        add(to, &from[3..], 0.25);
    }
    let mut down: Vec<f32> = across.iter().map(|value| 0.5 * value).collect();
    add(&mut down[row..], &across, 0.25);
    add(&mut down, &across[row..], 0.25);
    down
}

fn add(to: &mut [f32], from: &[f32], factor: f32) {
    to.iter_mut().zip(from).for_each(|(to, from)| *to += factor * from);
}

fn total(values: &[f32], term: impl Fn(f32) -> f32) -> f32 {
    let mut sums = [0.0; 16];
    values.chunks(16).for_each(|chunk| sums.iter_mut().zip(chunk).for_each(|(sum, &value)| *sum += term(value)));
    sums.iter().sum()
}

/// The block that value `i` of interleaved RGB belongs to.
fn block_of(i: usize, width: usize) -> usize {
    let (x, y) = (i / 3 % width, i / 3 / width);
    y / BLOCK * width.div_ceil(BLOCK) + x / BLOCK
}

/// The root of each block's mean light.
fn block_roots(image: &Image, gain: f32, blocks: &[usize]) -> Vec<f32> {
    let mut sums = vec![0.0; blocks[blocks.len() - 1] + 1];
    image.samples().iter().zip(blocks).for_each(|(value, &block)| sums[block] += (value * gain).min(BRIGHT));
    sums.iter().map(|sum: &f32| (sum / (3 * BLOCK * BLOCK) as f32 + 0.01).sqrt()).collect()
}

/// For each value, 1 where the displayed truth is even around it, falling to 0 at edges.
fn evenness(frame: &Shown<'_>, width: usize) -> Vec<f32> {
    let shown: Vec<_> = frame.truth.samples().iter().map(|truth| display(truth * frame.gain).0).collect();
    let detail: Vec<_> = blur(&shown, width).iter().zip(&shown).map(|(around, own)| (own - around).powi(2)).collect();
    blur(&detail, width).iter().map(|energy| 1.0 / (1.0 + energy / 1e-4)).collect()
}

/// The loss of consecutive RGB frames, and its gradient in each one's values.
pub fn loss(frames: &[Shown<'_>]) -> (f32, Vec<Vec<f32>>) {
    let width = frames[0].truth.size().width() as usize;
    let count = frames.iter().map(|frame| frame.weight * frame.truth.samples().len() as f32).sum::<f32>();
    let errors: Vec<Vec<f32>> = frames
        .iter()
        .map(|frame| {
            let pairs = frame.result.samples().iter().zip(frame.truth.samples());
            pairs.map(|(result, truth)| display(result * frame.gain).0 - display(truth * frame.gain).0).collect()
        })
        .collect();
    let change = |t: usize| errors[t].iter().zip(&errors[t.max(1) - 1]).map(|(now, last)| now - last).collect();
    let changes: Vec<Vec<f32>> = (0..frames.len()).map(change).collect();
    let blurred: Vec<_> = errors.iter().map(|error| blur(error, width)).collect();
    // Where the frame before counts for less, so does the change from it.
    let change_weight = |t: usize| frames[t].weight.min(frames[t.max(1) - 1].weight);

    let mean = |term: &dyn Fn(usize) -> f32| (0..frames.len()).map(term).sum::<f32>() / count;
    let error = mean(&|t| frames[t].weight * total(&errors[t], |e| e * e)) + FLOORS[0];
    let flicker = mean(&|t| change_weight(t) * total(&changes[t], |e| e * e)) + FLOORS[1];
    let perceived = mean(&|t| frames[t].weight * total(&blurred[t], f32::abs)) + FLOORS[2];
    let light =
        |image: &Image, t: usize| frames[t].weight * total(image.samples(), |x| (x * frames[t].gain).min(BRIGHT));
    let wanted = mean(&|t| light(frames[t].truth, t)) + 0.05;
    let lost = (mean(&|t| light(&frames[t].result, t)) + 0.05) / wanted - 1.0;
    // Quadratic within a per cent, and linear beyond.
    let lost_root = (1.0 + (100.0 * lost).powi(2)).sqrt();

    let blocks: Vec<_> = (0..errors[0].len()).map(|i| block_of(i, width)).collect();
    let roots: Vec<_> = frames
        .iter()
        .map(|frame| [&frame.result, frame.truth].map(|image| block_roots(image, frame.gain, &blocks)))
        .collect();
    let apart =
        |t: usize| roots[t][0].iter().zip(&roots[t][1]).map(|(result, truth)| (result - truth).abs()).sum::<f32>();
    let local = mean(&|t| frames[t].weight * apart(t) * (3 * BLOCK * BLOCK) as f32) + FLOORS[3];

    let masked: Vec<Vec<f32>> = frames
        .iter()
        .zip(&errors)
        .map(|(frame, errors)| evenness(frame, width).iter().zip(errors).map(|(even, error)| even * error).collect())
        .collect();
    let even =
        mean(&|t| frames[t].weight * masked[t].iter().zip(&errors[t]).map(|(a, b)| a * b).sum::<f32>()) + FLOORS[4];

    let gradients = frames.iter().enumerate().map(|(t, frame)| {
        let signs: Vec<_> = blurred[t].iter().map(|e| (e * 500.0).clamp(-1.0, 1.0)).collect();
        let mut gradient = vec![0.0; signs.len()];
        add(&mut gradient, &blur(&signs, width), PERCEIVED * frame.weight / perceived);
        add(&mut gradient, &errors[t], 2.0 * frame.weight / error);
        add(&mut gradient, &changes[t], 2.0 * FLICKER * change_weight(t) / flicker);
        add(&mut gradient, &masked[t], 2.0 * EVEN * frame.weight / even);
        if let Some(next) = changes.get(t + 1) {
            add(&mut gradient, next, -2.0 * FLICKER * change_weight(t + 1) / flicker);
        }
        let push = LIGHT * 1e4 * lost / lost_root * frame.weight / wanted;
        let pull = |(result, truth): (&f32, &f32)| ((result - truth) * 500.0).clamp(-1.0, 1.0) * 0.5 / result;
        let pushes: Vec<_> =
            roots[t][0].iter().zip(&roots[t][1]).map(|pair| push + LOCAL * frame.weight / local * pull(pair)).collect();
        for ((gradient, result), &block) in gradient.iter_mut().zip(frame.result.samples()).zip(&blocks) {
            let light = result * frame.gain;
            *gradient =
                (*gradient * display(light).1 + if light < BRIGHT { pushes[block] } else { 0.0 }) * frame.gain / count;
        }
        gradient
    });
    (
        error.ln()
            + FLICKER * flicker.ln()
            + PERCEIVED * perceived.ln()
            + LOCAL * local.ln()
            + EVEN * even.ln()
            + LIGHT * lost_root,
        gradients.collect(),
    )
}

//! Finds out how to use a model by trying it on small pictures, because ONNX files seldom say.

use crate::network::{Form, Network, Picture};
use crate::options::MAX_TILE;
use crate::tiles::{ALIGNMENT, Tiling};
use crate::{Options, Problem, Range};

/// What the sides of a model's input may have to be multiples of.
const MULTIPLES: [usize; 13] = [1, 2, 3, 4, 6, 8, 12, 16, 24, 32, 48, 64, 128];
/// The side of the first trial pictures, and of the one for models that see further than those show.
const SIDES: [usize; 2] = [48, 160];
const TILE: usize = 256;
const MAX_SCALE: usize = 16;
/// The overlap for a model whose every output depends on its whole input.
const GLOBAL_OVERLAP: usize = 32;

/// Sets the network's form and ranges, and chooses its tiles.
pub(crate) fn examine(mut network: Network, options: Options) -> Result<(Network, Tiling), Problem> {
    let known = options.range.or(network.declared_range());
    network.range = known.unwrap_or(Range::Unit);
    network.output_range = options.output_range.unwrap_or(network.range);
    let (mut tiling, output) = find_form(&mut network)?;
    if known.is_none() && options.output_range.is_none() {
        network.range = guess_range(&output);
        network.output_range = network.range;
    }

    let reach = match options.overlap {
        Some(overlap) => Some(overlap as usize),
        None => measure_reach(&network, &tiling)?,
    };
    let overlap = reach.unwrap_or(GLOBAL_OVERLAP);
    let tile = options.tile.map_or(TILE.max(8 * overlap), |tile| tile as usize);
    tiling.window = tiling.input_size([tile.max(4 * tiling.border()); 2]);
    tiling.overlap = overlap.min(tiling.covered(0).min(tiling.covered(1)) / 4);
    // Where neighbouring tiles may disagree, they are faded into each other.
    tiling.fade = if reach == Some(tiling.overlap) { 0 } else { tiling.overlap * 3 / 4 };
    Ok((network, tiling))
}

/// A picture with some grain, and different for each seed.
fn trial(size: [usize; 2], seed: u64) -> Picture {
    let mut random = fastrand::Rng::with_seed(seed);
    Picture::from_fn(size, |x, y| {
        [x, y, x + y].map(|at| 0.5 + 0.3 * (at as f32 / 7.0).sin() + 0.2 * (random.f32() - 0.5))
    })
}

/// Tries each form that the input's shape allows. Also returns an output.
fn find_form(network: &mut Network) -> Result<(Tiling, Picture), Problem> {
    let (shape, mut first_problem) = (network.shape, None);
    let small = shape.iter().flatten().all(|&length| length <= MAX_TILE as usize);
    for form in Form::ALL.into_iter().filter(|form| small && form.fits(shape)) {
        network.form = form;
        let fixed = form.sides().map(|side| shape[side]);
        for &multiple in &MULTIPLES[..if fixed.contains(&None) { MULTIPLES.len() } else { 1 }] {
            match try_multiple(network, Tiling { fixed, multiple, ..Tiling::default() }) {
                Ok(found) => return Ok(found),
                Err(problem @ Problem::NotImageToImage(_)) if multiple == 64 => first_problem = Some(problem),
                Err(problem) => drop(first_problem.get_or_insert(problem)),
            }
        }
    }
    Err(first_problem.unwrap_or_else(|| {
        let found = shape.map(|length| length.map_or("any".into(), |length| length.to_string())).join(" x ");
        Problem::NotImageToImage(format!("its input is {found}, but one NCHW or NHWC picture of 1 or 3 channels and up to {MAX_TILE} a side is needed"))
    }))
}

/// Finds the scale and the crop, from sides whose only common factor is the multiple.
fn try_multiple(network: &Network, mut tiling: Tiling) -> Result<(Tiling, Picture), Problem> {
    let (multiple, side) = (tiling.multiple, SIDES[0].next_multiple_of(tiling.multiple));
    let sizes = [[side + multiple, side], [side, side + 2 * multiple]].map(|size| tiling.input_size(size));
    let (output, other) = (network.run(&trial(sizes[0], 0))?.0, network.run(&trial(sizes[1], 0))?.0);
    let sides = || sizes.as_flattened().iter().zip([output.size, other.size].concat());
    // At one fixed size a model that shrinks pictures looks like one that crops them, so less of a crop is believed.
    let least_share = if sizes[0] == sizes[1] { 0.6 } else { 0.25 };
    let crop = |scale: usize| {
        let lost = (scale * sizes[0][0]).checked_sub(output.size[0])?;
        let consistent = sides().all(|(input, output)| {
            scale * input == output + lost && output as f32 >= least_share * (scale * input) as f32
        });
        (consistent && lost % 2 == 0).then_some((scale, lost / 2))
    };
    (tiling.scale, tiling.crop) = (1..=MAX_SCALE).find_map(crop).ok_or_else(|| {
        let ([w, h], [width, height]) = (sizes[0], output.size);
        Problem::NotImageToImage(format!(
            "it turns {w}x{h} into {width}x{height}, but 1 to {MAX_SCALE} times the size is needed"
        ))
    })?;
    Ok((tiling, output))
}

/// The range, from what a model made of a picture from 0 to 1.
fn guess_range(output: &Picture) -> Range {
    let values = output.pixels.as_flattened();
    let often = |test: fn(f32) -> bool| 10 * values.iter().filter(|&&value| test(value)).count() > values.len();
    if often(|value| value > 8.0) {
        Range::Byte
    } else if often(|value| value < -0.2) {
        Range::Signed
    } else {
        Range::Unit
    }
}

/// How far beyond what it crops a change of the input shows in the output, unless that is further than can be seen.
fn measure_reach(network: &Network, tiling: &Tiling) -> Result<Option<usize>, Problem> {
    for side in SIDES {
        let size = tiling.input_size([side + 2 * tiling.border(); 2]);
        // The changed block's edges are aligned as those of tiles are.
        let alignment = if size.iter().all(|&side| side >= 3 * ALIGNMENT) { ALIGNMENT } else { 1 };
        let block =
            size.map(|side| (side - alignment) / 2 / alignment * alignment).map(|start| start..start + alignment);
        let plain = trial(size, 1);
        let changed = Picture::from_fn(size, |x, y| {
            plain.pixels[y * size[0] + x]
                .map(|value| if block[0].contains(&x) && block[1].contains(&y) { (value + 0.5).fract() } else { value })
        });
        let (plain, changed) = (network.run(&plain)?.0, network.run(&changed)?.0);

        let (mut reach, mut at_edge) = (0, false);
        for (i, (a, b)) in plain.pixels.iter().zip(&changed.pixels).enumerate() {
            if (0..3).any(|c| (a[c] - b[c]).abs() > 1e-6) {
                for (axis, at) in [i % plain.size[0], i / plain.size[0]].into_iter().enumerate() {
                    at_edge |= at < tiling.scale || at + tiling.scale >= plain.size[axis];
                    let source = (at + tiling.crop) / tiling.scale;
                    reach = reach
                        .max(block[axis].start.saturating_sub(source))
                        .max((source + 1).saturating_sub(block[axis].end));
                }
            }
        }
        if !at_edge {
            return Ok(Some(reach.saturating_sub(tiling.crop / tiling.scale)));
        }
    }
    Ok(None)
}

//! The optimiser: Adam in the eigenbasis of each layer's gradient covariance (SOAP; Vyas et al. 2024).

use nalgebra::DMatrix;
use upframe::Layer;

const MOMENTUM: f32 = 0.9;
const DECAY: f32 = 0.99;
const HEAVIEST: f32 = 2.0 * upframe_kernel::DENSE_LIMIT - 0.01;
/// Steps between new eigenbases.
const REFRESH: u32 = 8;

pub struct Soap {
    layers: Vec<State>,
    steps: u32,
}

struct State {
    layer: Layer,
    momentum: DMatrix<f32>,
    /// In the eigenbases.
    variance: DMatrix<f32>,
    covariances: [DMatrix<f32>; 2],
    bases: [DMatrix<f32>; 2],
}

impl Soap {
    pub fn new(layers: &[Layer]) -> Self {
        let state = |&layer: &Layer| {
            let sides = [layer.outputs, layer.inputs + 1];
            let zeros = || DMatrix::zeros(sides[0], sides[1]);
            let (covariances, bases) = (sides.map(|n| DMatrix::zeros(n, n)), sides.map(|n| DMatrix::identity(n, n)));
            State { layer, momentum: zeros(), variance: zeros(), covariances, bases }
        };
        Self { layers: layers.iter().map(state).collect(), steps: 0 }
    }

    pub fn step(&mut self, weights: &mut [f32], gradient: &[f32], rate: f32) {
        self.steps += 1;
        // The first steps are short, while the averages fill.
        let rate = rate * (self.steps as f32 / 40.0).min(1.0) * (1.0 - DECAY.powi(self.steps as i32)).sqrt();
        for State { layer, momentum, variance, covariances, bases } in &mut self.layers {
            let span = layer.at..layer.end();
            let g = DMatrix::from_column_slice(layer.outputs, layer.inputs + 1, &gradient[span.clone()]);
            *momentum = &*momentum * MOMENTUM + &g * (1.0 - MOMENTUM);
            let rotate = |matrix: &DMatrix<f32>| bases[0].transpose() * matrix * &bases[1];
            *variance = &*variance * DECAY + rotate(&g).map(|x| x * x) * (1.0 - DECAY);
            let scaled = rotate(momentum).zip_map(variance, |m, v| m / (v.sqrt() + 1e-9));
            let change = &bases[0] * scaled * bases[1].transpose();
            weights[span]
                .iter_mut()
                .zip(change.iter())
                .for_each(|(weight, change)| *weight = (*weight - rate * change).clamp(-HEAVIEST, HEAVIEST));

            covariances[0] = &covariances[0] * DECAY + &g * g.transpose();
            covariances[1] = &covariances[1] * DECAY + g.transpose() * &g;
            if self.steps.is_multiple_of(REFRESH) {
                let new = covariances
                    .each_ref()
                    .map(|matrix| matrix.clone().cast::<f64>().symmetric_eigen().eigenvectors.cast::<f32>());
                let overlap = |side: usize| (new[side].transpose() * &bases[side]).map(|x| x * x);
                *variance = overlap(0) * &*variance * overlap(1).transpose();
                *bases = new;
            }
        }
    }
}

/// He's start for hidden layers; those that set gains start near their defaults.
pub fn initial_weights(layers: &[Layer], rng: &mut fastrand::Rng) -> Vec<f32> {
    let mut weights = Vec::new();
    for layer in layers {
        let bound = if layer.last { 0.02 } else { (6.0 / layer.inputs as f32).sqrt() };
        weights.extend(std::iter::repeat_n(if layer.last { 0.0 } else { 0.1 }, layer.outputs));
        weights.extend((0..layer.inputs * layer.outputs).map(|_| (2.0 * rng.f32() - 1.0) * bound));
    }
    weights
}

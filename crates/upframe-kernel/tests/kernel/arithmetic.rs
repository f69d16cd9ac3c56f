use upframe_core::{Image, Size};
use upframe_kernel::{AnyDevice, DENSE_LIMIT, Dense, Kernel, Machine, Real, Runner, Slot, Vector, each};

use crate::{assert_close, noise, on_every_device};

on_every_device!(functions_match_the_standard_library, a_large_layer_is_close_to_plain_sums);

struct Functions(Slot, Slot);

impl Kernel for Functions {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let [x, odd] = m.load(self.0, 0, 0).0;
        let power = x.exp2();
        let class = Real::select(odd.is_nan(), m.constant(2.0), odd.finite_or(1.0));
        let layer: Vector<_, 2> = m.dense(&Dense::new(&[9.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 1), Vector([x, x.floor()]));
        m.store(self.1, Vector([power.max(power.recip()), (x.abs() + 1e-3).log2(), class, layer[1] - layer[0]]));
    }
}

fn functions_match_the_standard_library(device: AnyDevice) {
    let size = Size::new(4001, 1).unwrap();
    let (x, odd) = (|i| i as f32 * 0.0173 - 30.0, [0.5, f32::NAN, f32::INFINITY, f32::NEG_INFINITY]);
    let input = Image::from_fn(size, |i, _| [x(i), odd[i as usize % 4]]);
    let wanted = Image::from_fn(size, |i, _| {
        [x(i).abs().exp2(), (x(i).abs() + 1e-3).log2(), [0.5, 2.0, 1.0, 1.0][i as usize % 4], 1.0 + x(i) + x(i).floor()]
    });
    let (mut runner, mut output) = (Runner::new(device), Image::new(size, 4).unwrap());
    let done = runner.run(output.view_mut(), |plan, inputs| {
        let input = inputs.add(plan, input.view());
        plan.pass(Functions(input, plan.output()));
    });
    done.unwrap();
    assert_close(&output, &wanted, 3e-6, &runner.device);
}

/// Nine inputs, which span the permitted range, to eight outputs.
struct Layer(Slot, Slot, Dense<9, 8>);

impl Kernel for Layer {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let texel = (m.load::<4>(self.0, 0, 0) - 0.5) * (1.99 * DENSE_LIMIT);
        let outputs = m.dense(&self.2, each!(|i| texel[i % 4]));
        m.store::<4>(self.1, each!(|c| outputs[2 * c + c % 2]));
    }
}

fn a_large_layer_is_close_to_plain_sums(device: AnyDevice) {
    let mut rng = fastrand::Rng::with_seed(1);
    let weights: Vec<_> = (0..80).map(|i| if i == 8 { -15.9 } else { 2.0 * rng.f32() - 1.0 }).collect();
    let input = noise(Size::new(64, 5).unwrap(), 2);
    let wanted = Image::from_fn(input.size(), |x, y| {
        let value = |i: usize| (input.pixel(x, y)[i % 4] - 0.5) * 1.99 * DENSE_LIMIT;
        [0, 3, 4, 7].map(|o| weights[o] + (0..9).map(|i| value(i) * weights[8 * (i + 1) + o]).sum::<f32>())
    });
    let (mut runner, mut output) = (Runner::new(device), Image::new(input.size(), 4).unwrap());
    let done = runner.run(output.view_mut(), |plan, inputs| {
        let input = inputs.add(plan, input.view());
        plan.pass(Layer(input, plan.output(), Dense::new(&weights, 0)));
    });
    done.unwrap();
    assert_close(&output, &wanted, 0.01, &runner.device);
}

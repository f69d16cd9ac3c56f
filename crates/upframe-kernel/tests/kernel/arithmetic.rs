use upframe_core::{Image, Size};
use upframe_kernel::{AnyDevice, Kernel, Machine, Real, Runner, Slot, Vector};

use crate::{assert_close, on_every_device};

on_every_device!(functions_match_the_standard_library);

struct Functions(Slot, Slot);

impl Kernel for Functions {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let [x, odd] = m.load(self.0, 0, 0).0;
        let power = x.exp2();
        let class = Real::select(odd.is_nan(), m.constant(2.0), odd.finite_or(1.0));
        let layer: Vector<_, 2> = m.dense(&[9.0, 1.0, 2.0, 3.0, 4.0, 5.0, 6.0], 1, Vector([x, x.floor()]));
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

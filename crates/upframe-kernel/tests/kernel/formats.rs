use upframe_core::{Image, Rect, Sample, Size, View, ViewMut, f16};
use upframe_kernel::{AnyDevice, CopyPixels, Runner};

use crate::on_every_device;

on_every_device!(rectangles_of_every_format_are_copied_exactly, half_floats_keep_their_values_and_saturate);

fn copy(runner: &mut Runner<AnyDevice>, from: View<'_>, to: ViewMut<'_>) {
    let done = runner.run(to, |plan, inputs| {
        let from = inputs.add(plan, from);
        plan.pass(CopyPixels { from, to: plan.output() });
    });
    done.unwrap();
}

fn rectangles<T: Sample + PartialEq + std::fmt::Debug>(runner: &mut Runner<AnyDevice>, value: fn(usize) -> T) {
    let size = Size::new(41, 9).unwrap();
    let rect = Rect { x: 3, y: 2, size: Size::new(35, 5).unwrap() };
    for channels in 1..=4 {
        let input = Image::from_vec((0..size.pixels() * channels).map(value).collect(), size).unwrap();
        let mut output = Image::<T>::new(size, channels as u32).unwrap();
        let mut wanted = output.clone();
        for (x, y) in (3..38).flat_map(|x| (2..7).map(move |y| (x, y))) {
            wanted.pixel_mut(x, y).copy_from_slice(input.pixel(x, y));
        }
        copy(runner, input.view().crop(rect).unwrap(), output.view_mut().crop(rect).unwrap());
        assert!(output == wanted, "{}: {channels} channels of {:?}", runner.device, T::TYPE);
    }
}

fn rectangles_of_every_format_are_copied_exactly(device: AnyDevice) {
    let runner = &mut Runner::new(device);
    rectangles(runner, |i| i as f32 - 0.3);
    rectangles(runner, |i| f16::from_f32(i as f32));
    rectangles(runner, |i| (i * 97) as u16);
    rectangles(runner, |i| i as u8);
}

fn half_floats_keep_their_values_and_saturate(device: AnyDevice) {
    let (runner, size) = (&mut Runner::new(device), Size::new(256, 256).unwrap());
    let halves = Image::from_fn(size, |x, y| [f16::from_bits((y * 256 + x) as u16)]);
    let mut floats = Image::<f32>::new(size, 1).unwrap();
    copy(runner, halves.view(), floats.view_mut());
    for (half, float) in halves.samples().iter().zip(floats.samples()) {
        assert!(half.to_f32() == *float || half.is_nan() && float.is_nan(), "{}: {half} {float}", runner.device);
    }

    let mut half = Image::<f16>::new(Size::ONE, 2).unwrap();
    copy(runner, View::new(&[1e6_f32, -1e6], Size::ONE).unwrap(), half.view_mut());
    assert_eq!(half.samples(), [f16::MAX, f16::MIN]);
}

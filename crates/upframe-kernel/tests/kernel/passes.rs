//! Chains of passes through rings and kept images give what whole images would, however the rows are cut up.

use upframe_core::{Image, Size, f16};
use upframe_kernel::{AnyDevice, Cpu, Kernel, Machine, Mapping, Precision, Real, Runner, Slot, Vector, each};

use crate::{assert_close, noise, on_every_device};

on_every_device!(a_chain_equals_plain_loops, a_kept_image_is_resampled_anywhere);

struct Cross(Slot, Slot, i32);

impl Kernel for Cross {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let Self(from, to, reach) = *self;
        m.store(to, m.load::<4>(from, -reach, reach) * 0.25 + m.load(from, reach, -reach) * 0.75);
    }
}

/// Enlarges two images and adds them.
struct Enlarge([Slot; 2], Slot, Mapping);

impl Kernel for Enlarge {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let site = m.site(&self.2);
        let bilinear: Vector<Vector<_, 4>, 2> = each!(|i| {
            let rows: Vector<_, 2> = each!(|j| {
                m.tap(self.0[i], &site, 0, j as i32).mix(m.tap(self.0[i], &site, 1, j as i32), site.fraction[0])
            });
            rows[0].mix(rows[1], site.fraction[1])
        });
        m.store(self.1, bilinear[0] + bilinear[1]);
    }
}

fn texel(image: &Image, x: i32, y: i32, c: usize) -> f32 {
    let size = image.size();
    image.pixel(x.clamp(0, size.width() as i32 - 1) as u32, y.clamp(0, size.height() as i32 - 1) as u32)[c]
}

fn by_pixel(size: Size, value: impl Fn(i32, i32, usize) -> f32) -> Image {
    Image::from_fn(size, |x, y| [0, 1, 2, 3].map(|c| value(x as i32, y as i32, c)))
}

fn cross(image: &Image, r: i32) -> Image {
    by_pixel(image.size(), |x, y, c| texel(image, x - r, y + r, c) * 0.25 + texel(image, x + r, y - r, c) * 0.75)
}

fn chain(runner: &mut Runner<AnyDevice>, input: &Image, size: Size, reach: i32, offset: [f32; 2]) -> Image {
    let mut output = Image::new(size, 4).unwrap();
    let done = runner.run(output.view_mut(), |plan, inputs| {
        let from = inputs.add(plan, input.view());
        let [first, second] = [(); 2].map(|()| plan.local(from.size(), 4, Precision::Float));
        let large = plan.local(size, 4, Precision::Float);
        plan.pass(Cross(from, first, 1));
        plan.pass(Cross(first, second, reach));
        plan.pass(Enlarge([from, second], large, Mapping::stretch(from.size(), size, offset)));
        plan.pass(Cross(large, plan.output(), 1));
    });
    done.unwrap();
    output
}

fn a_chain_equals_plain_loops(device: AnyDevice) {
    let mut rng = fastrand::Rng::with_seed(1);
    let mut sizes = vec![(1, 1, 3.0), (1, 37, 1.0), (37, 1, 2.0), (97, 211, 1.0), (150, 301, 1.7), (160, 9, 2.0)];
    sizes.extend((0..8).map(|_| (rng.u32(1..70), rng.u32(1..70), 1.0 + 2.0 * rng.f64())));
    if device.kind() == "gpu" {
        // Large enough to be run in strips.
        sizes.push((700, 750, 2.0));
    }
    let runner = &mut Runner::new(device);
    for (i, (width, height, ratio)) in sizes.into_iter().enumerate() {
        let input = noise(Size::new(width, height).unwrap(), 2);
        let (size, reach) = (input.size().scaled(ratio).unwrap(), [16, 2][i % 2]);
        let offset = [rng.f32() - 0.5, rng.f32() - 0.5];
        let Mapping { scale, offset: shift } = Mapping::stretch(input.size(), size, offset);
        let second = cross(&cross(&input, 1), reach);
        let large = by_pixel(size, |x, y, c| {
            let (u, v) = ((x as f32 + 0.5) * scale[0] + shift[0], (y as f32 + 0.5) * scale[1] + shift[1]);
            let taps = [(0, 0), (1, 0), (0, 1), (1, 1)].map(|(i, j)| (u.floor() as i32 + i, v.floor() as i32 + j));
            let weight = |(x, y): (i32, i32)| (1.0 - (u - x as f32).abs()) * (1.0 - (v - y as f32).abs());
            taps.iter().map(|&(x, y)| weight((x, y)) * (texel(&input, x, y, c) + texel(&second, x, y, c))).sum()
        });
        assert_close(&chain(runner, &input, size, reach, offset), &cross(&large, 1), 2e-4, &runner.device);
    }
}

#[test]
fn any_number_of_threads_gives_the_same_bytes() {
    let input = noise(Size::new(130, 500).unwrap(), 3);
    let results = [1, 2, 3, 7, 32].map(|threads| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let runner = &mut Runner::new(AnyDevice::Cpu(Cpu::new()));
        pool.install(|| chain(runner, &input, Size::new(200, 777).unwrap(), 5, [0.2, -0.4]))
    });
    assert!(results.iter().all(|result| *result == results[0]));
}

const ACROSS: [f32; 4] = [0.1, 0.2, 0.3, 0.4];
const DOWN: [f32; 4] = [-0.5, 1.0, 0.25, 0.125];

struct Warp {
    kept: Slot,
    field: Slot,
    to: Slot,
}

impl Kernel for Warp {
    #[inline(always)]
    fn run<M: Machine>(&self, m: &M) {
        let field = m.load::<2>(self.field, 0, 0);
        let at = each!(|i| field[i].affine(230.0, -20.0).floor());
        let (across, down) = (m.uniforms(ACROSS), m.uniforms(DOWN));
        let block = m.block::<2>(self.kept, at);
        let sum = m.resample(self.kept, at, across, down) + block[0][1] - block[1][0] * 2.0;
        m.store(self.to, sum + m.pick(self.field, at) + m.first(self.kept));
    }
}

fn a_kept_image_is_resampled_anywhere(device: AnyDevice) {
    let runner = &mut Runner::new(device);
    for (width, height) in [(190, 181), (1, 1), (3, 50)] {
        let mut input = noise(Size::new(width, height).unwrap(), 4);
        input.samples_mut().iter_mut().for_each(|value| *value = f16::from_f32(*value).into());
        let field = noise(Size::new(67, 45).unwrap(), 5);
        let mut output = Image::new(field.size(), 4).unwrap();
        let done = runner.run(output.view_mut(), |plan, inputs| {
            let (from, field) = (inputs.add(plan, input.view()), inputs.add(plan, field.view()));
            let kept = plan.kept(1, from.size(), Precision::Half);
            plan.pass(upframe_kernel::CopyPixels { from, to: kept });
            plan.pass(Warp { kept, field, to: plan.output() });
        });
        done.unwrap();
        let wanted = by_pixel(field.size(), |x, y, c| {
            let [u, v] = [0, 1].map(|i| (f64::from(texel(&field, x, y, i)) * 230.0 - 20.0).floor() as i32);
            let tap = |i: usize, j: usize| ACROSS[i] * DOWN[j] * texel(&input, u + i as i32, v + j as i32, c);
            let block = texel(&input, u + 1, v, c) - 2.0 * texel(&input, u, v + 1, c);
            (0..16).map(|k| tap(k % 4, k / 4)).sum::<f32>() + block + texel(&field, u, v, c) + texel(&input, 0, 0, c)
        });
        assert_close(&output, &wanted, 1e-5, &runner.device);
    }
}

//! Runs a program forwards and backwards over a batch of pixels. Masks are the floats 0 and 1.

use std::collections::BTreeMap;
use std::f32::consts::LN_2;

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x4, f32x16, i32x16, u32x16};
use upframe::Size;
use upframe_kernel::graph::{Binary, Id, Node, Unary};

use upframe_kernel::{Vector, each};

use crate::program::Program;

/// Vectors of 16 in a batch.
const PARTS: usize = 4;
/// Pixels in a batch.
const LANES: usize = 16 * PARTS;

#[derive(Clone, Copy)]
#[repr(align(64))]
struct Batch([[f32; 16]; PARTS]);

const ZERO: Batch = Batch([[0.0; 16]; PARTS]);

type Parts<S> = Vector<f32x16<S>, PARTS>;

impl Batch {
    #[inline(always)]
    fn get<S: Simd>(&self, simd: S) -> Parts<S> {
        each!(|i| f32x16::from_slice(simd, &self.0[i]))
    }

    #[inline(always)]
    fn set<S: Simd>(&mut self, parts: Parts<S>) {
        for i in 0..PARTS {
            parts[i].store_slice(&mut self.0[i]);
        }
    }
}

/// An image on the tape, with room for whole batches.
#[derive(Default)]
pub struct Buffer {
    pub width: i32,
    pub height: i32,
    pub values: Vec<[f32; 4]>,
    /// Empty until a gradient reaches it.
    pub gradients: Vec<[f32; 4]>,
    pub trained: bool,
}

impl Buffer {
    pub fn new(size: Size, trained: bool) -> Self {
        let values = vec![[0.0; 4]; size.pixels().next_multiple_of(LANES)];
        Self { width: size.width() as i32, height: size.height() as i32, values, gradients: Vec::new(), trained }
    }

    pub fn gradients_mut(&mut self) -> &mut [[f32; 4]] {
        self.gradients.resize(self.values.len(), [0.0; 4]);
        &mut self.gradients
    }
}

/// One run of a program over an image.
pub struct Call<'a> {
    pub program: &'a Program,
    pub size: Size,
    pub uniforms: &'a [f32],
    pub weights: &'a [f32],
    /// For each image of the plan, its index among the buffers.
    pub images: &'a [usize],
}

/// Registers and their gradients, kept between calls.
#[derive(Default)]
pub struct Registers {
    values: Vec<Batch>,
    gradients: Vec<Batch>,
    /// Each weight's gradient, not yet summed over 16 lanes.
    partial: Vec<[f32; 16]>,
}

impl Call<'_> {
    pub fn forward(&self, registers: &mut Registers, buffers: &mut [Buffer]) {
        self.start(registers);
        let stores = self.stores();
        dispatch!(Level::new(), simd => {
            for first in (0..self.size.pixels()).step_by(LANES) {
                self.evaluate(simd, first, &mut registers.values, buffers);
                for (buffer, channels) in &stores {
                    let planes = each!(|c| channels[c].map_or(&ZERO, |id| &registers.values[id.0 as usize]).get(simd));
                    join(planes, &mut buffers[*buffer].values[first..]);
                }
            }
        });
    }

    /// Adds to the gradients of the images that it reads, and to `gradient`, from those of the images that it wrote.
    pub fn backward(&self, registers: &mut Registers, buffers: &mut [Buffer], gradient: &mut [f32]) {
        self.start(registers);
        registers.gradients.resize(self.program.registers.max(registers.gradients.len()), ZERO);
        registers.partial.clear();
        registers.partial.resize(self.weights.len(), [0.0; 16]);
        let mut stores = self.stores();
        stores.retain(|(buffer, _)| !buffers[*buffer].gradients.is_empty());
        dispatch!(Level::new(), simd => {
            for first in (0..self.size.pixels()).step_by(LANES) {
                self.evaluate(simd, first, &mut registers.values, buffers);
                for (buffer, channels) in &stores {
                    let planes = split(simd, &buffers[*buffer].gradients[first..]);
                    for c in 0..4 {
                        if let Some(id) = channels[c].filter(|id| self.program.trained[id.0 as usize]) {
                            let to = &mut registers.gradients[id.0 as usize];
                            let sum = to.get(simd);
                            to.set(each!(|i| sum[i] + planes[c][i]));
                        }
                    }
                }
                self.differentiate(simd, registers, buffers);
            }
        });
        gradient.iter_mut().zip(&registers.partial).for_each(|(total, lanes)| *total += lanes.iter().sum::<f32>());
    }

    /// Each buffer that it writes, with the register of each channel.
    fn stores(&self) -> Vec<(usize, [Option<Id>; 4])> {
        let mut stores = BTreeMap::<usize, [Option<Id>; 4]>::new();
        for step in &self.program.steps {
            if let Node::Store(image, channel, value) = step.node {
                stores.entry(self.images[usize::from(image)]).or_default()[usize::from(channel)] = Some(value);
            }
        }
        stores.into_iter().collect()
    }

    fn start(&self, registers: &mut Registers) {
        registers.values.resize(self.program.registers.max(registers.values.len()), ZERO);
        for step in &self.program.steps {
            let value = match step.node {
                Node::Constant(bits) => f32::from_bits(bits),
                Node::Uniform(i) => self.uniforms[i as usize],
                _ => continue,
            };
            registers.values[step.register] = Batch([[value; 16]; PARTS]);
        }
    }

    #[inline(always)]
    fn evaluate<S: Simd>(&self, simd: S, first: usize, values: &mut [Batch], buffers: &[Buffer]) {
        let (zero, one, width) = (f32x16::splat(simd, 0.0), f32x16::splat(simd, 1.0), self.size.width() as f32);
        let pixels: Parts<S> = each!(|i| f32x16::from_fn(simd, |lane| lane as f32) + (first + 16 * i) as f32);
        let rows: Parts<S> = each!(|i| ((pixels[i] + 0.5) / width).floor());
        for step in &self.program.steps {
            macro_rules! map {
                ($($name:ident),* => $value:expr) => {{
                    $(let $name = values[$name.0 as usize].get(simd);)*
                    each!(|i| {
                        $(let $name = $name[i];)*
                        $value
                    })
                }};
            }
            let result: Parts<S> = match step.node {
                Node::Constant(_) | Node::Uniform(_) | Node::Channel(..) | Node::Store(..) => continue,
                Node::Position(0) => each!(|i| pixels[i] - rows[i] * width),
                Node::Position(_) => rows,
                Node::Unary(Unary::Neg, a) => map!(a => -a),
                Node::Unary(Unary::Abs, a) => map!(a => a.abs()),
                Node::Unary(Unary::Sqrt, a) => map!(a => a.sqrt()),
                Node::Unary(Unary::Floor, a) => map!(a => a.floor()),
                Node::Unary(Unary::Log2, a) => map!(a => f32x16::from_fn(simd, |lane| a[lane].log2())),
                Node::Unary(Unary::Exp2, a) => map!(a => f32x16::from_fn(simd, |lane| a[lane].exp2())),
                Node::Unary(Unary::IsFinite, a) => map!(a => a.is_finite().select(one, zero)),
                Node::Unary(Unary::IsNan, a) => map!(a => a.is_nan().select(one, zero)),
                Node::Unary(Unary::Not, a) => map!(a => one - a),
                Node::Binary(Binary::Add, a, b) => map!(a, b => a + b),
                Node::Binary(Binary::Sub, a, b) => map!(a, b => a - b),
                Node::Binary(Binary::Mul | Binary::And, a, b) => map!(a, b => a * b),
                Node::Binary(Binary::Div, a, b) => map!(a, b => a / b),
                Node::Binary(Binary::Min, a, b) => map!(a, b => a.min(b)),
                Node::Binary(Binary::Max | Binary::Or, a, b) => map!(a, b => a.max(b)),
                Node::Binary(Binary::Lt, a, b) => map!(a, b => a.simd_lt(b).select(one, zero)),
                Node::Binary(Binary::Le, a, b) => map!(a, b => a.simd_le(b).select(one, zero)),
                Node::MulAdd(a, b, c) => map!(a, b, c => a.mul_add(b, c)),
                Node::Select(mask, yes, no) => map!(mask, yes, no => mask.simd_gt(zero).select(yes, no)),
                Node::SubtractBits(a, from, shift) => {
                    map!(a => f32x16::from_bits(u32x16::splat(simd, from) - (a.to_bits() >> shift)))
                }
                Node::Dot { operands, count, bias, stride } => {
                    let mut sum: Parts<S> = each!(|_| f32x16::splat(simd, self.weights[bias as usize]));
                    for (k, input) in self.program.operands[operands as usize..][..count.into()].iter().enumerate() {
                        let weight = self.weights[bias as usize + (k + 1) * usize::from(stride)];
                        let input = values[input.0 as usize].get(simd);
                        sum = each!(|i| input[i].mul_add(weight, sum[i]));
                    }
                    sum
                }
                Node::Texel(image, at, offset) => {
                    let buffer = &buffers[self.images[usize::from(image)]];
                    let mut texels = [[0.0; 4]; LANES];
                    for (texel, &index) in texels.iter_mut().zip(&indices(simd, buffer, values, at, offset)) {
                        *texel = buffer.values[index as usize];
                    }
                    let planes = split(simd, &texels);
                    for c in 1..4 {
                        values[step.register + c].set(planes[c]);
                    }
                    planes[0]
                }
            };
            values[step.register].set(result);
        }
    }

    #[inline(always)]
    fn differentiate<S: Simd>(&self, simd: S, registers: &mut Registers, buffers: &mut [Buffer]) {
        let Registers { values, gradients, partial } = registers;
        let (trained, zero) = (&self.program.trained, f32x16::splat(simd, 0.0));
        for step in self.program.steps.iter().rev().filter(|step| trained[step.register]) {
            // Taking each gradient out leaves them all zero for the next batch.
            let g = std::mem::replace(&mut gradients[step.register], ZERO).get(simd);
            let own = Id(step.register as u32);
            // Adds to the gradient of `$to` an expression in `$g` and the values of the registers named.
            macro_rules! add {
                ($to:expr, |$g:ident $(, $name:ident)*| $value:expr) => {
                    if trained[$to.0 as usize] {
                        let to = &mut gradients[$to.0 as usize];
                        let sum = to.get(simd);
                        $(let $name = values[$name.0 as usize].get(simd);)*
                        to.set(each!(|i| {
                            let ($g, $($name),*) = (g[i], $($name[i]),*);
                            sum[i] + $value
                        }));
                    }
                };
            }
            match step.node {
                Node::Unary(Unary::Neg, a) => add!(a, |g| -g),
                Node::Unary(Unary::Abs, a) => add!(a, |g, a| a.simd_lt(zero).select(-g, g)),
                Node::Unary(Unary::Sqrt, a) => add!(a, |g, own| g * 0.5 / (own + 1e-12)),
                Node::Unary(Unary::Log2, a) => add!(a, |g, a| g / (a * LN_2)),
                Node::Unary(Unary::Exp2, a) => add!(a, |g, own| g * own * LN_2),
                Node::Binary(op @ (Binary::Add | Binary::Sub), a, b) => {
                    add!(a, |g| g);
                    add!(b, |g| if op == Binary::Add { g } else { -g });
                }
                Node::Binary(Binary::Mul, a, b) | Node::MulAdd(a, b, _) => {
                    add!(a, |g, b| g * b);
                    add!(b, |g, a| g * a);
                    if let Node::MulAdd(.., term) = step.node {
                        add!(term, |g| g);
                    }
                }
                Node::Binary(Binary::Div, a, b) => {
                    add!(a, |g, b| g / b);
                    add!(b, |g, b, own| -g / b * own);
                }
                Node::Binary(Binary::Min | Binary::Max, a, b) => {
                    add!(a, |g, a, own| a.simd_eq(own).select(g, zero));
                    add!(b, |g, a, own| a.simd_eq(own).select(zero, g));
                }
                Node::Select(mask, yes, no) => {
                    add!(yes, |g, mask| mask.simd_gt(zero).select(g, zero));
                    add!(no, |g, mask| mask.simd_gt(zero).select(zero, g));
                }
                Node::Dot { operands, count, bias, stride } => {
                    fold(&mut partial[bias as usize], g, each!(|_| zero + 1.0));
                    for (k, input) in self.program.operands[operands as usize..][..count.into()].iter().enumerate() {
                        let at = bias as usize + (k + 1) * usize::from(stride);
                        fold(&mut partial[at], g, values[input.0 as usize].get(simd));
                        let weight = self.weights[at];
                        add!(input, |g| g * weight);
                    }
                }
                Node::Texel(image, at, offset) => {
                    let mut texels = [[0.0; 4]; LANES];
                    let others = &mut gradients[step.register..];
                    join(
                        each!(|c| if c == 0 { g } else { std::mem::replace(&mut others[c], ZERO).get(simd) }),
                        &mut texels,
                    );
                    let buffer = &mut buffers[self.images[usize::from(image)]];
                    let (indices, totals) = (indices(simd, buffer, values, at, offset), buffer.gradients_mut());
                    for (texel, &index) in texels.iter().zip(&indices) {
                        let total = &mut totals[index as usize];
                        (f32x4::from_slice(simd, total) + f32x4::from_slice(simd, texel)).store_slice(total);
                    }
                }
                _ => {}
            }
        }
    }
}

#[inline(always)]
fn indices<S: Simd>(simd: S, buffer: &Buffer, values: &[Batch], at: [Id; 2], [dx, dy]: [i8; 2]) -> [i32; LANES] {
    let (x, y) = (values[at[0].0 as usize].get(simd), values[at[1].0 as usize].get(simd));
    let mut indices = [0; LANES];
    for i in 0..PARTS {
        let x = (x[i] + f32::from(dx)).to_int::<i32x16<S>>().max(0).min(buffer.width - 1);
        let y = (y[i] + f32::from(dy)).to_int::<i32x16<S>>().max(0).min(buffer.height - 1);
        (y * buffer.width + x).store_slice(&mut indices[16 * i..][..16]);
    }
    indices
}

/// From a batch of texels to its four planes.
#[inline(always)]
fn split<S: Simd>(simd: S, texels: &[[f32; 4]]) -> Vector<Parts<S>, 4> {
    let parts: Vector<_, PARTS> = each!(|i| {
        let v: Vector<_, 4> = each!(|k| f32x16::from_slice(simd, texels[16 * i + 4 * k..][..4].as_flattened()));
        let ((even, odd), (more_even, more_odd)) = (v[0].deinterleave(v[1]), v[2].deinterleave(v[3]));
        let ((r, b), (g, a)) = (even.deinterleave(more_even), odd.deinterleave(more_odd));
        [r, g, b, a]
    });
    each!(|c| each!(|i| parts[i][c]))
}

/// The inverse of [`split`].
#[inline(always)]
fn join<S: Simd>(planes: Vector<Parts<S>, 4>, texels: &mut [[f32; 4]]) {
    for i in 0..PARTS {
        let (even, odd) = (planes[0][i].interleave(planes[2][i]), planes[1][i].interleave(planes[3][i]));
        let ((a, b), (c, d)) = (even.0.interleave(odd.0), even.1.interleave(odd.1));
        for (k, four) in [a, b, c, d].iter().enumerate() {
            four.store_slice(texels[16 * i + 4 * k..][..4].as_flattened_mut());
        }
    }
}

#[inline(always)]
fn fold<S: Simd>(sums: &mut [f32; 16], a: Parts<S>, b: Parts<S>) {
    let mut total = f32x16::from_slice(a[0].token(), sums);
    for i in 0..PARTS {
        total = a[i].mul_add(b[i], total);
    }
    total.store_slice(sums);
}

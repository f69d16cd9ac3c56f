//! Runs a program forwards and backwards over a batch of pixels. Masks are the floats 0 and 1.

#![expect(clippy::needless_range_loop, reason = "plain loops of a fixed length are what the compiler vectorises")]

use upframe::Size;
use upframe_kernel::graph::{Binary, Id, Node, Unary};

use crate::program::Program;

/// Pixels in a batch.
pub const LANES: usize = 64;

#[derive(Clone, Copy)]
#[repr(align(64))]
pub struct Batch(pub [f32; LANES]);

const ZERO: Batch = Batch([0.0; LANES]);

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

macro_rules! lanes {
    (|$i:ident| $value:expr) => {{
        let mut result = ZERO;
        for $i in 0..LANES {
            result.0[$i] = $value;
        }
        result
    }};
}

impl Call<'_> {
    pub fn forward(&self, registers: &mut Registers, buffers: &mut [Buffer]) {
        self.start(registers);
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => {
            for first in (0..self.size.pixels()).step_by(LANES) {
                self.evaluate(first, &mut registers.values, buffers);
            }
        });
    }

    /// Adds to the gradients of the images that it reads, and to `gradient`, from those of the images that it wrote.
    pub fn backward(&self, registers: &mut Registers, buffers: &mut [Buffer], gradient: &mut [f32]) {
        self.start(registers);
        registers.gradients.resize(self.program.registers.max(registers.gradients.len()), ZERO);
        registers.partial.clear();
        registers.partial.resize(self.weights.len(), [0.0; 16]);
        fearless_simd::dispatch!(fearless_simd::Level::new(), _simd => {
            for first in (0..self.size.pixels()).step_by(LANES) {
                self.evaluate(first, &mut registers.values, buffers);
                self.differentiate(first, registers, buffers);
            }
        });
        gradient.iter_mut().zip(&registers.partial).for_each(|(total, lanes)| *total += lanes.iter().sum::<f32>());
    }

    fn start(&self, registers: &mut Registers) {
        registers.values.resize(self.program.registers.max(registers.values.len()), ZERO);
        for step in &self.program.steps {
            registers.values[step.register] = match step.node {
                Node::Constant(bits) => Batch([f32::from_bits(bits); LANES]),
                Node::Uniform(i) => Batch([self.uniforms[i as usize]; LANES]),
                _ => continue,
            };
        }
    }

    #[inline(always)]
    fn evaluate(&self, first: usize, values: &mut [Batch], buffers: &mut [Buffer]) {
        let flag = |holds: bool| if holds { 1.0 } else { 0.0 };
        let width = self.size.width() as f32;
        let rows = lanes!(|i| (((first + i) as f32 + 0.5) / width).floor()).0;
        for step in &self.program.steps {
            let (earlier, own) = values.split_at_mut(step.register);
            let v = |id: Id| &earlier[id.0 as usize].0;
            own[0] = match step.node {
                Node::Constant(_) | Node::Uniform(_) | Node::Channel(..) => continue,
                Node::Position(0) => lanes!(|i| (first + i) as f32 - rows[i] * width),
                Node::Position(_) => Batch(rows),
                Node::Unary(op, a) => match (op, v(a)) {
                    (Unary::Neg, a) => lanes!(|i| -a[i]),
                    (Unary::Abs, a) => lanes!(|i| a[i].abs()),
                    (Unary::Sqrt, a) => lanes!(|i| a[i].sqrt()),
                    (Unary::Floor, a) => lanes!(|i| a[i].floor()),
                    (Unary::Log2, a) => lanes!(|i| a[i].log2()),
                    (Unary::Exp2, a) => lanes!(|i| a[i].exp2()),
                    (Unary::IsFinite, a) => lanes!(|i| flag(a[i].is_finite())),
                    (Unary::IsNan, a) => lanes!(|i| flag(a[i].is_nan())),
                    (Unary::Not, a) => lanes!(|i| 1.0 - a[i]),
                },
                Node::Binary(op, a, b) => match (op, v(a), v(b)) {
                    (Binary::Add, a, b) => lanes!(|i| a[i] + b[i]),
                    (Binary::Sub, a, b) => lanes!(|i| a[i] - b[i]),
                    (Binary::Mul | Binary::And, a, b) => lanes!(|i| a[i] * b[i]),
                    (Binary::Div, a, b) => lanes!(|i| a[i] / b[i]),
                    (Binary::Min, a, b) => lanes!(|i| if a[i] < b[i] { a[i] } else { b[i] }),
                    (Binary::Max | Binary::Or, a, b) => lanes!(|i| if a[i] > b[i] { a[i] } else { b[i] }),
                    (Binary::Lt, a, b) => lanes!(|i| flag(a[i] < b[i])),
                    (Binary::Le, a, b) => lanes!(|i| flag(a[i] <= b[i])),
                },
                Node::MulAdd(a, b, c) => {
                    let (a, b, c) = (v(a), v(b), v(c));
                    lanes!(|i| a[i].mul_add(b[i], c[i]))
                }
                Node::Select(mask, yes, no) => {
                    let (mask, yes, no) = (v(mask), *v(yes), *v(no));
                    lanes!(|i| if mask[i] > 0.0 { yes[i] } else { no[i] })
                }
                Node::SubtractBits(a, from, shift) => {
                    lanes!(|i| f32::from_bits(from.wrapping_sub(v(a)[i].to_bits() >> shift)))
                }
                Node::Dot { operands, count, bias, stride } => {
                    let mut sum = [self.weights[bias as usize]; LANES];
                    for (k, &input) in self.program.operands[operands as usize..][..count.into()].iter().enumerate() {
                        let (input, weight) = (v(input), self.weights[bias as usize + (k + 1) * usize::from(stride)]);
                        sum = lanes!(|i| input[i].mul_add(weight, sum[i])).0;
                    }
                    Batch(sum)
                }
                Node::Texel(image, [x, y], offset) => {
                    let buffer = &buffers[self.images[usize::from(image)]];
                    let mut texels = [[0.0; 4]; LANES];
                    for (texel, &index) in texels.iter_mut().zip(&indices(buffer, v(x), v(y), offset)) {
                        *texel = buffer.values[index as usize];
                    }
                    split(&texels, own);
                    continue;
                }
                Node::Store(image, channel, value) => {
                    let (buffer, value) = (&mut buffers[self.images[usize::from(image)]], v(value));
                    for (texel, &value) in buffer.values[first..first + LANES].iter_mut().zip(value) {
                        texel[usize::from(channel) % 4] = value;
                    }
                    continue;
                }
            };
        }
    }

    #[inline(always)]
    fn differentiate(&self, first: usize, registers: &mut Registers, buffers: &mut [Buffer]) {
        let Registers { values, gradients, partial } = registers;
        let (trained, live) = (&self.program.trained, self.size.pixels() - first);
        let v = |id: Id| &values[id.0 as usize].0;
        for step in self.program.steps.iter().rev().filter(|step| trained[step.register]) {
            // Taking each gradient out leaves them all zero for the next batch.
            let g = std::mem::replace(&mut gradients[step.register], ZERO).0;
            let result = &values[step.register].0;
            macro_rules! add {
                ($($to:expr => |$i:ident| $value:expr),*) => {{$(
                    if trained[$to.0 as usize] {
                        let to = &mut gradients[$to.0 as usize];
                        *to = lanes!(|$i| to.0[$i] + $value);
                    }
                )*}};
            }
            match step.node {
                Node::Unary(op, id) => match (op, v(id)) {
                    (Unary::Neg, _) => add!(id => |i| -g[i]),
                    (Unary::Abs, a) => add!(id => |i| if a[i] < 0.0 { -g[i] } else { g[i] }),
                    (Unary::Sqrt, _) => add!(id => |i| 0.5 * g[i] / (result[i] + 1e-12)),
                    (Unary::Log2, a) => add!(id => |i| g[i] / (a[i] * std::f32::consts::LN_2)),
                    (Unary::Exp2, _) => add!(id => |i| g[i] * result[i] * std::f32::consts::LN_2),
                    (Unary::Floor | Unary::IsFinite | Unary::IsNan | Unary::Not, _) => {}
                },
                Node::Binary(op, left, right) => match (op, v(left), v(right)) {
                    (Binary::Add, ..) => add!(left => |i| g[i], right => |i| g[i]),
                    (Binary::Sub, ..) => add!(left => |i| g[i], right => |i| -g[i]),
                    (Binary::Mul, a, b) => add!(left => |i| g[i] * b[i], right => |i| g[i] * a[i]),
                    (Binary::Div, _, b) => add!(left => |i| g[i] / b[i], right => |i| -g[i] / b[i] * result[i]),
                    (Binary::Min | Binary::Max, a, _) => add!(
                        left => |i| if a[i] == result[i] { g[i] } else { 0.0 },
                        right => |i| if a[i] == result[i] { 0.0 } else { g[i] }
                    ),
                    (Binary::Lt | Binary::Le | Binary::And | Binary::Or, ..) => {}
                },
                Node::MulAdd(left, right, term) => {
                    let (a, b) = (v(left), v(right));
                    add!(left => |i| g[i] * b[i], right => |i| g[i] * a[i], term => |i| g[i]);
                }
                Node::Select(mask, yes, no) => {
                    let mask = v(mask);
                    add!(yes => |i| if mask[i] > 0.0 { g[i] } else { 0.0 }, no => |i| if mask[i] > 0.0 { 0.0 } else { g[i] });
                }
                Node::Dot { operands, count, bias, stride } => {
                    fold(&mut partial[bias as usize], &g, &[1.0; LANES]);
                    for (k, &input) in self.program.operands[operands as usize..][..count.into()].iter().enumerate() {
                        let at = bias as usize + (k + 1) * usize::from(stride);
                        fold(&mut partial[at], &g, v(input));
                        let weight = self.weights[at];
                        add!(input => |i| g[i] * weight);
                    }
                }
                Node::Texel(image, [x, y], offset) => {
                    let [a, b, c] = [1, 2, 3].map(|k| std::mem::replace(&mut gradients[step.register + k], ZERO).0);
                    let mut texels = [[0.0; 4]; LANES];
                    for i in 0..LANES {
                        texels[i] = [g[i], a[i], b[i], c[i]];
                    }
                    let buffer = &mut buffers[self.images[usize::from(image)]];
                    let (indices, totals) = (indices(buffer, v(x), v(y), offset), buffer.gradients_mut());
                    for (texel, &index) in texels.iter().zip(&indices) {
                        let total = totals[index as usize];
                        totals[index as usize] = [0, 1, 2, 3].map(|c| total[c] + texel[c]);
                    }
                }
                Node::Store(image, channel, value) => {
                    let buffer = &buffers[self.images[usize::from(image)]];
                    if let Some(texels) = buffer.gradients.get(first..first + LANES) {
                        add!(value => |i| if i < live { texels[i][usize::from(channel) % 4] } else { 0.0 });
                    }
                }
                Node::Constant(_)
                | Node::Uniform(_)
                | Node::Position(_)
                | Node::Channel(..)
                | Node::SubtractBits(..) => {}
            }
        }
    }
}

#[inline(always)]
fn indices(buffer: &Buffer, x: &[f32; LANES], y: &[f32; LANES], [dx, dy]: [i8; 2]) -> [u32; LANES] {
    let limit = |value: f32, side: i32| {
        let value = if value > 0.0 { value } else { 0.0 };
        if value < (side - 1) as f32 { value } else { (side - 1) as f32 }
    };
    let mut indices = [0; LANES];
    for i in 0..LANES {
        let index = limit(y[i] + f32::from(dy), buffer.height) * buffer.width as f32
            + limit(x[i] + f32::from(dx), buffer.width);
        // Adding 2²³ leaves a whole number in the low bits; `as` would not vectorise.
        indices[i] = (index + 8_388_608.0).to_bits() & 0x7f_ffff;
    }
    indices
}

#[inline(always)]
fn split(texels: &[[f32; 4]; LANES], planes: &mut [Batch]) {
    let [r, g, b, a, ..] = planes else { unreachable!("a texel has four registers") };
    for i in 0..LANES {
        [r.0[i], g.0[i], b.0[i], a.0[i]] = texels[i];
    }
}

#[inline(always)]
fn fold(sums: &mut [f32; 16], a: &[f32; LANES], b: &[f32; LANES]) {
    let mut total = *sums;
    for part in 0..LANES / 16 {
        for i in 0..16 {
            total[i] = a[16 * part + i].mul_add(b[16 * part + i], total[i]);
        }
    }
    *sums = total;
}

//! A kernel as a list of operations, found by running it on numbers that record what is done to them.
//!
//! The GPU back end writes the list as WGSL, and the trainer differentiates it.

use std::cell::RefCell;
use std::ops::{BitAnd, BitOr, Not};

use crate::real::operators;
use crate::{Block, Dense, Kernel, Machine, Mapping, Real, Site, Slot, Vector, each};

/// The value of the node with this index.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Id(pub u32);

/// An operation on one value. See [`Real`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the method of the same name")]
pub enum Unary {
    Neg,
    Abs,
    Sqrt,
    Floor,
    Log2,
    Exp2,
    IsFinite,
    IsNan,
    Not,
}

/// An operation on two values. See [`Real`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[expect(missing_docs, reason = "each is the method of the same name")]
pub enum Binary {
    Add,
    Sub,
    Mul,
    Div,
    Min,
    Max,
    Lt,
    Le,
    And,
    Or,
}

/// One operation. It refers only to earlier ones.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Node {
    /// The `f32` with these bits.
    Constant(u32),
    /// This entry of [`Graph::uniforms`].
    Uniform(u32),
    /// The pixel's column (0) or row (1).
    Position(u8),
    /// An operation on one value.
    Unary(Unary, Id),
    /// An operation on two.
    Binary(Binary, Id, Id),
    /// The first times the second, plus the third.
    MulAdd(Id, Id, Id),
    /// The second where the first holds, else the third.
    Select(Id, Id, Id),
    /// [`Real::subtract_bits`], with `from` and `shift`.
    SubtractBits(Id, u32, u32),
    /// The texel of the image with this index at a column and row, plus an offset. Only `Channel` refers to it.
    Texel(u8, [Id; 2], [i8; 2]),
    /// One channel of a texel.
    Channel(Id, u8),
    /// One output of [`Machine::dense`].
    Dot {
        /// Where the inputs start in [`Graph::operands`].
        operands: u32,
        /// How many there are.
        count: u16,
        /// Where the bias is in [`Graph::weights`].
        bias: u32,
        /// How far it is from the bias to the first weight, and from each weight to the next.
        stride: u16,
    },
    /// Writes a value to a channel of the image with this index.
    Store(u8, u8, Id),
}

/// A recorded kernel.
#[derive(Clone, Debug, Default)]
pub struct Graph {
    /// Its operations, in order.
    pub nodes: Vec<Node>,
    /// The inputs of its dense layers.
    pub operands: Vec<Id>,
    /// The weights that those layers index.
    pub weights: Vec<f32>,
    /// This frame's values of its uniforms.
    pub uniforms: Vec<f32>,
}

thread_local! {
    /// Operators have no room for a third argument, so the graph that they add to is the thread's.
    static RECORDING: RefCell<Graph> = RefCell::default();
}

impl Graph {
    pub(crate) fn record(&mut self, kernel: &impl Kernel) {
        self.nodes.clear();
        self.operands.clear();
        self.weights.clear();
        self.uniforms.clear();
        RECORDING.with_borrow_mut(|graph| std::mem::swap(graph, self));
        kernel.run(&Recorder);
        RECORDING.with_borrow_mut(|graph| std::mem::swap(graph, self));
    }
}

#[inline(never)]
fn add(node: Node) -> Id {
    RECORDING.with_borrow_mut(|graph| {
        graph.nodes.push(node);
        Id(graph.nodes.len() as u32 - 1)
    })
}

#[inline(never)]
fn binary(op: Binary, a: Id, b: Id) -> Id {
    add(Node::Binary(op, a, b))
}

#[inline(never)]
fn unary(op: Unary, a: Id) -> Id {
    add(Node::Unary(op, a))
}

operators!(
    [] Id,
    |a, b| binary(Binary::Add, a, b),
    binary(Binary::Sub, a, b),
    binary(Binary::Mul, a, b),
    binary(Binary::Div, a, b),
    unary(Unary::Neg, a)
);

macro_rules! record {
    ($($method:ident $op:ident),*; $($method2:ident $op2:ident),*) => {
        $(fn $method(self) -> Self {
            unary(Unary::$op, self)
        })*
        $(fn $method2(self, other: Self) -> Self {
            binary(Binary::$op2, self, other)
        })*
    };
}

impl BitAnd for Id {
    type Output = Self;
    record!(; bitand And);
}

impl BitOr for Id {
    type Output = Self;
    record!(; bitor Or);
}

impl Not for Id {
    type Output = Self;
    record!(not Not;);
}

impl Real for Id {
    type Mask = Self;

    record!(abs Abs, sqrt Sqrt, floor Floor, log2 Log2, exp2 Exp2, is_finite IsFinite, is_nan IsNan; min Min, max Max, lt Lt, le Le);

    fn constant(self, value: f32) -> Self {
        add(Node::Constant(value.to_bits()))
    }

    fn mul_add(self, factor: Self, term: Self) -> Self {
        add(Node::MulAdd(self, factor, term))
    }

    fn subtract_bits(self, from: u32, shift: u32) -> Self {
        add(Node::SubtractBits(self, from, shift))
    }

    fn select(mask: Self, yes: Self, no: Self) -> Self {
        add(Node::Select(mask, yes, no))
    }
}

struct Recorder;

#[inline(never)]
fn texel<const C: usize>(image: Slot, at: Vector<Id, 2>, dx: i32, dy: i32) -> Vector<Id, C> {
    let texel = add(Node::Texel(image.index() as u8, at.0, [dx as i8, dy as i8]));
    each!(|c| add(Node::Channel(texel, c as u8)))
}

impl Machine for Recorder {
    type F = Id;
    type Anchor = ();

    fn constant(&self, value: f32) -> Id {
        Id(0).constant(value)
    }

    fn uniform(&self, value: f32) -> Id {
        add(Node::Uniform(RECORDING.with_borrow_mut(|graph| {
            graph.uniforms.push(value);
            graph.uniforms.len() as u32 - 1
        })))
    }

    fn position(&self) -> Vector<Id, 2> {
        each!(|axis| add(Node::Position(axis as u8)))
    }

    fn load<const C: usize>(&self, image: Slot, dx: i32, dy: i32) -> Vector<Id, C> {
        texel(image, self.position(), dx, dy)
    }

    fn anchor(&self, _: &Mapping, _: Vector<Id, 2>) {}

    fn tap<const C: usize>(&self, image: Slot, site: &Site<Self>, dx: i32, dy: i32) -> Vector<Id, C> {
        texel(image, site.texel, dx, dy)
    }

    fn pick<const C: usize>(&self, image: Slot, at: Vector<Id, 2>) -> Vector<Id, C> {
        texel(image, at, 0, 0)
    }

    fn block<const N: usize>(&self, image: Slot, corner: Vector<Id, 2>) -> Block<Id, N> {
        each!(|j| each!(|i| texel(image, corner, i as i32, j as i32)))
    }

    #[inline(never)]
    fn store<const C: usize>(&self, image: Slot, value: Vector<Id, C>) {
        for (channel, &value) in value.0.iter().enumerate().take(image.channels()) {
            add(Node::Store(image.index() as u8, channel as u8, value));
        }
    }

    #[inline(never)]
    fn dense<const I: usize, const O: usize>(&self, layer: &Dense<I, O>, input: Vector<Id, I>) -> Vector<Id, O> {
        let at = layer.at;
        let operands = RECORDING.with_borrow_mut(|graph| {
            let end = at + (I + 1) * O;
            graph.weights.resize(graph.weights.len().max(end), 0.0);
            graph.weights[at..at + O].copy_from_slice(&layer.biases);
            graph.weights[at + O..end].copy_from_slice(layer.rows.as_flattened());
            graph.operands.extend(input.0);
            (graph.operands.len() - I) as u32
        });
        each!(|o| add(Node::Dot { operands, count: I as u16, bias: (at + o) as u32, stride: O as u16 }))
    }
}

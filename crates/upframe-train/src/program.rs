//! A recorded kernel, with repeated and unused operations removed and a register for each value.

use std::collections::HashMap;

use upframe_kernel::graph::{Binary, Graph, Id, Node, Unary};

/// Operations whose [`Id`]s are registers. Each writes the register after the last one's; a texel takes four.
pub struct Program {
    pub steps: Vec<Step>,
    pub operands: Vec<Id>,
    pub registers: usize,
    /// Whether each register depends on a weight.
    pub trained: Vec<bool>,
}

pub struct Step {
    pub node: Node,
    pub register: usize,
}

impl Program {
    /// `trained_images` has a bit for each image that depends on a weight.
    pub fn new(graph: &Graph, trained_images: u64) -> Self {
        let mut live = vec![false; graph.nodes.len()];
        for (i, &node) in graph.nodes.iter().enumerate().rev() {
            if live[i] || matches!(node, Node::Store(..)) {
                live[i] = true;
                arguments(node, &graph.operands).into_iter().for_each(|id| live[id.0 as usize] = true);
            }
        }

        let mut program = Self { steps: Vec::new(), operands: Vec::new(), registers: 0, trained: Vec::new() };
        let mut registers = vec![Id(0); graph.nodes.len()];
        let mut known = HashMap::new();
        for (i, &node) in graph.nodes.iter().enumerate().filter(|(i, _)| live[*i]) {
            let r = |id: Id| registers[id.0 as usize];
            let node = match node {
                Node::Channel(texel, channel) => {
                    registers[i] = Id(r(texel).0 + u32::from(channel));
                    continue;
                }
                Node::Constant(_) | Node::Uniform(_) | Node::Position(_) => node,
                Node::Unary(op, a) => Node::Unary(op, r(a)),
                Node::Binary(op, a, b) => Node::Binary(op, r(a), r(b)),
                Node::MulAdd(a, b, c) => Node::MulAdd(r(a), r(b), r(c)),
                Node::Select(a, b, c) => Node::Select(r(a), r(b), r(c)),
                Node::SubtractBits(a, from, shift) => Node::SubtractBits(r(a), from, shift),
                Node::Texel(image, at, offset) => Node::Texel(image, at.map(r), offset),
                Node::Store(image, channel, value) => Node::Store(image, channel, r(value)),
                Node::Dot { count, bias, stride, .. } => {
                    let operands = program.operands.len() as u32;
                    program.operands.extend(arguments(node, &graph.operands).into_iter().map(r));
                    Node::Dot { operands, count, bias, stride }
                }
            };
            registers[i] = *known.entry(node).or_insert_with(|| program.push(node, trained_images));
        }
        program
    }

    fn push(&mut self, node: Node, trained_images: u64) -> Id {
        let trained = match node {
            Node::Dot { .. } => true,
            Node::Texel(image, ..) => trained_images >> image & 1 == 1,
            Node::Unary(Unary::Floor | Unary::IsFinite | Unary::IsNan | Unary::Not, _)
            | Node::Binary(Binary::Lt | Binary::Le | Binary::And | Binary::Or, ..)
            | Node::SubtractBits(..) => false,
            _ => arguments(node, &self.operands).iter().any(|id| self.trained[id.0 as usize]),
        };
        let register = self.registers;
        self.registers += if matches!(node, Node::Texel(..)) { 4 } else { 1 };
        self.trained.resize(self.registers, trained);
        self.steps.push(Step { node, register });
        Id(register as u32)
    }
}

fn arguments(node: Node, all_operands: &[Id]) -> Vec<Id> {
    match node {
        Node::Constant(_) | Node::Uniform(_) | Node::Position(_) => vec![],
        Node::Unary(_, a) | Node::SubtractBits(a, ..) | Node::Channel(a, _) | Node::Store(_, _, a) => vec![a],
        Node::Binary(_, a, b) | Node::Texel(_, [a, b], _) => vec![a, b],
        Node::MulAdd(a, b, c) | Node::Select(a, b, c) => vec![a, b, c],
        Node::Dot { operands, count, .. } => all_operands[operands as usize..][..count.into()].to_vec(),
    }
}

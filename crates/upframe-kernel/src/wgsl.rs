//! Writes a recorded kernel as a WGSL shader.
//!
//! Binding 0 is a uniform array of four-word entries: the first row, the width and the row after the last; one entry for
//! each [`Binding`], with its last column and row and its [`Shift`]'s two numbers; then the graph's uniforms.
//! The images follow from binding 1 on.

use std::fmt::Write;

use crate::graph::{Binary, Graph, Id, Node, Unary};

/// The width and height of a workgroup.
pub const WORKGROUP: [u32; 2] = [64, 2];

/// How a shader reaches an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// Read as a sampled texture.
    Sampled,
    /// Read as a storage texture of this WGSL format.
    Read(&'static str),
    /// Written as a storage texture of this WGSL format.
    Write(&'static str),
    /// Written as the attachment of a render pass; the shader is then a fragment shader.
    Attachment,
}

/// How a texel's position becomes one in the texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Shift {
    /// It is the same.
    None,
    /// Plus the origin of a rectangle.
    Origin,
    /// And a mask: the texture is a ring of rows.
    Ring,
}

/// An image that a shader uses.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Binding {
    /// Its index in the plan.
    pub image: u8,
    /// How it is reached.
    pub usage: Usage,
    /// How it is addressed.
    pub shift: Shift,
    /// Finite values that are written to it must be limited to the range of a half float.
    pub saturate: bool,
}

/// The four-word entries of the uniform array.
pub(crate) fn uniform_entries(graph: &Graph, bindings: usize) -> usize {
    1 + bindings + graph.uniforms.len().div_ceil(4)
}

const HELPERS: &str = "\
fn magnitude(x: f32) -> u32 { return bitcast<u32>(x) & 0x7fffffffu; }
fn round_half(x: vec4f) -> vec4f { return bitcast<vec4f>((bitcast<vec4u>(x) + vec4u(0x1000u)) & vec4u(0xffffe000u)); }
fn saturate_half(x: vec4f) -> vec4f {
    let finite = (bitcast<vec4u>(x) & vec4u(0x7fffffffu)) < vec4u(0x7f800000u);
    return select(x, clamp(x, vec4f(-65504.0), vec4f(65504.0)), finite);
}
";

const COVER: &str = "\
@vertex fn cover(@builtin(vertex_index) i: u32) -> @builtin(position) vec4f {
    return vec4f(f32(i & 1u) * 4.0 - 1.0, f32(i >> 1u) * 4.0 - 1.0, 0.0, 1.0);
}
";

/// The shader of `graph`. Its entry point is `main`; with an attachment, `cover` is the vertex shader for one triangle.
pub fn shader(graph: &Graph, bindings: &[Binding]) -> String {
    let mut text = String::new();
    Writer { graph, bindings }.write(&mut text).expect("writing to a string cannot fail");
    text
}

struct Writer<'a> {
    graph: &'a Graph,
    bindings: &'a [Binding],
}

impl Writer<'_> {
    fn write(&self, out: &mut String) -> std::fmt::Result {
        let entries = uniform_entries(self.graph, self.bindings.len());
        writeln!(out, "@group(0) @binding(0) var<uniform> u: array<vec4i, {entries}>;")?;
        for (i, binding) in self.bindings.iter().enumerate() {
            let kind = match binding.usage {
                Usage::Sampled => "texture_2d<f32>".into(),
                Usage::Read(format) => format!("texture_storage_2d<{format}, read>"),
                Usage::Write(format) => format!("texture_storage_2d<{format}, write>"),
                Usage::Attachment => continue,
            };
            writeln!(out, "@group(0) @binding({}) var t{i}: {kind};", i + 1)?;
        }
        out.push_str(HELPERS);

        let attachment = self.bindings.iter().position(|binding| binding.usage == Usage::Attachment);
        if let Some(i) = attachment {
            writeln!(out, "{COVER}@fragment fn main(@builtin(position) at: vec4f) -> @location(0) vec4f {{")?;
            writeln!(out, "let p = vec2i(at.xy) - u[{}].zw;", i + 1)?;
        } else {
            let [across, down] = WORKGROUP;
            writeln!(out, "@compute @workgroup_size({across}, {down})")?;
            writeln!(out, "fn main(@builtin(global_invocation_id) id: vec3u) {{")?;
            writeln!(out, "let p = vec2i(id.xy) + vec2i(0, u[0].x);\nif any(p >= u[0].yz) {{ return; }}")?;
        }
        for i in 0..self.bindings.len() {
            writeln!(out, "let e{i} = u[{}];", i + 1)?;
        }
        for (i, node) in self.graph.nodes.iter().enumerate() {
            if let Some(expression) = self.expression(*node) {
                writeln!(out, "let v{i} = {expression};")?;
            }
        }
        for (i, binding) in self.bindings.iter().enumerate() {
            match binding.usage {
                Usage::Write(_) => {
                    writeln!(out, "textureStore(t{i}, {}, {});", self.shift(i, "p"), self.stored(binding))?
                }
                Usage::Sampled | Usage::Read(_) | Usage::Attachment => {}
            }
        }
        if let Some(i) = attachment {
            writeln!(out, "return {};", self.stored(&self.bindings[i]))?;
        }
        writeln!(out, "}}")
    }

    fn expression(&self, node: Node) -> Option<String> {
        let v = |id: Id| format!("v{}", id.0);
        Some(match node {
            Node::Constant(bits) => literal(f32::from_bits(bits)),
            Node::Uniform(i) => format!("bitcast<f32>(u[{}][{}])", 1 + self.bindings.len() + i as usize / 4, i % 4),
            Node::Position(axis) => format!("f32(p[{axis}])"),
            Node::Unary(op, a) => match (op, v(a)) {
                (Unary::Neg, a) => format!("-{a}"),
                (Unary::Not, a) => format!("!{a}"),
                (Unary::IsFinite, a) => format!("magnitude({a}) < 0x7f800000u"),
                (Unary::IsNan, a) => format!("magnitude({a}) > 0x7f800000u"),
                (Unary::Abs | Unary::Sqrt | Unary::Floor | Unary::Log2 | Unary::Exp2, a) => {
                    format!("{}({a})", format!("{op:?}").to_lowercase())
                }
            },
            Node::Binary(op, a, b) => {
                let symbol = match op {
                    Binary::Min => return Some(format!("min({}, {})", v(a), v(b))),
                    Binary::Max => return Some(format!("max({}, {})", v(a), v(b))),
                    Binary::Add => "+",
                    Binary::Sub => "-",
                    Binary::Mul => "*",
                    Binary::Div => "/",
                    Binary::Lt => "<",
                    Binary::Le => "<=",
                    Binary::And => "&",
                    Binary::Or => "|",
                };
                format!("{} {symbol} {}", v(a), v(b))
            }
            Node::MulAdd(a, b, c) => format!("fma({}, {}, {})", v(a), v(b), v(c)),
            Node::Select(mask, yes, no) => format!("select({}, {}, {})", v(no), v(yes), v(mask)),
            Node::SubtractBits(a, from, shift) => {
                format!("bitcast<f32>({from}u - (bitcast<u32>({}) >> {shift}u))", v(a))
            }
            Node::Texel(image, at, [dx, dy]) => {
                let i = self.bindings.iter().position(|binding| binding.image == image)?;
                let [x, y] = at.map(|id| match self.graph.nodes[id.0 as usize] {
                    Node::Position(axis) => format!("p[{axis}]"),
                    _ => format!("i32({})", v(id)),
                });
                let position = self.shift(i, &format!("clamp(vec2i({x} + {dx}, {y} + {dy}), vec2i(0), e{i}.xy)"));
                let level = if self.bindings[i].usage == Usage::Sampled { ", 0" } else { "" };
                format!("textureLoad(t{i}, {position}{level})")
            }
            Node::Channel(texel, channel) => format!("{}[{channel}]", v(texel)),
            Node::Dot { operands, count, bias, stride } => {
                let weight = |i: usize| literal(self.graph.weights[bias as usize + i * usize::from(stride)]);
                let inputs = self.graph.operands[operands as usize..][..count.into()].iter().enumerate();
                inputs.fold(weight(0), |sum, (i, &input)| format!("{sum} + {} * {}", v(input), weight(i + 1)))
            }
            Node::Store(..) => return None,
        })
    }

    fn shift(&self, i: usize, position: &str) -> String {
        match self.bindings[i].shift {
            Shift::None => position.into(),
            Shift::Origin => format!("{position} + e{i}.zw"),
            Shift::Ring => format!("{position} & vec2i(-1, e{i}.w)"),
        }
    }

    fn stored(&self, binding: &Binding) -> String {
        let mut values = ["0.0", "0.0", "0.0", "1.0"].map(String::from);
        for node in &self.graph.nodes {
            if let Node::Store(image, channel, value) = *node
                && image == binding.image
            {
                values[usize::from(channel)] = format!("v{}", value.0);
            }
        }
        let texel = format!("vec4f({})", values.join(", "));
        match binding.usage {
            _ if binding.saturate => format!("saturate_half({texel})"),
            // A device may round towards zero, which would drain a history a little in every frame.
            Usage::Write("rgba16float") => format!("round_half({texel})"),
            _ => texel,
        }
    }
}

/// WGSL has no literal for an infinity; the largest float stands in.
fn literal(value: f32) -> String {
    format!("{:e}f", value.clamp(f32::MIN, f32::MAX))
}

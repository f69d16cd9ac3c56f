//! Writes a recorded kernel, or its gradient, as Rust. Node `i`'s value is `v{i}`, and the loss's slope in it is `g{i}`.

use std::collections::{BTreeMap, HashMap, HashSet};

use upframe_kernel::graph::{Binary, Graph, Id, Node, Unary};

/// The kernel itself.
pub fn forward(graph: &Graph) -> String {
    let mut writer = Writer::new(graph, 0);
    for (image, channels) in writer.stores() {
        let planes = list(channels.map(|id| id.map_or(ZERO.into(), |id| writer.v(id))));
        writer.lines.push(format!("store(&images[{image}], first, {planes});"));
    }
    writer.finish()
}

/// Takes the gradients of the images that it wrote to those of the weights and of the images that it read.
/// `trained_images` has a bit for each image that depends on a weight.
pub fn backward(graph: &Graph, trained_images: u64) -> String {
    let mut writer = Writer::new(graph, trained_images);
    for (image, channels) in writer.stores() {
        if channels.iter().flatten().any(|&id| writer.trained[writer.index(id)]) {
            writer.lines.push(format!("let stored = stored_gradient(&images[{image}], first);"));
            (0..4).for_each(|c| channels[c].into_iter().for_each(|id| writer.add(id, &format!("stored[{c}]"))));
        }
    }
    (0..graph.nodes.len()).rev().for_each(|i| writer.differentiate(i));
    writer.finish()
}

/// A bit for each image that the kernel writes, and one for each of those that then depends on a weight.
pub fn written(graph: &Graph, trained_images: u64) -> [u64; 2] {
    let trained = trained(graph, trained_images);
    graph.nodes.iter().zip(trained).fold([0; 2], |bits, (node, trained)| match *node {
        Node::Store(image, ..) => [bits[0] | 1 << image, bits[1] | u64::from(trained) << image],
        _ => bits,
    })
}

/// Whether each node has a slope in some weight.
fn trained(graph: &Graph, trained_images: u64) -> Vec<bool> {
    let mut trained: Vec<bool> = Vec::with_capacity(graph.nodes.len());
    for &node in &graph.nodes {
        let any = |ids: &[Id]| ids.iter().any(|id| trained[id.0 as usize]);
        trained.push(match node {
            Node::Dot { .. } => true,
            Node::Texel(image, ..) => trained_images >> image & 1 == 1,
            Node::Constant(_) | Node::Uniform(_) | Node::Position(_) | Node::SubtractBits(..) => false,
            Node::Unary(Unary::Floor | Unary::IsFinite | Unary::IsNan | Unary::Not, _) => false,
            Node::Binary(Binary::Lt | Binary::Le | Binary::And | Binary::Or, ..) => false,
            Node::Unary(_, a) | Node::Channel(a, _) | Node::Store(_, _, a) => any(&[a]),
            Node::Binary(_, a, b) | Node::Select(_, a, b) => any(&[a, b]),
            Node::MulAdd(a, b, c) => any(&[a, b, c]),
        });
    }
    trained
}

const ZERO: &str = "splat(0.0)";

fn list(items: impl IntoIterator<Item = String>) -> String {
    format!("[{}]", items.into_iter().collect::<Vec<_>>().join(", "))
}

struct Writer<'a> {
    graph: &'a Graph,
    lines: Vec<String>,
    /// For each node, the first that has the same value.
    originals: Vec<usize>,
    trained: Vec<bool>,
    /// Whether a gradient has reached each node.
    reached: Vec<bool>,
    /// The node of each channel of each texel.
    channels: HashMap<(usize, u8), usize>,
    located: HashSet<String>,
}

impl<'a> Writer<'a> {
    /// Starts with the line of every value.
    fn new(graph: &'a Graph, trained_images: u64) -> Self {
        let (trained, reached) = (trained(graph, trained_images), vec![false; graph.nodes.len()]);
        let (lines, originals, channels, located) = Default::default();
        let mut writer = Self { graph, lines, originals, trained, reached, channels, located };
        let mut known = HashMap::new();
        for (i, &node) in graph.nodes.iter().enumerate() {
            if let Some((at, inputs, outputs)) = writer.layer(i) {
                let inputs = list(inputs.iter().map(|&id| writer.v(id)));
                writer
                    .lines
                    .push(format!("let in{i} = {inputs}; let out{i} = dense::<_, {outputs}>(weights, {at}, &in{i});"));
            }
            if let Node::Texel(_, at, _) = node {
                writer.locate(i, at);
            }
            let expression = writer.expression(i);
            let original = *known.entry(expression.clone()).or_insert(i);
            writer.originals.push(original);
            if original == i {
                writer.lines.push(format!("let v{i} = {expression};"));
            }
            if let Node::Channel(texel, channel) = node {
                writer.channels.insert((writer.index(texel), channel), original);
            }
        }
        writer
    }

    fn finish(self) -> String {
        let (prelude, body) = (include_str!("prelude.rs"), self.lines.join("\n"));
        format!(
            "{prelude}
            #[unsafe(no_mangle)]
            pub extern \"C\" fn run(images: &[Image; 64], uniforms: *const f32, weights: *const f32, totals: *mut f32,
                                    width: usize, pixels: usize) {{
                for first in (0..pixels).step_by(LANES) {{
                    let position = position(first, width);
                    {body}
                }}
            }}"
        )
    }

    fn index(&self, id: Id) -> usize {
        self.originals[id.0 as usize]
    }

    fn v(&self, id: Id) -> String {
        format!("v{}", self.index(id))
    }

    /// The name of a texel's offsets.
    fn offsets(&self, image: u8, [x, y]: [Id; 2], [dx, dy]: [i8; 2]) -> String {
        format!("at{image}_{}_{}_{}_{}", self.index(x), self.index(y), dx as u8, dy as u8)
    }

    /// Finds the offsets of all texels from node `i` on that lie around `at`. A gather is slow if they are fresh.
    fn locate(&mut self, i: usize, at: [Id; 2]) {
        let nodes = &self.graph.nodes;
        let same = |a: Id, b: Id| {
            a == b || matches!(nodes[a.0 as usize], Node::Position(_)) && nodes[a.0 as usize] == nodes[b.0 as usize]
        };
        for &node in &nodes[i..] {
            if let Node::Texel(image, other, [dx, dy]) = node
                && same(at[0], other[0])
                && same(at[1], other[1])
                && let name = self.offsets(image, at, [dx, dy])
                && self.located.insert(name.clone())
            {
                let [x, y] = at.map(|id| self.v(id));
                self.lines.push(format!("let {name} = offsets(&images[{image}], {x}, {y}, {dx}, {dy}).to_array();"));
            }
        }
    }

    /// Each image that it writes, with the value of each channel.
    fn stores(&self) -> BTreeMap<u8, [Option<Id>; 4]> {
        let mut stores = BTreeMap::<u8, [Option<Id>; 4]>::new();
        for &node in &self.graph.nodes {
            if let Node::Store(image, channel, value) = node {
                stores.entry(image).or_default()[usize::from(channel)] = Some(value);
            }
        }
        stores
    }

    /// Which output of its layer node `i` is. A layer's outputs are consecutive nodes.
    fn output(&self, i: usize) -> usize {
        let inputs = |i: usize| match self.graph.nodes[i] {
            Node::Dot { operands, count, .. } => Some((operands, count)),
            _ => None,
        };
        (0..i).rev().take_while(|&before| inputs(before) == inputs(i)).count()
    }

    /// If node `i` is a layer's first output: where its weights start, its inputs, and how many outputs it has.
    fn layer(&self, i: usize) -> Option<(u32, &'a [Id], usize)> {
        let Node::Dot { operands, count, bias, stride } = self.graph.nodes[i] else { return None };
        (self.output(i) == 0).then(|| (bias, &self.graph.operands[operands as usize..][..count.into()], stride.into()))
    }

    fn expression(&self, i: usize) -> String {
        let v = |id: Id| self.v(id);
        match self.graph.nodes[i] {
            Node::Constant(bits) => format!("bits({bits})"),
            Node::Uniform(index) => format!("uniform(uniforms, {index})"),
            Node::Position(axis) => format!("position[{axis}]"),
            Node::Unary(op, a) => format!("{op:?}({})", v(a)).to_lowercase(),
            Node::Binary(op, a, b) => format!("{op:?}({}, {})", v(a), v(b)).to_lowercase(),
            Node::MulAdd(a, b, c) => format!("fma({}, {}, {})", v(a), v(b), v(c)),
            Node::Select(mask, yes, no) => format!("select({}, {}, {})", v(mask), v(yes), v(no)),
            Node::SubtractBits(a, from, shift) => format!("subtract_bits({}, {from}, {shift})", v(a)),
            Node::Texel(image, at, offset) => format!("gather(&images[{image}], &{})", self.offsets(image, at, offset)),
            Node::Channel(texel, channel) => format!("{}[{channel}]", v(texel)),
            Node::Dot { .. } => format!("out{}[{}]", i - self.output(i), self.output(i)),
            Node::Store(..) => "()".into(),
        }
    }

    /// Adds `term` to a value's gradient.
    fn add(&mut self, to: Id, term: &str) {
        let i = self.index(to);
        if self.trained[i] {
            let first = !std::mem::replace(&mut self.reached[i], true);
            self.lines.push(if first {
                format!("let mut g{i} = {term};")
            } else {
                format!("g{i} = add(g{i}, {term});")
            });
        }
    }

    /// The gradients of these nodes as an array, unless none has one.
    fn gradients(&self, nodes: impl Iterator<Item = Option<usize>>) -> Option<String> {
        let nodes: Vec<_> = nodes.map(|node| node.filter(|&i| self.reached[i])).collect();
        let name = |node: &Option<usize>| node.map_or(ZERO.into(), |i| format!("g{i}"));
        nodes.iter().any(Option::is_some).then(|| list(nodes.iter().map(name)))
    }

    /// Passes node `i`'s gradient on to its arguments.
    fn differentiate(&mut self, i: usize) {
        if let Some((at, inputs, outputs)) = self.layer(i)
            && let Some(outputs) = self.gradients((i..i + outputs).map(Some))
        {
            self.lines.push(format!("let back = dense_gradient(weights, totals, {at}, &in{i}, &{outputs});"));
            inputs.iter().enumerate().for_each(|(k, &input)| self.add(input, &format!("back[{k}]")));
        }
        let (node, v) = (self.graph.nodes[i], |id: Id| self.v(id));
        if let Node::Texel(image, at, offset) = node
            && let Some(planes) = self.gradients((0..4).map(|c| self.channels.get(&(i, c)).copied()))
        {
            return self
                .lines
                .push(format!("scatter(&images[{image}], &{}, {planes});", self.offsets(image, at, offset)));
        }
        let g = format!("g{i}");
        let times = |id: Id| format!("mul({g}, {})", v(id));
        let either =
            |mask: String, a, b| vec![(a, format!("only({mask}, {g})")), (b, format!("only(not({mask}), {g})"))];
        let terms = match node {
            _ if !self.reached[i] => return,
            Node::Unary(Unary::Neg, a) => vec![(a, format!("neg({g})"))],
            Node::Unary(Unary::Abs, a) => vec![(a, format!("select(lt({}, {ZERO}), neg({g}), {g})", v(a)))],
            Node::Unary(Unary::Sqrt, a) => vec![(a, format!("div({g}, fma(v{i}, splat(2.0), splat(1e-12)))"))],
            Node::Unary(Unary::Log2, a) => vec![(a, format!("div({g}, mul({}, splat(2f32.ln())))", v(a)))],
            Node::Unary(Unary::Exp2, a) => vec![(a, format!("mul({g}, mul(v{i}, splat(2f32.ln())))"))],
            Node::Binary(Binary::Add, a, b) => vec![(a, g.clone()), (b, g.clone())],
            Node::Binary(Binary::Sub, a, b) => vec![(a, g.clone()), (b, format!("neg({g})"))],
            Node::Binary(Binary::Mul, a, b) => vec![(a, times(b)), (b, times(a))],
            Node::MulAdd(a, b, c) => vec![(a, times(b)), (b, times(a)), (c, g.clone())],
            Node::Binary(Binary::Div, a, b) => {
                vec![(a, format!("div({g}, {})", v(b))), (b, format!("neg(mul(div({g}, {}), v{i}))", v(b)))]
            }
            Node::Binary(Binary::Min, a, b) => either(format!("le({}, {})", v(a), v(b)), a, b),
            Node::Binary(Binary::Max, a, b) => either(format!("le({}, {})", v(b), v(a)), a, b),
            Node::Select(mask, yes, no) => either(v(mask), yes, no),
            _ => return,
        };
        terms.into_iter().for_each(|(to, term)| self.add(to, &term));
    }
}

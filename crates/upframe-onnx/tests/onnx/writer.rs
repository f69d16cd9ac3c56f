//! Just enough of ONNX's protocol buffers to write a chain of operators.

use tempfile::NamedTempFile;

fn varint(mut value: u64) -> Vec<u8> {
    let mut bytes = Vec::new();
    while value >= 128 {
        bytes.push(value as u8 | 128);
        value >>= 7;
    }
    [bytes, vec![value as u8]].concat()
}

fn number(field: u64, value: i64) -> Vec<u8> {
    [varint(field << 3), varint(value as u64)].concat()
}

fn nested(field: u64, bytes: impl AsRef<[u8]>) -> Vec<u8> {
    [&varint(field << 3 | 2), &varint(bytes.as_ref().len() as u64), bytes.as_ref()].concat()
}

fn numbers(field: u64, values: &[i64]) -> Vec<u8> {
    values.iter().flat_map(|&value| number(field, value)).collect()
}

/// A model whose operators each take the last one's result.
pub struct Chain {
    graph: Vec<u8>,
    metadata: Vec<u8>,
    length: usize,
}

impl Chain {
    pub const FLOAT: i64 = 1;
    pub const BYTE: i64 = 2;

    /// A dimension of 0 is free.
    pub fn new(element: i64, shape: &[i64]) -> Self {
        let dimension =
            |(i, &length)| nested(1, if length == 0 { nested(2, format!("d{i}")) } else { number(1, length) });
        let shape: Vec<u8> = shape.iter().enumerate().flat_map(dimension).collect();
        let input = [nested(1, "v0"), nested(2, nested(1, [number(1, element), nested(2, shape)].concat()))].concat();
        Self { graph: nested(11, input), metadata: Vec::new(), length: 0 }
    }

    /// Adds an operator with float constants as further inputs. An attribute of one number is no list.
    pub fn then(mut self, operator: &str, constants: &[(&[i64], &[f32])], attributes: &[(&str, &[i64])]) -> Self {
        let mut node =
            [nested(1, format!("v{}", self.length)), nested(2, format!("v{}", self.length + 1)), nested(4, operator)]
                .concat();
        for (i, (shape, values)) in constants.iter().enumerate() {
            let (name, bytes) = (format!("c{}_{i}", self.length), values.iter().flat_map(|value| value.to_le_bytes()));
            let tensor =
                [numbers(1, shape), number(2, Self::FLOAT), nested(8, &name), nested(9, bytes.collect::<Vec<_>>())];
            self.graph.extend(nested(5, tensor.concat()));
            node.extend(nested(1, name));
        }
        for &(name, values) in attributes {
            let value = if values.len() > 1 {
                [numbers(8, values), number(20, 7)]
            } else {
                [numbers(3, values), number(20, 2)]
            };
            node.extend(nested(5, [nested(1, name), value.concat()].concat()));
        }
        self.graph.extend(nested(1, node));
        self.length += 1;
        self
    }

    pub fn metadata(mut self, key: &str, value: &str) -> Self {
        self.metadata.extend(nested(14, [nested(1, key), nested(2, value)].concat()));
        self
    }

    /// The file has no extension.
    pub fn save(self) -> NamedTempFile {
        let graph = [self.graph, nested(12, nested(1, format!("v{}", self.length)))].concat();
        let file = NamedTempFile::new().unwrap();
        std::fs::write(&file, [number(1, 8), nested(7, graph), nested(8, number(2, 13)), self.metadata].concat())
            .unwrap();
        file
    }
}

//! Reads and writes the caller's structs by the offsets in `abi.json`.

use std::ffi::CStr;

use serde_json::{Map, Value, json};

use crate::world::{Outcome, ensure};

/// The contents of `abi.json`.
pub struct Abi(pub Value);

/// An address that the caller gave.
pub type Address = usize;

/// Reads a value of the caller's. A wrong address crashes the test, as it would crash Streamline.
pub fn peek<T: Copy>(at: Address) -> T {
    // SAFETY: the double's callers promise valid pointers, as Streamline's do.
    unsafe { (at as *const T).read_unaligned() }
}

pub fn poke<T: Copy>(at: Address, value: T) {
    // SAFETY: as in `peek`.
    unsafe { (at as *mut T).write_unaligned(value) }
}

pub fn utf8(at: Address) -> String {
    // SAFETY: as in `peek`.
    unsafe { CStr::from_ptr(at as *const _) }.to_string_lossy().into_owned()
}

pub fn utf16(at: Address) -> String {
    String::from_utf16_lossy(&(0..).map(|i| peek::<u16>(at + 2 * i)).take_while(|&unit| unit != 0).collect::<Vec<_>>())
}

pub fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or_else(|| panic!("{value} is not a whole number")) as usize
}

impl Abi {
    pub fn value(&self, enumeration: &str, name: &str) -> usize {
        number(&self.0["enums"][enumeration]["values"][name])
    }

    fn fields(&self, name: &str) -> impl Iterator<Item = &Value> {
        self.0["structs"][name]["fields"].as_array().unwrap().iter()
    }

    /// Checks a struct's GUID and version, and gives its fields. Vectors and matrices become flat lists.
    pub fn read(&self, name: &str, at: Address) -> Outcome<Value> {
        ensure(at != 0, format_args!("{name} is null"))?;
        let (mut fields, layout) = (self.decode(name, 0, at), &self.0["structs"][name]);
        let base = fields.as_object_mut().unwrap().remove("base").unwrap();
        let [a, b, c, d] = ["data1", "data2", "data3", "data4"].map(|part| number(&base["structType"][part]));
        let d = (d as u64).swap_bytes();
        let guid = format!("{a:08x}-{b:04x}-{c:04x}-{:04x}-{:012x}", d >> 48, d & 0xffff_ffff_ffff);
        ensure(layout["guid"] == guid, format_args!("{name} has the GUID {guid}"))?;
        ensure(layout["version"] == base["structVersion"], format_args!("{name} has the wrong version"))?;
        ensure(base["next"] == 0, format_args!("{name} has something chained to it"))?;
        Ok(fields)
    }

    fn decode(&self, kind: &str, size: usize, at: Address) -> Value {
        match (kind, size) {
            ("f32", _) => peek::<f32>(at).into(),
            _ if kind.starts_with("float") => (0..size / 4).map(|i| peek::<f32>(at + 4 * i)).collect(),
            ("*utf8", _) if peek::<Address>(at) != 0 => utf8(peek(at)).into(),
            _ if self.0["structs"][kind].is_object() => {
                let field = |it: &Value| {
                    let value =
                        self.decode(it["type"].as_str().unwrap(), number(&it["size"]), at + number(&it["offset"]));
                    (it["name"].as_str().unwrap().to_owned(), value)
                };
                self.fields(kind).map(field).collect::<Map<_, _>>().into()
            }
            _ => json!((0..size).fold(0, |sum, i| sum | u64::from(peek::<u8>(at + i)) << (8 * i))),
        }
    }

    /// Checks a struct as [`Abi::read`] does, and sets some of its fields to numbers, or to lists of 32-bit ones.
    pub fn write(&self, name: &str, at: Address, values: Value) -> Outcome<()> {
        self.read(name, at)?;
        for (key, value) in values.as_object().unwrap() {
            let field = self.fields(name).find(|field| field["name"] == **key).unwrap();
            let at = at + number(&field["offset"]);
            match (value, number(&field["size"])) {
                (Value::Array(parts), _) => (0..parts.len()).for_each(|i| poke(at + 4 * i, number(&parts[i]) as u32)),
                _ if field["type"] == "f32" => poke(at, value.as_f64().unwrap() as f32),
                (_, 4) => poke(at, number(value) as u32),
                _ => poke(at, number(value) as u64),
            }
        }
        Ok(())
    }

    /// Whether every byte that belongs to no field is zero.
    pub fn padding_is_zero(&self, name: &str, at: Address) -> bool {
        let spans = self.fields(name).map(|it| number(&it["offset"])..number(&it["offset"]) + number(&it["size"]));
        let spans: Vec<_> = spans.collect();
        let mut bytes = 0..number(&self.0["structs"][name]["size"]);
        bytes.all(|i| spans.iter().any(|span| span.contains(&i)) || peek::<u8>(at + i) == 0)
    }
}

//! The layouts against those that a C++ compiler gave NVIDIA's headers.

use std::mem::offset_of;

use serde_json::Value;

use super::*;

/// A field's name, offset and size.
type Field = (&'static str, usize, usize);

pub struct Layout {
    pub name: &'static str,
    pub size: usize,
    pub align: usize,
    pub base: Base,
    pub fields: Vec<Field>,
}

fn abi() -> Value {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../../shared/data/streamline/abi.json");
    serde_json::from_str(&std::fs::read_to_string(path).unwrap()).unwrap()
}

fn plain(name: &str) -> String {
    name.replace("r#", "").replace('_', "").to_lowercase()
}

fn assert_layout<'a>(abi: &'a Value, name: &str, size: usize, align: usize, fields: &[Field]) -> &'a Value {
    let theirs = abi["structs"].as_object().unwrap().iter().find(|(key, _)| plain(key) == plain(name)).unwrap().1;
    let number = |value: &Value| value.as_u64().unwrap() as usize;
    assert_eq!((size, align), (number(&theirs["size"]), number(&theirs["align"])), "{name}");
    let expected = theirs["fields"].as_array().unwrap().iter();
    let expected = expected.map(|it| (plain(it["name"].as_str().unwrap()), number(&it["offset"]), number(&it["size"])));
    let found = fields.iter().filter(|it| it.0 != "padding").map(|&(name, offset, size)| (plain(name), offset, size));
    assert_eq!(found.collect::<Vec<_>>(), expected.collect::<Vec<_>>(), "{name}");
    theirs
}

#[test]
#[ignore = "needs ../shared"]
fn every_struct_has_the_headers_size_offsets_guid_and_version() {
    let abi = abi();
    for Layout { name, size, align, base, mut fields } in layouts() {
        fields.insert(0, ("base", 0, size_of::<Base>()));
        let theirs = assert_layout(&abi, name, size, align, &fields);
        let StructType(a, b, c, d) = base.struct_type;
        let d = u64::from_be_bytes(d);
        assert_eq!(theirs["guid"], format!("{a:08x}-{b:04x}-{c:04x}-{:04x}-{:012x}", d >> 48, d << 16 >> 16), "{name}");
        assert_eq!(theirs["version"], base.struct_version, "{name}");
    }

    macro_rules! assert_plain {
        ($type:ident as $name:literal: $($field:tt $theirs:literal $size:literal),*) => {
            let fields = [$(($theirs, offset_of!($type, $field), $size)),*];
            assert_layout(&abi, $name, size_of::<$type>(), align_of::<$type>(), &fields);
        };
    }
    assert_plain!(Base as "BaseStructure": next "next" 8, struct_type "structType" 16, struct_version "structVersion" 8);
    assert_plain!(StructType as "StructType": 0 "data1" 4, 1 "data2" 2, 2 "data3" 2, 3 "data4" 8);
    assert_plain!(Extent as "Extent": top "top" 4, left "left" 4, width "width" 4, height "height" 4);
}

#[test]
#[ignore = "needs ../shared"]
fn constants_are_the_headers() {
    let abi = abi();
    assert_eq!(abi["constants"]["kSDKVersion"]["2.14.16"], format!("{SDK_VERSION:#018x}"));
    assert_eq!(abi["constants"]["signing_key"]["sha256"], SIGNING_KEY_SHA256);
    for (number, name) in crate::status::NAMES.split_whitespace().enumerate() {
        assert_eq!(abi["enums"]["Result"]["values"][name], number);
    }
}

#[test]
fn constants_have_no_hidden_padding() {
    let constants = layouts().into_iter().find(|layout| layout.name == "Constants").unwrap();
    assert_eq!(size_of::<Base>() + constants.fields.iter().map(|field| field.2).sum::<usize>(), constants.size);
}

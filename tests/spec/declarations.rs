//! Reads the records out of the source of `src/format`: every struct that derives `BinRead`.

use absp::format::{self, Lump};
use syn::{Attribute, Expr, ExprLit, Item, ItemStruct, Lit, Meta, Type};

/// Inner records come before those that hold them.
const ORDER: [&str; 7] = ["DirEntry", "Header", "Node", "Leaf", "Vertex", "Polygon", "Material"];

pub struct Record {
    pub name: String,
    pub alias: Option<String>,
    pub doc: String,
    pub size: usize,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub alias: Option<String>,
    pub meaning: String,
    pub range: String,
    pub offset: usize,
    pub element: Element,
    pub element_size: usize,
    pub count: Option<usize>,
}

pub enum Element {
    U8,
    I16,
    I32,
    F32,
    Bits { shift: usize, width: usize },
    Record(String),
}

impl Record {
    pub fn is_bitfield(&self) -> bool {
        matches!(self.fields[0].element, Element::Bits { .. })
    }
}

impl Field {
    pub fn size(&self) -> usize {
        self.element_size * self.count.unwrap_or(1)
    }

    /// The field that says how many slots are used, which the range names.
    pub fn counter(&self) -> Option<&str> {
        self.range.strip_prefix("the first `")?.split('`').next()
    }
}

pub fn record_of(lump: Lump) -> &'static str {
    ["Node", "Leaf", "Polygon", "Material"][lump as usize]
}

pub fn snake_case(name: &str) -> String {
    let spaced = name.chars().flat_map(|letter| {
        letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase())
    });
    spaced.skip(1).collect()
}

pub fn read() -> Vec<Record> {
    let mut structs = Vec::new();
    for entry in std::fs::read_dir(crate::project_path("src/format")).unwrap() {
        let file =
            syn::parse_file(&std::fs::read_to_string(entry.unwrap().path()).unwrap()).unwrap();
        structs.extend(file.items.into_iter().filter_map(|item| match item {
            Item::Struct(item)
                if arguments(&item.attrs, "derive").any(|derives| derives.contains("BinRead")) =>
            {
                Some(item)
            }
            _ => None,
        }));
    }
    assert_eq!(structs.len(), ORDER.len(), "a record was added or removed");
    ORDER.iter().fold(Vec::new(), |mut records, name| {
        records.push(record(structs.iter().find(|item| item.ident == name).unwrap(), &records));
        records
    })
}

fn record(item: &ItemStruct, earlier: &[Record]) -> Record {
    assert_eq!(arguments(&item.attrs, "brw").collect::<Vec<_>>(), ["little"]);
    let is_bitfield = item.attrs.iter().any(|attribute| attribute.path().is_ident("bitfield"));
    let (mut bits, mut fields) = (0, Vec::new());
    for field in &item.fields {
        let name = field.ident.as_ref().unwrap().to_string();
        let changes_layout =
            ["br", "bw", "brw"].iter().any(|path| arguments(&field.attrs, path).count() > 0);
        assert!(!changes_layout, "the generator does not understand the directive on {name}");
        let (element_name, count) = match &field.ty {
            Type::Array(array) => (type_name(&array.elem), Some(integer(&array.len))),
            other => (type_name(other), None),
        };
        let (element, element_bits) = match element_name.as_str() {
            specifier if is_bitfield => {
                let width = if specifier == "bool" { 1 } else { specifier[1..].parse().unwrap() };
                (Element::Bits { shift: bits, width }, width)
            }
            "u8" => (Element::U8, 8),
            "i16" => (Element::I16, 16),
            "i32" => (Element::I32, 32),
            "f32" => (Element::F32, 32),
            other => {
                let inner = earlier
                    .iter()
                    .find(|record| record.name == other)
                    .unwrap_or_else(|| panic!("{name} has the unknown type {other}"));
                (Element::Record(element_name), 8 * inner.size)
            }
        };
        let doc = doc(&field.attrs);
        let (meaning, range) =
            doc.split_once(" Range: ").unwrap_or_else(|| panic!("{name} documents no range"));
        let (offset, element_size) =
            if is_bitfield { (0, 4) } else { (bits / 8, element_bits / 8) };
        let (meaning, range) = (meaning.into(), range.into());
        fields.push(Field {
            name,
            alias: alias(&field.attrs),
            meaning,
            range,
            offset,
            element,
            element_size,
            count,
        });
        bits += element_bits * count.unwrap_or(1);
    }
    Record {
        name: item.ident.to_string(),
        alias: alias(&item.attrs),
        doc: doc(&item.attrs),
        size: bits / 8,
        fields,
    }
}

fn arguments<'a>(attributes: &'a [Attribute], path: &'a str) -> impl Iterator<Item = String> + 'a {
    attributes.iter().filter_map(move |attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident(path) => Some(list.tokens.to_string()),
        _ => None,
    })
}

fn alias(attributes: &[Attribute]) -> Option<String> {
    arguments(attributes, "doc").find_map(|tokens| Some(tokens.split('"').nth(1)?.to_owned()))
}

fn doc(attributes: &[Attribute]) -> String {
    let lines = attributes.iter().filter_map(|attribute| {
        match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value()),
            _ => None,
        }
    });
    lines.collect::<String>().split_whitespace().collect::<Vec<_>>().join(" ")
}

fn type_name(of: &Type) -> String {
    let Type::Path(path) = of else { panic!("a field's type must be a name, or an array of one") };
    path.path.get_ident().unwrap().to_string()
}

fn integer(expression: &Expr) -> usize {
    let Expr::Lit(ExprLit { lit: Lit::Int(value), .. }) = expression else {
        panic!("an array's length must be a literal")
    };
    value.base10_parse().unwrap()
}

/// Equal sizes leave no room for padding, so with `repr(C)` every offset is right too.
#[test]
fn sizes_read_from_the_source_are_the_compilers() {
    let records = read();
    let expected = [
        size_of::<format::DirEntry>(),
        size_of::<format::Header>(),
        size_of::<format::Node>(),
        size_of::<format::Leaf>(),
        size_of::<format::Vertex>(),
        size_of::<format::Polygon>(),
        size_of::<format::Material>(),
    ];
    assert_eq!(records.iter().map(|record| record.size).collect::<Vec<_>>(), expected);
    assert!(records.iter().all(|record| record.size % 4 == 0));
    assert_eq!(
        records[5].fields.last().unwrap().offset,
        std::mem::offset_of!(format::Polygon, material)
    );
}

//! Reads a version of the format, or a declared extension, out of Rust source: its table of lumps, and each record that the
//! header or a lump needs.
//!
//! Layout comes from types and attributes. Comments are only ever copied. Besides binrw's and
//! modular-bitfield's, these attributes count, each inside `#[cfg_attr(spec, ...)]`:
//!
//! | On | Attribute | Meaning |
//! |---|---|---|
//! | An array | `used = FIELD` | Only as many elements as `FIELD` says are used |
//! | An array of `u8` | `text` | It is a string, padded with NUL |
//! | A record | `blob` | It is the start and the length of some of the lump of bytes |
//! | A record | `linked` | Its rules look into the records of the other lumps that have this |
//! | A blob | `bulk` | It may be large |
//! | A field | `not_in_article` | We know of no name for it in the article |

use std::{fs, path::Path};
use syn::parse::{Parse, ParseStream};
use syn::{
    Attribute, Expr, ExprLit, Ident, Item, ItemStruct, Lit, LitInt, LitStr, Meta, Token, Type,
};

/// One table of lumps.
pub struct Format {
    /// The name of an extension, such as `absp.images`; none for a version of the format.
    pub extension: Option<String>,
    pub version: u32,
    /// The struct that holds its lumps.
    pub raw: String,
    pub lumps: Vec<Lump>,
    /// Inner records come before those that hold them.
    pub records: Vec<Record>,
}

pub struct Lump {
    pub name: String,
    pub element: Element,
    pub size: usize,
}

pub struct Record {
    pub name: String,
    pub alias: Option<String>,
    pub doc: String,
    pub size: usize,
    pub is_blob: bool,
    pub is_linked: bool,
    /// Whether it is declared outside the table's own folder.
    pub is_shared: bool,
    pub fields: Vec<Field>,
}

pub struct Field {
    pub name: String,
    pub alias: Option<String>,
    pub is_in_article: bool,
    pub meaning: String,
    pub range: String,
    pub offset: usize,
    pub element: Element,
    pub element_size: usize,
    pub count: Option<usize>,
    /// The field that says how many elements are used.
    pub counter: Option<String>,
    pub is_text: bool,
    pub is_bulk: bool,
}

pub enum Element {
    Number(&'static Number),
    Bits { shift: usize, width: usize },
    Record(String),
}

/// A primitive type, in each language that is generated.
pub struct Number {
    pub rust: &'static str,
    pub c: &'static str,
    pub kaitai: &'static str,
    size: usize,
}

const NUMBERS: [Number; 7] = [
    Number { rust: "u8", c: "uint8_t", kaitai: "u1", size: 1 },
    Number { rust: "i16", c: "int16_t", kaitai: "s2", size: 2 },
    Number { rust: "u16", c: "uint16_t", kaitai: "u2", size: 2 },
    Number { rust: "i32", c: "int32_t", kaitai: "s4", size: 4 },
    Number { rust: "u32", c: "uint32_t", kaitai: "u4", size: 4 },
    Number { rust: "f32", c: "float", kaitai: "f4", size: 4 },
    Number { rust: "f64", c: "double", kaitai: "f8", size: 8 },
];

impl Record {
    pub fn is_bitfield(&self) -> bool {
        matches!(self.fields[0].element, Element::Bits { .. })
    }
}

impl Field {
    pub fn size(&self) -> usize {
        self.element_size * self.count.unwrap_or(1)
    }
}

pub fn snake_case(name: &str) -> String {
    let spaced = name.chars().flat_map(|letter| {
        letter.is_uppercase().then_some('_').into_iter().chain(letter.to_lowercase())
    });
    spaced.skip(1).collect()
}

/// The table of each folder in `root` that declares one, the versions first. A table may use the
/// records in `root` itself, and those of version 2, which holds the extensions.
pub fn read_all(root: &Path) -> Vec<Format> {
    let shared: Vec<_> = [root, &root.join("v2")].into_iter().flat_map(items).collect();
    let folders = fs::read_dir(root).unwrap().map(|entry| entry.unwrap().path());
    let read = |folder: &Path| Format::read(&items(folder), &shared);
    let mut formats: Vec<_> =
        folders.filter(|path| path.is_dir()).filter_map(|folder| read(&folder)).collect();
    formats.sort_by_key(|format| (format.kind(), format.version));
    formats
}

fn items(folder: &Path) -> Vec<Item> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let sources = paths.filter(|path| path.extension().is_some_and(|extension| extension == "rs"));
    sources
        .flat_map(|path| syn::parse_file(&fs::read_to_string(path).unwrap()).unwrap().items)
        .collect()
}

impl Format {
    /// None if its `own` items declare no table. A record that they lack is among the `shared`.
    pub fn read(own: &[Item], shared: &[Item]) -> Option<Self> {
        let table = own.iter().find_map(|item| match item {
            Item::Macro(call) if call.mac.path.segments.last()?.ident == "lumps" => {
                Some(call.mac.parse_body::<Table>().unwrap())
            }
            _ => None,
        });
        let Table { extension, version, raw, lumps } = table?;
        let mut reader = Reader { own, shared, records: Vec::new() };
        reader.element("Header");
        let lump = |(name, type_name): (String, String)| {
            let (element, size) = reader.element(&type_name);
            Lump { name, element, size }
        };
        let lumps = lumps.into_iter().map(lump).collect();
        Some(Self { extension, version, raw, lumps, records: reader.records })
    }

    pub fn record(&self, name: &str) -> &Record {
        self.records.iter().find(|record| record.name == name).unwrap()
    }

    /// What the names of its descriptions start with. Version 1's were released with no number.
    pub fn prefix(&self) -> String {
        match &self.extension {
            Some(name) => name.replace('.', "_"),
            None if self.version == 1 => "absp".into(),
            None => format!("absp{}", self.version),
        }
    }

    pub fn title(&self) -> String {
        match &self.extension {
            Some(name) => format!("The data of the extension {name}, version {}", self.version),
            None => format!("ABSP version {}", self.version),
        }
    }

    /// Its folder in `src/format`.
    pub fn module(&self) -> String {
        let of_extension = self.extension.as_ref().map(|name| name.replace("absp.", ""));
        of_extension.unwrap_or_else(|| format!("v{}", self.version))
    }

    /// Its page in `spec`.
    pub fn page(&self) -> String {
        format!(
            "absp-{}.md",
            if self.extension.is_some() { "extensions".into() } else { self.module() }
        )
    }

    /// The crate's own name for an extension, which has its rules.
    pub fn kind(&self) -> Option<absp::format::ExtensionKind> {
        let name = self.extension.as_ref()?;
        absp::format::ExtensionKind::ALL.iter().copied().find(|kind| kind.name() == name)
    }
}

/// The body of `lumps!`, with each lump's name and element.
struct Table {
    extension: Option<String>,
    version: u32,
    raw: String,
    lumps: Vec<(String, String)>,
}

impl Parse for Table {
    fn parse(input: ParseStream<'_>) -> syn::Result<Self> {
        let (keyword, owner): (Ident, Ident) = (input.parse()?, input.parse()?);
        let (extension, version) = if keyword == "extension" {
            let (_, name): (Token![,], LitStr) = (input.parse()?, input.parse()?);
            let _magic: (Token![,], Ident, LitStr) =
                (input.parse()?, input.parse()?, input.parse()?);
            let (_, _, version): (Token![,], Ident, LitInt) =
                (input.parse()?, input.parse()?, input.parse()?);
            (Some(name.value()), version.base10_parse()?)
        } else {
            (None, owner.to_string()[1..].parse().unwrap())
        };
        input.parse::<Token![;]>()?;
        input.call(Attribute::parse_outer)?;
        let (_, _, raw): (Token![pub], Token![struct], Ident) =
            (input.parse()?, input.parse()?, input.parse()?);
        let rows;
        syn::braced!(rows in input);
        let row = |row: ParseStream<'_>| {
            let _: (Ident, Token![=>]) = (row.parse()?, row.parse()?);
            let (name, _, of): (Ident, Token![:], syn::TypeSlice) =
                (row.parse()?, row.parse()?, row.parse()?);
            Ok((name.to_string(), type_name(&of.elem)))
        };
        let lumps = rows.parse_terminated(row, Token![,])?.into_iter().collect();
        Ok(Self { extension, version, raw: raw.to_string(), lumps })
    }
}

struct Reader<'a> {
    own: &'a [Item],
    shared: &'a [Item],
    records: Vec<Record>,
}

impl Reader<'_> {
    /// A type and its size in bytes. A record is read when it is first met.
    fn element(&mut self, name: &str) -> (Element, usize) {
        if let Some(number) = NUMBERS.iter().find(|number| number.rust == name) {
            return (Element::Number(number), number.size);
        }
        if !self.records.iter().any(|record| record.name == name) {
            let mut items = self.own.iter().chain(self.shared).enumerate();
            let declaration = items.find_map(|(place, item)| match item {
                Item::Struct(item) if item.ident == name => Some((item, place >= self.own.len())),
                _ => None,
            });
            let (item, is_shared) = declaration.unwrap_or_else(|| panic!("{name} is not declared"));
            let record = self.record(item, is_shared);
            self.records.push(record);
        }
        let record = self.records.iter().find(|record| record.name == name).unwrap();
        (Element::Record(name.into()), record.size)
    }

    fn record(&mut self, item: &ItemStruct, is_shared: bool) -> Record {
        let name = item.ident.to_string();
        assert!(arguments(&item.attrs, "brw").eq(["little"]), "{name} is not little-endian");
        let is_bitfield = item.attrs.iter().any(|attribute| attribute.path().is_ident("bitfield"));
        let (mut bits, mut fields) = (0, Vec::new());
        for declaration in &item.fields {
            let field = self.field(declaration, bits, is_bitfield);
            bits += match field.element {
                Element::Bits { width, .. } => width,
                _ => 8 * field.size(),
            };
            fields.push(field);
        }
        assert!(bits % 32 == 0, "the size of {name} is no multiple of 4");
        let doc = paragraphs(&item.attrs).swap_remove(0);
        Record {
            name,
            alias: alias(&item.attrs),
            doc,
            size: bits / 8,
            is_blob: spec_attribute(&item.attrs, "blob").is_some(),
            is_linked: spec_attribute(&item.attrs, "linked").is_some(),
            is_shared,
            fields,
        }
    }

    /// `bits` come before it in its record.
    fn field(&mut self, field: &syn::Field, bits: usize, is_bitfield: bool) -> Field {
        let (name, attributes) = (field.ident.as_ref().unwrap().to_string(), &field.attrs);
        let changes_layout =
            ["br", "bw", "brw"].iter().any(|path| arguments(attributes, path).count() > 0);
        assert!(!changes_layout, "the generator does not understand the directive on {name}");
        let (element_name, count) = match &field.ty {
            Type::Array(array) => (type_name(&array.elem), Some(length(&array.len))),
            other => (type_name(other), None),
        };
        let (offset, (element, element_size)) = match element_name.as_str() {
            "bool" if is_bitfield => (0, (Element::Bits { shift: bits, width: 1 }, 4)),
            b_n if is_bitfield => {
                (0, (Element::Bits { shift: bits, width: b_n[1..].parse().unwrap() }, 4))
            }
            other => (bits / 8, self.element(other)),
        };
        let [meaning, range] =
            <[String; 2]>::try_from(paragraphs(attributes)).unwrap_or_else(|_| {
                panic!("{name} needs a paragraph for its meaning, and one for its range")
            });
        Field {
            name,
            alias: alias(attributes),
            is_in_article: spec_attribute(attributes, "not_in_article").is_none(),
            meaning,
            range: range.trim_start_matches("Range: ").into(),
            offset,
            element,
            element_size,
            count,
            counter: spec_attribute(attributes, "used"),
            is_text: spec_attribute(attributes, "text").is_some(),
            is_bulk: spec_attribute(attributes, "bulk").is_some(),
        }
    }
}

fn length(expression: &Expr) -> usize {
    let Expr::Lit(ExprLit { lit: Lit::Int(value), .. }) = expression else {
        panic!("an array's length must be a literal")
    };
    value.base10_parse().unwrap()
}

fn arguments<'a>(attributes: &'a [Attribute], path: &'a str) -> impl Iterator<Item = String> + 'a {
    attributes.iter().filter_map(move |attribute| match &attribute.meta {
        Meta::List(list) if list.path.is_ident(path) => Some(list.tokens.to_string()),
        _ => None,
    })
}

/// The value of `key` in `#[cfg_attr(spec, key = value)]`; empty if it has none.
fn spec_attribute(attributes: &[Attribute], key: &str) -> Option<String> {
    arguments(attributes, "cfg_attr").find_map(|tokens| {
        let words: Vec<_> = tokens.split([',', '=', ' ']).filter(|word| !word.is_empty()).collect();
        words.strip_prefix(&["spec", key]).map(<[&str]>::concat)
    })
}

fn alias(attributes: &[Attribute]) -> Option<String> {
    arguments(attributes, "doc").find_map(|tokens| Some(tokens.split('"').nth(1)?.to_owned()))
}

fn paragraphs(attributes: &[Attribute]) -> Vec<String> {
    let lines = attributes.iter().filter_map(|attribute| {
        match &attribute.meta.require_name_value().ok()?.value {
            Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
            _ => None,
        }
    });
    lines.collect::<Vec<_>>().split(String::is_empty).map(|lines| lines.join(" ")).collect()
}

fn type_name(of: &Type) -> String {
    let Type::Path(path) = of else { panic!("a field's type must be a name, or an array of one") };
    path.path.get_ident().unwrap().to_string()
}

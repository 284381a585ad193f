//! Generates a table's description for Kaitai Struct.

use crate::declarations::{Element, Field, Format, Lump, snake_case};

pub fn generate(format: &Format) -> String {
    let (id, title, page) = (format.prefix(), format.title(), format.page());
    let of_file = match format.extension {
        Some(_) => "",
        None => ", a stored solid-leaf BSP tree\n  file-extension: absp",
    };
    let lumps: String = format.lumps.iter().enumerate().map(instance).collect();
    let types = format.records.iter().map(|record| {
        let fields: String = record.fields.iter().map(attribute).collect();
        format!("  {}:\n    doc: {:?}\n    seq:\n{fields}", snake_case(&record.name), record.doc)
    });
    let types: String = types.collect();
    format!(
        "\
# Generated from the record declarations. Do not edit.
meta:
  id: {id}
  title: {title}{of_file}
  license: MIT OR Apache-2.0
  endian: le
  bit-endian: le
doc: The layout alone. Nothing here validates; {page} has the rules.
seq:
  - id: header
    type: header
instances:
{lumps}types:
{types}"
    )
}

fn instance((index, lump): (usize, &Lump)) -> String {
    let entry = format!("header.directory[{index}]");
    let lines = [
        format!("pos: '{entry}.length == 0 ? 0 : {entry}.offset'"),
        format!("type: {}", type_of(&lump.element)),
        "repeat: expr".into(),
        format!("repeat-expr: {entry}.length / {}", lump.size),
    ];
    format!("  {}:\n    {}\n", lump.name, lines.join("\n    "))
}

fn attribute(field: &Field) -> String {
    let mut lines = vec![format!("id: {}", field.name)];
    lines.extend(field.alias.iter().map(|alias| format!("-orig-id: {alias}")));
    if field.is_text {
        lines.push(format!("size: {}", field.size()));
    } else {
        lines.push(format!("type: {}", type_of(&field.element)));
        if let Some(count) = field.count {
            lines.extend(["repeat: expr".into(), format!("repeat-expr: {count}")]);
        }
    }
    lines.push(format!("doc: {:?}", format!("{} Range: {}", field.meaning, field.range)));
    format!("      - {}\n", lines.join("\n        "))
}

fn type_of(element: &Element) -> String {
    match element {
        Element::Number(number) => number.kaitai.into(),
        Element::Bits { width, .. } => format!("b{width}"),
        Element::Record(name) => snake_case(name),
    }
}

//! Generates `spec/absp.ksy`.

use absp::format::Lump;

use crate::declarations::{Element, Field, Record, record_of, snake_case};

const PROLOGUE: &str = "\
# Generated from the record declarations. Do not edit.
meta:
  id: absp
  title: ABSP version 1, a stored solid-leaf BSP tree
  file-extension: absp
  license: MIT OR Apache-2.0
  endian: le
  bit-endian: le
doc: The layout alone. Nothing here validates; absp-v1.md has the rules.
seq:
  - id: header
    type: header
instances:
";

pub fn generate(records: &[Record]) -> String {
    let lumps: String = Lump::ALL.iter().copied().map(instance).collect();
    let types = records.iter().map(|record| {
        let fields: String = record.fields.iter().map(attribute).collect();
        format!("  {}:\n    doc: {:?}\n    seq:\n{fields}", snake_case(&record.name), record.doc)
    });
    format!("{PROLOGUE}{lumps}types:\n{}", types.collect::<String>())
}

fn instance(lump: Lump) -> String {
    let entry = format!("header.directory[{}]", lump as usize);
    let lines = [
        format!("pos: '{entry}.length == 0 ? 0 : {entry}.offset'"),
        format!("type: {}", snake_case(record_of(lump))),
        "repeat: expr".into(),
        format!("repeat-expr: {entry}.length / {}", lump.record_size()),
    ];
    format!("  {lump}:\n    {}\n", lines.join("\n    "))
}

fn attribute(field: &Field) -> String {
    let mut lines = vec![format!("id: {}", field.name)];
    lines.extend(field.alias.iter().map(|alias| format!("-orig-id: {alias}")));
    lines.push(match &field.element {
        Element::U8 => format!("size: {}", field.size()),
        Element::I16 => "type: s2".into(),
        Element::I32 => "type: s4".into(),
        Element::F32 => "type: f4".into(),
        Element::Bits { width, .. } => format!("type: b{width}"),
        Element::Record(name) => format!("type: {}", snake_case(name)),
    });
    if let Some(count) = field.count.filter(|_| !matches!(field.element, Element::U8)) {
        lines.extend(["repeat: expr".into(), format!("repeat-expr: {count}")]);
    }
    lines.push(format!("doc: {:?}", format!("{} Range: {}", field.meaning, field.range)));
    format!("      - {}\n", lines.join("\n        "))
}

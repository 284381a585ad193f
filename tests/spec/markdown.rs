//! Fills in the generated parts of `spec/absp-v1.md`.

use absp::text::{Selection, write_dump};
use absp::{Map, Rule};

use crate::declarations::{Element, Field, Record};
use crate::records::fixtures;

const END: &str = "<!-- end -->";

/// Replaces what is between each `<!-- generated: NAME -->` and the next `<!-- end -->`.
pub fn fill(text: &str, records: &[Record]) -> String {
    let tables = records.iter().map(|record| (record.name.as_str(), record_table(record)));
    tables.chain([("rules", rule_table()), ("example", example())]).fold(
        text.into(),
        |text, (name, part)| {
            let start = format!("<!-- generated: {name} -->");
            let (before, rest) = text
                .split_once(&start)
                .unwrap_or_else(|| panic!("the specification has no {start}"));
            format!("{before}{start}\n{part}{END}{}", rest.split_once(END).unwrap().1)
        },
    )
}

fn record_table(record: &Record) -> String {
    let article = record
        .alias
        .as_ref()
        .map(|alias| format!(" The article calls it `{alias}`."))
        .unwrap_or_default();
    let rows: String = record.fields.iter().map(|field| row(record, field)).collect();
    let heading = "| Offset | Size | Type | Name | In the article | Meaning | Range |\n|---|---|---|---|---|---|---|";
    format!("{} It is {} bytes.{article}\n\n{heading}\n{rows}", record.doc, record.size)
}

fn row(record: &Record, field: &Field) -> String {
    let (offset, size) = match field.element {
        Element::Bits { shift, width } => {
            (format!("bit {shift}"), format!("{width} bit{}", if width == 1 { "" } else { "s" }))
        }
        _ => (field.offset.to_string(), field.size().to_string()),
    };
    let element = match &field.element {
        Element::U8 => "u8",
        Element::I16 => "i16",
        Element::I32 => "i32",
        Element::F32 => "f32",
        Element::Bits { .. } => "bits",
        Element::Record(name) => name,
    };
    let count = field.count.map(|count| format!("[{count}]")).unwrap_or_default();
    // A field with no alias has the article's own name, unless we know of none for it.
    let is_unnamed =
        record.name == "Vertex" || matches!(field.element, Element::Bits { shift: 1.., .. });
    let article = if is_unnamed {
        "-".into()
    } else {
        format!("`{}`", field.alias.as_ref().unwrap_or(&field.name))
    };
    format!(
        "| {offset} | {size} | `{element}{count}` | `{}` | {article} | {} | {} |\n",
        field.name, field.meaning, field.range
    )
}

fn rule_table() -> String {
    let rows = Rule::ALL
        .iter()
        .map(|rule| format!("| `{rule}` | {} | {} |\n", rule.severity(), rule.text()));
    format!("| Id | Severity | Rule |\n|---|---|---|\n{}", rows.collect::<String>())
}

fn example() -> String {
    let mut dump = Vec::new();
    write_dump(
        &Map::try_from(fixtures::tiny()).unwrap().to_bytes(),
        &Selection::default(),
        &mut dump,
    )
    .unwrap();
    format!("```text\n{}```\n", String::from_utf8(dump).unwrap())
}

//! Generates the tables behind the dump and the JSON form.

use crate::declarations::{Element, Field, Format, snake_case};

const PROLOGUE: &str = "\
//! Generated from the declarations in `src/format` by `spec/generator`. Do not edit.

use super::layout::{Field, Kind, Layout, Record, Repeat};
use crate::Version;
";

pub fn generate(formats: &[Format]) -> String {
    let arms =
        formats.iter().map(|format| format!("        Version::V{0} => &V{0},\n", format.version));
    let (arms, tables): (String, String) = (arms.collect(), formats.iter().map(tables).collect());
    format!(
        "{PROLOGUE}\npub fn layout_of(version: Version) -> &'static Layout {{\n    match version {{\n{arms}    }}\n}}\n{tables}"
    )
}

fn tables(format: &Format) -> String {
    let lumps =
        format.lumps.iter().map(|lump| format!("    Kind::{},\n", kind(format, &lump.element)));
    let (version, lumps) = (format.version, lumps.collect::<String>());
    let mut text = format!(
        "\nstatic V{version}: Layout = Layout {{ header: &V{version}_HEADER, lumps: &[\n{lumps}] }};\n"
    );
    for record in &format.records {
        let fields: String = record.fields.iter().map(|each| field(format, each)).collect();
        let (name, size) = (static_name(format, &record.name), record.size);
        text += &format!(
            "\nstatic {name}: Record = Record {{ size: {size}, fields: &[\n{fields}] }};\n"
        );
    }
    text
}

fn field(format: &Format, field: &Field) -> String {
    let (kind, repeat) = match (field.count, &field.counter) {
        _ if field.is_text => (format!("Text({})", field.size()), "Once".into()),
        (None, _) => (kind_in_record(format, &field.element), "Once".into()),
        (Some(count), None) => (kind(format, &field.element), format!("Times({count})")),
        (Some(count), Some(counter)) => {
            (kind(format, &field.element), format!("Slots({count}, {counter:?})"))
        }
    };
    format!(
        "    Field {{ name: {:?}, offset: {}, kind: Kind::{kind}, repeat: Repeat::{repeat} }},\n",
        field.name, field.offset
    )
}

fn kind_in_record(format: &Format, element: &Element) -> String {
    match element {
        Element::Record(name) if format.record(name).is_bitfield() => {
            format!("Flags(&{})", static_name(format, name))
        }
        Element::Record(name) if format.record(name).is_blob => {
            format!("Blob(&{})", static_name(format, name))
        }
        _ => kind(format, element),
    }
}

fn kind(format: &Format, element: &Element) -> String {
    match element {
        Element::Number(number) => number.rust.to_uppercase(),
        Element::Bits { shift, width } => format!("Bits {{ shift: {shift}, width: {width} }}"),
        Element::Record(name) => format!("Record(&{})", static_name(format, name)),
    }
}

fn static_name(format: &Format, record: &str) -> String {
    format!("V{}_{}", format.version, snake_case(record).to_uppercase())
}

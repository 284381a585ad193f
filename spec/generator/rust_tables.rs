//! Generates the tables behind the dump and the JSON form.

use crate::declarations::{Element, Field, Format, Record, snake_case};

const PROLOGUE: &str = "\
//! Generated from the declarations in `src/format` by `spec/generator`. Do not edit.

use super::layout::{Field, Kind, Layout, Record, Repeat};
use crate::container::Untyped;
use crate::format::{self, Version};
";

pub fn generate(formats: &[Format]) -> String {
    let (mut arms, mut extensions) = (String::new(), Vec::new());
    for format in formats {
        let name = format.module().to_uppercase();
        match format.extension {
            Some(_) => extensions.push(format!("&{name}")),
            None => arms += &format!("        Version::{name} => &{name},\n"),
        }
    }
    let (extensions, tables) =
        (extensions.join(", "), formats.iter().map(tables).collect::<String>());
    format!(
        "{PROLOGUE}\npub fn layout_of(version: Version) -> &'static Layout {{\n    match version {{\n{arms}    }}\n}}\n\npub static EXTENSIONS: &[&Layout] = &[{extensions}];\n{tables}"
    )
}

fn tables(format: &Format) -> String {
    let lumps =
        format.lumps.iter().map(|lump| format!("    Kind::{},\n", kind(format, &lump.element)));
    let (module, raw, lumps) = (format.module(), &format.raw, lumps.collect::<String>());
    let name = module.to_uppercase();
    let mut text = format!(
        "\nstatic {name}: Layout = Layout {{ untyped: Untyped::of::<format::{module}::{raw}<'_>>(), header: &{name}_HEADER, lumps: &[\n{lumps}] }};\n"
    );
    for record in &format.records {
        let fields: String = record.fields.iter().map(|each| field(format, each)).collect();
        let (name, Record { size, is_linked, .. }) = (static_name(format, &record.name), record);
        text += &format!(
            "\nstatic {name}: Record = Record {{ size: {size}, is_linked: {is_linked}, fields: &[\n{fields}] }};\n"
        );
    }
    text
}

fn field(format: &Format, field: &Field) -> String {
    let (kind, repeat) = match (field.count, &field.counter) {
        _ if field.is_text => (format!("Text({})", field.size()), "Once".into()),
        (None, _) => (kind_in_record(format, field), "Once".into()),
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

fn kind_in_record(format: &Format, field: &Field) -> String {
    match &field.element {
        Element::Record(name) if format.record(name).is_bitfield() => {
            format!("Flags(&{})", static_name(format, name))
        }
        Element::Record(name) if format.record(name).is_blob => {
            format!(
                "{}(&{})",
                if field.is_bulk { "Bulk" } else { "Blob" },
                static_name(format, name)
            )
        }
        element => kind(format, element),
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
    format!("{}_{}", format.module(), snake_case(record)).to_uppercase()
}

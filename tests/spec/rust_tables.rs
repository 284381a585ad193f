//! Generates `src/text/generated.rs`.

use crate::declarations::{Element, Field, Record, snake_case};

pub fn generate(records: &[Record]) -> String {
    let mut text = String::from(
        "//! Generated from the declarations in `src/format` by `tests/spec`. Do not edit.\n\nuse super::layout::{Field, Kind, Record, Repeat};\n",
    );
    for record in records {
        let (name, fields) = (
            snake_case(&record.name).to_uppercase(),
            record.fields.iter().map(field).collect::<String>(),
        );
        text += &format!(
            "\npub static {name}: Record = Record {{ size: {}, fields: &[\n{fields}] }};\n",
            record.size
        );
    }
    text
}

fn field(field: &Field) -> String {
    let kind = match &field.element {
        Element::U8 => format!("Text({})", field.size()),
        Element::I16 => "I16".into(),
        Element::I32 => "I32".into(),
        Element::F32 => "F32".into(),
        Element::Bits { shift, width } => format!("Bits {{ shift: {shift}, width: {width} }}"),
        Element::Record(name) => format!("Record(&{})", snake_case(name).to_uppercase()),
    };
    let repeat = match (&field.element, field.count, field.counter()) {
        (Element::U8, ..) | (_, None, _) => "Once".into(),
        (_, Some(count), None) => format!("Times({count})"),
        (_, Some(count), Some(counter)) => format!("Slots({count}, {counter:?})"),
    };
    format!(
        "    Field {{ name: {:?}, offset: {}, kind: Kind::{kind}, repeat: Repeat::{repeat} }},\n",
        field.name, field.offset
    )
}

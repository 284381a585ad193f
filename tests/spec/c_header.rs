//! Generates `spec/absp.h`.

use absp::format::Lump;

use crate::declarations::{Element, Record, snake_case};

const PROLOGUE: &str = "\
/* ABSP version 1, for C11 and C++11. Generated from the record declarations. Do not edit.
 *
 * The structs match the file on a little-endian host with IEEE floats. A lump may start at any
 * offset, so copy records out with memcpy. Nothing here validates: absp-v1.md has the rules. */
#ifndef ABSP_H
#define ABSP_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>
";

pub fn generate(records: &[Record]) -> String {
    let lumps = Lump::ALL.iter().map(|&lump| {
        format!("    ABSP_LUMP_{} = {},\n", lump.name().to_uppercase(), lump as usize)
    });
    let structs: String = records.iter().map(declare).collect();
    let (version, lumps) = (absp::format::Header::VERSION, lumps.collect::<String>());
    format!(
        "{PROLOGUE}\n#define ABSP_VERSION {version}\n\n/* Indices into the directory. */\nenum absp_lump {{\n{lumps}}};\n{structs}\n#endif\n"
    )
}

fn declare(record: &Record) -> String {
    let name = format!("absp_{}", snake_case(&record.name));
    let mut members = String::from(if record.is_bitfield() { "    uint32_t bits;\n" } else { "" });
    let mut after = format!("static_assert(sizeof({name}) == {}, \"size\");\n", record.size);
    for field in &record.fields {
        let comment = format!("/* {}\n     * Range: {} */", field.meaning, field.range);
        let element = match &field.element {
            // C leaves the order of bitfields to the compiler, so these are macros.
            Element::Bits { shift, width } => {
                let (accessor, mask) =
                    (format!("{name}_{}", field.name).to_uppercase(), (1_u64 << width) - 1);
                after += &format!(
                    "{}\n#define {accessor}(record) (((record).bits >> {shift}) & {mask:#x}u)\n",
                    comment.replace("    ", "")
                );
                continue;
            }
            Element::U8 => "uint8_t".into(),
            Element::I16 => "int16_t".into(),
            Element::I32 => "int32_t".into(),
            Element::F32 => "float".into(),
            Element::Record(inner) => format!("absp_{}", snake_case(inner)),
        };
        let count = field.count.map(|count| format!("[{count}]")).unwrap_or_default();
        members += &format!("    {comment}\n    {element} {}{count};\n", field.name);
        after += &format!(
            "static_assert(offsetof({name}, {}) == {}, \"offset\");\n",
            field.name, field.offset
        );
    }
    format!("\n/* {} */\ntypedef struct {name} {{\n{members}}} {name};\n{after}", record.doc)
}

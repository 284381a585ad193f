//! Generates a table's header for C.

use crate::declarations::{Element, Format, Record, snake_case};

pub fn generate(format: &Format) -> String {
    let (version, prefix) = (format.version, format.prefix());
    let upper = prefix.to_uppercase();
    let lumps = format.lumps.iter().enumerate();
    let lumps: String = lumps
        .map(|(index, lump)| format!("    {upper}_LUMP_{} = {index},\n", lump.name.to_uppercase()))
        .collect();
    let structs: String = format.records.iter().map(|record| declare(record, &prefix)).collect();
    let (title, page) = (format.title(), format.page());
    format!(
        "\
/* {title}, for C11 and C++11. Generated from the record declarations. Do not edit.
 *
 * The structs match the file on a little-endian host with IEEE floats. A lump may start at any
 * offset, so copy records out with memcpy. Nothing here validates: {page} has the rules. */
#ifndef {upper}_H
#define {upper}_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define {upper}_VERSION {version}

/* Indices into the directory. */
enum {prefix}_lump {{
{lumps}}};
{structs}
#endif
"
    )
}

fn declare(record: &Record, prefix: &str) -> String {
    let name = format!("{prefix}_{}", snake_case(&record.name));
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
            Element::Number(number) => number.c.into(),
            Element::Record(inner) => format!("{prefix}_{}", snake_case(inner)),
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

//! Fills in the generated parts of a version's specification.

use absp::Rule;

use crate::declarations::{Element, Field, Format, Record};

const END: &str = "<!-- end -->";

/// Replaces what is between each `<!-- generated: NAME -->` and the next `<!-- end -->`.
/// `listing` is the dump of the worked example.
pub fn fill(text: &str, format: &Format, listing: &str) -> String {
    let tables = format.records.iter().map(|record| (record.name.as_str(), record_table(record)));
    let others = [("rules", rule_table()), ("example", format!("```text\n{listing}```\n"))];
    tables.chain(others).fold(text.into(), |text, (name, part)| {
        let start = format!("<!-- generated: {name} -->");
        let (before, rest) =
            text.split_once(&start).unwrap_or_else(|| panic!("the specification has no {start}"));
        format!("{before}{start}\n{part}{END}{}", rest.split_once(END).unwrap().1)
    })
}

fn record_table(record: &Record) -> String {
    let article = record.alias.as_ref().map(|alias| format!(" The article calls it `{alias}`."));
    let rows: String = record.fields.iter().map(row).collect();
    let heading = "| Offset | Size | Type | Name | In the article | Meaning | Range |\n|---|---|---|---|---|---|---|";
    format!(
        "{} It is {} bytes.{}\n\n{heading}\n{rows}",
        record.doc,
        record.size,
        article.unwrap_or_default()
    )
}

fn row(field: &Field) -> String {
    let Field { name, meaning, range, .. } = field;
    let (offset, size) = match field.element {
        Element::Bits { shift, width } => {
            (format!("bit {shift}"), format!("{width} bit{}", if width == 1 { "" } else { "s" }))
        }
        _ => (field.offset.to_string(), field.size().to_string()),
    };
    let element = type_of(&field.element);
    let count = field.count.map(|count| format!("[{count}]")).unwrap_or_default();
    let article = match field.is_in_article {
        true => format!("`{}`", field.alias.as_ref().unwrap_or(name)),
        false => "-".into(),
    };
    format!(
        "| {offset} | {size} | `{element}{count}` | `{name}` | {article} | {meaning} | {range} |\n"
    )
}

fn type_of(element: &Element) -> &str {
    match element {
        Element::Number(number) => number.rust,
        Element::Bits { .. } => "bits",
        Element::Record(name) => name,
    }
}

fn rule_table() -> String {
    let rows = Rule::ALL
        .iter()
        .map(|rule| format!("| `{rule}` | {} | {} |\n", rule.severity(), rule.text()));
    format!("| Id | Severity | Rule |\n|---|---|---|\n{}", rows.collect::<String>())
}

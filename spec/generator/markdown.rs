//! Fills in the generated parts of a specification.

use absp::{Rule, Version};

use crate::declarations::{Element, Field, Format, Record};

const END: &str = "<!-- end -->";

/// Replaces what is between each `<!-- generated: NAME -->` and the next `<!-- end -->`. Extensions
/// share a page, so theirs is as in `images.Look`. `listing` is the dump of the worked example.
pub fn fill(text: &str, format: &Format, listing: &str) -> String {
    // The article has a name for nearly everything in version 1, and for nothing after it.
    let is_the_articles = format.extension.is_none() && format.version == 1;
    let (scope, rules): (_, Vec<_>) = match format.kind() {
        Some(kind) => (format.module() + ".", Rule::of_extension(kind).collect()),
        None => {
            let version = [Version::V1, Version::V2][format.version as usize - 1];
            (String::new(), Rule::of(version).collect())
        }
    };
    let lumps = (!is_the_articles).then(|| ("lumps", lump_table(format)));
    let own =
        format.records.iter().filter(|record| format.extension.is_none() || !record.is_shared);
    let tables = own.map(|record| (record.name.as_str(), record_table(record, is_the_articles)));
    let others = [("rules", rule_table(rules)), ("example", format!("```text\n{listing}```\n"))];
    tables.chain(others).chain(lumps).fold(text.into(), |text, (name, part)| {
        let start = format!("<!-- generated: {scope}{name} -->");
        let (before, rest) =
            text.split_once(&start).unwrap_or_else(|| panic!("the specification has no {start}"));
        format!("{before}{start}\n{part}{END}{}", rest.split_once(END).unwrap().1)
    })
}

fn lump_table(format: &Format) -> String {
    let rows = format.lumps.iter().enumerate().map(|(index, lump)| {
        format!("| {index} | `{}` | `{}` | {} |\n", lump.name, type_of(&lump.element), lump.size)
    });
    format!(
        "| Lump | Name | Record | Bytes each |\n|---|---|---|---|\n{}",
        rows.collect::<String>()
    )
}

fn record_table(record: &Record, is_the_articles: bool) -> String {
    let alias = record.alias.as_ref().filter(|_| is_the_articles);
    let alias = alias.map(|alias| format!(" The article calls it `{alias}`.")).unwrap_or_default();
    let rows: String = record.fields.iter().map(|field| row(field, is_the_articles)).collect();
    let (column, rule) = if is_the_articles { (" In the article |", "---|") } else { ("", "") };
    let heading = format!(
        "| Offset | Size | Type | Name |{column} Meaning | Range |\n|---|---|---|---|---|---|{rule}"
    );
    format!("{} It is {} bytes.{alias}\n\n{heading}\n{rows}", record.doc, record.size)
}

fn row(field: &Field, is_the_articles: bool) -> String {
    let Field { name, meaning, range, .. } = field;
    let (offset, size) = match field.element {
        Element::Bits { shift, width } => {
            (format!("bit {shift}"), format!("{width} bit{}", if width == 1 { "" } else { "s" }))
        }
        _ => (field.offset.to_string(), field.size().to_string()),
    };
    let element = type_of(&field.element);
    let count = field.count.map(|count| format!("[{count}]")).unwrap_or_default();
    let article = match (is_the_articles, field.is_in_article) {
        (true, true) => format!(" `{}` |", field.alias.as_ref().unwrap_or(name)),
        (true, false) => " - |".into(),
        (false, _) => String::new(),
    };
    format!(
        "| {offset} | {size} | `{element}{count}` | `{name}` |{article} {meaning} | {range} |\n"
    )
}

fn type_of(element: &Element) -> &str {
    match element {
        Element::Number(number) => number.rust,
        Element::Bits { .. } => "bits",
        Element::Record(name) => name,
    }
}

fn rule_table(mut rules: Vec<(Rule, &str)>) -> String {
    rules.sort_by_key(|(rule, _)| std::cmp::Reverse(rule.severity()));
    let rows =
        rules.iter().map(|(rule, text)| format!("| `{rule}` | {} | {text} |\n", rule.severity()));
    format!("| Id | Severity | Rule |\n|---|---|---|\n{}", rows.collect::<String>())
}

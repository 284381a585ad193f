//! Files with the results that any reader should get.

mod case;
mod v1;
mod v2;

use absp::Rule;
use serde_json::json;

/// Hands on a version's files and their manifest, and returns their folder.
pub fn generate(version: u32, emit: &mut dyn FnMut(&str, &[u8])) -> &'static str {
    let (folder, cases) = match version {
        1 => ("spec/conformance", v1::cases()),
        2 => ("spec/conformance/v2", v2::cases()),
        _ => panic!("version {version} has no conformance files"),
    };
    let mut entries = Vec::new();
    for case in cases {
        let (file, loads, rules) =
            (case.file(), case.loads(), json!(Vec::from_iter(case.rule.map(Rule::id))));
        emit(&format!("{folder}/{file}"), &case.bytes);
        let queries = case.queries.as_array().unwrap().iter().map(|query| format!("\n    {query}"));
        let queries = queries.collect::<Vec<_>>().join(",");
        entries.push(format!("  {{\"file\": {file:?}, \"loads\": {loads}, \"rules\": {rules}, \"queries\": [{queries}]}}"));
    }
    emit(&format!("{folder}/expected.json"), format!("[\n{}\n]\n", entries.join(",\n")).as_bytes());
    folder
}

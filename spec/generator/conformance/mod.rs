//! Files with the results that any reader should get.

mod case;
mod extensions;
mod v1;
mod v2;

use absp::Rule;
use serde_json::json;

use crate::declarations::Format;

/// Hands on a table's files and their manifest, and returns their folder.
pub fn generate(format: &Format, emit: &mut dyn FnMut(&str, &[u8])) -> String {
    let own_folder = format!("spec/conformance/{}", format.module());
    let (folder, cases) = match (format.kind(), format.version) {
        (Some(kind), _) => (own_folder, extensions::cases(kind)),
        (None, 1) => ("spec/conformance".into(), v1::cases()),
        (None, 2) => (own_folder, v2::cases()),
        (None, version) => panic!("version {version} has no conformance files"),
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

//! The records, the readers, the writer and the validator.

mod allocation;
mod building;
mod corruption;
mod extensions;
mod messages;
mod round_trip;
mod strategies;
mod streams;
mod v2;
mod warnings;

use absp::{Map, RawMap, Rule};
use absp_test_support::records;

/// The rule and the path of each fault in some records.
fn faults_of(raw: &RawMap<'_>) -> Vec<(Rule, String)> {
    let faults = raw.check();
    assert_eq!(faults.len(), absp::check(&records::encode::packed(raw)).len());
    faults.iter().map(|fault| (fault.rule(), fault.location().path())).collect()
}

fn tiny_map() -> Map<'static> {
    records::fixtures::tiny().try_into().unwrap()
}

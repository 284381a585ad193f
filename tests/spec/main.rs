//! Keeps `spec/`, and the tables behind `absp dump`, in step with the record declarations.
//!
//! `ABSP_REGENERATE=1 cargo test --all-features --test spec` rewrites all that is generated.

mod c_header;
mod conformance;
mod declarations;
mod kaitai;
mod markdown;
#[path = "../support/records.rs"]
mod records;
mod rust_tables;

use std::{env, fs, path::PathBuf};

fn project_path(relative: &str) -> PathBuf {
    PathBuf::from(env!("CARGO_MANIFEST_DIR")).join(relative)
}

fn is_regenerating() -> bool {
    env::var_os("ABSP_REGENERATE").is_some()
}

#[track_caller]
fn assert_current(relative: &str, expected: impl AsRef<[u8]>) {
    let path = project_path(relative);
    if fs::read(&path).ok().as_deref() != Some(expected.as_ref()) {
        assert!(
            is_regenerating(),
            "{relative} is stale: run `ABSP_REGENERATE=1 cargo test --all-features --test spec`"
        );
        fs::write(path, expected).unwrap();
    }
}

#[test]
fn the_specification_is_current() {
    let text = fs::read_to_string(project_path("spec/absp-v1.md")).unwrap();
    assert_current("spec/absp-v1.md", markdown::fill(&text, &declarations::read()));
}

#[test]
fn the_kaitai_description_is_current() {
    assert_current("spec/absp.ksy", kaitai::generate(&declarations::read()));
}

#[test]
fn the_c_header_is_current() {
    assert_current("spec/absp.h", c_header::generate(&declarations::read()));
}

#[test]
fn the_run_time_tables_are_current() {
    assert_current("src/text/generated.rs", rust_tables::generate(&declarations::read()));
}

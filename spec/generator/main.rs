//! Writes all that is generated from the declarations in `src/format`: the tables behind the dump
//! and the JSON form, the specification's tables and listing, the Kaitai and C descriptions, and
//! the conformance files.
//!
//! `cargo run --example spec`

mod c_header;
mod conformance;
mod declarations;
mod kaitai;
mod markdown;
mod rust_tables;
#[cfg(test)]
mod tests;

use absp::format::ExtensionKind;
use absp_test_support::records;
use std::path::{Path, PathBuf};
use std::{fs, process::Command};

fn project_path(relative: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Lists a file, or one extension of it, as `absp dump` does.
type Dump<'a> = &'a dyn Fn(&Path, Option<ExtensionKind>) -> String;

/// Hands each file's path and contents to `emit`. `dump` is not called until the tables that it
/// needs, and that file, have been handed on.
fn generate(emit: &mut dyn FnMut(&str, &[u8]), dump: Dump<'_>) {
    let formats = declarations::read_all(&project_path("src/format"));
    emit("src/text/generated.rs", rust_tables::generate(&formats).as_bytes());
    for format in &formats {
        emit(&format!("spec/{}.h", format.prefix()), c_header::generate(format).as_bytes());
        emit(&format!("spec/{}.ksy", format.prefix()), kaitai::generate(format).as_bytes());
        let folder = conformance::generate(format, emit);
        let listing = dump(&project_path(&format!("{folder}/valid/tiny.absp")), format.kind());
        let page = format!("spec/{}", format.page());
        let text = fs::read_to_string(project_path(&page)).unwrap();
        emit(&page, markdown::fill(&text, format, &listing).as_bytes());
    }
}

fn main() {
    let write = &mut |relative: &str, contents: &[u8]| {
        let path = project_path(relative);
        if fs::read(&path).ok().as_deref() != Some(contents) {
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, contents).unwrap();
            println!("wrote {relative}");
        }
    };
    // This program was linked before it wrote the tables, so it cannot use the library's dump.
    let dump = |file: &Path, extension: Option<ExtensionKind>| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["run", "--quiet", "--features", "cli", "--", "dump"]).arg(file);
        cargo.args(extension.iter().flat_map(|kind| ["--extension", kind.name()]));
        let output = cargo.current_dir(project_path("")).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    generate(write, &dump);
}

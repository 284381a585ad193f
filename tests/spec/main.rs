//! The conformance files, as a reader of the format meets them.

mod conformance;

fn project_path(relative: &str) -> std::path::PathBuf {
    std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

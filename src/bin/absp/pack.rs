use absp::{Severity, text};
use std::path::PathBuf;

use crate::console::{Failure, tell_about};
use crate::files;

/// Validate the JSON of `absp dump --json`, and store it as an ABSP file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  absp pack level.json -o level.absp")]
pub struct Args {
    /// The JSON
    file: PathBuf,
    /// The file to write
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let map = text::from_json(&files::read(&args.file)?)
        .map_err(|error| Failure::in_file(&args.file, error))?;
    for fault in map.as_raw().check() {
        tell_about(Severity::Warning, &args.file, text::JsonError::from(fault));
    }
    files::write(&args.output, &args.file, |file| map.write_to(file))
}

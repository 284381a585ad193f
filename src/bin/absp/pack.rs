use absp::{Level, Severity, text};
use std::path::PathBuf;

use crate::console::{Failure, list, tell_about};
use crate::files;
use crate::output::{Force, Kind, Output};

/// Validate the JSON of `absp dump --json`, and store it as an ABSP file
#[derive(clap::Args)]
#[command(after_help = "Example:\n  absp pack level.json -o level.absp")]
pub struct Args {
    /// The JSON
    file: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let output = Output::new(&args.output, Kind::Level, &args.file, args.force)?;
    let json = files::read(&args.file)?;
    let bytes = text::from_json(&json).map_err(|errors| {
        list(Severity::Error, &args.file, &errors);
        Failure::Reported
    })?;
    for fault in Level::check(&bytes) {
        tell_about(Severity::Warning, &args.file, text::JsonError::from(fault));
    }
    output.write(|file| file.write_all(&bytes))
}

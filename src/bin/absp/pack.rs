use absp::{Severity, Version, text};
use std::path::PathBuf;

use crate::console::{Failure, list, tell_about};
use crate::files::{self, Stored};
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
    let packed = text::version_of_json(&json).and_then(|version| match version {
        Version::V1 => text::from_json(&json).map(|map| (map.as_raw().check(), Stored::V1(map))),
        _ => text::level_from_json(&json).map(|level| (level.as_raw().check(), Stored::V2(level))),
    });
    let (warnings, stored) = packed.map_err(|_| {
        list(Severity::Error, &args.file, &text::errors_in_json(&json));
        Failure::Reported
    })?;
    for fault in warnings {
        tell_about(Severity::Warning, &args.file, text::JsonError::from(fault));
    }
    output.write(|file| stored.write_to(file))
}

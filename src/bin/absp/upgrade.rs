use absp::UpAxis;
use std::path::PathBuf;

use crate::console::{Failure, note};
use crate::export::Up;
use crate::files::{self, Stored};
use crate::output::{Force, Kind, Output};

/// Store a file of version 1 as version 2, with the same answers and the same drawn surface
#[derive(clap::Args)]
#[command(
    after_help = "Version 1 has no entities, doors or water. To get those, compile the source with --format 2.

Example:
  absp upgrade old.absp -o new.absp"
)]
pub struct Args {
    /// The ABSP file
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write, or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// The axis that is up, which version 1 does not record [default: z]
    #[arg(long, ignore_case = true)]
    up: Option<Up>,
}

pub fn run(Args { input, output, force, up }: &Args) -> Result<(), Failure> {
    let output = Output::new(output, Kind::Level, input, *force)?;
    let bytes = files::read(input)?;
    let level = match files::load(input, &bytes)? {
        Stored::V1(map) => files::upgrade(input, &map, up.map_or(UpAxis::Z, Into::into))?,
        Stored::V2(level) => {
            let ignored = if up.is_some() { ", and --up has no effect" } else { "" };
            note(input, format!("it is version 2 already, so it is copied{ignored}"));
            level
        }
    };
    output.write(|file| level.write_to(file))
}

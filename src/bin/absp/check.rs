use absp::Severity;
use std::io::{self, Write};
use std::path::PathBuf;

use crate::console::{Failure, counted, printable, tell_about};
use crate::files;

/// List every error and warning in ABSP files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  absp check maps/*.absp")]
pub struct Args {
    /// The files to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (mut all_valid, mut printed) = (true, Ok(()));
    for path in &args.files {
        let Ok(faults) =
            files::read(path).map(|bytes| absp::check(&bytes)).map_err(Failure::report)
        else {
            all_valid = false;
            continue;
        };
        faults.iter().for_each(|fault| tell_about(fault.severity(), path, fault));
        let errors = faults.iter().filter(|fault| fault.severity() == Severity::Error).count();
        let mut verdict =
            if errors == 0 { "ok".into() } else { counted(errors, "error", "errors") };
        if faults.len() > errors {
            verdict += &format!(", {}", counted(faults.len() - errors, "warning", "warnings"));
        }
        all_valid &= errors == 0;
        // The exit status must cover every file, even if nobody reads the list.
        printed = printed.and(writeln!(
            io::stdout(),
            "{}: {verdict}",
            printable(&path.to_string_lossy())
        ));
    }
    if all_valid { Ok(printed?) } else { Err(Failure::Reported) }
}

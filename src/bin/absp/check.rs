use absp::{Fault, Level, Severity};
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::console::{Failure, counted, printable, tell_about, write_json};
use crate::files;

/// List every error and warning in ABSP files
#[derive(clap::Args)]
#[command(after_help = "Example:\n  absp check maps/*.absp")]
pub struct Args {
    /// The files to check
    #[arg(required = true, value_name = "FILE")]
    files: Vec<PathBuf>,
    /// Print one line of JSON for each file, with its faults
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Verdict<'a> {
    file: Cow<'a, str>,
    valid: bool,
    errors: usize,
    warnings: usize,
    faults: Vec<FaultInfo>,
    /// Why the file could not be read at all.
    unreadable: Option<String>,
}

#[derive(Serialize)]
struct FaultInfo {
    severity: String,
    rule: &'static str,
    path: String,
    offset: u64,
    message: String,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let (mut all_valid, mut printed) = (true, Ok(()));
    for path in &args.files {
        let verdict = judge(path, args.json);
        all_valid &= verdict.valid;
        // The exit status must cover every file, even if nobody reads the list.
        printed = printed.and(match args.json {
            true => write_json(&mut io::stdout(), &verdict),
            false => write_text(&verdict),
        });
    }
    if all_valid { Ok(printed?) } else { Err(Failure::Reported) }
}

/// Unless the faults are wanted as JSON, it also tells of each.
fn judge(path: &Path, is_json: bool) -> Verdict<'_> {
    let (faults, unreadable) = match files::try_read(path) {
        Ok(bytes) => (Level::check(&bytes), None),
        Err(error) => (Vec::new(), Some(error.to_string())),
    };
    unreadable.iter().for_each(|cause| tell_about(Severity::Error, path, cause));
    if !is_json {
        for fault in &faults {
            tell_about(
                fault.severity(),
                path,
                files::advice(path, fault).unwrap_or_else(|| fault.to_string()),
            );
        }
    }
    let errors = faults.iter().filter(|fault| fault.severity() == Severity::Error).count();
    Verdict {
        file: path.to_string_lossy(),
        valid: errors == 0 && unreadable.is_none(),
        errors,
        warnings: faults.len() - errors,
        faults: faults.iter().map(describe).collect(),
        unreadable,
    }
}

fn describe(fault: &Fault) -> FaultInfo {
    FaultInfo {
        severity: fault.severity().to_string(),
        rule: fault.rule().id(),
        path: fault.location().path(),
        offset: fault.location().offset,
        message: fault.to_string(),
    }
}

fn write_text(Verdict { file, errors, warnings, unreadable, .. }: &Verdict<'_>) -> io::Result<()> {
    if unreadable.is_some() {
        return Ok(());
    }
    let mut words = if *errors == 0 { "ok".into() } else { counted(*errors, "error", "errors") };
    if *warnings > 0 {
        words += &format!(", {}", counted(*warnings, "warning", "warnings"));
    }
    writeln!(io::stdout(), "{}: {words}", printable(file))
}

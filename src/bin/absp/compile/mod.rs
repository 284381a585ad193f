mod args;
mod outside;
mod report;
mod treatment;

use absp::compile::{self, CompileError, Enclosure, Scene, Summary, Warning};
use absp::import;
use absp::{Severity, Version};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};

pub use args::Args;

use crate::console::{Failure, counted, list, note, printable, write_json};
use crate::files::Stored;
use crate::output::Output;
use crate::pointfile;
use report::{Report, omissions};

/// What the compiler gives, in either version.
pub struct Built {
    stored: Stored<'static>,
    warnings: Vec<Warning>,
    summary: Summary,
    /// None in version 1.
    enclosure: Option<Enclosure>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let input = &args.input;
    let path = &args.output.clone().unwrap_or_else(|| input.with_extension("absp"));
    let output = Output::of_level(path, input)?;
    let mut imported = import::from_path(input, &args.for_importer())
        .map_err(|error| Failure::in_file(input, error))?;
    imported.scene.up = args.up.map_or(imported.scene.up, Into::into);
    output.spare(&imported.side_files, "a file that the source needs")?;
    let compiled = build(&imported.scene, args.format, &args.for_compiler());
    let of_compiler = match &compiled {
        Ok(Built { warnings, .. }) | Err(CompileError::NoGeometry(warnings)) => &warnings[..],
        Err(_) => &[],
    };
    let warnings: Vec<_> = imported.warnings.iter().chain(of_compiler).collect();
    list(Severity::Warning, input, &warnings);
    // The pointfile is written even if `--strict` then refuses the level, as it shows what to mend.
    let enclosure = compiled.as_ref().ok().and_then(|built| built.enclosure.as_ref());
    let pointfile = match enclosure {
        Some(Enclosure::Leaks(leak)) => pointfile::write(&output, &leak.path),
        _ => None,
    };
    if args.strict && !warnings.is_empty() {
        let count = counted(warnings.len(), "warning", "warnings");
        return Err(Failure::in_file(input, format!("{count}, and --strict allows none")));
    }
    let built = compiled.as_ref().map_err(|error| {
        let left_out = imported.map.iter().flat_map(omissions).map(|line| format!("; {line}"));
        let advice = match error {
            CompileError::TooComplex { open, closed, .. }
                if open > closed && args.format == Version::V1 =>
            {
                "; --format 2 needs far less"
            }
            CompileError::TooComplex { .. } => "; --format 2 --sheets needs far less",
            CompileError::TooManyPieces => "; --format 2 --sheets cuts no mesh",
            CompileError::TooLarge if args.format == Version::V1 => "; --format 2 is far smaller",
            _ => "",
        };
        Failure::in_file(input, error.to_string() + advice + &left_out.collect::<String>())
    })?;
    let notes = args.idle_options(&imported, built);
    notes.iter().for_each(|message| note(input, message));
    output.write(|file| built.stored.write_to(file))?;
    if enclosure == Some(&Enclosure::Sealed) {
        pointfile::remove(&output);
    }

    let report =
        Report::new([input, path], &imported, built, pointfile.as_deref(), &warnings, notes);
    // When the output is a pipe, it may be our own standard output.
    let mut out: Box<dyn Write> =
        if output.is_file() { Box::new(io::stdout()) } else { Box::new(io::stderr()) };
    if args.json {
        return Ok(write_json(&mut out, &report)?);
    }
    Ok(report.lines(&imported).iter().try_for_each(|line| writeln!(out, "{}", printable(line)))?)
}

/// The bar hides itself unless standard error is a terminal.
fn build(
    scene: &Scene,
    version: Version,
    options: &compile::Options,
) -> Result<Built, CompileError> {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("compiling {wide_bar} {percent:>3}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS).with_style(style);
    bar.tick();
    let progress = |done| bar.set_position((done * STEPS as f32) as u64);
    let compiled = match version {
        Version::V1 => {
            compile::compile_with_progress(scene, options, progress).map(|compiled| Built {
                stored: Stored::V1(compiled.map),
                warnings: compiled.warnings,
                summary: compiled.summary,
                enclosure: None,
            })
        }
        _ => compile::compile_level_with_progress(scene, options, progress).map(|compiled| Built {
            stored: Stored::V2(compiled.level),
            warnings: compiled.warnings,
            summary: compiled.summary,
            enclosure: Some(compiled.enclosure),
        }),
    };
    bar.finish_and_clear();
    compiled
}

mod args;
mod image_counts;
mod light;
mod outside;
mod report;
mod treatment;
mod watch;

use absp::compile::{self, CompileError, Enclosure, Progress, Summary, Warning};
use absp::export::FileKind;
use absp::import;
use absp::{Severity, Version};
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};
use std::path::Path;

pub use args::Args;

use crate::console::{Failure, counted, list, note, printable, write_json};
use crate::files::{self, Stored};
use crate::output::{Kind, Output};
use crate::pointfile;
use report::{Report, left_out};
use watch::Watched;

/// What the compiler gives, in either version.
pub struct Built {
    stored: Stored<'static>,
    warnings: Vec<Warning>,
    summary: Summary,
    /// None in version 1.
    enclosure: Option<Enclosure>,
    light: light::Lit,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let path = &args.output.clone().unwrap_or_else(|| args.input.with_extension("absp"));
    if args.watch { watch::run(args, path) } else { once(args, path, None) }
}

fn once(args: &Args, path: &Path, mut watched: Option<&mut Watched>) -> Result<(), Failure> {
    let input = args.input.as_path();
    let output = Output::new(path, Kind::Level, input, args.force)?;
    let mut imported = import::from_path(input, &args.for_importer())
        .map_err(|error| Failure::in_file(input, error))?;
    watched
        .iter_mut()
        .for_each(|watched| watched.follow(args, &imported.side_files, &imported.unplaced_files));
    imported.scene.up = args.up.map_or(imported.scene.up, Into::into);
    output.spare(&imported.side_files, "a file that the source needs")?;
    let compiled = build(args, &imported);
    // What was read may have been half saved, and the next round is about to begin.
    if watched.as_ref().is_some_and(|watched| watched.has_changed()) {
        return Ok(());
    }
    let of_compiler = match &compiled {
        Ok(Built { warnings, .. }) | Err(CompileError::NoGeometry(warnings)) => &warnings[..],
        Err(_) => &[],
    };
    let warnings: Vec<_> = imported.warnings.iter().chain(of_compiler).collect();
    list(Severity::Warning, input, &warnings);
    watched.map_or(Ok(()), |watched| watched.accept(&imported))?;
    // The pointfile is written even if `--strict` then refuses the level, as it shows what to mend.
    let enclosure = compiled.as_ref().ok().and_then(|built| built.enclosure.as_ref());
    let pointfile = match enclosure {
        Some(Enclosure::Leaks(leak)) => pointfile::write(&output, &leak.path, input, args.force),
        _ => None,
    };
    if args.strict && !warnings.is_empty() {
        let count = counted(warnings.len(), "warning", "warnings");
        return Err(Failure::in_file(input, format!("{count}, and --strict allows none")));
    }
    let built = compiled.as_ref().map_err(|error| {
        let left_out = left_out(&imported).into_iter().map(|line| format!("; {line}"));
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
    if output.holds_data() && !args.force.is_given {
        spare_original(input, path, &built.stored)?;
    }
    let notes = [args.idle_options(&imported, built), built.light.notes.clone()].concat();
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

/// An export has only what is drawn. A level that is made from one must not take the place of the
/// level that it came from, and any level that differs may be that one.
fn spare_original(input: &Path, output: &Path, new: &Stored<'_>) -> Result<(), Failure> {
    let kinds = [FileKind::Glb, FileKind::Wavefront];
    if !kinds.into_iter().any(|kind| Kind::Exported(kind).is_own(input)) {
        return Ok(());
    }
    let mut bytes = Vec::new();
    new.write_to(&mut bytes)?;
    match files::read(output)? == bytes {
        true => Ok(()),
        false => Err(Failure::Usage(format!(
            "{}: the output would replace a level with one made from {}, which absp exported, and which so has no water, clip or triggers; compile the level's own source, or give another name or --force",
            output.display(),
            input.display()
        ))),
    }
}

/// The bar hides itself unless standard error is a terminal.
fn build(args: &Args, imported: &import::Imported) -> Result<Built, CompileError> {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("{msg:9} {wide_bar} {percent:>3}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS).with_style(style);
    let start = |step: &'static str| {
        bar.reset();
        bar.set_message(step);
        let shown = bar.clone();
        Progress::new(move |done| shown.set_position((done * STEPS as f32) as u64))
    };
    let (scene, mut options) = (&imported.scene, args.for_compiler());
    let (hidden, input) = (bar.clone(), args.input.clone());
    let advise = move |advice: &str| hidden.suspend(|| note(&input, advice));
    options.progress = Some(start("compiling").with_advice(advise));
    let compiled = match args.format {
        Version::V1 => compile::compile(scene, &options).map(|compiled| Built {
            stored: Stored::V1(compiled.map),
            warnings: compiled.warnings,
            summary: compiled.summary,
            enclosure: None,
            light: light::Lit::default(),
        }),
        _ => compile::compile_level(scene, &options).and_then(|mut compiled| {
            Ok(Built {
                light: light::run(args, imported, &mut compiled, start("lighting"))?,
                stored: Stored::V2(compiled.level),
                warnings: compiled.warnings,
                summary: compiled.summary,
                enclosure: Some(compiled.enclosure),
            })
        }),
    };
    bar.finish_and_clear();
    compiled
}

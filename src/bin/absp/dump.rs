use absp::format::{ExtensionKind, Lump};
use absp::text::{self, Selection};
use absp::{Fault, Level, RawLevel, RawMap, Rule, Severity, Version};
use clap::builder::{PossibleValuesParser, TypedValueParser};
use std::collections::BTreeSet;
use std::io::{self, BufWriter};
use std::ops::Range;
use std::path::{Path, PathBuf};

use crate::console::{Failure, counted, tell_about};
use crate::files::{self, Stored};

/// List the offset, bytes and value of each field, in a sound file or a broken one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  absp dump level.absp --lump polygons --records 10..12
  absp dump level.absp --extension absp.images
  absp dump level.absp --json > level.json")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    /// Show only this declared extension, or parts of it
    #[arg(long, value_name = "NAME", value_parser = extensions())]
    extension: Option<ExtensionKind>,
    /// Show only this part
    #[arg(long, value_parser = parts())]
    lump: Option<Part>,
    /// Show only these records of a lump: N, or A..B without B; either end may be left off
    #[arg(long, value_name = "RANGE", value_parser = records)]
    records: Option<Range<usize>>,
    /// Print all records as JSON, which `absp pack` reads
    #[arg(long, conflicts_with_all = ["extension", "lump", "records"])]
    json: bool,
}

#[derive(Clone, Copy)]
enum Part {
    Header,
    Lump(Lump),
}

fn parts() -> impl TypedValueParser<Value = Part> {
    let of_extensions = ExtensionKind::ALL.iter().flat_map(|kind| kind.lumps());
    let lumps: BTreeSet<_> = Version::V2.lumps().iter().chain(of_extensions).copied().collect();
    let names = PossibleValuesParser::new(
        ["header"].into_iter().chain(lumps.iter().map(|lump| lump.name())),
    );
    names.map(move |name| {
        lumps.iter().find(|lump| lump.name() == name).map_or(Part::Header, |&lump| Part::Lump(lump))
    })
}

fn extensions() -> impl TypedValueParser<Value = ExtensionKind> {
    let kinds = || ExtensionKind::ALL.iter().copied();
    let names = PossibleValuesParser::new(kinds().map(ExtensionKind::name));
    names.try_map(move |name| kinds().find(|kind| kind.name() == name).ok_or("it is not declared"))
}

/// As many records as a file has, sound or broken.
#[expect(clippy::large_enum_variant, reason = "a run has only one")]
enum Salvaged<'a> {
    V1(RawMap<'a>),
    V2(RawLevel<'a>),
}

impl<'a> Salvaged<'a> {
    fn of(bytes: &'a [u8]) -> Option<Self> {
        RawMap::salvage(bytes)
            .map(Self::V1)
            .or_else(|_| RawLevel::salvage(bytes).map(Self::V2))
            .ok()
    }

    fn count(&self, lump: Lump) -> usize {
        match self {
            Self::V1(raw) => raw.count(lump),
            Self::V2(raw) => raw.count(lump),
        }
    }
}

fn records(text: &str) -> Result<Range<usize>, &'static str> {
    let end =
        |text: &str, open: usize| if text.is_empty() { Some(open) } else { text.parse().ok() };
    let range = match text.split_once("..") {
        Some((start, stop)) => {
            end(start, 0).zip(end(stop, usize::MAX)).map(|(start, stop)| start..stop)
        }
        None => text.parse().ok().map(|only: usize| only..only.saturating_add(1)),
    };
    range.filter(|range| !range.is_empty()).ok_or("expected N, or A..B with A below B")
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let selection = select(args)?;
    let bytes = files::read(&args.file)?;
    let raw = Salvaged::of(&bytes);
    let out = BufWriter::new(io::stdout().lock());
    let printed = match &raw {
        _ if !args.json => text::write_dump(&bytes, &selection, out),
        Some(_) => text::write_json(&bytes, out),
        None => Ok(()),
    };
    let loaded = files::load(&args.file, &bytes);
    match (&raw, args.lump) {
        (Some(raw), _) if selection.extension.is_some() => {
            warn_of_missing_extension(args, &selection, raw)
        }
        (Some(raw), _) if args.json && loaded.is_err() => {
            warn_of_misplaced_lumps(&args.file, &bytes, raw)
        }
        (Some(Salvaged::V1(_)), Some(Part::Lump(lump))) if !Lump::ALL.contains(&lump) => {
            tell_about(Severity::Warning, &args.file, format!("version 1 has no {lump}"));
        }
        (Some(raw), _) if args.records.is_some() => warn_of_missing_records(args, &selection, raw),
        _ => {}
    }
    let kept = match loaded? {
        Stored::V1(map) => map.encoded_len(),
        Stored::V2(level) => level.encoded_len(),
    };
    if args.json && bytes.len() > kept {
        let lost = counted(bytes.len() - kept, "byte", "bytes");
        tell_about(
            Severity::Warning,
            &args.file,
            format!("the JSON lacks the {lost} outside the lumps"),
        );
    }
    Ok(printed?)
}

fn select(args: &Args) -> Result<Selection, Failure> {
    let mut selection = Selection::default();
    if let Some(records) = args.records.clone() {
        (selection.header, selection.records) = (false, records);
    }
    if let Some(part) = args.lump {
        selection.header = matches!(part, Part::Header);
        selection.lumps = match part {
            Part::Header if args.records.is_some() => {
                return Err(Failure::Usage("the header has no --records".into()));
            }
            Part::Header => vec![],
            Part::Lump(lump) => vec![lump],
        };
    }
    selection.extension = match (args.extension, args.lump) {
        (Some(kind), Some(Part::Lump(lump))) if !kind.lumps().contains(&lump) => {
            return Err(Failure::Usage(format!("{kind} has no lump {lump}")));
        }
        (None, Some(Part::Lump(lump))) if !Version::V2.lumps().contains(&lump) => {
            ExtensionKind::ALL.iter().copied().find(|kind| kind.lumps().contains(&lump))
        }
        (given, _) => given,
    };
    Ok(selection)
}

/// The JSON has no directory, so packing it would hide that records were lost.
fn warn_of_misplaced_lumps(path: &Path, bytes: &[u8], raw: &Salvaged<'_>) {
    let is_of_place = |fault: &Fault| {
        matches!(fault.rule(), Rule::LumpLength | Rule::LumpBounds | Rule::LumpOverlap)
    };
    let faults = Level::check(bytes).into_iter().filter(is_of_place);
    let mut lumps: Vec<_> = faults.filter_map(|fault| fault.location().lump).collect();
    lumps.dedup();
    for lump in lumps {
        let kept = counted(raw.count(lump), "record", "records");
        let message =
            format!("the {lump} are misplaced, and may be lost or garbled; the JSON has {kept}");
        tell_about(Severity::Warning, path, message);
    }
}

fn warn_of_missing_records(args: &Args, selection: &Selection, raw: &Salvaged<'_>) {
    let lumps = if args.lump.is_some() { &selection.lumps[..] } else { Version::V2.lumps() };
    let most = lumps.iter().map(|&lump| raw.count(lump)).max().unwrap_or(0);
    if selection.records.start >= most {
        let message = format!("no record is in that range, as the count is {most}");
        tell_about(Severity::Warning, &args.file, message);
    }
}

fn warn_of_missing_extension(args: &Args, selection: &Selection, raw: &Salvaged<'_>) {
    let has = |kind: &ExtensionKind| matches!(raw, Salvaged::V2(raw) if raw.extensions.iter().any(|it| raw.blob(it.name) == kind.name().as_bytes()));
    if let Some(kind) = selection.extension.filter(|kind| !has(kind)) {
        tell_about(Severity::Warning, &args.file, format!("it has no extension {kind}"));
    }
}

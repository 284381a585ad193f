use absp::format::Lump;
use absp::{RawMap, text};
use std::io::{self, BufWriter};
use std::{ops::Range, path::PathBuf};

use crate::console::Failure;
use crate::files;

/// List the offset, bytes and value of each field, in a sound file or a broken one
#[derive(clap::Args)]
#[command(after_help = "Examples:
  absp dump level.absp --lump polygons --records 10..12
  absp dump level.absp --json > level.json")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    /// Show only this part
    #[arg(long)]
    lump: Option<Part>,
    /// Show only these records of a lump: N, or A..B without B; either end may be left off
    #[arg(long, value_name = "RANGE", value_parser = records)]
    records: Option<Range<usize>>,
    /// Print all records as JSON, which `absp pack` reads
    #[arg(long, conflicts_with_all = ["lump", "records"])]
    json: bool,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Part {
    Header,
    Nodes,
    Leaves,
    Polygons,
    Materials,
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

pub fn run(args: Args) -> Result<(), Failure> {
    let bytes = files::read(&args.file)?;
    let mut selection = text::Selection::default();
    if let Some(records) = args.records {
        (selection.header, selection.records) = (false, records);
    }
    if let Some(part) = args.lump {
        selection.header = matches!(part, Part::Header);
        selection.lumps = match part {
            Part::Header => vec![],
            Part::Nodes => vec![Lump::Nodes],
            Part::Leaves => vec![Lump::Leaves],
            Part::Polygons => vec![Lump::Polygons],
            Part::Materials => vec![Lump::Materials],
        };
    }
    let out = BufWriter::new(io::stdout().lock());
    let printed = match RawMap::salvage(&bytes) {
        Ok(raw) if args.json => text::write_json(&raw, out),
        Err(_) if args.json => Ok(()),
        _ => text::write_dump(&bytes, &selection, out),
    };
    files::load(&args.file, &bytes)?;
    Ok(printed?)
}

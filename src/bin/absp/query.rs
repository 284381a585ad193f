use absp::query::{Hit, Tree};
use serde::Serialize;
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Write};
use std::path::PathBuf;

use crate::console::{Failure, finite_number, triple, write_json};
use crate::files;

const MAX_LINE: u64 = 1 << 16;

/// Ask what is at a point, or what a ray or a moving box hits
#[derive(clap::Args)]
#[command(after_help = "Queries:
  point X Y Z
  ray X Y Z X Y Z            start, end
  box X Y Z X Y Z HX HY HZ   start, end, half-extents

Examples:
  absp query level.absp point 0 -64 32
  absp query level.absp --json < queries.txt")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    /// Answer each query with one line of JSON
    #[arg(long)]
    json: bool,
    /// One query [default: one from each line of standard input]
    #[arg(allow_hyphen_values = true)]
    query: Vec<String>,
}

enum Query {
    Point([f32; 3]),
    Ray([[f32; 3]; 2]),
    Box([[f32; 3]; 3]),
}

#[derive(Serialize)]
#[serde(untagged)]
enum Answer {
    Point {
        solid: bool,
    },
    Miss {
        hit: bool,
    },
    Hit {
        hit: bool,
        fraction: f32,
        normal: [f32; 3],
        start_solid: bool,
        point: [f32; 3],
        polygon: Option<u32>,
        material: Option<u32>,
    },
}

pub fn run(mut args: Args) -> Result<(), Failure> {
    // Numbers may start with a hyphen, so a flag after the query arrives as one of its words.
    args.json |= args.query.extract_if(.., |word| word == "--json").count() > 0;
    let given = parse(&args.query.join(" ")).map_err(Failure::Usage)?;
    let bytes = files::read(&args.file)?;
    let tree = Tree::new(files::load(&args.file, &bytes)?);
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match given {
        Some(query) => Ok(answer(&tree, &query).write(&mut out, args.json)?),
        None => answer_lines(&tree, &mut out, args.json),
    };
    let flushed = out.flush();
    outcome.and(flushed.map_err(Failure::from))
}

/// Stops at a bad line, so that the answers never fall out of step, unless a person is typing.
fn answer_lines(tree: &Tree<'_>, out: &mut impl Write, json: bool) -> Result<(), Failure> {
    let mut input = BufReader::new(io::stdin().lock());
    let mut line = Vec::new();
    for number in 1_u64.. {
        // Whoever writes the queries may be waiting for the answers so far.
        if !input.buffer().contains(&b'\n') {
            out.flush()?;
        }
        let bad = |cause: String| Failure::Input(format!("standard input: line {number}: {cause}"));
        line.clear();
        match input
            .by_ref()
            .take(MAX_LINE)
            .read_until(b'\n', &mut line)
            .map_err(|error| bad(error.to_string()))? as u64
        {
            0 => break,
            MAX_LINE => return Err(bad(format!("the line passes the limit of {MAX_LINE} bytes"))),
            _ => {}
        }
        match parse(String::from_utf8_lossy(&line).trim_start_matches('\u{FEFF}')).map_err(bad) {
            Ok(Some(query)) => answer(tree, &query).write(out, json)?,
            Ok(None) => {}
            Err(failure) if io::stdin().is_terminal() => drop(failure.report()),
            Err(failure) => return Err(failure),
        }
    }
    Ok(())
}

/// None for a blank line or a comment.
fn parse(line: &str) -> Result<Option<Query>, String> {
    let mut words = line.split_whitespace().take_while(|word| !word.starts_with('#'));
    let Some(kind) = words.next() else { return Ok(None) };
    let wanted = match kind {
        "point" => 3,
        "ray" => 6,
        "box" => 9,
        _ => return Err(format!("expected point, ray or box, found {kind:?}")),
    };
    let numbers = words.map(finite_number).collect::<Result<Vec<_>, _>>()?;
    Ok(Some(match numbers.as_chunks().0 {
        _ if numbers.len() != wanted => {
            return Err(format!("{kind} takes {wanted} numbers, found {}", numbers.len()));
        }
        [_, _, half] if half.iter().any(|&extent| extent < 0.0) => {
            return Err("a half-extent is negative".into());
        }
        &[start, end, half] => Query::Box([start, end, half]),
        &[start, end] => Query::Ray([start, end]),
        triples => Query::Point(triples[0]),
    }))
}

fn answer(tree: &Tree<'_>, query: &Query) -> Answer {
    let hit = match *query {
        Query::Point(point) => return Answer::Point { solid: tree.contents(point).is_solid() },
        Query::Ray([start, end]) => tree.cast_ray(start, end),
        Query::Box([start, end, half]) => tree.sweep_box(start, end, half),
    };
    hit.map_or(
        Answer::Miss { hit: false },
        |Hit { fraction, normal, start_solid, point, polygon, material, .. }| {
            let (polygon, material) = (polygon.map(|id| id.0), material.map(|id| id.0));
            Answer::Hit { hit: true, fraction, normal, start_solid, point, polygon, material }
        },
    )
}

impl Answer {
    fn write(&self, out: &mut impl Write, json: bool) -> io::Result<()> {
        match *self {
            _ if json => write_json(out, self),
            Self::Point { solid } => writeln!(out, "{}", if solid { "solid" } else { "empty" }),
            Self::Miss { .. } => writeln!(out, "no hit"),
            Self::Hit { start_solid: true, .. } => writeln!(out, "hit: the start is in solid"),
            Self::Hit { fraction, normal, point, polygon, material, .. } => {
                let name = |kind: &str, id: Option<u32>| {
                    id.map(|id| format!(", {kind} {id}")).unwrap_or_default()
                };
                let face = name("polygon", polygon) + &name("material", material);
                writeln!(
                    out,
                    "hit at fraction {fraction}, point {}, normal {}{face}",
                    triple(point),
                    triple(normal)
                )
            }
        }
    }
}

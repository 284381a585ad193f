mod answer;
mod light;

use absp::format::ModelId;
use absp::query::Tree;
use absp::{ContentFlags, Level, UpAxis};
use clap::Parser;
use std::cell::{Cell, LazyCell};
use std::io::{self, BufRead, BufReader, BufWriter, IsTerminal, Read, Write};
use std::path::PathBuf;

use crate::console::{Failure, counted, note};
use crate::files::{self, Stored};
use answer::{Answer, Query, SpaceQuery};
use light::LightAnswer;

const MAX_LINE: u64 = 1 << 16;
/// So many traces are a batch, and worth preparing the level for.
const BATCH: u64 = 1000;

/// Ask what is at a point, what a ray or a moving shape hits, what may be seen, or what light there is
#[derive(clap::Args)]
#[command(after_help = "Queries:
  point X Y Z
  ray X Y Z X Y Z             start, end
  exit X Y Z X Y Z            start, end: where a ray leaves the mask's contents
  box X Y Z X Y Z HX HY HZ    start, end, half-extents
  sphere X Y Z X Y Z R        start, end, radius
  capsule X Y Z X Y Z R HALF  start, end, radius, half the height of its upright cylinder
  sees X Y Z X Y Z            whether the first point may see the second
  visible X Y Z               the polygons of the world that may be seen from there
  lightmap X Y Z X Y Z        start, end: the light on the first drawn surface
  light X Y Z NX NY NZ        point, normal: the light on a thing there that faces that way

Examples:
  absp query level.absp point 0 -64 32
  absp query level.absp --mask water exit 0 0 -8 0 0 64
  absp query level.absp --json < queries.txt")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    #[command(flatten)]
    flags: Flags,
    /// One query [default: one from each line of standard input]
    #[arg(allow_hyphen_values = true)]
    query: Vec<String>,
}

#[derive(Parser)]
#[command(name = "absp query", no_binary_name = true, about = None)]
struct Flags {
    /// Answer each query with one line of JSON
    #[arg(long)]
    json: bool,
    /// The contents that block [default: solid,window,clip,sky]
    #[arg(long, value_name = "NAME,..")]
    mask: Option<ContentFlags>,
    /// The model to ask, where the editor shows it [default: 0, the world; for lightmap, all]
    #[arg(long, value_name = "N")]
    model: Option<u32>,
}

pub fn run(Args { file, flags, mut query }: Args) -> Result<(), Failure> {
    // Numbers may start with a hyphen, so flags after the query arrive as its last words.
    let late = query
        .split_off(query.iter().position(|word| word.starts_with("--")).unwrap_or(query.len()));
    let late = Flags::parse_from(late);
    let (json, mask) =
        (flags.json || late.json, late.mask.or(flags.mask).unwrap_or(ContentFlags::PLAYER));
    let chosen = late.model.or(flags.model).map(ModelId);
    let model = chosen.unwrap_or(ModelId::WORLD);
    let given = Query::parse(&query.join(" ")).map_err(Failure::Usage)?;

    let flags = [("--mask", mask != ContentFlags::PLAYER), ("--model", model != ModelId::WORLD)];
    for ((flag, is_given), reason) in
        flags.into_iter().zip(given.map_or([None; 2], |query| query.idle_flags()))
    {
        if let Some(reason) = reason.filter(|_| is_given) {
            note(&file, format!("{flag} has no effect, as {reason}"));
        }
    }

    let bytes = files::read(&file)?;
    let no_model = |count| {
        Failure::in_file(
            &file,
            format!(
                "there is no model {}, as the file has {}, numbered from 0",
                model.0,
                counted(count, "model", "models")
            ),
        )
    };
    let unlit = || {
        Failure::in_file(
            &file,
            "the level has no light; compile a source that has some, with --format 2",
        )
    };
    let traces = Cell::new(0);
    let ask_level = |level: &Level<'_>, query: &SpaceQuery| {
        traces.set(traces.get() + u64::from(query.is_trace()));
        if traces.get() == BATCH {
            level.prepare();
        }
        let collider = level.collider(model).expect("the model was looked for");
        query.ask(level, collider.with_mask(mask))
    };
    match files::load(&file, &bytes)? {
        Stored::V1(_) if model != ModelId::WORLD => Err(no_model(1)),
        Stored::V1(map) => {
            let tree = Tree::new(map);
            let upgraded = LazyCell::new(|| Level::upgrade(tree.map(), UpAxis::Z));
            let ask = |query: &Query| {
                let Query::Space(query) = query else { return Err(unlit()) };
                match mask.contains(ContentFlags::SOLID).then(|| query.ask_tree(&tree)).flatten() {
                    Some(answer) => Ok(answer),
                    None => Ok(ask_level(
                        upgraded.as_ref().map_err(|fault| Failure::in_file(&file, fault))?,
                        query,
                    )),
                }
            };
            answer_all(given, &ask, json)
        }
        Stored::V2(level) if level.collider(model).is_none() => Err(no_model(level.models().len())),
        Stored::V2(level) => {
            let baked = LazyCell::new(|| level.light());
            let light = || {
                baked
                    .as_ref()
                    .map_err(|fault| Failure::in_file(&file, fault))?
                    .as_ref()
                    .ok_or_else(unlit)
            };
            let models = (0..level.models().len() as u32)
                .map(ModelId)
                .filter(|&id| chosen.is_none_or(|own| own == id));
            let drawn =
                LazyCell::new(|| models.filter_map(|id| level.collider(id)).collect::<Vec<_>>());
            let ask = |query: &Query| {
                Ok(match *query {
                    Query::Space(query) => ask_level(&level, &query),
                    Query::Lightmap { start, end } => {
                        LightAnswer::on_ray(light()?, &drawn, [start, end])
                            .map_or(Answer::Miss { hit: false }, Answer::Light)
                    }
                    Query::Light { point, normal } => {
                        Answer::Light(LightAnswer::at_point(light()?, &level, point, normal))
                    }
                })
            };
            answer_all(given, &ask, json)
        }
    }
}

type Ask<'a> = &'a dyn Fn(&Query) -> Result<Answer, Failure>;

fn answer_all(given: Option<Query>, ask: Ask<'_>, json: bool) -> Result<(), Failure> {
    let mut out = BufWriter::new(io::stdout().lock());
    let outcome = match given {
        Some(query) => Ok(ask(&query)?.write(&mut out, json)?),
        None => answer_lines(ask, &mut out, json),
    };
    let flushed = out.flush();
    outcome.and(flushed.map_err(Failure::from))
}

/// Stops at a bad line, so that the answers never fall out of step, unless a person is typing.
fn answer_lines(ask: Ask<'_>, out: &mut impl Write, json: bool) -> Result<(), Failure> {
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
        match Query::parse(String::from_utf8_lossy(&line).trim_start_matches('\u{FEFF}'))
            .map_err(bad)
        {
            Ok(Some(query)) => ask(&query)?.write(out, json)?,
            Ok(None) => {}
            Err(failure) if io::stdin().is_terminal() => drop(failure.report()),
            Err(failure) => return Err(failure),
        }
    }
    Ok(())
}

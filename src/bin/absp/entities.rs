use absp::level::EntityRef;
use serde::Serialize;
use std::borrow::Cow;
use std::io::{self, BufWriter, Write};
use std::path::PathBuf;

use crate::console::{Failure, printable, write_json};
use crate::files;

/// List a level's entities, with their keys and their models
#[derive(clap::Args)]
#[command(after_help = "Example:\n  absp entities level.absp --json")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    /// Print one JSON array
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Entity<'a> {
    keys: Vec<(Cow<'a, str>, Cow<'a, str>)>,
    model: Option<u32>,
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let bytes = files::read(&args.file)?;
    let stored = files::load(&args.file, &bytes)?;
    let entities: Vec<_> = match &stored {
        files::Stored::V1(_) => Vec::new(),
        files::Stored::V2(level) => level.entities().map(entity).collect(),
    };
    let mut out = BufWriter::new(io::stdout().lock());
    if args.json { write_json(&mut out, &entities) } else { write_text(&mut out, &entities) }?;
    Ok(out.flush()?)
}

fn entity(entity: EntityRef<'_>) -> Entity<'_> {
    Entity { keys: entity.text_pairs().collect(), model: entity.model().map(|model| model.0) }
}

fn write_text(out: &mut impl Write, entities: &[Entity<'_>]) -> io::Result<()> {
    if entities.is_empty() {
        writeln!(out, "no entities")?;
    }
    for (number, Entity { keys, model }) in entities.iter().enumerate() {
        writeln!(
            out,
            "entity {number}{}",
            model.map(|model| format!(", model {model}")).unwrap_or_default()
        )?;
        for (key, value) in keys {
            writeln!(out, "  {:<16} {}", printable(key), printable(value))?;
        }
    }
    Ok(())
}

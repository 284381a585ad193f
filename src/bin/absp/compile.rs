use absp::compile::{self, CompileError, Compiled, Warning};
use absp::import::{self, Game, Imported, MapSummary, TextureKind};
use absp::{Severity, format::Polygon};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::console::{Failure, counted, printable, tell, tell_about};
use crate::files;

/// More warnings than this are counted and not listed.
const MOST_WARNINGS: usize = 100;

/// Build the tree of a .map, .3ds, .obj, .gltf or .glb, and store it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  absp compile e1m1.map --textures quake.wad --include func_wall
  absp compile terrain.obj -o maps/terrain.absp --thickness 0.5")]
pub struct Args {
    /// The source
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write [default: IN, ending in .absp]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// Fail on any warning
    #[arg(long)]
    strict: bool,
    /// The depth of the solid behind open meshes [default: 1/1000 of the level's size]
    #[arg(long, value_name = "UNITS", value_parser = thickness, allow_negative_numbers = true)]
    thickness: Option<f64>,
    /// How many threads to use; the output is the same [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Whose table says what is solid and what is drawn [default: guessed]
    #[arg(long, help_heading = ".map options")]
    game: Option<GameName>,
    /// Treat a texture as solid, see-through, liquid, invisible, clip or nothing; NAME may end in *
    #[arg(long, value_name = "NAME=KIND", value_parser = treatment, help_heading = ".map options")]
    treat: Vec<(String, TextureKind)>,
    /// Also compile the brushes of these entity classes; CLASS may end in *
    #[arg(long, value_name = "CLASS", value_delimiter = ',', help_heading = ".map options")]
    include: Vec<String>,
    /// Leave out clip brushes
    #[arg(long, help_heading = ".map options")]
    no_clip: bool,
    /// A folder of images, or a WAD, that gives the sizes of textures [default: 64 x 64]
    #[arg(long, value_name = "PATH", help_heading = ".map options")]
    textures: Vec<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum GameName {
    Quake,
    HalfLife,
    Quake2,
    Quake3,
    Doom3,
}

fn thickness(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|units| *units > 0.0 && *units <= 1e18)
        .ok_or("expected a number above 0")
}

fn treatment(text: &str) -> Result<(String, TextureKind), &'static str> {
    let (name, kind) = text.rsplit_once('=').ok_or("expected NAME=KIND")?;
    let kind = match kind {
        "solid" => TextureKind::Solid,
        "see-through" => TextureKind::SeeThrough,
        "liquid" => TextureKind::Liquid,
        "invisible" => TextureKind::Invisible,
        "clip" => TextureKind::Clip,
        "nothing" => TextureKind::Nothing,
        _ => return Err("KIND is solid, see-through, liquid, invisible, clip or nothing"),
    };
    Ok((name.into(), kind))
}

pub fn run(args: Args) -> Result<(), Failure> {
    let Args { input, output, strict, thickness, threads, game, treat, include, no_clip, textures } =
        args;
    let output = output.unwrap_or_else(|| input.with_extension("absp"));
    let mut reading = import::Options::default();
    (reading.treat, reading.include_classes, reading.omit_clip, reading.textures) =
        (treat, include, no_clip, textures);
    reading.game = game.map(|game| match game {
        GameName::Quake => Game::Quake,
        GameName::HalfLife => Game::HalfLife,
        GameName::Quake2 => Game::Quake2,
        GameName::Quake3 => Game::Quake3,
        GameName::Doom3 => Game::Doom3,
    });
    let mut building = compile::Options::default();
    (building.thickness, building.threads) =
        (thickness, threads.and_then(|threads| NonZeroUsize::new(threads.into())));

    let imported =
        import::from_path(&input, &reading).map_err(|error| Failure::in_file(&input, error))?;
    let compiled = build(&imported, &building);
    let of_compiler = match &compiled {
        Ok(Compiled { warnings, .. }) | Err(CompileError::NoGeometry(warnings)) => &warnings[..],
        Err(_) => &[],
    };
    let warnings: Vec<_> = imported.warnings.iter().chain(of_compiler).collect();
    list(&warnings, &input);
    if strict && !warnings.is_empty() {
        return Err(Failure::in_file(
            &input,
            format!("{}, and --strict allows none", counted(warnings.len(), "warning", "warnings")),
        ));
    }
    let compiled = compiled.map_err(|error| {
        let left_out = imported.map.iter().flat_map(omissions).map(|line| format!("; {line}"));
        Failure::in_file(&input, error.to_string() + &left_out.collect::<String>())
    })?;
    files::write(&output, &input, |file| compiled.map.write_to(file))?;

    for line in summary(&imported, &compiled, &input, &output) {
        // When the output is a pipe, it may be our own standard output.
        if output.is_file() { writeln!(io::stdout(), "{}", printable(&line))? } else { tell(&line) }
    }
    Ok(())
}

/// The bar hides itself unless standard error is a terminal.
fn build(imported: &Imported, options: &compile::Options) -> Result<Compiled, CompileError> {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("compiling {wide_bar} {percent:>3}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS).with_style(style);
    bar.tick();
    let compiled = compile::compile_with_progress(&imported.scene, options, |done| {
        bar.set_position((done * STEPS as f32) as u64)
    });
    bar.finish_and_clear();
    compiled
}

fn list(warnings: &[&Warning], input: &Path) {
    warnings
        .iter()
        .take(MOST_WARNINGS)
        .for_each(|warning| tell_about(Severity::Warning, input, warning));
    if warnings.len() > MOST_WARNINGS {
        tell_about(
            Severity::Warning,
            input,
            format!("and {} more", warnings.len() - MOST_WARNINGS),
        );
    }
}

fn omissions(map: &MapSummary) -> impl Iterator<Item = String> {
    let classes: Vec<_> =
        map.left_out.iter().map(|(class, count)| format!("{count} {class}")).collect();
    let total = counted(map.left_out.values().sum(), "brush entity", "brush entities");
    let entities = (!classes.is_empty())
        .then(|| format!("left out {total} (see --include): {}", classes.join(", ")));
    let layers = (map.omitted > 0).then(|| {
        format!(
            "left out {} in omitted layers",
            counted(map.omitted, "brush or patch", "brushes and patches")
        )
    });
    entities.into_iter().chain(layers)
}

fn summary(
    imported: &Imported,
    Compiled { map, summary, .. }: &Compiled,
    input: &Path,
    output: &Path,
) -> Vec<String> {
    let source = imported.map.as_ref().map_or_else(String::new, |map| {
        let dialects: Vec<_> = map.dialects.iter().map(ToString::to_string).collect();
        format!(" ({}), {} rules", dialects.join(", "), map.game)
    });
    let mut lines = vec![format!(
        "{}: {}{source}, {} up",
        input.display(),
        imported.format,
        imported.format.up_axis()
    )];
    let counts = [
        (summary.brushes, "brush", "brushes"),
        (summary.triangles, "triangle", "triangles"),
        (summary.closed_parts, "closed part", "closed parts"),
        (summary.rooms, "room with solid outside", "rooms with solid outside"),
    ];
    let counts: Vec<_> = counts
        .into_iter()
        .filter(|count| count.0 > 0)
        .map(|(count, one, many)| counted(count, one, many))
        .collect();
    lines.push(format!("  {}", counts.join(", ")));
    if summary.open_parts > 0 {
        let (parts, edges) = (
            counted(summary.open_parts, "open part", "open parts"),
            counted(summary.open_edges, "open edge", "open edges"),
        );
        lines.push(format!(
            "  {parts} with {edges}, given a solid backing of thickness {}",
            summary.thickness as f32
        ));
    }
    lines.extend(imported.map.iter().flat_map(omissions).map(|line| format!("  {line}")));
    lines.push(format!(
        "{}: {}, {} ({} drawn), {}, depth {}, {} bytes",
        output.display(),
        counted(map.nodes().len(), "node", "nodes"),
        counted(map.polygons().len(), "polygon", "polygons"),
        map.polygons().iter().filter(|polygon| Polygon::is_drawn(polygon)).count(),
        counted(map.materials().len(), "material", "materials"),
        map.depth(),
        map.encoded_len()
    ));
    lines
}

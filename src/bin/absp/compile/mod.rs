mod report;
mod treatment;

use absp::compile::{self, CompileError, Scene, Summary, Warning};
use absp::import::{self, Game, Imported};
use absp::{Severity, Version};
use clap::ValueEnum;
use indicatif::{ProgressBar, ProgressStyle};
use std::io::{self, Write};
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};

use crate::console::{Failure, counted, note, printable, tell_about, write_json};
use crate::files::{self, Stored};
use report::{Report, omissions};
use treatment::Treatment;

/// More warnings than this are counted and not listed.
const MOST_WARNINGS: usize = 100;

/// Build the tree of a .map, .3ds, .obj, .gltf or .glb, and store it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  absp compile e1m1.map --textures quake.wad --include func_wall
  absp compile e1m1.map --format 2 --treat 'glass*=window'
  absp compile terrain.obj -o maps/terrain.absp --thickness 0.5")]
pub struct Args {
    /// The source
    #[arg(value_name = "IN")]
    input: PathBuf,
    /// The file to write [default: IN, ending in .absp]
    #[arg(short, long, value_name = "OUT")]
    output: Option<PathBuf>,
    /// The version to write: 1 holds the world as solid and empty; 2 adds entities, doors and water
    #[arg(long, value_name = "1|2", default_value = "1", value_parser = version)]
    format: Version,
    /// Print the summary as one JSON object
    #[arg(long)]
    json: bool,
    /// Fail on any warning
    #[arg(long)]
    strict: bool,
    /// The depth of the solid behind open meshes, in version 1 [default: 1/1000 of the level's size]
    #[arg(long, value_name = "UNITS", value_parser = thickness, allow_negative_numbers = true)]
    thickness: Option<f64>,
    /// How many threads to use; the output is the same [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Whose table says what is solid and what is drawn [default: guessed]
    #[arg(long, help_heading = ".map options")]
    game: Option<GameName>,
    /// Treat a texture as solid, window, water, slime, lava, sky, invisible, clip, ladder, trigger,
    /// nothing, or game0 to game15; NAME may end in *
    #[arg(long, value_name = "NAME=KIND", value_parser = treatment::parse, help_heading = ".map options")]
    treat: Vec<Treatment>,
    /// Make the brushes of these entity classes part of the world; CLASS may end in *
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

fn version(text: &str) -> Result<Version, &'static str> {
    [Version::V1, Version::V2]
        .into_iter()
        .find(|version| version.to_string() == text)
        .ok_or("expected 1 or 2")
}

fn thickness(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|units| *units > 0.0 && *units <= 1e18)
        .ok_or("expected a number above 0")
}

impl Args {
    fn for_importer(&self) -> import::Options {
        let mut options = import::Options::default();
        options.version = self.format;
        options.treat = self.treat.iter().map(|rule| (rule.pattern.clone(), rule.kind)).collect();
        options.add_contents =
            self.treat.iter().map(|rule| (rule.pattern.clone(), rule.added)).collect();
        (options.include_classes, options.textures) = (self.include.clone(), self.textures.clone());
        options.omit_clip = self.no_clip;
        options.game = self.game.map(|game| match game {
            GameName::Quake => Game::Quake,
            GameName::HalfLife => Game::HalfLife,
            GameName::Quake2 => Game::Quake2,
            GameName::Quake3 => Game::Quake3,
            GameName::Doom3 => Game::Doom3,
        });
        options
    }

    fn for_compiler(&self) -> compile::Options {
        let mut options = compile::Options::default();
        options.thickness = self.thickness;
        options.threads = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        options
    }

    /// The options that were given, and changed nothing.
    fn idle_options(&self, imported: &Imported, summary: &Summary) -> Vec<String> {
        let mut notes = Vec::new();
        let mut idle =
            |option: &str, reason: &str| notes.push(format!("{option} has no effect, as {reason}"));
        match self.thickness {
            Some(_) if self.format != Version::V1 => {
                idle("--thickness", "version 2 needs no backing")
            }
            Some(_) if summary.open_parts == 0 => idle("--thickness", "there is no open part"),
            _ => {}
        }
        let Some(map) = &imported.map else {
            let given = [
                ("--game", self.game.is_some()),
                ("--treat", !self.treat.is_empty()),
                ("--include", !self.include.is_empty()),
                ("--no-clip", self.no_clip),
                ("--textures", !self.textures.is_empty()),
            ];
            given
                .iter()
                .filter(|option| option.1)
                .for_each(|option| idle(option.0, "it is only for a .map"));
            return notes;
        };
        for pattern in &map.unmatched_textures {
            idle(&format!("--treat {pattern}"), "no texture has such a name");
        }
        for pattern in &map.unmatched_classes {
            idle(&format!("--include {pattern}"), "no brush entity has such a class");
        }
        if self.no_clip && map.clip_brushes == 0 {
            idle("--no-clip", "there is no clip");
        }
        for rule in
            self.treat.iter().filter(|rule| self.format == Version::V1 && !rule.added.is_empty())
        {
            idle(
                &format!("{} in --treat {}", rule.added, rule.pattern),
                "version 1 has only solid and empty",
            );
        }
        notes
    }
}

pub fn run(args: &Args) -> Result<(), Failure> {
    let input = &args.input;
    let output = &args.output.clone().unwrap_or_else(|| input.with_extension("absp"));
    let imported = import::from_path(input, &args.for_importer())
        .map_err(|error| Failure::in_file(input, error))?;
    let compiled = build(&imported.scene, args.format, &args.for_compiler());
    let of_compiler = match &compiled {
        Ok((_, warnings, _)) | Err(CompileError::NoGeometry(warnings)) => &warnings[..],
        Err(_) => &[],
    };
    let warnings: Vec<_> = imported.warnings.iter().chain(of_compiler).collect();
    list(&warnings, input);
    if args.strict && !warnings.is_empty() {
        let count = counted(warnings.len(), "warning", "warnings");
        return Err(Failure::in_file(input, format!("{count}, and --strict allows none")));
    }
    let (stored, _, summary) = compiled.as_ref().map_err(|error| {
        let left_out = imported.map.iter().flat_map(omissions).map(|line| format!("; {line}"));
        Failure::in_file(input, error.to_string() + &left_out.collect::<String>())
    })?;
    let notes = args.idle_options(&imported, summary);
    notes.iter().for_each(|message| note(input, message));
    files::write(output, input, |file| stored.write_to(file))?;

    let report = Report::new([input, output], &imported, summary, stored, &warnings, notes);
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
) -> Result<(Stored<'static>, Vec<Warning>, Summary), CompileError> {
    const STEPS: u64 = 1000;
    let style = ProgressStyle::with_template("compiling {wide_bar} {percent:>3}%")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    let bar = ProgressBar::new(STEPS).with_style(style);
    bar.tick();
    let progress = |done| bar.set_position((done * STEPS as f32) as u64);
    let compiled = match version {
        Version::V1 => compile::compile_with_progress(scene, options, progress)
            .map(|compiled| (Stored::V1(compiled.map), compiled.warnings, compiled.summary)),
        _ => compile::compile_level_with_progress(scene, options, progress)
            .map(|compiled| (Stored::V2(compiled.level), compiled.warnings, compiled.summary)),
    };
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

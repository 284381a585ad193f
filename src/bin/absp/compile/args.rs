//! The options of `compile`.

use absp::compile::{self, Enclosure, Pair, Vis};
use absp::import::{self, Game, Imported, StoredImages};
use absp::{ContentFlags, Version};
use clap::ValueEnum;
use std::num::NonZeroUsize;
use std::path::PathBuf;

use super::Built;
use super::light::{self, LightName};
use super::treatment::{self, Treatment};
use crate::export::Up;
use crate::files::has_extension;
use crate::output::Force;

/// Build the tree of a .map, .3ds, .obj, .gltf or .glb, and store it
#[derive(clap::Args)]
#[command(after_help = "Examples:
  absp compile e1m1.map --textures quake.wad --include func_wall
  absp compile e1m1.map --format 2 --treat 'glass*=window'
  absp compile e1m1.map --format 2 --textures textures --images all
  absp compile e1m1.map --format 2 --set _bounce=2 --set _dirt=1
  absp compile terrain.obj -o maps/terrain.absp --thickness 0.5")]
pub struct Args {
    /// The source
    #[arg(value_name = "IN")]
    pub input: PathBuf,
    /// The file to write, or - for standard output [default: IN, ending in .absp]
    #[arg(short, long, value_name = "OUT")]
    pub output: Option<PathBuf>,
    #[command(flatten)]
    pub force: Force,
    /// The version to write: 1 holds the world as solid and empty; 2 adds entities, doors, water and visibility
    #[arg(long, value_name = "1|2", default_value = "1", value_parser = version)]
    pub format: Version,
    /// Print the summary as one JSON object
    #[arg(long)]
    pub json: bool,
    /// Compile again each time that the source or a file that it needs changes, until Ctrl-C
    #[arg(long)]
    pub watch: bool,
    /// Fail on any warning
    #[arg(long)]
    pub strict: bool,
    /// The depth of the solid behind open meshes, in version 1 [default: 1/1000 of each part's size]
    #[arg(long, value_name = "UNITS", value_parser = thickness, allow_negative_numbers = true)]
    thickness: Option<f64>,
    /// Treat a texture, material, object or node as solid, window, water, slime, lava, sky, invisible,
    /// clip, ladder, trigger, passable, nothing, detail, structure, or game0 to game15; NAME may end in *
    #[arg(long, value_name = "NAME=KIND", value_parser = treatment::parse)]
    treat: Vec<Treatment>,
    /// Make the geometry of these entity classes part of the world; CLASS may end in *
    #[arg(long, value_name = "CLASS", value_delimiter = ',')]
    include: Vec<String>,
    /// A folder of images and shaders, or a WAD. For a .map it also gives the sizes and the contents of textures
    #[arg(long, value_name = "PATH")]
    pub textures: Vec<PathBuf>,
    /// How many threads to use; the output is the same [default: all]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// Keep the outside of a sealed level, and give no warning if it is open
    #[arg(long, help_heading = "Version 2 options")]
    pub no_fill: bool,
    /// The axis that is up in the source; nothing is turned [default: z for .map and .3ds, else y]
    #[arg(long, ignore_case = true, help_heading = "Version 2 options")]
    pub up: Option<Up>,
    /// Make closed meshes sheets too, which block from both sides and have no inside
    #[arg(long, help_heading = "Version 2 options")]
    sheets: bool,
    /// How much work goes into what may be seen from where [default: full]
    #[arg(long, help_heading = "Version 2 options")]
    pub vis: Option<VisName>,
    /// Which images the file holds: auto is those inside the source or a WAD, and all adds loose files [default: auto]
    #[arg(long, help_heading = "Version 2 options")]
    images: Option<ImagesName>,
    /// The colours of a WAD2 or a WAL: palette.lmp or colormap.pcx [default: one under --textures, or the game's]
    #[arg(long, value_name = "FILE", help_heading = "Version 2 options")]
    pub palette: Option<PathBuf>,
    /// How much work goes into the light: fast is coarse, with no bounce [default: full, if the source has any light]
    #[arg(long, help_heading = "Version 2 options")]
    pub light: Option<LightName>,
    /// Set a key of the world, such as one of its light: _bounce=2, _dirt=1, _exposure=10
    #[arg(long, value_name = "KEY=VALUE", value_parser = light::pair, help_heading = "Version 2 options")]
    set: Vec<Pair>,
    /// Whose table says what is solid and what is drawn [default: guessed]
    #[arg(long, help_heading = ".map options")]
    game: Option<GameName>,
    /// Leave out clip brushes
    #[arg(long, help_heading = ".map options")]
    no_clip: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum VisName {
    Full,
    Fast,
    None,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum ImagesName {
    Auto,
    All,
    None,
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
    pub fn for_importer(&self) -> import::Options {
        let mut options = import::Options::default();
        options.version = self.format;
        options.treat = self.treat.iter().map(|rule| (rule.pattern.clone(), rule.kind)).collect();
        options.add_contents =
            self.treat.iter().map(|rule| (rule.pattern.clone(), rule.added)).collect();
        (options.include_classes, options.textures) = (self.include.clone(), self.textures.clone());
        options.images = self.stored_images();
        options.palette = self.palette.clone().filter(|_| options.images != StoredImages::None);
        (options.omit_clip, options.world_pairs) = (self.no_clip, self.set.clone());
        options.game = self.game.map(|game| match game {
            GameName::Quake => Game::Quake,
            GameName::HalfLife => Game::HalfLife,
            GameName::Quake2 => Game::Quake2,
            GameName::Quake3 => Game::Quake3,
            GameName::Doom3 => Game::Doom3,
        });
        options
    }

    fn stored_images(&self) -> StoredImages {
        match self.images {
            _ if self.format == Version::V1 => StoredImages::None,
            None | Some(ImagesName::Auto) => StoredImages::Auto,
            Some(ImagesName::All) => StoredImages::All,
            Some(ImagesName::None) => StoredImages::None,
        }
    }

    pub fn for_compiler(&self) -> compile::Options {
        let mut options = compile::Options::default();
        options.thickness = self.thickness;
        options.threads = self.threads.and_then(|threads| NonZeroUsize::new(threads.into()));
        (options.no_fill, options.all_sheets) = (self.no_fill, self.sheets);
        options.vis = match self.vis {
            None | Some(VisName::Full) => Vis::Full,
            Some(VisName::Fast) => Vis::Fast,
            Some(VisName::None) => Vis::None,
        };
        options
    }

    /// The options that were given, and changed nothing.
    pub fn idle_options(&self, imported: &Imported, built: &Built) -> Vec<String> {
        let mut notes = Vec::new();
        let mut idle =
            |option: &str, reason: &str| notes.push(format!("{option} has no effect, as {reason}"));
        match self.thickness {
            Some(_) if self.format != Version::V1 => {
                idle("--thickness", "version 2 needs no backing")
            }
            Some(_) if built.summary.open_parts == 0 => {
                idle("--thickness", "there is no open part")
            }
            _ => {}
        }
        let reason = match built.enclosure {
            None => "it is only for --format 2",
            Some(_) => "the level is not sealed",
        };
        if self.no_fill && !matches!(built.enclosure, Some(Enclosure::Sealed | Enclosure::Open)) {
            idle(
                "--no-fill",
                if built.enclosure.is_some() { "nothing would be filled" } else { reason },
            );
        }
        if self.vis.is_some() && built.enclosure != Some(Enclosure::Sealed) {
            idle("--vis", reason);
        }
        match self.light {
            Some(_) if self.format == Version::V1 => idle("--light", "it is only for --format 2"),
            Some(_) if !imported.scene.has_light() => {
                idle("--light", "the source has no light that is read")
            }
            _ => {}
        }
        if !self.set.is_empty() && self.format == Version::V1 {
            idle("--set", "version 1 stores no keys");
        }
        if self.up.is_some() && self.format == Version::V1 {
            idle("--up", "version 1 does not record it");
        }
        if self.sheets && (built.enclosure.is_none() || built.summary.triangles == 0) {
            idle("--sheets", if built.enclosure.is_some() { "there is no mesh" } else { reason });
        }
        let has_images = imported.scene.materials.iter().any(|it| !it.look.textures.is_empty());
        let takes_no_images = match self.stored_images() {
            _ if self.format == Version::V1 => Some("it is only for --format 2"),
            _ if !has_images => Some("no material has an image"),
            // The bake reads them all the same.
            StoredImages::None if !built.light.is_baked() => Some("no image is stored"),
            _ => None,
        };
        if let Some(reason) = takes_no_images {
            let given = [
                ("--images", self.images.is_some() && (self.format == Version::V1 || !has_images)),
                ("--palette", self.palette.is_some()),
                ("--textures", !self.textures.is_empty() && imported.map.is_none()),
            ];
            given.iter().filter(|option| option.1).for_each(|option| idle(option.0, reason));
        } else {
            let was_read =
                |path: &PathBuf| imported.side_files.iter().any(|file| file.starts_with(path));
            if imported.map.is_none()
                && !self.textures.is_empty()
                && !self.textures.iter().any(was_read)
            {
                idle("--textures", "no image was taken from there");
            }
            let is_indexed = |file: &PathBuf| {
                let is_marked =
                    file.file_stem().is_some_and(|stem| stem.as_encoded_bytes().ends_with(b"_fbr"));
                has_extension(file, "wad")
                    || (self.images == Some(ImagesName::All)
                        && (is_marked || has_extension(file, "wal")))
            };
            if self.palette.is_some() && !imported.side_files.iter().any(is_indexed) {
                idle("--palette", "no image from a WAD or a WAL is stored");
            }
        }
        for pattern in &imported.unmatched_patterns {
            let what = if imported.map.is_some() {
                "no texture"
            } else {
                "no material, image, object or node"
            };
            idle(&format!("--treat {pattern}"), &format!("{what} has such a name"));
        }
        for rule in &self.treat {
            let lost = rule.added - ContentFlags::PLAYER;
            if self.format == Version::V1 && !lost.is_empty() {
                idle(
                    &format!("{lost} in --treat {}", rule.pattern),
                    "version 1 has only solid and empty",
                );
            }
        }
        for pattern in &imported.unmatched_classes {
            idle(&format!("--include {pattern}"), "no brush entity has such a class");
        }
        let Some(map) = &imported.map else {
            let given = [("--game", self.game.is_some()), ("--no-clip", self.no_clip)];
            given
                .iter()
                .filter(|option| option.1)
                .for_each(|option| idle(option.0, "it is only for a .map"));
            return notes;
        };
        if self.no_clip && map.clip_brushes == 0 {
            idle("--no-clip", "there is no clip");
        }
        notes
    }
}

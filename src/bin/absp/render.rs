use absp::Level;
use absp::export::{Picture, View};
use absp::query::Tree;
use std::{ffi::OsString, path::PathBuf};

use crate::console::{Failure, finite_number, note};
use crate::export::{Up, options};
use crate::files::{self, Stored};
use crate::pointfile;

/// Draw a level as a PNG: the whole level, the view from a point, or a floor plan
#[derive(clap::Args)]
#[command(after_help = "Examples:
  absp render level.absp -o level.png
  absp render level.absp -o hall.png --eye -200 0 48 --look 0 0 48
  absp render level.absp -o plan.png --slice 32
  absp render level.absp -o seen.png --pvs -200 0 48
  absp render level.absp -o leak.png --pointfile level.pts")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    /// The file to write, ending in .png
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Where the camera is [default: above the level, with its outside cut away]
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], value_parser = finite_number, allow_hyphen_values = true, action = clap::ArgAction::Set)]
    eye: Option<Vec<f32>>,
    /// What the camera looks at [default: the middle of the level]
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], value_parser = finite_number, allow_hyphen_values = true, action = clap::ArgAction::Set, requires = "eye")]
    look: Option<Vec<f32>>,
    /// Draw a floor plan of solid and empty at this height
    #[arg(long, value_name = "HEIGHT", value_parser = finite_number, allow_hyphen_values = true, conflicts_with = "eye")]
    slice: Option<f32>,
    /// Mark this point, and dim what cannot be seen from it
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], value_parser = finite_number, allow_hyphen_values = true, action = clap::ArgAction::Set, conflicts_with = "slice")]
    pvs: Option<Vec<f32>>,
    /// Draw the path of a leak, from a .pts file
    #[arg(long, value_name = "FILE")]
    pointfile: Option<PathBuf>,
    /// The axis that is up in the level [default: its own, or z in version 1]
    #[arg(long, ignore_case = true)]
    up: Option<Up>,
    /// The size of the picture in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x960", value_parser = size)]
    size: [u32; 2],
}

fn size(text: &str) -> Result<[u32; 2], &'static str> {
    let sides = text
        .split_once('x')
        .and_then(|(width, height)| Some([width.parse().ok()?, height.parse().ok()?]));
    sides.ok_or("expected a width and a height, such as 800x600")
}

/// Lets a point be given as `--eye 1,2,3` or `--eye=1,2,3`, as well as in three words.
pub fn split_commas(arguments: impl Iterator<Item = OsString>) -> Vec<OsString> {
    let takes_point = |flag: &str| matches!(flag, "--eye" | "--look" | "--pvs");
    let mut split: Vec<OsString> = Vec::new();
    for argument in arguments {
        let follows_flag = split.last().and_then(|last| last.to_str()).is_some_and(takes_point);
        match argument.to_str() {
            Some(text)
                if follows_flag
                    || text.split_once('=').is_some_and(|(flag, _)| takes_point(flag)) =>
            {
                split.extend(
                    text.split([',', '=', ' ']).filter(|word| !word.is_empty()).map(Into::into),
                );
            }
            _ => split.push(argument),
        }
    }
    split
}

pub fn run(args: &Args) -> Result<(), Failure> {
    if args.output.extension().is_some() && !files::has_extension(&args.output, "png") {
        return Err(Failure::Usage(format!(
            "{}: the output must end in .png",
            args.output.display()
        )));
    }
    let bytes = files::read(&args.file)?;
    let stored = files::load(&args.file, &bytes)?;
    let bounds = match &stored {
        Stored::V1(map) => map.bounds(),
        Stored::V2(level) => level.bounds(),
    };
    let point = |numbers: &Option<Vec<f32>>| <[f32; 3]>::try_from(numbers.as_deref()?).ok();
    let middle = || {
        bounds.map_or([0.0; 3], |bounds| {
            [0, 1, 2].map(|axis| bounds.min[axis].midpoint(bounds.max[axis]))
        })
    };
    let view = match (args.slice, point(&args.eye)) {
        (Some(height), _) => View::Slice { height },
        (None, Some(eye)) => {
            let beside = [eye[0] + eye[0].abs().max(1.0), eye[1], eye[2]];
            View::Camera {
                eye,
                look: point(&args.look)
                    .unwrap_or_else(|| if middle() == eye { beside } else { middle() }),
            }
        }
        (None, None) => View::Overview,
    };
    let mut options = options(args.up);
    options.pvs = point(&args.pvs);
    options.path = args.pointfile.as_deref().map_or(Ok(Vec::new()), pointfile::read)?;
    let of_level = |level: Level<'_>| {
        if options.pvs.is_some_and(|eye| level.cluster_at(eye).is_none()) {
            let reason = if level.as_raw().clusters.is_empty() {
                "the level has no clusters"
            } else {
                "the point is in solid, or outside"
            };
            note(&args.file, format!("--pvs dims nothing, as {reason}"));
        }
        Picture::render_level(&level, &options, view, args.size)
    };
    let up = options.up.unwrap_or_default();
    let picture = match stored {
        Stored::V1(map) if options.pvs.is_none() && options.path.is_empty() => {
            Picture::render(&Tree::new(map), view, up, args.size)
        }
        Stored::V1(map) => {
            of_level(Level::upgrade(&map, up).map_err(|fault| Failure::in_file(&args.file, fault))?)
        }
        Stored::V2(level) => of_level(level),
    };
    let picture = picture.map_err(|error| Failure::Usage(error.to_string()))?;
    files::write(&args.output, &args.file, |file| picture.write_png(file))
}

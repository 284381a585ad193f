mod viewpoint;

use absp::export::{FileKind, Options, Picture, Shading, View};
use absp::format::images::Role;
use absp::{Bounds, Level};
use std::{ffi::OsString, path::PathBuf};

use crate::console::{Failure, finite_number, note};
use crate::export::{Up, options};
use crate::files::{self, Stored};
use crate::output::{Force, Kind, Output};
use crate::{images, pointfile};

/// Draw a level as a PNG: the whole level, the view from a point, or a floor plan
#[derive(clap::Args)]
#[command(after_help = "Examples:
  absp render level.absp -o level.png
  absp render level.absp -o hall.png --eye -200 0 48 --look 0 0 48
  absp render level.absp -o start.png --at info_player_start --textures textures
  absp render level.absp -o light.png --at info_player_start --light only --style 32=0
  absp render level.absp -o plan.png --slice 32
  absp render level.absp -o seen.png --pvs -200 0 48
  absp render level.absp -o leak.png --pointfile level.pts")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    /// The file to write, ending in .png; or - for standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// Where the camera is [default: above the level, with its outside cut away]
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], value_parser = finite_number, allow_hyphen_values = true, action = clap::ArgAction::Set, group = "camera")]
    eye: Option<Vec<f32>>,
    /// Stand at an entity: the first with this class or name, or the one with this number
    #[arg(long, value_name = "ENTITY", group = "camera")]
    at: Option<String>,
    /// What the camera looks at [default: the middle of the level, or the way that the entity faces]
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], value_parser = finite_number, allow_hyphen_values = true, action = clap::ArgAction::Set, requires = "camera")]
    look: Option<Vec<f32>>,
    /// Draw a floor plan at this height
    #[arg(long, value_name = "HEIGHT", value_parser = finite_number, allow_hyphen_values = true, conflicts_with = "camera")]
    slice: Option<f32>,
    /// Mark this point, and dim what cannot be seen from it
    #[arg(long, num_args = 3, value_names = ["X", "Y", "Z"], value_parser = finite_number, allow_hyphen_values = true, action = clap::ArgAction::Set, conflicts_with = "slice")]
    pvs: Option<Vec<f32>>,
    /// Draw the path of a leak, from a .pts file
    #[arg(long, value_name = "FILE")]
    pointfile: Option<PathBuf>,
    /// Keep the roofs on, in the view from above
    #[arg(long)]
    no_cutaway: bool,
    /// What is done with the baked light: only shows it alone, on grey [default: on]
    #[arg(long)]
    light: Option<LightName>,
    /// The time at which to show the lights that flicker [default: 0]
    #[arg(long, value_name = "SECONDS", value_parser = finite_number)]
    time: Option<f32>,
    /// Set a light style: 0 is off, and 1 is on
    #[arg(long, value_name = "N=VALUE", value_parser = style)]
    style: Vec<(u8, f32)>,
    #[command(flatten)]
    images: images::Args,
    /// The axis that is up in the level [default: its own, or z in version 1]
    #[arg(long, ignore_case = true)]
    up: Option<Up>,
    /// The size of the picture in pixels
    #[arg(long, value_name = "WxH", default_value = "1280x960", value_parser = size)]
    size: [u32; 2],
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum LightName {
    On,
    Only,
    None,
}

fn style(text: &str) -> Result<(u8, f32), &'static str> {
    let parts = text
        .split_once('=')
        .and_then(|(number, value)| Some((number.parse().ok()?, finite_number(value).ok()?)));
    parts
        .filter(|part| part.1 >= 0.0)
        .ok_or("expected a style of 0 to 255 and its value, such as 32=1")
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
    let output = Output::new(&args.output, Kind::Exported(FileKind::Png), &args.file, args.force)?;
    output.spare(&args.pointfile, "the pointfile")?;
    let bytes = files::read(&args.file)?;
    let stored = files::load(&args.file, &bytes)?;
    let mut options = options(args.up);
    (options.pvs, options.no_cutaway) = (point(&args.pvs), args.no_cutaway);
    options.path = args.pointfile.as_deref().map_or(Ok(Vec::new()), pointfile::read)?;
    let upgraded;
    let level = match &stored {
        Stored::V1(map) => {
            upgraded = files::upgrade(&args.file, map, options.up.unwrap_or_default())?;
            &upgraded
        }
        Stored::V2(level) => level,
    };
    let view = prepare(args, level, &mut options)?;
    output.spare(options.images.files(), "one of the images")?;
    let picture = Picture::render(&stored, &options, view, args.size);
    let picture = picture.map_err(|error| Failure::Usage(error.to_string()))?;
    output.write(|file| picture.write_png(file))
}

fn point(numbers: &Option<Vec<f32>>) -> Option<[f32; 3]> {
    numbers.as_deref()?.try_into().ok()
}

fn view(args: &Args, bounds: Option<Bounds>) -> View {
    match (args.slice, point(&args.eye)) {
        (Some(height), _) => View::Slice { height },
        (None, Some(eye)) => {
            let Bounds { min, max } = bounds.unwrap_or_default();
            let middle = [0, 1, 2].map(|axis| min[axis].midpoint(max[axis]));
            let beside = [eye[0] + eye[0].abs().max(1.0), eye[1], eye[2]];
            View::Camera {
                eye,
                look: point(&args.look).unwrap_or(if middle == eye { beside } else { middle }),
            }
        }
        (None, None) => View::Overview,
    }
}

/// Finds the images and the view, and points out the options that have no effect.
fn prepare(args: &Args, level: &Level<'_>, options: &mut Options) -> Result<View, Failure> {
    let view = match &args.at {
        Some(name) => {
            let up = options.up.unwrap_or(level.up_axis());
            let [eye, ahead] = viewpoint::of_entity(level, name, up)
                .map_err(|cause| Failure::in_file(&args.file, cause))?;
            View::Camera { eye, look: point(&args.look).unwrap_or(ahead) }
        }
        None => view(args, level.bounds()),
    };
    if options.pvs.is_some_and(|eye| level.cluster_at(eye).is_none()) {
        let has_clusters = !level.as_raw().clusters.is_empty();
        let reason = if has_clusters {
            "the point is in solid, or outside"
        } else {
            "the level has no clusters"
        };
        note(&args.file, format!("--pvs dims nothing, as {reason}"));
    }
    if args.no_cutaway && view != View::Overview {
        note(&args.file, "--no-cutaway has no effect, as only the view from above is cut away");
    } else if args.no_cutaway && level.is_sealed() {
        note(&args.file, "--no-cutaway has no effect, as the outside was filled; see --no-fill");
    }
    set_light(args, level, view, options);
    match view {
        View::Slice { .. } => args.images.note_idle(&args.file, "a floor plan has no images"),
        _ => {
            images::warn_of_refused(
                &args.file,
                [level.vertex_colours().err(), level.light().err()],
            );
            options.images =
                args.images.find(level, &args.file, &[Role::Normal, Role::MetallicRoughness])?;
        }
    }
    Ok(view)
}

fn set_light(args: &Args, level: &Level<'_>, view: View, options: &mut Options) {
    let idle = |option: &str, reason: &str| {
        note(&args.file, format!("{option} has no effect, as {reason}"))
    };
    options.light = match args.light {
        None | Some(LightName::On) => Shading::Lit,
        Some(LightName::Only) => Shading::LightOnly,
        Some(LightName::None) => Shading::Plain,
    };
    let (reason, is_chosen) = match level.light().ok().flatten() {
        _ if matches!(view, View::Slice { .. }) => ("a floor plan has no light", false),
        None => ("the level has no light", false),
        Some(_) if options.light == Shading::Plain => ("the light is left out", true),
        Some(light) => {
            let values = options.styles.insert(light.styles_at(args.time.unwrap_or(0.0).into()));
            for &(style, value) in &args.style {
                values[style] = value;
                if style != 0 && light.styles().all(|known| known.0 != style) {
                    idle(&format!("--style {style}"), "no light has that style");
                }
            }
            if args.time.is_some() && light.styles().all(|(_, pattern)| pattern.len() == 1) {
                idle("--time", "no light flickers");
            }
            return;
        }
    };
    let given = [
        ("--light", args.light.is_some() && !is_chosen),
        ("--time", args.time.is_some()),
        ("--style", !args.style.is_empty()),
    ];
    given.into_iter().filter(|option| option.1).for_each(|option| idle(option.0, reason));
}

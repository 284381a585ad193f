use absp::UpAxis;
use absp::export::{self, FileKind};
use std::path::{Path, PathBuf};

use crate::console::Failure;
use crate::extract::ImageFolder;
use crate::files::{self, Stored};
use crate::images;
use crate::output::{Force, Kind, Output};

/// Write a level as a .glb with its images, light and entities, or as an .obj with its .mtl and its images
#[derive(clap::Args)]
#[command(after_help = "Models are written with Y up. With --up y, coordinates stay as they are.

Examples:
  absp export level.absp -o level.glb
  absp export e1m1.absp -o e1m1.glb --textures quake.wad --palette palette.lmp")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    /// The file to write, ending in .glb or .obj; or - for a .glb on standard output
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
    /// The axis that is up in the level [default: its own, or z in version 1]
    #[arg(long, ignore_case = true)]
    up: Option<Up>,
    #[command(flatten)]
    images: images::Args,
}

#[derive(Clone, Copy, Debug, clap::ValueEnum)]
pub enum Up {
    Y,
    Z,
}

impl From<Up> for UpAxis {
    fn from(up: Up) -> Self {
        match up {
            Up::Y => Self::Y,
            Up::Z => Self::Z,
        }
    }
}

pub fn options(up: Option<Up>) -> export::Options {
    let mut options = export::Options::default();
    options.up = up.map(Into::into);
    options
}

pub fn run(Args { file: input, output, force, up, images }: &Args) -> Result<(), Failure> {
    let (path, is_glb) = (output, !files::has_extension(output, "obj"));
    let is_stream = path.extension().is_none() && !Output::is_file_at(path);
    if is_glb && !files::has_extension(path, "glb") && !is_stream {
        return Err(Failure::Usage(format!(
            "{}: the output must end in .glb or .obj",
            path.display()
        )));
    }
    let kind = Kind::Exported(if is_glb { FileKind::Glb } else { FileKind::Wavefront });
    let output = Output::new(path, kind, input, *force)?;
    let bytes = files::read(input)?;
    let (stored, mut options) = (files::load(input, &bytes)?, options(*up));
    if let Stored::V2(level) = &stored {
        images::warn_of_refused(
            input,
            [level.vertex_colours().err(), level.material_keys().err(), level.light().err()],
        );
    }
    if is_glb {
        options.images = match &stored {
            Stored::V1(_) if !images.is_given() => Default::default(),
            Stored::V1(map) => images.find(&files::upgrade(input, map, UpAxis::Z)?, input, &[])?,
            Stored::V2(level) => images.find(level, input, &[])?,
        };
        output.spare(options.images.files(), "one of the images")?;
        return output.write(|file| export::write_glb(&stored, &options, file));
    }
    images.note_idle(input, "only a .glb holds loose images");
    let library = path.with_extension("mtl");
    let name = library.file_name().unwrap_or_default().to_string_lossy();
    let library_output = Output::new(&library, kind, input, *force)?;
    let mut image_folder = None;
    if let Stored::V2(level) = &stored {
        let looks = level.looks().map_err(|fault| images::warn_of_refused(input, [Some(fault)]));
        let (name, beside) = (folder_name(path), path.parent().unwrap_or(Path::new("")));
        let prefix = format!("{name}/");
        // Images bear no signature, but our own library says whether we wrote them.
        let are_ours = kind.is_own(&library)
            && String::from_utf8_lossy(&files::read(&library)?).contains(&format!(" {prefix}"));
        let force = Force { is_given: force.is_given || are_ours };
        image_folder = looks
            .ok()
            .map(|looks| ImageFolder::plan(&looks, beside, &prefix, input, force))
            .transpose()?;
        options.image_folder = Some(name);
    }
    // Neither is put in place until both are written.
    let model = output.stage(|file| export::write_obj(&stored, &options, &name, file))?;
    let library = library_output.stage(|file| export::write_mtl(&stored, &options, file))?;
    image_folder.as_ref().map_or(Ok(()), ImageFolder::write)?;
    library.commit()?;
    model.commit()
}

/// For the images of an OBJ. Many readers end a path at a space, or take a `-` for an option.
fn folder_name(model: &Path) -> String {
    let stem = model.file_stem().unwrap_or_default().to_string_lossy();
    stem.replace(|letter: char| !letter.is_alphanumeric(), "_") + "_images"
}

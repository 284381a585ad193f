use absp::{UpAxis, export};
use std::path::PathBuf;

use crate::console::Failure;
use crate::files::{self, Stored};

/// Write the drawn polygons as a .glb, or as an .obj with its .mtl
#[derive(clap::Args)]
#[command(after_help = "Models are written with Y up. With --up y, coordinates stay as they are.

Example:
  absp export level.absp -o level.glb")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    /// The file to write, ending in .glb or .obj
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The axis that is up in the level [default: its own, or z in version 1]
    #[arg(long, ignore_case = true)]
    up: Option<Up>,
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

pub fn run(Args { file: input, output, up }: &Args) -> Result<(), Failure> {
    let is_glb = files::has_extension(output, "glb");
    if !is_glb && !files::has_extension(output, "obj") {
        return Err(Failure::Usage(format!(
            "{}: the output must end in .glb or .obj",
            output.display()
        )));
    }
    let bytes = files::read(input)?;
    let (stored, options) = (files::load(input, &bytes)?, options(*up));
    let up = options.up.unwrap_or_default();
    if is_glb {
        return files::write(output, input, |file| match &stored {
            Stored::V1(map) => export::write_glb(map, up, file),
            Stored::V2(level) => export::write_level_glb(level, &options, file),
        });
    }
    let library = output.with_extension("mtl");
    let name = library.file_name().unwrap_or_default().to_string_lossy();
    files::write(output, input, |file| match &stored {
        Stored::V1(map) => export::write_obj(map, up, &name, file),
        Stored::V2(level) => export::write_level_obj(level, &options, &name, file),
    })?;
    files::write(&library, input, |file| match &stored {
        Stored::V1(map) => export::write_mtl(map, file),
        Stored::V2(level) => export::write_level_mtl(level, file),
    })
}

use absp::{UpAxis, export};
use std::path::PathBuf;

use crate::console::Failure;
use crate::files;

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
    /// The axis that is up in the map
    #[arg(long, default_value = "z", ignore_case = true)]
    up: Up,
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

pub fn run(Args { file: input, output, up }: &Args) -> Result<(), Failure> {
    let is_glb = files::has_extension(output, "glb");
    if !is_glb && !files::has_extension(output, "obj") {
        return Err(Failure::Usage(format!(
            "{}: the output must end in .glb or .obj",
            output.display()
        )));
    }
    let bytes = files::read(input)?;
    let (map, up) = (files::load(input, &bytes)?, UpAxis::from(*up));
    if is_glb {
        return files::write(output, input, |file| export::write_glb(&map, up, file));
    }
    let library = output.with_extension("mtl");
    let name = library.file_name().unwrap_or_default().to_string_lossy();
    files::write(output, input, |file| export::write_obj(&map, up, &name, file))?;
    files::write(&library, input, |file| export::write_mtl(&map, file))
}

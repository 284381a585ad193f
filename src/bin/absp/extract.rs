use absp::export::image_paths;
use absp::level::Looks;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::console::{Failure, counted, note, printable};
use crate::files::{self, Stored};
use crate::output::{Force, Kind, Output};

/// Write the images that a level holds as files in a folder
#[derive(clap::Args)]
#[command(after_help = "Example:\n  absp extract level.absp -o images")]
pub struct Args {
    /// The ABSP file
    file: PathBuf,
    /// The folder, which is made if need be. Nothing is written outside it
    #[arg(short, long, value_name = "FOLDER")]
    output: PathBuf,
    #[command(flatten)]
    force: Force,
}

pub fn run(Args { file, output, force }: &Args) -> Result<(), Failure> {
    if output.as_os_str() == "-" {
        return Err(Failure::Usage("the output must be a folder".into()));
    }
    let bytes = files::read(file)?;
    let Stored::V2(level) = files::load(file, &bytes)? else {
        note(file, "version 1 holds no images; compile the source with --format 2");
        return Ok(());
    };
    let looks = level.looks().map_err(|fault| Failure::in_file(file, fault))?;
    let folder = ImageFolder::plan(&looks, output, "", file, *force)?;
    folder.write()?;
    match looks.images().filter(|image| image.bytes.is_none()).count() {
        _ if folder.files.is_empty() => {
            note(file, "it holds no images; see --images and --palette of compile")
        }
        0 => {}
        named => note(
            file,
            format!("{} only named", counted(named, "further image is", "further images are")),
        ),
    }
    let mut out = io::stdout().lock();
    Ok(folder
        .files
        .iter()
        .try_for_each(|file| writeln!(out, "{}", printable(&file.0.to_string_lossy())))?)
}

/// The files that a level's images are to be written as.
pub struct ImageFolder<'a> {
    files: Vec<(PathBuf, &'a [u8])>,
    input: &'a Path,
}

impl<'a> ImageFolder<'a> {
    /// Finds out whether all may be written, before any is. Each goes under `prefix`, in `folder`.
    /// `input` is the level's file.
    pub fn plan(
        looks: &Looks<'a>,
        folder: &Path,
        prefix: &str,
        input: &'a Path,
        force: Force,
    ) -> Result<Self, Failure> {
        let mut files = Vec::new();
        for (image, relative) in looks.images().zip(image_paths(looks)) {
            let Some((bytes, relative)) = image.bytes.zip(relative) else { continue };
            let path = inside(folder, &format!("{prefix}{relative}"))?;
            if path.exists() && !force.is_given && files::read(&path)? != bytes {
                return Err(Failure::Usage(format!(
                    "{}: the output would replace a different file; give another name, or --force",
                    path.display()
                )));
            }
            files.push((path, bytes));
        }
        Ok(Self { files, input })
    }

    pub fn write(&self) -> Result<(), Failure> {
        for (path, bytes) in &self.files {
            if let Some(folder) = path.parent() {
                fs::create_dir_all(folder)
                    .map_err(|error| Failure::in_file(folder, format!("cannot write: {error}")))?;
            }
            Output::new(path, Kind::Image, self.input, Force { is_given: true })?
                .write(|file| file.write_all(bytes))?;
        }
        Ok(())
    }
}

/// A link below `folder` could lead out of it, so none is followed.
fn inside(folder: &Path, relative: &str) -> Result<PathBuf, Failure> {
    let (mut path, mut parts) = (folder.to_owned(), relative.split('/').peekable());
    while let Some(part) = parts.next() {
        path.push(part);
        let Ok(kind) = fs::symlink_metadata(&path).map(|found| found.file_type()) else { continue };
        let (is_right, wanted) = if parts.peek().is_some() {
            (kind.is_dir(), "folder")
        } else {
            (kind.is_file(), "file")
        };
        if !is_right {
            let cause = if kind.is_symlink() {
                "a link, which is not followed".into()
            } else {
                format!("no ordinary {wanted}")
            };
            return Err(Failure::in_file(&path, format!("cannot write: it is {cause}")));
        }
    }
    Ok(path)
}

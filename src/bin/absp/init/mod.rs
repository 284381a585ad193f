//! `absp init`: a game's folder, with a level and what TrenchBroom needs to edit it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use crate::console::{Failure, printable};

/// Make a game's folder: a lit level, textures, and a configuration for TrenchBroom
#[derive(clap::Args)]
#[command(after_help = "Example:\n  absp init mygame")]
pub struct Args {
    /// The folder, which is made if it is not there. No file in it is replaced
    folder: PathBuf,
}

/// In these, `$GAME` stands for the game's name.
const TEXTS: [(&str, &str); 4] = [
    ("maps/start.map", include_str!("start.map")),
    ("trenchbroom/$GAME/GameConfig.cfg", include_str!("GameConfig.cfg")),
    ("trenchbroom/$GAME/CompilationProfiles.cfg", include_str!("CompilationProfiles.cfg")),
    ("trenchbroom/$GAME/absp.fgd", absp::FGD),
];

macro_rules! textures {
    ($folder:literal: $($name:literal)*) => {
        [$(($name, include_bytes!(concat!($folder, $name, ".png")).as_slice())),*]
    };
}

const DRAWN: [(&str, &[u8]); 7] = textures!("../../../../examples/textures/": "brass" "brick" "flags" "planks" "plaster" "sky" "tiles");
const TOOLS: [(&str, &[u8]); 5] = textures!("textures/": "clip" "hint" "origin" "skip" "trigger");

/// Where TrenchBroom looks for a user's games.
const GAMES: &str = if cfg!(windows) {
    r"%APPDATA%\TrenchBroom\games"
} else if cfg!(target_os = "macos") {
    "~/Library/Application Support/TrenchBroom/games"
} else {
    "~/.TrenchBroom/games"
};

pub fn run(Args { folder }: &Args) -> Result<(), Failure> {
    let whole = fs::create_dir_all(folder).and_then(|()| fs::canonicalize(folder));
    let game = game_name(&whole.map_err(|error| cannot_write(folder, &error))?);
    let texts = TEXTS.map(|(name, text)| {
        (name.replace("$GAME", &game), text.replace("$GAME", &game).into_bytes())
    });
    let textures = DRAWN
        .into_iter()
        .chain(TOOLS)
        .map(|(name, bytes)| (format!("textures/{name}.png"), bytes.into()));
    let mut lines = Vec::new();
    for (name, bytes) in texts.into_iter().chain(textures) {
        let path = folder.join(name);
        if !write_new(&path, &bytes).map_err(|error| cannot_write(&path, &error))? {
            lines.push(format!("{}: it was there, and is kept", path.display()));
        }
    }
    let configuration = folder.join("trenchbroom").join(&game);
    lines.extend([
        format!("{}: a game's folder. To edit its levels in TrenchBroom:", folder.display()),
        format!("  1. Copy the folder {} into {GAMES}", configuration.display()),
        format!("  2. In the preferences of the game {game}, set Game Path to the game's folder, and absp to this program"),
        "  3. Open maps/start.map".into(),
        "To compile it each time that it is saved, run this in the game's folder:".into(),
        "  absp compile maps/start.map --format 2 --textures textures --images all --light fast --vis fast --watch".into(),
    ]);
    Ok(lines.iter().try_for_each(|line| writeln!(io::stdout(), "{}", printable(line)))?)
}

/// It goes into a string, a comment and a path, and must not be that of a game that TrenchBroom has.
fn game_name(folder: &Path) -> String {
    let name = folder.file_name().unwrap_or_default().to_string_lossy();
    let plain =
        name.chars().map(|letter| if letter.is_ascii_alphanumeric() { letter } else { '-' });
    "absp-".chars().chain(plain).collect()
}

/// False if there is such a file already.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all)?;
    match File::create_new(path) {
        // Half a file would be kept by the next run.
        Ok(mut file) => {
            file.write_all(bytes).inspect_err(|_| drop(fs::remove_file(path))).map(|()| true)
        }
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        Err(error) => Err(error),
    }
}

fn cannot_write(path: &Path, error: &io::Error) -> Failure {
    Failure::in_file(path, format!("cannot write: {error}"))
}

//! Removes the temporary files when Ctrl-C, or a request to terminate, ends the program.

use absp::Replacement;
use std::path::{Path, PathBuf};
use std::sync::{Mutex, Once, PoisonError};
use std::{fs, io, process};

/// What a shell reports for a program that Ctrl-C has ended.
const INTERRUPTED: i32 = 130;

static TEMPORARY_FILES: Mutex<Vec<PathBuf>> = Mutex::new(Vec::new());

/// [`Replacement::begin`], with a temporary file that no interruption leaves behind.
pub fn begin(path: &Path) -> io::Result<Replacement> {
    if Replacement::target(path)?.is_none() {
        // Opening a pipe may wait for ever, which must not keep the handler from the lock.
        return Replacement::begin(path);
    }
    // Until there is such a file, signals do as they always do.
    static HANDLER: Once = Once::new();
    HANDLER.call_once(|| drop(ctrlc::set_handler(clean_up_and_exit)));

    let mut files = TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner);
    let replacement = Replacement::begin(path)?;
    files.extend(replacement.temporary_path().map(Path::to_owned));
    Ok(replacement)
}

fn clean_up_and_exit() {
    // The lock is never released, so no further file is begun.
    let files = TEMPORARY_FILES.lock().unwrap_or_else(PoisonError::into_inner);
    files.iter().for_each(|file| drop(fs::remove_file(file)));
    process::exit(INTERRUPTED);
}

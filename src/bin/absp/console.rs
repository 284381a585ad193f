//! Messages, exit codes, and keeping what files say from driving the terminal.

use absp::Severity;
use serde::Serialize;
use std::fmt::{self, Display};
use std::io::{self, Write};
use std::{path::Path, process::ExitCode};

pub enum Failure {
    /// A file could not be used. The message names it.
    Input(String),
    /// The same, when the messages are out already.
    Reported,
    Usage(String),
    /// Standard output could not be written.
    Output(io::Error),
}

impl Failure {
    pub fn in_file(path: &Path, cause: impl Display) -> Self {
        Self::Input(format!("{}: {cause}", path.display()))
    }

    pub fn report(self) -> ExitCode {
        match &self {
            // The reader has all that it wants.
            Self::Output(error) if error.kind() == io::ErrorKind::BrokenPipe => {
                return ExitCode::SUCCESS;
            }
            Self::Reported => {}
            _ => tell(&format!("{}: {self}", Severity::Error)),
        }
        ExitCode::from(if matches!(self, Self::Usage(_)) { 2 } else { 1 })
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Input(message) | Self::Usage(message) => f.write_str(message),
            Self::Output(error) => write!(f, "standard output: {error}"),
            Self::Reported => Ok(()),
        }
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Output(error)
    }
}

/// Prints a line on standard error. If that fails, there is nowhere to say so.
pub fn tell(line: &str) {
    let _ = io::stderr().write_all((printable(line) + "\n").as_bytes());
}

pub fn tell_about(severity: Severity, path: &Path, message: impl Display) {
    tell(&format!("{severity}: {}: {message}", path.display()));
}

/// Tells of the first hundred, and counts the rest.
pub fn list(severity: Severity, path: &Path, messages: &[impl Display]) {
    const MAX_LISTED: usize = 100;
    messages.iter().take(MAX_LISTED).for_each(|message| tell_about(severity, path, message));
    if messages.len() > MAX_LISTED {
        tell_about(severity, path, format!("and {} more", messages.len() - MAX_LISTED));
    }
}

/// Points out something that is no fault, such as an option that has no effect.
pub fn note(path: &Path, message: impl Display) {
    tell(&format!("note: {}: {message}", path.display()));
}

/// Control characters, and those that reorder a line.
fn drives_terminal(character: char) -> bool {
    character.is_control() || matches!(character, '\u{202A}'..='\u{202E}' | '\u{2066}'..='\u{2069}')
}

fn escaping(text: &str, escape: impl Fn(char) -> String) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if drives_terminal(character) { safe += &escape(character) } else { safe.push(character) }
    }
    safe
}

pub fn printable(text: &str) -> String {
    escaping(text, |character| character.escape_default().to_string())
}

/// Writes a value as one line. JSON itself would let some control characters through.
pub fn write_json(out: &mut impl Write, value: &impl Serialize) -> io::Result<()> {
    let json = serde_json::to_string(value)?;
    writeln!(out, "{}", escaping(&json, |character| format!("\\u{:04x}", u32::from(character))))
}

/// Such as `1 brush` or `2 brushes`.
pub fn counted(count: usize, one: &str, many: &str) -> String {
    format!("{count} {}", if count == 1 { one } else { many })
}

pub fn triple([x, y, z]: [f32; 3]) -> String {
    format!("({x}, {y}, {z})")
}

pub fn finite_number(word: &str) -> Result<f32, String> {
    word.parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| format!("expected a finite number, found {word:?}"))
}

//! The `absp` program, run as a user runs it.

mod case;
mod commands;
mod defaults;
mod failures;
mod misread;
mod other_readers;
mod output;
mod text_form;
mod v2;

use absp_test_support::records;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Stdio};
use std::{fmt, fs};

use records::{encode::packed, fixtures};

/// A folder to run in, with `tiny.absp`, `room.absp` and `courtyard.map`.
struct Desk(tempfile::TempDir);

struct Run {
    command: String,
    code: i32,
    out: String,
    err: String,
}

impl Desk {
    fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.put("tiny.absp", packed(&fixtures::tiny()));
        desk.put("room.absp", packed(&fixtures::room()));
        desk.put("courtyard.map", include_bytes!("../../examples/courtyard.map"));
        desk
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn put(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    fn get(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_absp"));
        command.args(arguments.split_whitespace()).current_dir(&self.0);
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    fn feed(&self, arguments: &str, input: &str) -> Run {
        let mut child = self.command(arguments).spawn().unwrap();
        child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        let [out, err] =
            [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Run { command: arguments.into(), code: output.status.code().unwrap(), out, err }
    }

    fn run(&self, arguments: &str) -> Run {
        self.feed(arguments, "")
    }

    /// The standard output of a run that must succeed.
    #[track_caller]
    fn succeed(&self, arguments: &str) -> String {
        let run = self.run(arguments);
        assert_eq!(run.code, 0, "{run}");
        run.out
    }

    fn transcript(&self, commands: &[&str]) -> String {
        commands.iter().map(|command| self.run(command).to_string()).collect()
    }
}

impl fmt::Display for Run {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let err: String = self.err.lines().map(|line| format!("2> {line}\n")).collect();
        writeln!(f, "$ absp {}\n{}{err}exit {}\n", self.command, self.out, self.code)
    }
}

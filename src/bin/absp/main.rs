//! The `absp` program: arguments and printing. The library does the work.

mod check;
mod compile;
mod console;
mod dump;
mod entities;
mod export;
mod extract;
mod files;
mod images;
mod info;
mod init;
mod interrupt;
mod output;
mod pack;
mod pointfile;
mod query;
mod render;
mod upgrade;

use clap::{CommandFactory, Parser, Subcommand};
use std::{io::Write, process::ExitCode};

use console::Failure;

/// Compiles levels to ABSP files, and checks, queries and shows them.
#[derive(Parser)]
#[command(name = "absp", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
}

const EXAMPLES: &str = "\
Examples:
  absp compile level.map -o level.absp
  absp compile level.map -o level.absp --format 2
  absp query level.absp ray 0 0 64 0 0 -64
  absp render level.absp -o level.png

Exit status: 0 on success, warnings included; 1 on bad input; 2 on bad usage.";

#[derive(Subcommand)]
enum Command {
    Init(init::Args),
    Compile(compile::Args),
    Check(check::Args),
    Info(info::Args),
    Entities(entities::Args),
    Query(query::Args),
    Dump(dump::Args),
    Pack(pack::Args),
    Upgrade(upgrade::Args),
    Export(export::Args),
    Extract(extract::Args),
    Render(render::Args),
    /// Print a script that completes these commands in a shell
    #[command(
        after_help = "Example:\n  absp completions bash > ~/.local/share/bash-completion/completions/absp"
    )]
    Completions {
        /// The shell to write it for
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let outcome = match Cli::parse_from(render::split_commas(std::env::args_os())).command {
        Command::Compile(args) => compile::run(&args),
        Command::Init(args) => init::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Info(args) => info::run(&args),
        Command::Entities(args) => entities::run(&args),
        Command::Query(args) => query::run(args),
        Command::Dump(args) => dump::run(&args),
        Command::Pack(args) => pack::run(&args),
        Command::Upgrade(args) => upgrade::run(&args),
        Command::Export(args) => export::run(&args),
        Command::Extract(args) => extract::run(&args),
        Command::Render(args) => render::run(&args),
        Command::Completions { shell } => completions(shell),
    };
    outcome.map_or_else(Failure::report, |()| ExitCode::SUCCESS)
}

fn completions(shell: clap_complete::Shell) -> Result<(), Failure> {
    // The generator panics when it cannot write, so it gets a buffer.
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut Cli::command(), "absp", &mut script);
    Ok(std::io::stdout().write_all(&script)?)
}

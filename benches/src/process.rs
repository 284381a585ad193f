//! What a whole run of a program costs.

use absp::format::Version;
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{fs, time::Instant};

pub struct Cost {
    /// By the clock.
    pub seconds: f64,
    pub cpu_seconds: f64,
    pub mebibytes: f64,
}

/// The error is the program's last words.
pub fn run(command: &[&OsStr]) -> Result<Cost, String> {
    // With `env_clear`, std would fork, and copying the page tables of our large heap would be timed.
    let mut timer = Command::new("time");
    timer.args(["--quiet", "-f", "%U %S %M"]).args(command);
    for (variable, _) in crate::WARM_HEAP {
        timer.env_remove(variable);
    }
    let start = Instant::now();
    let result = timer.output().expect("GNU time");
    let (seconds, messages) =
        (start.elapsed().as_secs_f64(), String::from_utf8_lossy(&result.stderr));
    if !result.status.success() {
        let output = String::from_utf8_lossy(&result.stdout);
        let mut lines = messages.lines().rev().skip(1).chain(output.lines().rev());
        let words = lines.find(|line| !line.trim().is_empty()).unwrap_or_default();
        return Err(format!("fails with {}: {words}", result.status));
    }
    let figures: Vec<f64> =
        messages.lines().last().unwrap().split(' ').map(|word| word.parse().unwrap()).collect();
    Ok(Cost { seconds, cpu_seconds: figures[0] + figures[1], mebibytes: figures[2] / 1024.0 })
}

/// The quickest of some runs. `output` is removed before each.
pub fn cost(command: &[&OsStr], output: &Path, runs: usize) -> Result<Cost, String> {
    let once = |_| {
        let _ = fs::remove_file(output);
        run(command)
    };
    Ok(quickest((0..runs).map(once).collect::<Result<Vec<_>, _>>()?))
}

pub fn quickest(costs: impl IntoIterator<Item = Cost>) -> Cost {
    costs.into_iter().min_by(|a, b| a.seconds.total_cmp(&b.seconds)).unwrap()
}

/// The program, and a folder for it to work in.
pub struct Absp {
    program: PathBuf,
    folder: tempfile::TempDir,
}

impl Absp {
    pub fn build() -> Self {
        let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("..");
        let arguments =
            ["build", "--quiet", "--release", "--features", "cli", "--target-dir", "target"];
        let status = Command::new(env!("CARGO")).args(arguments).current_dir(&root).status();
        assert!(status.unwrap().success());
        Self { program: root.join("target/release/absp"), folder: tempfile::tempdir().unwrap() }
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn write(&self, name: &str, data: impl AsRef<[u8]>) -> PathBuf {
        fs::write(self.path(name), data).unwrap();
        self.path(name)
    }

    /// Where [`compile`](Self::compile) writes.
    pub fn output(&self) -> PathBuf {
        self.path("out.absp")
    }

    pub fn compile(&self, source: &Path, version: Version, threads: usize, runs: usize) -> Cost {
        let words = format!("compile --format {version} --threads {threads} --light none");
        self.run(&words, source, &self.output(), runs)
    }

    pub fn run(&self, words: &str, input: &Path, output: &Path, runs: usize) -> Cost {
        let files = [input.as_ref(), "-o".as_ref(), output.as_ref()];
        let words = words.split(' ').map(OsStr::new).chain(files);
        let command: Vec<_> = [self.program.as_ref()].into_iter().chain(words).collect();
        cost(&command, output, runs).unwrap()
    }
}

/// Of the CPU.
pub fn seconds(program: &OsStr, options: &str, paths: &[&Path]) -> Result<f64, String> {
    let arguments =
        options.split(' ').map(OsStr::new).chain(paths.iter().map(|path| path.as_os_str()));
    let command: Vec<_> = [program].into_iter().chain(arguments).collect();
    run(&command).map(|cost| cost.cpu_seconds)
}

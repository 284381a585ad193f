//! Timing, and the rows of the table.

use absp::format::Version;
use std::{hint::black_box, path::Path, time::Instant};

const ROUNDS: usize = 9;

#[derive(Clone, Copy)]
pub enum Target {
    /// Theirs over ours is at least this.
    Faster(f64),
    /// Ours over theirs is at most this.
    Within(f64),
    /// The row is there to explain another.
    Unset,
}

pub fn seconds<T>(work: impl FnOnce() -> T) -> f64 {
    let start = Instant::now();
    let result = black_box(work());
    let elapsed = start.elapsed().as_secs_f64();
    drop(result);
    elapsed
}

/// The least time of each contender. They take turns, so that a busy moment hurts all alike.
pub fn race<const N: usize>(mut contenders: [&mut dyn FnMut() -> f64; N]) -> [f64; N] {
    (0..ROUNDS).fold([f64::MAX; N], |best, _| {
        std::array::from_fn(|index| best[index].min(contenders[index]()))
    })
}

pub fn duration(seconds: f64) -> String {
    match seconds {
        ..1e-6 => format!("{:.0} ns", seconds * 1e9),
        ..1e-3 => format!("{:.2} µs", seconds * 1e6),
        ..1.0 => format!("{:.1} ms", seconds * 1e3),
        _ => format!("{seconds:.2} s"),
    }
}

pub fn mebibytes(amount: f64) -> String {
    format!("{amount:.0} MiB")
}

pub fn name_of(path: &Path) -> String {
    format!("`{}`", path.file_stem().unwrap_or_default().display())
}

pub fn heading(version: Version) {
    println!(
        "\nVersion {version}\n\n| Work | Ours | Compared with | Theirs | Result | Target | Met |\n|---|---|---|---|---|---|---|"
    );
}

pub fn row(
    work: &str,
    beside: &str,
    [ours, theirs]: [f64; 2],
    unit: fn(f64) -> String,
    target: Target,
) {
    let (result, goal, is_met) = match target {
        Target::Faster(least) => (
            format!("{:.2}x as fast", theirs / ours),
            format!("{least}x or more"),
            theirs / ours >= least,
        ),
        Target::Within(most) => (
            format!("{:.2}x as much", ours / theirs),
            format!("{most}x or less"),
            ours / theirs <= most,
        ),
        Target::Unset => {
            let (ratio, ours, theirs) = (theirs / ours, unit(ours), unit(theirs));
            return println!("| {work} | {ours} | {beside} | {theirs} | {ratio:.2}x as fast | | |");
        }
    };
    println!(
        "| {work} | {} | {beside} | {} | {result} | {goal} | {} |",
        unit(ours),
        unit(theirs),
        if is_met { "yes" } else { "**no**" }
    );
}

pub fn row_without_peer(work: &str, ours: &str, beside: &str, reason: &str) {
    println!("| {work} | {ours} | {beside} | {reason} | | | |");
}

/// Seconds for each question.
pub fn each<Q: Copy, A>(questions: &[Q], mut ask: impl FnMut(Q) -> A) -> impl FnMut() -> f64 {
    move || {
        seconds(|| questions.iter().for_each(|&question| drop(black_box(ask(question)))))
            / questions.len() as f64
    }
}

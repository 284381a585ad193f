//! The second half of compiling: from the surface to a tree.
//!
//! Version 1 stores no planes. A reader derives each from a polygon whose corners were rounded to
//! `f32`, so a small face can give a plane that is far from its own. Three habits keep the file
//! right all the same:
//!
//! - Space is always divided by the plane that a reader will derive. Where a face would give a
//!   poor one, a large undrawn triangle splits in its stead.
//! - A face that is not needed to tell solid from empty is *decor*. It is hung where all the
//!   leaves below it are of one kind, so its plane decides nothing.
//! - A leaf is labelled by asking the source. One that is thin enough to have slipped between the
//!   faces is checked against them, and divided if need be.

mod choose;
mod draft;
mod emit;
mod label;
mod near;
mod step;
mod tips;

use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::CompileError;
use super::geometry::Cell;
use super::surface::{Fragments, Level};
use crate::Map;
use crate::format::{Material, Polygon};
use draft::{Branch, Draft, Slot};
use step::{Job, Step};

/// The tree is cut into about this many tasks, whatever the number of threads.
const TASKS: usize = 128;
const LEAST_TASK: usize = 64;
/// The empty margin round the level, as a share of its size. A leaf that reaches past it also
/// reaches into it, and so gets the label of the outside.
const MARGIN: f64 = 0.01;
/// More nodes than this could not each have a polygon in 2 GiB.
const MAX_NODES: usize = 2 * (i32::MAX as usize / size_of::<Polygon>());

pub(super) fn build(
    level: &Level,
    fragments: Fragments,
    materials: &[Material],
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Map<'static>, CompileError> {
    let task_size = LEAST_TASK.max(fragments.len() / TASKS);
    let cell = Cell::from_box(&level.bounds.grown(MARGIN * level.scale.size));
    let nodes_made = AtomicUsize::new(0);
    let mut draft = Draft::default();

    // The top of the tree grows a row at a time, until what hangs below it is small.
    let mut row = vec![(Slot::Root, Job::root(cell, fragments))];
    let mut tasks = Vec::new();
    while !row.is_empty() {
        let steps: Vec<_> =
            row.into_par_iter().map(|(slot, job)| (slot, job.step(level))).collect();
        row = Vec::new();
        for (slot, step) in steps {
            for (slot, job) in record(&mut draft, slot, step) {
                if job.len() > task_size { &mut row } else { &mut tasks }.push((slot, job));
            }
        }
        // Each fragment that waits will need a node, or is a piece of a wall that has one.
        if row.iter().chain(&tasks).map(|(_, job)| job.len()).sum::<usize>() > 2 * MAX_NODES {
            return Err(CompileError::TooLarge);
        }
    }

    let total: usize = tasks.iter().map(|(_, job)| job.len() + 1).sum();
    let done = AtomicUsize::new(0);
    let subtrees = tasks.into_par_iter().with_max_len(1).map(|(slot, job)| {
        let size = job.len() + 1;
        let subtree = grow(job, level, &nodes_made)?;
        progress((done.fetch_add(size, Relaxed) + size) as f32 / total as f32);
        Ok((slot, subtree))
    });
    draft.graft(subtrees.collect::<Result<_, CompileError>>()?);
    emit::emit(draft, level, materials)
}

fn grow(job: Job, level: &Level, nodes_made: &AtomicUsize) -> Result<Draft, CompileError> {
    const STEPS_PER_CHECK: usize = 1024;
    let mut draft = Draft::default();
    let mut pending = vec![(Slot::Root, job)];
    let mut counted = 0;
    while let Some((slot, job)) = pending.pop() {
        pending.extend(record(&mut draft, slot, job.step(level)));
        let uncounted = draft.nodes.len() - counted;
        if uncounted >= STEPS_PER_CHECK || pending.is_empty() {
            counted += uncounted;
            if nodes_made.fetch_add(uncounted, Relaxed) + uncounted > MAX_NODES {
                return Err(CompileError::TooLarge);
            }
        }
    }
    Ok(draft)
}

/// Puts a step's result in its slot, and returns the jobs that it leaves.
fn record(draft: &mut Draft, slot: Slot, step: Step) -> impl Iterator<Item = (Slot, Job)> + use<> {
    let children = match step {
        Step::Leaf(label) => {
            draft.set(slot, Branch::Leaf(label));
            None
        }
        Step::Node(splitter, jobs) => Some(draft.add(slot, splitter).into_iter().zip(jobs)),
    };
    children.into_iter().flatten()
}

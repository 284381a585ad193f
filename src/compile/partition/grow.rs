//! Grows a tree on all threads, to the same result on any number of them.

use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::draft::{Branch, Draft, Parent};
use super::leaf::Label;
use crate::compile::report::CompileError;

/// The tree is cut into about this many tasks. The number is fixed so that the output does not
/// depend on the threads.
const TASKS: usize = 128;
const LEAST_TASK: usize = 64;

/// A subtree that is yet to be built.
pub trait Job: Sized + Send {
    /// What the emitter keeps at a node.
    type Node: Send;
    type Context<'a>: Sync;
    /// More nodes than this could not be stored.
    const MAX_NODES: usize;

    /// How many fragments wait in it.
    fn len(&self) -> usize;
    fn step(self, context: &Self::Context<'_>) -> Step<Self>;
}

pub enum Step<J: Job> {
    Leaf(Label),
    /// With the jobs in front of it and behind it.
    Node(J::Node, [J; 2]),
}

/// `progress` is told how much is done, from 0 to 1.
pub fn grow<J: Job>(
    root: J,
    context: &J::Context<'_>,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<Draft<J::Node>, CompileError> {
    let task_size = LEAST_TASK.max(root.len() / TASKS);
    let mut draft = Draft::default();

    // The top of the tree grows a row at a time, until what hangs below it is small.
    let (mut row, mut tasks) = (vec![(Parent::None, root)], Vec::new());
    while !row.is_empty() {
        let steps: Vec<_> =
            row.into_par_iter().map(|(parent, job)| (parent, job.step(context))).collect();
        row = Vec::new();
        for (parent, step) in steps {
            for (parent, job) in attach(&mut draft, parent, step) {
                if job.len() > task_size { &mut row } else { &mut tasks }.push((parent, job));
            }
        }
        // Each fragment that waits will need a node, or is a piece of a wall that has one.
        if row.iter().chain(&tasks).map(|(_, job)| job.len()).sum::<usize>() > 2 * J::MAX_NODES {
            return Err(CompileError::TooLarge);
        }
    }

    let total: usize = tasks.iter().map(|(_, job)| job.len() + 1).sum();
    let (done, nodes_made) = (AtomicUsize::new(0), AtomicUsize::new(0));
    let subtrees = tasks.into_par_iter().with_max_len(1).map(|(parent, job)| {
        let size = job.len() + 1;
        let subtree = grow_on_one_thread(job, context, &nodes_made)?;
        progress((done.fetch_add(size, Relaxed) + size) as f32 / total as f32);
        Ok((parent, subtree))
    });
    draft.graft(subtrees.collect::<Result<_, CompileError>>()?);
    Ok(draft)
}

fn grow_on_one_thread<J: Job>(
    job: J,
    context: &J::Context<'_>,
    nodes_made: &AtomicUsize,
) -> Result<Draft<J::Node>, CompileError> {
    const STEPS_PER_CHECK: usize = 1024;
    let mut draft = Draft::default();
    let mut pending = vec![(Parent::None, job)];
    let mut counted = 0;
    while let Some((parent, job)) = pending.pop() {
        pending.extend(attach(&mut draft, parent, job.step(context)));
        let uncounted = draft.nodes.len() - counted;
        if uncounted >= STEPS_PER_CHECK || pending.is_empty() {
            counted += uncounted;
            if nodes_made.fetch_add(uncounted, Relaxed) + uncounted > J::MAX_NODES {
                return Err(CompileError::TooLarge);
            }
        }
    }
    Ok(draft)
}

/// Puts a step's result under its parent, and returns the jobs that it leaves.
fn attach<J: Job>(
    draft: &mut Draft<J::Node>,
    parent: Parent,
    step: Step<J>,
) -> impl Iterator<Item = (Parent, J)> + use<J> {
    let children = match step {
        Step::Leaf(label) => {
            draft.set(parent, Branch::Leaf(label));
            None
        }
        Step::Node(node, jobs) => Some(draft.add(parent, node).into_iter().zip(jobs)),
    };
    children.into_iter().flatten()
}

//! Finds the clusters that can be seen through one gate.
//!
//! The classic portal flow follows every chain of portals, and can take exponential time. This one
//! keeps a single state for each gate that it reaches: a window in the source, and one in that gate,
//! which between them hold every line found so far. A second chain to the same gate only widens the
//! two windows, and the gate is passed again if they grew. They can grow only so often, so the time
//! is polynomial.

use glam::Vec3;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::beam::{Beam, Clipper, Opening};
use super::row::Row;
use super::window::{Frame, Window};
use crate::compile::tolerance::WINDOW_ROUNDING;
use crate::compile::v2::space::{Gate, Space};

/// What every flow reads.
pub struct Portals<'a> {
    pub space: &'a Space,
    pub frames: Vec<Frame>,
    /// For each gate whose own flow has ended, what can be seen through it.
    pub finished: Vec<Option<Row>>,
}

/// How far the flow has got with a gate.
#[derive(Clone, Copy)]
enum Status {
    Unmet,
    /// No line goes through the source and then this gate.
    RuledOut,
    /// An index into the states.
    Met(u32),
}

struct State {
    /// The windows in the source and in this gate. None until a line is found.
    windows: Option<[Window; 2]>,
    /// Whether some of this gate is behind the source, and some of the source in front of it.
    is_astride: [bool; 2],
    is_queued: bool,
}

struct Flow<'a> {
    portals: &'a Portals<'a>,
    source: Gate,
    statuses: Vec<Status>,
    states: Vec<State>,
    /// Nearest first, so that most gates have all of their lines before they are passed.
    queue: BinaryHeap<Reverse<(u32, Gate)>>,
    seen: Row,
    clipper: Clipper,
}

impl Portals<'_> {
    /// Follows lines of sight through `source`.
    pub fn flow(&self, source: Gate) -> Row {
        let mut flow = Flow::new(self, source);
        let whole = self.frame(source).whole;
        flow.pass_on(source, None, &self.opening(source, whole));
        while let Some(Reverse((_, gate))) = flow.queue.pop() {
            flow.pass(gate);
        }
        flow.seen
    }

    /// Goes through every gate that faces away from `source` and is in front of it.
    pub fn flood(&self, source: Gate) -> Row {
        let (mut flow, mut pending) = (Flow::new(self, source), vec![source]);
        while let Some(gate) = pending.pop() {
            let leaf = self.space.leaf_after(gate);
            if gate == source || !flow.seen.has(leaf) {
                flow.seen.add(leaf);
                pending.extend(
                    self.space.leaves[leaf]
                        .exits
                        .iter()
                        .filter(|&&exit| flow.state_of(exit).is_some()),
                );
            }
        }
        flow.seen
    }

    fn frame(&self, gate: Gate) -> &Frame {
        &self.frames[gate.portal()]
    }

    #[inline]
    fn opening(&self, gate: Gate, window: Window) -> Opening<'_> {
        let frame = self.frame(gate);
        Opening { frame, window, corners: frame.corners(&window), normal: self.normal(gate) }
    }

    fn normal(&self, gate: Gate) -> Vec3 {
        self.space.plane(gate).normal.as_vec3()
    }
}

impl<'a> Flow<'a> {
    fn new(portals: &'a Portals<'a>, source: Gate) -> Self {
        let mut seen = Row::empty(portals.space.leaves.len());
        seen.add(portals.space.leaf_after(source));
        let statuses = vec![Status::Unmet; portals.finished.len()];
        Self {
            portals,
            source,
            statuses,
            states: Vec::new(),
            queue: BinaryHeap::new(),
            seen,
            clipper: Clipper::default(),
        }
    }

    /// None if the gate is ruled out.
    #[inline]
    fn state_of(&mut self, gate: Gate) -> Option<usize> {
        if let Status::Unmet = self.statuses[gate.index()] {
            self.statuses[gate.index()] = self.meet(gate).map_or(Status::RuledOut, |state| {
                self.states.push(state);
                Status::Met(self.states.len() as u32 - 1)
            });
        }
        if let Status::Met(index) = self.statuses[gate.index()] {
            Some(index as usize)
        } else {
            None
        }
    }

    fn meet(&self, gate: Gate) -> Option<State> {
        let (Portals { space, finished, .. }, source) = (self.portals, self.source);
        // A line through the source and then this gate is also one the other way.
        let home = space.leaf_before(source);
        if finished[gate.reversed().index()].as_ref().is_some_and(|row| !row.has(home)) {
            return None;
        }
        // In binary64, so that a cluster of any thinness has its far side in front of its near one.
        let slack = space.tolerances.spent_plane;
        let ahead = space.plane(source).range_over(space.winding(gate).points());
        let behind = space.plane(gate.reversed()).range_over(space.winding(source).points());
        let is_astride = [ahead.0 < -slack, behind.0 < -slack];
        (ahead.1 > slack && behind.1 > slack).then_some(State {
            windows: None,
            is_astride,
            is_queued: false,
        })
    }

    fn pass(&mut self, gate: Gate) {
        let portals = self.portals;
        let Some(index) = self.state_of(gate) else { return };
        self.states[index].is_queued = false;
        let Some([in_source, in_gate]) = self.states[index].windows else { return };
        if portals.finished[gate.index()].as_ref().is_some_and(|row| self.seen.has_all(row)) {
            return;
        }
        self.pass_on(gate, Some(in_gate), &portals.opening(self.source, in_source));
    }

    /// Carries the lines through `source` and a `window` of `gate` to the far sides of the next
    /// cluster. The source's own gate has no second window.
    fn pass_on(&mut self, gate: Gate, window: Option<Window>, source: &Opening<'_>) {
        let Portals { space, finished, .. } = self.portals;
        let mut beam = None;
        for &exit in &space.leaves[space.leaf_after(gate)].exits {
            let next = space.leaf_after(exit);
            // No line leaves a convex cluster by the side that it came in at.
            if space.portals[exit.portal()].node == space.portals[gate.portal()].node
                || finished[gate.index()].as_ref().is_some_and(|row| !row.has(next))
            {
                continue;
            }
            let Some(index) = self.state_of(exit) else { continue };
            let (frame, state, clipper) =
                (self.portals.frame(exit), &mut self.states[index], &mut self.clipper);
            if state
                .windows
                .is_some_and(|[a, b]| b.covers(&frame.whole) && a.covers(&source.window))
            {
                continue;
            }

            clipper.load(frame.outline.iter().copied());
            if let Some(window) = window {
                let beam = beam
                    .get_or_insert_with(|| Beam::new(source, &self.portals.opening(gate, window)));
                if !beam.clip(clipper) {
                    continue;
                }
            }
            let distance = WINDOW_ROUNDING - source.normal.dot(source.frame.origin);
            if state.is_astride[0] && !clipper.keep_behind(-source.normal, distance) {
                continue;
            }
            let (in_exit, mut in_source) = (frame.window_round(clipper.points()), source.window);
            if state.is_astride[1] {
                let normal = self.portals.normal(exit);
                clipper.load((0..8).map(|corner| source.corners.get(corner)));
                if !clipper.keep_behind(normal, normal.dot(frame.origin) + WINDOW_ROUNDING) {
                    continue;
                }
                in_source = source.frame.window_round(clipper.points());
            }

            let has_grown = match &mut state.windows {
                Some([a, b]) => source.frame.grow(a, &in_source) | frame.grow(b, &in_exit),
                none => none.replace([in_source, in_exit]).is_none(),
            };
            self.seen.add(next);
            if has_grown && !std::mem::replace(&mut state.is_queued, true) {
                // A positive float sorts as its bits do.
                let distance = frame.origin.distance_squared(source.frame.origin);
                self.queue.push(Reverse((distance.to_bits(), exit)));
            }
        }
    }
}

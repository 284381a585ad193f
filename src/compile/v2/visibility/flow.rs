//! Finds the clusters that can be seen through one half-portal.
//!
//! The classic portal flow follows every chain of portals, and can take exponential time. This one
//! keeps a single state for each half-portal that it reaches: a window in the source, and one in that half-portal,
//! which between them hold every line found so far. A second chain to the same half-portal only widens the
//! two windows, and the half-portal is passed again if they grew. They can grow only so often, so the time
//! is polynomial.

use glam::Vec3;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::beam::{Beam, Clipper, Opening};
use super::row::Row;
use super::window::{Frame, Window};
use crate::compile::tolerance::WINDOW_ROUNDING;
use crate::compile::v2::space::{HalfPortal, Space};

/// What every flow reads.
pub struct Portals<'a> {
    pub space: &'a Space,
    pub frames: Vec<Frame>,
    /// For each half-portal whose own flow has ended, what can be seen through it.
    pub finished: Vec<Option<Row>>,
}

/// How far the flow has got with a half-portal.
#[derive(Clone, Copy)]
enum Status {
    Unmet,
    /// No line goes through the source and then this half-portal.
    RuledOut,
    /// An index into the states.
    Met(u32),
}

struct State {
    /// The windows in the source and in this half-portal. None until a line is found.
    windows: Option<[Window; 2]>,
    /// Whether some of this half-portal is behind the source, and some of the source in front of it.
    is_astride: [bool; 2],
    is_queued: bool,
}

struct Flow<'a> {
    portals: &'a Portals<'a>,
    source: HalfPortal,
    statuses: Vec<Status>,
    states: Vec<State>,
    /// Nearest first, so that most half-portals have all of their lines before they are passed.
    queue: BinaryHeap<Reverse<(u32, HalfPortal)>>,
    seen: Row,
    clipper: Clipper,
}

impl Portals<'_> {
    /// Follows lines of sight through `source`.
    pub fn flow(&self, source: HalfPortal) -> Row {
        let mut flow = Flow::new(self, source);
        let whole = self.frame(source).whole;
        flow.pass_on(source, None, &self.opening(source, whole));
        while let Some(Reverse((_, half))) = flow.queue.pop() {
            flow.pass(half);
        }
        flow.seen
    }

    /// Goes through every half-portal that faces away from `source` and is in front of it.
    pub fn flood(&self, source: HalfPortal) -> Row {
        let (mut flow, mut pending) = (Flow::new(self, source), vec![source]);
        while let Some(half) = pending.pop() {
            let leaf = self.space.leaf_after(half);
            if half == source || !flow.seen.has(leaf) {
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

    fn frame(&self, half: HalfPortal) -> &Frame {
        &self.frames[half.portal()]
    }

    #[inline]
    fn opening(&self, half: HalfPortal, window: Window) -> Opening<'_> {
        let frame = self.frame(half);
        Opening { frame, window, corners: frame.corners(&window), normal: self.normal(half) }
    }

    fn normal(&self, half: HalfPortal) -> Vec3 {
        self.space.plane(half).normal.as_vec3()
    }
}

impl<'a> Flow<'a> {
    fn new(portals: &'a Portals<'a>, source: HalfPortal) -> Self {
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

    /// None if the half-portal is ruled out.
    #[inline]
    fn state_of(&mut self, half: HalfPortal) -> Option<usize> {
        if let Status::Unmet = self.statuses[half.index()] {
            self.statuses[half.index()] = self.meet(half).map_or(Status::RuledOut, |state| {
                self.states.push(state);
                Status::Met(self.states.len() as u32 - 1)
            });
        }
        if let Status::Met(index) = self.statuses[half.index()] {
            Some(index as usize)
        } else {
            None
        }
    }

    fn meet(&self, half: HalfPortal) -> Option<State> {
        let (Portals { space, finished, .. }, source) = (self.portals, self.source);
        // A line through the source and then this half-portal is also one the other way.
        let home = space.leaf_before(source);
        if finished[half.reversed().index()].as_ref().is_some_and(|row| !row.has(home)) {
            return None;
        }
        // In binary64, so that a cluster of any thinness has its far side in front of its near one.
        let slack = space.tolerances.spent_plane;
        let ahead = space.plane(source).range_over(space.winding(half).points());
        let behind = space.plane(half.reversed()).range_over(space.winding(source).points());
        let is_astride = [ahead.0 < -slack, behind.0 < -slack];
        (ahead.1 > slack && behind.1 > slack).then_some(State {
            windows: None,
            is_astride,
            is_queued: false,
        })
    }

    fn pass(&mut self, half: HalfPortal) {
        let portals = self.portals;
        let Some(index) = self.state_of(half) else { return };
        self.states[index].is_queued = false;
        let Some([in_source, in_half]) = self.states[index].windows else { return };
        if portals.finished[half.index()].as_ref().is_some_and(|row| self.seen.has_all(row)) {
            return;
        }
        self.pass_on(half, Some(in_half), &portals.opening(self.source, in_source));
    }

    /// Carries the lines through `source` and a `window` of `half` to the far sides of the next
    /// cluster. The source's own half-portal has no second window.
    fn pass_on(&mut self, half: HalfPortal, window: Option<Window>, source: &Opening<'_>) {
        let Portals { space, finished, .. } = self.portals;
        let mut beam = None;
        for &exit in &space.leaves[space.leaf_after(half)].exits {
            let next = space.leaf_after(exit);
            // No line leaves a convex cluster by the side that it came in at.
            if space.portals[exit.portal()].node == space.portals[half.portal()].node
                || finished[half.index()].as_ref().is_some_and(|row| !row.has(next))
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
                    .get_or_insert_with(|| Beam::new(source, &self.portals.opening(half, window)));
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

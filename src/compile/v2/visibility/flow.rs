//! Finds the clusters that can be seen through one half-portal.
//!
//! The classic portal flow follows every chain of portals, and can take exponential time. This one
//! keeps a single state for each half-portal that it reaches: a window in the source, and one in that half-portal,
//! which between them hold every line found so far. A second chain to the same half-portal only widens the
//! two windows, and the half-portal is passed again if they grew. They can grow only so often, so the time
//! is polynomial.

use glam::{DVec3, Vec3};
use rayon::prelude::*;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::beam::{Beam, Clipper, Opening};
use super::row::Row;
use super::window::{Frame, Window};
use crate::compile::geometry::Plane;
use crate::compile::tolerance::WINDOW_ROUNDING;
use crate::compile::v2::space::{HalfPortal, Leaf, Portal, Space};

/// What every flow reads.
pub struct Portals<'a> {
    space: &'a Space,
    frames: Vec<Frame>,
    /// For each half-portal, what may be seen through it: at first by its flood, and then by its flow.
    pub rows: Vec<Row>,
    /// For each cluster, its exits and where they lead. A flood reads little else.
    neighbours: Vec<Vec<(HalfPortal, u32)>>,
    /// The centre and the plane of each half-portal.
    places: Vec<(DVec3, Plane)>,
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
    /// The clusters that may be visible, and are not yet known to be.
    wanted: Row,
    clipper: Clipper,
    /// How many times a half-portal has been cut down by a beam.
    steps: u64,
}

impl<'a> Portals<'a> {
    /// Floods through each half-portal.
    pub fn new(space: &'a Space) -> Self {
        let frame = |portal: &Portal| {
            Frame::new(
                &portal.winding,
                space.nodes[portal.node].plane.normal,
                space.tolerances.size,
            )
        };
        let neighbours = |leaf: &Leaf| {
            leaf.exits.iter().map(|&exit| (exit, space.leaf_after(exit) as u32)).collect()
        };
        let mut portals = Self {
            space,
            frames: space.portals.par_iter().map(frame).collect(),
            rows: Vec::new(),
            places: space
                .half_portals()
                .map(|half| (space.winding(half).centre(), space.plane(half)))
                .collect(),
            neighbours: space.leaves.iter().map(neighbours).collect(),
        };
        let all: Vec<_> = space.half_portals().collect();
        portals.rows = all.into_par_iter().map(|half| portals.flood(half)).collect();
        portals
    }

    /// Follows lines of sight through `source`, and says how many steps that took. It does not look for
    /// what its cluster is `known` to see, and after `most_steps` takes all that is left as visible.
    pub fn flow(&self, source: HalfPortal, known: &Row, most_steps: u64) -> (Row, u64) {
        let mut flow = Flow::new(self, source, known);
        let whole = self.frame(source).whole;
        flow.pass_on(source, None, &self.opening(source, whole));
        while flow.steps < most_steps
            && let Some(Reverse((_, half))) = flow.queue.pop()
        {
            flow.pass(half);
        }
        for Reverse((_, half)) in flow.queue {
            flow.wanted.remove_all(&self.rows[half.index()]);
        }
        let mut row = self.rows[source.index()].clone();
        row.remove_all(&flow.wanted);
        (row, flow.steps)
    }

    /// Goes through every half-portal that faces away from `source` and is in front of it.
    fn flood(&self, source: HalfPortal) -> Row {
        let mut pending = vec![self.space.leaf_after(source)];
        let mut seen = Row::empty(self.space.leaves.len());
        seen.add(pending[0]);
        let ((centre, plane), slack) =
            (self.places[source.index()], self.space.tolerances.spent_plane);
        // The centres settle most, and are far quicker to read than the corners.
        let leads_on = |exit: HalfPortal| {
            let (own_centre, own_plane) = &self.places[exit.index()];
            plane.signed_distance(*own_centre) > slack && own_plane.signed_distance(centre) < -slack
                || self.meet(source, exit).is_some()
        };
        while let Some(leaf) = pending.pop() {
            for &(exit, next) in &self.neighbours[leaf] {
                if !seen.has(next as usize) && leads_on(exit) {
                    seen.add(next as usize);
                    pending.push(next as usize);
                }
            }
        }
        seen
    }

    /// None if no line goes through `source` and then `half`.
    fn meet(&self, source: HalfPortal, half: HalfPortal) -> Option<State> {
        let Self { space, rows, .. } = self;
        // A line through the source and then this half-portal is also one the other way.
        let home = space.leaf_before(source);
        if rows.get(half.reversed().index()).is_some_and(|row| !row.has(home)) {
            return None;
        }
        // In binary64, so that a cluster of any thinness has its far side in front of its near one.
        let slack = space.tolerances.spent_plane;
        let reach = |from: HalfPortal, to| {
            Some(space.plane(from).range_over(space.winding(to).points()))
                .filter(|range| range.1 > slack)
        };
        let is_astride =
            [reach(source, half)?.0 < -slack, reach(half.reversed(), source)?.0 < -slack];
        Some(State { windows: None, is_astride, is_queued: false })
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
        self.places[half.index()].1.normal.as_vec3()
    }
}

impl<'a> Flow<'a> {
    fn new(portals: &'a Portals<'a>, source: HalfPortal, known: &Row) -> Self {
        let mut wanted = portals.rows[source.index()].clone();
        wanted.remove_all(known);
        wanted.remove(portals.space.leaf_after(source));
        let statuses = vec![Status::Unmet; portals.rows.len()];
        Self {
            portals,
            source,
            statuses,
            states: Vec::new(),
            queue: BinaryHeap::new(),
            wanted,
            clipper: Clipper::default(),
            steps: 0,
        }
    }

    /// None if the half-portal is ruled out.
    #[inline]
    fn state_of(&mut self, half: HalfPortal) -> Option<usize> {
        if let Status::Unmet = self.statuses[half.index()] {
            self.statuses[half.index()] =
                self.portals.meet(self.source, half).map_or(Status::RuledOut, |state| {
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

    fn pass(&mut self, half: HalfPortal) {
        let portals = self.portals;
        let Some(index) = self.state_of(half) else { return };
        self.states[index].is_queued = false;
        let Some([in_source, in_half]) = self.states[index].windows else { return };
        if !portals.rows[half.index()].meets(&self.wanted) {
            return;
        }
        self.pass_on(half, Some(in_half), &portals.opening(self.source, in_source));
    }

    /// Carries the lines through `source` and a `window` of `half` to the far sides of the next
    /// cluster. The source's own half-portal has no second window.
    fn pass_on(&mut self, half: HalfPortal, window: Option<Window>, source: &Opening<'_>) {
        let Portals { space, rows, neighbours, .. } = self.portals;
        let mut beam = None;
        for &(exit, next) in &neighbours[space.leaf_after(half)] {
            let next = next as usize;
            // No line leaves a convex cluster by the side that it came in at.
            let turns_back =
                || space.portals[exit.portal()].node == space.portals[half.portal()].node;
            if !rows[half.index()].has(next)
                || !rows[self.source.index()].has(next)
                || turns_back()
                || !rows[exit.index()].meets(&self.wanted)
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

            self.steps += 1;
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
            self.wanted.remove(next);
            if has_grown && !std::mem::replace(&mut state.is_queued, true) {
                // A positive float sorts as its bits do.
                let distance = frame.origin.distance_squared(source.frame.origin);
                self.queue.push(Reverse((distance.to_bits(), exit)));
            }
        }
    }
}

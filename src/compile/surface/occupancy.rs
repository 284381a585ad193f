//! Point-in-solid tests against the source itself, so that no lost sliver of a face can flip a leaf.

use glam::DVec3;
use std::cell::Cell;

use super::shells::Shells;
use crate::compile::geometry::{Aabb, Bvh, HalfSpaces};
use crate::compile::tolerance::Tolerances;
use crate::format::ContentFlags;

/// Three directions square to each other, and in no plane that editors favour. One crosses any crack.
const ACROSS: [DVec3; 3] = [
    DVec3::new(2.0 / 7.0, 3.0 / 7.0, 6.0 / 7.0),
    DVec3::new(3.0 / 7.0, -6.0 / 7.0, 2.0 / 7.0),
    DVec3::new(6.0 / 7.0, 2.0 / 7.0, -3.0 / 7.0),
];

/// The space behind some planes.
#[derive(Clone)]
pub struct Convex {
    pub planes: HalfSpaces,
    pub bounds: Aabb,
    pub contents: ContentFlags,
}

/// All that has an inside. Each set of shells has one kind of contents.
pub struct Volumes {
    pub convex: Vec<Convex>,
    pub shells: Vec<Shells>,
}

impl From<Vec<Convex>> for Volumes {
    fn from(convex: Vec<Convex>) -> Self {
        Self { convex, shells: Vec::new() }
    }
}

impl Volumes {
    fn contents_of_shells(&self) -> ContentFlags {
        self.shells.iter().fold(ContentFlags::NONE, |all, shells| all | shells.contents())
    }
}

/// A point has the contents of every volume that holds it.
pub struct Occupancy {
    volumes: Volumes,
    index: Bvh,
    /// Every kind that any volume has. A search can stop when it has found them all.
    all_kinds: ContentFlags,
    tolerances: Tolerances,
}

impl Occupancy {
    pub fn new(volumes: Volumes, tolerances: Tolerances) -> Self {
        let index = Bvh::new(volumes.convex.iter().map(|convex| convex.bounds));
        let all_kinds = volumes
            .convex
            .iter()
            .fold(volumes.contents_of_shells(), |all, convex| all | convex.contents);
        Self { volumes, index, all_kinds, tolerances }
    }

    /// A hairline crack between two volumes may have had its walls removed, and counts as filled.
    pub fn contents_at(&self, point: DVec3) -> ContentFlags {
        let (found, touched) = self.exactly_at(point);
        let Volumes { convex, shells } = &self.volumes;
        let may_be_crack = found != self.all_kinds
            && convex.len() + shells.iter().map(Shells::len).sum::<usize>() > 1
            && (touched > 1
                || shells.iter().any(|shells| shells.touches(point, self.tolerances.fringe)));
        if !may_be_crack {
            return found;
        }
        // If both sides have something that the point lacks, a mask of the two could leak here.
        let filling = |across: DVec3| {
            let step = across * self.tolerances.probe;
            let lacked =
                |side| Some(self.exactly_at(side).0 - found).filter(|kinds| !kinds.is_empty());
            let (ahead, behind) = (lacked(point + step)?, lacked(point - step)?);
            Some(if ahead.intersects(behind) { ahead & behind } else { ahead })
        };
        found | ACROSS.into_iter().find_map(filling).unwrap_or_default()
    }

    /// The contents of a convex region with these corners, if convex volumes hold it whole and no
    /// other volume can add to them. No wall in such a region matters.
    pub fn throughout(&self, corners: impl Iterator<Item = DVec3> + Clone) -> Option<ContentFlags> {
        let (held, region) = (Cell::new(ContentFlags::NONE), Aabb::of_points(corners.clone()));
        let may_hold = |bounds: &Aabb| held.get() != self.all_kinds && bounds.contains(&region);
        self.index.search(may_hold, |number| {
            let Convex { planes, contents, .. } = &self.volumes.convex[number];
            if planes.hold(corners.clone(), 0.0) {
                held.set(held.get() | *contents);
            }
        });
        let held = Some(held.get()).filter(|held| !held.is_empty())?;
        let mut near = self.volumes.contents_of_shells();
        if held != self.all_kinds {
            self.index.overlapping(&region, |number| near |= self.volumes.convex[number].contents);
        }
        held.contains(near).then_some(held)
    }

    /// The contents at a point, and how many convex volumes hold it or all but touch it.
    fn exactly_at(&self, point: DVec3) -> (ContentFlags, usize) {
        let (found, mut touched) = (Cell::new(ContentFlags::NONE), 0);
        let epsilon = self.tolerances.epsilon;
        let region = Aabb::at(point).grown(epsilon);
        let may_matter = |bounds: &Aabb| found.get() != self.all_kinds && bounds.overlaps(&region);
        self.index.search(may_matter, |number| {
            let Convex { planes, contents, .. } = &self.volumes.convex[number];
            let is_within = |reach| planes.hold([point].into_iter(), reach);
            if is_within(epsilon) {
                touched += 1;
                if is_within(0.0) {
                    found.set(found.get() | *contents);
                }
            }
        });
        for shells in &self.volumes.shells {
            if !found.get().contains(shells.contents())
                && shells.is_solid(shells.winding_numbers(point, |_, _| true))
            {
                found.set(found.get() | shells.contents());
            }
        }
        (found.get(), touched)
    }
}

//! The brushes and the closed meshes that seal a level or block sight.

use super::bury::Burial;
use super::fragment::Fragment;
use super::mesh_structure;
use super::occupancy::{Convex, Volumes};
use super::planes::Planes;
use super::polyhedron::OPAQUE;
use super::shells::{Kind, Shells};
use super::soup::{Facet, Soup};
use crate::compile::geometry::{Aabb, Cell, HalfSpaces, Winding};
use crate::format::ContentFlags;
use crate::scene::{MeshRole, Warning};
use rayon::prelude::*;

/// What a brush does as structure.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Structural {
    /// It seals the level, and blocks sight.
    Opaque,
    /// It seals, and is seen through.
    Grate,
    /// It blocks sight, and lets the outside in.
    Curtain,
}

impl Structural {
    /// Whether it does all that `other` does.
    pub fn includes(self, other: Self) -> bool {
        self == Self::Opaque || self == other
    }
}

#[derive(Default)]
pub struct Structure {
    pub brushes: Vec<(Structural, Convex)>,
    pub walls: Vec<(Structural, Fragment)>,
    pub hints: Vec<Fragment>,
    shells: Vec<Shells>,
}

impl Structure {
    /// In the tree that the outside is flooded through, a grate has this alone.
    pub const GRATE: ContentFlags = ContentFlags::WINDOW;

    pub fn is_empty(&self) -> bool {
        self.brushes.is_empty() && self.shells.is_empty()
    }

    pub fn has_facet(&self, facet: &Facet) -> bool {
        self.shells.iter().any(|shells| shells.shell_of(facet).is_some())
    }

    /// Walls round an open level, far enough out that an eye is seldom beyond the walls.
    pub fn surround(level: &Aabb, planes: &mut Planes) -> Self {
        let mut surround = Self::default();
        let margin = level.size().max_element() / 4.0;
        let (inner, outer) = (level.grown(margin), level.grown(2.0 * margin));
        let sides = Cell::from_box(&inner);
        for side in sides.planes() {
            let (inward, others) =
                (side.flipped(), sides.planes().iter().filter(|other| other.normal != side.normal));
            let face = Winding::covering(&inward, &outer).behind(others.copied(), 0.0);
            let wall =
                face.map(|face| Fragment::new(face.clone(), planes.intern(inward, &face), None));
            surround.walls.extend(wall.map(|wall| (Structural::Opaque, wall)));
            let beyond = Convex {
                planes: HalfSpaces::new(vec![inward]),
                bounds: outer,
                contents: ContentFlags::SOLID,
            };
            surround.brushes.push((Structural::Opaque, beyond));
        }
        surround
    }

    /// Adds the closed parts of meshes that are structure. The brushes must be there already.
    pub fn add_meshes(
        &mut self,
        all: &[Shells],
        (soup, level): (&Soup<'_>, &Aabb),
        burial: &Burial<'_>,
        planes: &mut Planes,
        warnings: &mut Vec<Warning>,
    ) {
        let is_marked = |facet: &&Facet| soup.role(facet) == MeshRole::Structure;
        let has_marks = soup.facets.iter().any(|facet| is_marked(&facet));
        let is_automatic = self.brushes.is_empty();
        for shells in all.iter().filter(|shells| shells.contents().intersects(OPAQUE)) {
            if is_automatic || has_marks {
                let chosen = mesh_structure::choose(shells, soup, level, is_automatic);
                // One solid alone encloses nothing.
                let is_idle = !has_marks
                    && all.len() == 1
                    && shells
                        .ids()
                        .filter(|id| chosen[id.index()])
                        .map(|id| (shells.get(id).kind, shells.get(id).is_compound))
                        .eq([(Kind::Object, false)]);
                self.shells.extend(
                    (chosen.contains(&true) && !is_idle)
                        .then(|| shells.subset(|id| chosen[id.index()], ContentFlags::SOLID)),
                );
            }
        }
        for shells in &self.shells {
            let face = |facet: &Facet| {
                let (shell, winding) =
                    (shells.shell_of(facet)?, Winding::from_iter(soup.triangle(facet)));
                let plane = planes.intern(facet.plane?, &winding);
                Some((Fragment::new(winding, plane, None), shell))
            };
            let (faces, burial): (Vec<_>, _) =
                (soup.facets.iter().filter_map(face).collect(), burial.among(shells));
            let exposed = faces
                .into_par_iter()
                .flat_map_iter(|(face, shell)| burial.expose(face, Some(shell)));
            self.walls.par_extend(exposed.map(|wall| (Structural::Opaque, wall)));
        }
        if let Some(facet) =
            soup.facets.iter().filter(is_marked).find(|facet| !self.has_facet(facet))
        {
            warnings.push(Warning::new(soup.place(facet), "a part is marked as structure, and is detail all the same, as it is not closed and opaque"));
        }
    }

    /// What keeps the outside out. An opaque brush is solid, and a grate too, so that a grate which is
    /// buried in it adds nothing.
    pub fn sealing(&self) -> (Vec<Fragment>, Volumes) {
        self.select(|kind| match kind {
            Structural::Opaque => Some(ContentFlags::SOLID | Self::GRATE),
            Structural::Grate => Some(Self::GRATE),
            Structural::Curtain => None,
        })
    }

    /// What blocks sight, all taken as solid.
    pub fn occluding(&self) -> (Vec<Fragment>, Volumes) {
        self.select(|kind| (kind != Structural::Grate).then_some(ContentFlags::SOLID))
    }

    fn select(
        &self,
        contents_of: fn(Structural) -> Option<ContentFlags>,
    ) -> (Vec<Fragment>, Volumes) {
        let walls = self.walls.iter().filter(|wall| contents_of(wall.0).is_some());
        let brushes = self.brushes.iter().filter_map(|(kind, convex)| {
            Some(Convex { contents: contents_of(*kind)?, ..convex.clone() })
        });
        let shells = self
            .shells
            .iter()
            .filter_map(|shells| Some(shells.subset(|_| true, contents_of(Structural::Opaque)?)));
        (
            walls.map(|wall| wall.1.clone()).collect(),
            Volumes { convex: brushes.collect(), shells: shells.collect() },
        )
    }
}

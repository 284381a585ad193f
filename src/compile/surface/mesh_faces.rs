//! Sorts the triangles of meshes into walls, visuals and sheets.

use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::bury::Burial;
use super::csg::{Csg, Role};
use super::faces::{Faces, Sheet};
use super::fragment::{Fragment, Pieces};
use super::shells::Shells;
use super::soup::{Facet, Soup};
use crate::format::ContentFlags;
use crate::scene::Body;

pub struct MeshFaces<'a> {
    pub soup: &'a Soup<'a>,
    pub shells: &'a Shells,
    pub burial: &'a Burial<'a>,
    pub csg: &'a Csg,
}

impl MeshFaces<'_> {
    /// Version 1: all triangles, of closed parts and open.
    pub fn add_shared(&self, triangles: Vec<(&Facet, Fragment)>, faces: &mut Faces) {
        let expose = |(facet, face)| {
            let (pieces, is_fin) = self.outside_shells(facet, face);
            (facet, self.outside_brushes(&pieces, Role::Both), is_fin)
        };
        for (facet, pieces, is_fin) in triangles.into_par_iter().map(expose).collect::<Vec<_>>() {
            if self.soup.body(facet) == Body::Passable {
                faces.visuals.extend(pieces);
                continue;
            }
            faces.walls.extend(pieces);
            if self.shells.shell_of(facet).is_none() {
                faces.open.push(facet.id);
            } else if is_fin {
                faces.fins.push(facet.id);
            }
        }
    }

    /// Version 2: the triangles of solid shells.
    pub fn add_separate(&self, triangles: Vec<(&Facet, Fragment)>, faces: &mut Faces) {
        let expose = |(facet, face): (&Facet, Fragment)| {
            let (pieces, is_fin) = self.outside_shells(facet, face);
            let fin = is_fin.then_some(Sheet {
                facet: facet.id,
                contents: ContentFlags::SOLID,
                is_drawn: false,
            });
            (
                self.outside_brushes(&pieces, Role::Wall),
                self.outside_brushes(&pieces, Role::Drawn),
                fin,
            )
        };
        for (walls, visuals, fin) in triangles.into_par_iter().map(expose).collect::<Vec<_>>() {
            faces.walls.extend(walls);
            faces.visuals.extend(visuals);
            faces.sheets.extend(fin);
        }
    }

    /// Version 2: the triangles of `shells`, which are not plain solid. Solid hides them, and keeps their walls.
    pub fn add_other(
        &self,
        shells: &Shells,
        triangles: Vec<(&Facet, Fragment)>,
        faces: &mut Faces,
    ) {
        let among_themselves = self.burial.among(shells);
        let expose = |(facet, face)| {
            let pieces = among_themselves.expose(face, shells.shell_of(facet));
            let drawn = pieces
                .iter()
                .filter(|piece| piece.is_drawn())
                .flat_map(|piece| self.burial.expose(piece.clone(), None));
            (self.outside_brushes(&drawn.collect(), Role::Drawn), pieces)
        };
        for (visuals, walls) in triangles.into_par_iter().map(expose).collect::<Vec<_>>() {
            faces.visuals.extend(visuals);
            faces.other_walls.extend(walls.into_iter().map(Fragment::undrawn));
        }
    }

    /// Also says whether the facet is a fin.
    fn outside_shells(&self, facet: &Facet, face: Fragment) -> (Pieces, bool) {
        let shell = self.shells.shell_of(facet);
        let pieces = self.burial.expose(face, shell);
        let is_fin = shell.is_some() && pieces.iter().any(|piece| self.burial.is_fin(piece));
        (pieces, is_fin)
    }

    fn outside_brushes(&self, pieces: &Pieces, role: Role) -> Pieces {
        pieces.iter().flat_map(|piece| self.csg.outside_brushes(piece, role)).collect()
    }
}

/// Adds the facets of open parts to `sheets`, and returns those of each set of `shells`.
pub fn sort_out_sheets<'a>(
    facets: impl Iterator<Item = &'a Facet>,
    soup: &Soup<'_>,
    shells: &[Shells],
    sheets: &mut Vec<Sheet>,
) -> Vec<Vec<&'a Facet>> {
    let sets: FxHashMap<_, _> =
        shells.iter().enumerate().map(|(set, shells)| (shells.contents(), set)).collect();
    let mut closed = vec![Vec::new(); shells.len()];
    for facet in facets {
        let (contents, is_drawn) = (soup.contents(facet), soup.drawn(facet).is_some());
        match sets.get(&contents).filter(|&&set| shells[set].shell_of(facet).is_some()) {
            Some(&set) => closed[set].push(facet),
            None if is_drawn || !contents.is_empty() => {
                sheets.push(Sheet { facet: facet.id, contents, is_drawn })
            }
            None => {}
        }
    }
    closed
}

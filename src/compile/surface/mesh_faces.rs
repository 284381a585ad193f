//! Sorts the triangles of meshes into walls, visuals and sheets.

use rayon::prelude::*;

use super::bury::Burial;
use super::csg::{Csg, Role};
use super::faces::Faces;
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

    pub fn add_separate(&self, triangles: Vec<(&Facet, Fragment)>, faces: &mut Faces) {
        let (closed, open): (Vec<_>, _) =
            triangles.into_iter().partition(|(facet, _)| self.shells.shell_of(facet).is_some());
        for (facet, face) in open {
            match self.soup.sheet_contents(facet) {
                ContentFlags::NONE => faces.visuals.extend(face.is_drawn().then_some(face)),
                contents => faces.sheets.push((face, contents)),
            }
        }
        let expose = |(facet, face): (_, Fragment)| {
            let (pieces, is_fin) = self.outside_shells(facet, face.clone());
            let walls = self.outside_brushes(&pieces, Role::Wall);
            (walls, self.outside_brushes(&pieces, Role::Drawn), is_fin.then(|| face.undrawn()))
        };
        for (walls, visuals, fin) in closed.into_par_iter().map(expose).collect::<Vec<_>>() {
            faces.walls.extend(walls);
            faces.visuals.extend(visuals);
            faces.sheets.extend(fin.map(|fin| (fin, ContentFlags::SOLID)));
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

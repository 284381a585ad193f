//! The stages that only the world goes through: filling the outside, and visibility.

use rayon::prelude::*;

use super::outside::{self, Finding, Outside};
use super::polygons::{self, FindClusters, IndexedMesh};
use super::sight::Sight;
use super::space::Space;
use super::tree::{self, Tree, TreeInput};
use super::visibility::{self, MAX_CLUSTERS, MAX_PORTALS, Row};
use crate::compile::report::CompileError;
use crate::compile::surface::{Faces, Fragment, Structure, Surface, Volumes};
use crate::compile::{Enclosure, Leak, Options, Vis};
use crate::scene::{Place, Scene, Warning};

pub struct World {
    pub tree: Tree,
    pub mesh: IndexedMesh,
    pub enclosure: Enclosure,
    pub clusters: Option<Clusters>,
}

pub struct Clusters {
    pub space: Space,
    pub rows: Vec<Row>,
}

/// What building the world needs, besides its geometry.
pub struct Task<'a> {
    pub scene: &'a Scene,
    pub options: &'a Options,
    pub warnings: &'a mut Vec<Warning>,
    pub progress: &'a (dyn Fn(f32) + Sync),
}

impl Task<'_> {
    pub fn build(
        self,
        surface: &mut Surface<'_>,
        mut faces: Faces,
        volumes: Volumes,
    ) -> Result<World, CompileError> {
        let mut structure = std::mem::take(&mut faces.structure);
        let mesh_triangles = structure.brushes.is_empty().then_some(surface.summary.triangles);
        let (outside, enclosure) = match outside::examine(self.scene, surface, &structure)? {
            Finding::Sealed(outside) => (outside, Enclosure::Sealed),
            Finding::Rooms(outside) => (outside, Enclosure::NoEntity),
            Finding::Outdoors if self.options.vis != Vis::None => {
                let surround = Structure::surround(&surface.bounds, &mut surface.planes);
                let (_, outside) = outside::flood_outside(surface, &surround)?;
                structure.walls.extend(surround.walls);
                structure.brushes.extend(surround.brushes);
                (outside, Enclosure::Open)
            }
            other => return self.build_without_clusters(surface, faces, volumes, other),
        };
        self.build_enclosed(
            surface,
            (faces, volumes, structure),
            &outside,
            enclosure,
            mesh_triangles,
        )
    }

    fn build_without_clusters(
        mut self,
        surface: &Surface<'_>,
        faces: Faces,
        volumes: Volumes,
        finding: Finding,
    ) -> Result<World, CompileError> {
        let (tree, mesh) = super::build_unfilled(surface, faces, volumes, self.progress)?;
        let enclosure = match finding {
            Finding::Leaks(..) if self.options.no_fill => Enclosure::Open,
            Finding::Leaks(space, occupants) => {
                let leak = outside::trace_leak(&space, &tree, &occupants);
                self.warn_of(&leak);
                Enclosure::Leaks(leak)
            }
            Finding::NoStructure => Enclosure::NoStructure,
            Finding::Open | Finding::Outdoors => Enclosure::Open,
            _ => Enclosure::NoEntity,
        };
        Ok(World { tree, mesh, enclosure, clusters: None })
    }

    /// `mesh_triangles` is how many there are, if the structure is all of meshes.
    fn build_enclosed(
        mut self,
        surface: &mut Surface<'_>,
        (mut faces, volumes, structure): (Faces, Volumes, Structure),
        outside: &Outside,
        enclosure: Enclosure,
        mesh_triangles: Option<usize>,
    ) -> Result<World, CompileError> {
        let plug = |(winding, plane)| {
            let id = surface.planes.intern(plane, &winding);
            Fragment::new(winding, id, None)
        };
        let plugs: Vec<_> = outside.plugs().map(plug).collect();
        let sight = Sight::new(self.scene, surface, outside);
        let fills = !self.options.no_fill && enclosure == Enclosure::Sealed;
        if fills {
            faces.walls = sight.unburied(faces.walls, &plugs);
            faces.visuals =
                faces.visuals.into_par_iter().filter(|face| sight.is_seen(face)).collect();
            faces.sheets =
                faces.sheets.into_par_iter().filter(|sheet| sight.is_sheet_inside(sheet)).collect();
        }
        let space = self.divide_inside(&sight, structure, &plugs)?;

        let source = TreeInput {
            walls: faces.take_walls(),
            volumes,
            void: fills.then_some(outside),
            is_of_structure: false,
        };
        let Self { options, progress, .. } = self;
        let find_clusters = space.as_ref().map(|space| {
            |face: &_, triangle: &_, list: &mut _| sight.find_clusters(space, face, triangle, list)
        });
        let find_clusters = find_clusters.as_ref().map(|find| find as FindClusters<'_>);
        // The flow, if there is one, is nearly all of the work.
        let tree_progress = if space.is_some() { &|_| {} } else { progress };
        let (rows, (tree, mesh)) = rayon::join(
            || {
                space
                    .as_ref()
                    .map(|space| visibility::find_visible(space, options, mesh_triangles, progress))
            },
            || {
                rayon::join(
                    || tree::build(surface, source, tree_progress),
                    || polygons::build(surface, faces, find_clusters),
                )
            },
        );
        let clusters = space.zip(rows).map(|(space, rows)| Clusters { space, rows });
        Ok(World { tree: tree?.merge_leaves(None), mesh, enclosure, clusters })
    }

    /// The clusters, unless there are to be none.
    fn divide_inside(
        &mut self,
        sight: &Sight<'_>,
        mut structure: Structure,
        plugs: &[Fragment],
    ) -> Result<Option<Space>, CompileError> {
        if self.options.vis == Vis::None {
            return Ok(None);
        }
        structure.hints.retain(|hint| sight.is_either_side_inside(hint));
        let (walls, volumes) = structure.occluding();
        let mut walls = sight.unburied(walls, plugs);
        walls.extend(structure.hints);
        let source = TreeInput { walls, volumes, void: Some(sight.outside), is_of_structure: true };
        let space = visibility::build_clusters(sight.surface, source, self.scene.up)?;
        let (clusters, portals) = (space.leaves.len(), space.portals.len());
        if clusters > MAX_CLUSTERS || portals > MAX_PORTALS {
            let message = format!(
                "the structure makes {clusters} clusters and {portals} portals, and the limits are {MAX_CLUSTERS} and {MAX_PORTALS}; everything is taken as visible. Make the brushes that hide little detail"
            );
            self.warnings.push(Warning::new(Place::Unknown, message));
            return Ok(None);
        }
        Ok(Some(space))
    }

    fn warn_of(&mut self, leak: &Leak) {
        let number = leak.entity - 1;
        let entity = &self.scene.entities[number];
        let class = crate::encoding::decode(entity.value("classname").unwrap_or(b"entity"));
        let [origin, exit] = [leak.path[0], leak.exit].map(|[x, y, z]| format!("{x} {y} {z}"));
        let mut message = format!(
            "the level leaks: the {} at {origin} has a way to the outside, which gets out near {exit}",
            class.escape_debug()
        );
        if let Some(cover) = outside::describe_cover(self.scene, leak) {
            message += &format!(", {cover}, which does not seal");
        }
        self.warnings.push(Warning::new(entity.place.or_numbered("entity", number), message));
    }
}

//! The emitter of version 1, with all that only that version needs.
//!
//! It has no sheets, so open meshes get a thin solid behind them ([`backing`]).
//!
//! It stores no planes. A reader derives each from a polygon whose corners were rounded to `f32`,
//! so a small face gives a plane that is far off at the other end of its cell. Where a face would
//! give a poor one, a large undrawn triangle splits in its stead ([`stand_in`]).
//!
//! It hangs one polygon, of at most ten corners ([`polygon`]), on each node. So every drawn face
//! needs a node, and is cut by the nodes above. Those that part no contents are hung where their
//! planes decide nothing ([`jobs`]).

mod backing;
mod jobs;
mod materials;
mod polygon;
mod prune;
mod records;
mod stand_in;

use super::partition::{Partitioner, grow};
use super::report::{CompileError, Summary};
use super::starts;
use super::surface::{self, FaceUse, Faces, Fragment, Input, MeshUse, Occupancy, merge_neighbours};
use crate::format::{Child, ContentFlags, Polygon};
use crate::scene::{Brush, Scene, Substance, Warning};
use crate::v1::Map;
use crate::vector::{dot, sub, widen};
use backing::Backing;
use jobs::{Context, Subtree};
use stand_in::StandIns;

pub(super) fn compile(
    scene: &Scene,
    thickness: Option<f64>,
    warnings: &mut Vec<Warning>,
    progress: &(dyn Fn(f32) + Sync),
) -> Result<(Map<'static>, Summary), CompileError> {
    let input = Input {
        brushes: &scene.brushes,
        meshes: &scene.meshes,
        scene,
        contents_of,
        mesh_use: MeshUse::Solid,
    };
    let Some((mut surface, faces, mut volumes)) = surface::build(input, FaceUse::Shared, warnings)?
    else {
        return Err(CompileError::NoGeometry(std::mem::take(warnings)));
    };
    let Faces { mut walls, visuals, open, fins, .. } = faces;
    let tolerances = surface.tolerances;
    let backings = [(open, thickness), (fins, Some(tolerances.thinnest_solid))]
        .map(|(facets, thickness)| Backing::behind(&facets, &surface.soup, thickness, &tolerances));
    // With nothing open, the summary has what a part as large as the level would get.
    let thickness = match backings[0].thickness {
        0.0 => thickness
            .unwrap_or(backing::DEFAULT_THICKNESS * tolerances.size)
            .max(tolerances.thinnest_solid),
        thickest => thickest,
    };
    for backing in backings {
        volumes.convex.extend(backing.solids);
        walls.extend(backing.walls.into_iter().map(|(winding, plane)| {
            let id = surface.planes.intern(plane, &winding);
            Fragment::new(winding, id, None)
        }));
    }
    let [walls, visuals] = [walls, visuals].map(|faces| {
        let merged = merge_neighbours(faces, Polygon::MAX_VERTICES, &surface.planes, &tolerances);
        let mut storable = Vec::with_capacity(merged.len());
        merged.into_iter().for_each(|face| polygon::push_storable(face, &mut storable));
        storable
    });

    let stand_ins = StandIns::new(&surface);
    let model =
        Partitioner::new(&surface, || Occupancy::new(volumes, tolerances), &walls, &stand_ins);
    let root = Subtree::Carve { cell: model.whole_cell(), walls, visuals, depth: 0 };
    let mut draft = grow(root, &Context { model, stand_ins: &stand_ins }, progress)?;
    prune::prune(&mut draft);
    let map = records::write(&draft, &surface, &scene.materials, warnings)?;
    warnings.extend(starts::in_solid(scene, tolerances.accuracy, |point| is_solid(&map, point)));
    Ok((map, Summary { thickness, ..surface.summary }))
}

/// For a few points, this is far quicker than preparing a [`Tree`](crate::query::Tree).
fn is_solid(map: &Map<'_>, point: [f32; 3]) -> bool {
    let mut child = map.root();
    loop {
        let node = match child {
            Child::Leaf(leaf) => return map.leaves()[leaf.index()].is_solid(),
            Child::Node(node) => &map.nodes()[node.index()],
        };
        let splitter = &map.polygons()[node.splitter as usize];
        let offset = sub(widen(point), widen(splitter.vertices[0].position));
        child = node.children[usize::from(dot(splitter.plane_normal(), offset) < 0.0)].into();
    }
}

fn contents_of(brush: &Brush) -> ContentFlags {
    if brush.substance == Substance::Passable { ContentFlags::NONE } else { ContentFlags::SOLID }
}

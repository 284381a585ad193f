//! From version 1 to version 2, in linear time and with the same answers.

use alloc::{vec, vec::Vec};

use crate::format::v2::{self, MaterialFlags, RawLevel, Span, Triangle};
use crate::format::{Bounds, Child, ContentFlags, Material, Polygon, PolygonId};
use crate::up_axis::UpAxis;
use crate::v1::{EssentialTree, Map, Outcome, PolygonPlane};
use crate::vector::{dot, widen};

/// Polygons and materials keep their numbers. A polygon that only gave a plane has no triangles.
pub(crate) fn upgrade(map: &Map<'_>, up: UpAxis) -> RawLevel<'static> {
    let mut raw = RawLevel::default();
    raw.leaf_of(ContentFlags::NONE);
    raw.settings.to_mut().push(v2::Settings::new(up));
    map.materials().iter().for_each(|material| push_material(&mut raw, material));
    map.polygons().iter().for_each(|polygon| push_polygon(&mut raw, polygon));

    // A file that was written depth first, as ours are, has neighbours close together.
    let drawn = map.polygons().iter().zip(0..).filter(|(polygon, _)| polygon.is_drawn());
    let drawn: Vec<_> = drawn.map(|(polygon, id)| (PolygonId(id), polygon.bounds())).collect();
    let world = v2::Model {
        root: push_tree(&mut raw, map).into(),
        polygons: Span::of(0..map.polygons().len()),
        faces: raw.push_bvh(&drawn),
        sheets: -1,
        bounds: map.bounds().unwrap_or(Bounds::at([0.0; 3])),
        origin: [0.0; 3],
    };
    raw.models.to_mut().push(world);
    raw
}

fn push_material(raw: &mut RawLevel<'_>, material: &Material) {
    let [diffuse, ambient, specular] = material.colours();
    let flags = MaterialFlags::of_alpha(diffuse[3]);
    let [name, image] = [(); 2].map(|()| raw.push_blob(material.name()));
    raw.materials.to_mut().push(v2::Material { name, image, diffuse, ambient, specular, flags });
}

fn push_polygon(raw: &mut RawLevel<'_>, polygon: &Polygon) {
    let (first_vertex, first_triangle) = (raw.vertices.len() as u32, raw.triangles.len());
    if polygon.is_drawn() {
        raw.vertices.to_mut().extend(polygon.used_vertices());
    }
    let triangles = polygon.used_indices().as_chunks::<3>().0.iter();
    let triangle =
        |indices: &[i16; 3]| Triangle { corners: indices.map(|index| first_vertex + index as u32) };
    raw.triangles.to_mut().extend(triangles.map(triangle));
    let triangles = Span::of(first_triangle..raw.triangles.len());
    raw.polygons.to_mut().push(v2::Polygon {
        triangles,
        material: if polygon.is_drawn() { polygon.material } else { v2::Polygon::UNDRAWN },
        sheet: ContentFlags::NONE,
    });
}

/// Keeps only the nodes that part solid from empty, and returns the root.
fn push_tree(raw: &mut RawLevel<'_>, map: &Map<'_>) -> Child {
    let planes = map.polygons().iter().map(PolygonPlane::of).collect::<Vec<_>>();
    let essence = EssentialTree::of(map, &planes);
    let mut plane_indices = vec![None; planes.len()];
    let mut root = map.root();
    let mut pending = vec![(root, None::<(usize, usize)>)];
    while let Some((old, parent)) = pending.pop() {
        let child = match essence.outcome(map, old) {
            Outcome::Empty => raw.leaf_of(ContentFlags::NONE),
            Outcome::Solid => raw.leaf_of(ContentFlags::SOLID),
            Outcome::Split(id) => {
                let node = &map.nodes()[id.index()];
                let (polygon, old_plane) = (node.polygon().index(), planes[node.polygon().index()]);
                let normal = old_plane.normal;
                let plane = v2::Plane { normal, distance: dot(normal, widen(old_plane.origin)) };
                let new = raw.push_node(plane, |stored| {
                    *plane_indices[polygon].get_or_insert_with(|| {
                        stored.push(plane);
                        stored.len() - 1
                    })
                });
                pending.extend([
                    (node.back(), Some((new.index(), 1))),
                    (node.front(), Some((new.index(), 0))),
                ]);
                Child::Node(new)
            }
        };
        match parent {
            Some((node, side)) => raw.nodes.to_mut()[node].children[side] = child.into(),
            None => root = child,
        }
    }
    raw.update_node_contents();
    root
}

//! Rays, order and buffers, on files that our compiler did not write as well as on those it did.

use absp::format::{MaterialId, PolygonId};
use absp::query::{Buffers, Frustum, Tree};
use absp::{Map, RawMap};

use crate::records::fixtures::{EMPTY, SOLID, drawn, map_of, node, room, to, undrawn};
use crate::records::outside::folder;
use crate::scenes::brute_triangle::BruteTriangle;
use crate::scenes::random::Random;
use crate::scenes::vector::{V, add, dot, lerp, narrow, unit, wide};
use crate::{build, mesh_scene, sample_level};

fn tree_of(raw: RawMap<'static>) -> Tree<'static> {
    Tree::new(Map::try_from(raw).unwrap())
}

fn tile(x: f32) -> absp::format::Polygon {
    drawn(
        [[x, 0.0, 0.0], [x + 1.0, 0.0, 0.0], [x + 1.0, 1.0, 0.0], [x, 1.0, 0.0]],
        [0.0, 0.0, 1.0],
        0,
    )
}

#[test]
#[ignore = "needs ABSP_VECTORS"]
fn files_from_another_program_load_and_answer() {
    for name in ["room", "room-from-c", "room-reordered", "empty"] {
        let bytes = std::fs::read(folder("ABSP_VECTORS").join(format!("{name}.absp"))).unwrap();
        let tree = Tree::new(Map::from_bytes(&bytes).unwrap());
        let map = tree.map();
        assert_eq!(map.to_bytes() == bytes, name != "room-reordered", "{name}");
        let counts = [map.nodes().len(), map.leaves().len(), map.polygons().len()];
        let hit = tree.cast_ray([10.0, 64.0, 32.0], [522.0, 64.0, 32.0]);
        let solid =
            [[10.0, 64.0, 32.0], [200.0, 1.0, 63.0], [-1.0, 64.0, 32.0], [200.0, 64.0, 65.0]]
                .map(|point| tree.contents(point).is_solid());
        if name == "empty" {
            assert_eq!((counts, hit, solid), ([0, 1, 0], None, [false; 4]));
            continue;
        }
        let hit = hit.unwrap();
        assert_eq!((counts, solid), ([11, 12, 11], [false, false, true, true]));
        assert_eq!(
            (hit.fraction * 512.0, hit.polygon, hit.normal),
            (246.0, Some(PolygonId(1)), [-1.0, 0.0, 0.0])
        );
        assert_eq!([0, 1].map(|id| map.materials()[id].name()), [b"floor.bmp", b"brick.bmp"]);
        assert!(!map.polygons()[map.nodes()[0].polygon().index()].is_drawn());
    }
}

#[test]
fn the_polygon_is_the_one_at_the_point_wherever_the_file_keeps_it() {
    // The first is the splitter, the second is chained under it, and no node uses the third.
    let tree = Tree::new(map_of(
        vec![node(0, to(1), SOLID), node(1, EMPTY, SOLID)],
        vec![tile(0.0), tile(1.0), tile(2.0)],
    ));
    for (x, polygon) in [(0.5, Some(0)), (1.5, Some(1)), (2.5, Some(2)), (3.5, None)] {
        let hit = tree.cast_ray([x, 0.5, 1.0], [x, 0.5, -1.0]).unwrap();
        assert_eq!(
            (hit.polygon, hit.material),
            (polygon.map(PolygonId), polygon.map(|_| MaterialId(0)))
        );
        let hit = tree.sweep_box([x, 0.5, 1.0], [x, 0.5, -1.0], [0.25; 3]).unwrap();
        assert_eq!(hit.polygon, polygon.map(PolygonId));
    }
}

/// Every hit on a drawn surface names a polygon that is there.
pub fn assert_hits_name_their_polygons(tree: &Tree<'_>, rays: usize) {
    let bounds = tree.map().bounds().unwrap();
    let (tolerance, mut random, mut named) = (bounds.tolerance(), Random(3), 0);
    let is_at = |polygon: &absp::format::Polygon, point: V, reach: f64| {
        let triangles = polygon
            .used_indices()
            .chunks(3)
            .map(|t| [0, 1, 2].map(|i| wide(polygon.vertices[t[i] as usize].position)));
        triangles.filter_map(BruteTriangle::new).any(|triangle| triangle.distance(point) <= reach)
    };
    for ray in 0..rays {
        let [a, b, c] = [0, 1, 2].map(|i| {
            wide(tree.map().polygons()[ray % tree.map().polygons().len()].vertices[i].position)
        });
        let target = lerp(lerp(a, b, random.between(0.0, 1.0)), c, random.between(0.0, 1.0));
        let start = lerp(target, random.within([wide(bounds.min), wide(bounds.max)]), 0.05);
        let Some(hit) = tree.cast_ray(narrow(start), narrow(lerp(start, target, 2.0))) else {
            continue;
        };
        // A face that meets an invisible wall at an angle is beside the hit, and not under it.
        let is_struck = |polygon: &absp::format::Polygon| {
            is_at(polygon, wide(hit.point), tolerance / 20.0)
                && dot(unit(polygon.plane_normal()), wide(hit.normal)).abs() > 0.95
        };
        match hit.polygon.map(|id| &tree.map().polygons()[id.index()]) {
            Some(polygon) => {
                assert!(
                    is_at(polygon, wide(hit.point), 1.5 * tolerance)
                        && polygon.material_id() == hit.material,
                    "{hit:?}"
                );
                named += 1;
            }
            None => {
                assert!(hit.start_solid || !tree.map().polygons().iter().any(is_struck), "{hit:?}")
            }
        }
    }
    assert!(named > rays / 10);
}

#[test]
fn hits_in_the_sample_level_name_their_polygons() {
    assert_hits_name_their_polygons(&Tree::new(build(&sample_level())), 3000);
}

#[test]
fn a_solid_leaf_with_no_volume_stops_nothing() {
    // A simple compiler chains faces of one plane, and calls each back leaf solid.
    let sloping = |x: f32| undrawn([[x, 0.0, x], [x + 1.0, 0.0, x + 1.0], [x, 1.0, x]]);
    let tree = Tree::new(map_of(
        vec![node(0, to(1), EMPTY), node(1, EMPTY, SOLID)],
        vec![sloping(0.0), sloping(4.0)],
    ));
    assert_eq!(tree.cast_ray([0.3, 0.0, 7.0], [0.1, 0.0, -7.0]), None);
    assert_eq!(tree.sweep_box([0.3, 0.0, 7.0], [0.1, 0.0, -7.0], [1.0; 3]), None);
}

#[test]
fn a_ray_that_ends_in_solid_hits() {
    let mut random = Random(5);
    let mut corner = || random.within([[-40.0; 3], [40.0; 3]]);
    let triangles: Vec<_> = (0..30).map(|_| [corner(), corner(), corner()]).collect();
    let tree = Tree::new(build(&mesh_scene(triangles)));
    // The corners of splitters lie in their planes, to within the last bit.
    let corners = tree.map().polygons().iter().flat_map(|polygon| polygon.used_vertices());
    let ends: Vec<_> = corners
        .map(|vertex| vertex.position)
        .filter(|&end| tree.contents(end).is_solid())
        .collect();
    assert!(ends.len() > 500);
    for end in ends {
        let start = narrow(add(wide(end), random.direction()));
        assert!(tree.cast_ray(start, end).is_some(), "{start:?} to {end:?}");
    }
}

#[test]
fn a_million_nodes_deep_loads_answers_and_drops_on_a_small_stack() {
    const DEPTH: u32 = 1_000_000;
    let slopes = [1.0, -1.0].map(|slope| undrawn([[0.0; 3], [1.0, 0.0, slope], [0.0, 1.0, 0.0]]));
    let nodes =
        (0..DEPTH).map(|n| node(n % 3, if n + 1 < DEPTH { to(n + 1) } else { EMPTY }, SOLID));
    let bytes = map_of(nodes.collect(), vec![tile(0.0), slopes[0], slopes[1]]).to_bytes();
    let run = move || {
        assert_eq!(absp::check(&bytes), []);
        let tree = Tree::new(Map::from_bytes(&bytes).unwrap());
        assert_eq!(tree.map().depth(), DEPTH as usize);
        assert!(!tree.contents([0.0, 0.0, 1.0]).is_solid());
        assert_eq!(tree.cast_ray([1.0, 0.0, 3.0], [1.0, 0.0, -1.0]).unwrap().fraction, 0.5);
        assert_eq!(
            tree.sweep_box([0.0, 0.0, 6.0], [0.0, 0.0, -2.0], [1.0; 3]).unwrap().fraction,
            0.5
        );
        assert_eq!(tree.back_to_front([0.0, 0.0, 1.0]).collect::<Vec<_>>(), [PolygonId(0)]);
        assert_eq!(Buffers::new(tree.map()).indices.len(), 6);
    };
    std::thread::Builder::new().stack_size(128 * 1024).spawn(run).unwrap().join().unwrap();
}

#[test]
fn arguments_that_are_not_finite_count_as_solid() {
    let (tree, inside) = (tree_of(room()), [32.0; 3]);
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY].map(|value| [32.0, value, 32.0]) {
        assert!(
            tree.contents(bad).is_solid()
                && tree.overlaps_box(inside, bad)
                && !tree.line_of_sight(inside, bad)
        );
        assert!(
            tree.cast_ray(inside, bad).unwrap().start_solid
                && tree.sweep_box(inside, inside, bad).unwrap().start_solid
        );
        assert_eq!(tree.move_and_slide(inside, bad, [1.0; 3]).position, inside);
        assert_eq!(tree.back_to_front(bad).count(), 0);
    }
    assert!(
        tree.line_of_sight(inside, [200.0, 100.0, 1.0])
            && !tree.line_of_sight(inside, [300.0, 100.0, 1.0])
    );
}

#[test]
fn a_frustum_keeps_the_order_and_just_what_may_be_seen() {
    let (tree, eye) = (Tree::new(build(&sample_level())), [0.0, -200.0, 64.0]);
    // Looks along +x, 90 degrees each way, from 1 unit ahead with no far plane.
    let columns = [
        [0.0, 0.0, 1.0, 1.0],
        [-1.0, 0.0, 0.0, 0.0],
        [0.0, 1.0, 0.0, 0.0],
        [eye[1], -eye[2], -2.0, 0.0],
    ];
    let sides: [fn([f32; 3]) -> f32; 5] = [
        |p| p[0] - 1.0,
        |p| p[0] - p[1] - 200.0,
        |p| p[0] + p[1] + 200.0,
        |p| p[0] - p[2] + 64.0,
        |p| p[0] + p[2] - 64.0,
    ];
    let may_show = |id: &PolygonId| {
        sides.iter().all(|side| {
            tree.map().polygons()[id.index()]
                .used_vertices()
                .iter()
                .any(|v| side(v.position) >= 0.0)
        })
    };
    let all: Vec<_> = tree.back_to_front(eye).collect();
    let culled: Vec<_> =
        tree.back_to_front(eye).within(Frustum::from_view_projection(columns)).collect();
    assert_eq!(culled, all.iter().copied().filter(may_show).collect::<Vec<_>>());
    assert!((1..all.len() * 3 / 4).contains(&culled.len()));
    assert!(tree.front_to_back(eye).eq(all.iter().rev().copied()));
}

#[test]
fn buffers_hold_each_triangle_under_its_material() {
    let map = build(&sample_level());
    let buffers = Buffers::new(&map);
    assert_eq!(buffers.batches.len(), map.materials().len());
    for batch in &buffers.batches {
        let indices = &buffers.indices[batch.indices.start as usize..batch.indices.end as usize];
        let polygons =
            map.polygons().iter().filter(|polygon| polygon.material_id() == batch.material);
        let corners = polygons.flat_map(|polygon| {
            polygon.used_indices().iter().map(|&index| polygon.vertices[index as usize])
        });
        assert!(corners.eq(indices.iter().map(|&index| buffers.vertices[index as usize])));
        assert!(indices.iter().all(|index| batch.vertices.contains(index)));
    }
}

const _: () = {
    const fn is_shareable<T: Send + Sync>() {}
    is_shareable::<Tree<'static>>();
};

#[test]
fn a_trace_from_any_distance_hits_what_one_from_close_by_does() {
    let (tree, level) =
        (Tree::new(crate::build(&crate::sample_level())), crate::sample_as_version_2());
    let upgraded = absp::Level::upgrade(tree.map(), absp::UpAxis::Z).unwrap();
    let sky = level.world().with_mask(absp::ContentFlags::SKY);
    for far in [1e6, 1e12, 1e18, 1e30, f32::MAX] {
        for (half, height) in [([0.0; 3], 240.0), ([16.0; 3], 256.0)] {
            let (start, end) = ([200.0, -80.0, far], [200.0, -80.0, -far]);
            for hit in
                [tree.sweep_box(start, end, half), upgraded.world().sweep_box(start, end, half)]
            {
                assert_eq!(
                    hit.map(|hit| (hit.point, hit.normal)),
                    Some(([200.0, -80.0, height], [0.0, 0.0, 1.0])),
                    "{far}"
                );
            }
            assert!(sky.sweep_box(start, end, half).is_some() && !tree.line_of_sight(start, end));
        }
        // A line through the origin that rises 4 for each 1 along x.
        let slanted = tree.cast_ray([far / 4.0, 0.0, far], [-far / 4.0, 0.0, -far]).unwrap();
        assert_eq!(slanted.point, [60.0, 0.0, 240.0], "{far}");
        assert_eq!(tree.cast_ray([900.0, 0.0, far], [900.0, 0.0, -far]), None);
    }
}

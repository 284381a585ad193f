//! Pictures painted in the tree's order, against a depth buffer.

use absp::UpAxis;
use absp::export::{Picture, RenderError, View};
use absp::query::Tree;

use crate::scenes::random::Random;
use crate::scenes::random_scene::random_scene;
use crate::scenes::vector::{V, add, cross, dot, mul, narrow, sub, unit, wide};
use crate::{build, mesh_scene, sample_level};

const SIZE: [u32; 2] = [48, 36];
/// In pixels: room for rounding, and no more.
const ON_EDGE: f64 = 1e-6;

/// For each polygon that faces the eye, its depth along a direction, if it is there.
fn depths(tree: &Tree<'_>, eye: V, direction: V) -> Vec<Option<f64>> {
    let depth = |polygon: &absp::format::Polygon| {
        let corner = |index: usize| {
            sub(wide(polygon.vertices[index % polygon.vertex_count as usize].position), eye)
        };
        let covers = polygon.is_drawn()
            && (0..polygon.vertex_count as usize)
                .all(|i| dot(cross(corner(i), corner(i + 1)), direction) <= 0.0);
        let (height, approach) =
            (dot(polygon.plane_normal(), corner(0)), dot(polygon.plane_normal(), direction));
        (covers && height < 0.0 && approach < 0.0).then(|| height / approach)
    };
    tree.map().polygons().iter().map(depth).collect()
}

fn render(tree: &Tree<'_>, [eye, look]: [V; 2]) -> Picture {
    let view = View::Camera { eye: narrow(eye), look: narrow(look) };
    Picture::render(tree, view, UpAxis::Z, SIZE).unwrap()
}

fn pixels() -> impl Iterator<Item = (u32, u32)> {
    (0..SIZE[0]).flat_map(|x| (0..SIZE[1]).map(move |y| (x, y)))
}

/// The pixels whose polygon is not the nearest there. Depths within the level's tolerance are a
/// tie, and a sample within `ON_EDGE` of an edge may fall on either side.
fn wrong_pixels(tree: &Tree<'_>, [eye, look]: [V; 2], picture: &Picture) -> Vec<(u32, u32)> {
    let tolerance = tree.map().bounds().unwrap().tolerance();
    let forward = unit(sub(look, eye));
    let right = unit(cross(forward, [0.0, 0.0, 1.0]));
    let per_pixel = 2.0 * 35.0_f64.to_radians().tan() / f64::from(SIZE[1]);
    let is_wrong = |&(x, y): &(u32, u32)| {
        let matches = |nudge: &[f64; 2]| {
            let [across, down] = [0, 1].map(|i| {
                let sample = f64::from([x, y][i]) + 0.25 + nudge[i] * ON_EDGE;
                (sample - f64::from(SIZE[i]) / 2.0) * per_pixel
            });
            let sideways = add(mul(right, across), mul(cross(forward, right), down));
            let depths = depths(tree, eye, unit(add(forward, sideways)));
            let nearest = depths.iter().flatten().copied().reduce(f64::min);
            match (picture.polygon_at(x, y), nearest) {
                (Some(id), Some(nearest)) => {
                    depths[id.index()].is_some_and(|depth| depth - nearest <= tolerance)
                }
                (painted, nearest) => painted.is_none() && nearest.is_none(),
            }
        };
        ![[0.0; 2], [0.8, 0.6], [-0.6, 0.8], [-0.8, -0.6], [0.6, -0.8]].iter().any(matches)
    };
    pixels().filter(is_wrong).collect()
}

/// From a random camera. Returns how many pixels show something.
pub fn compare_with_depth_buffer(tree: &Tree<'_>, random: &mut Random) -> usize {
    let bounds = tree.map().bounds().unwrap();
    let margin = mul(sub(wide(bounds.max), wide(bounds.min)), random.pick(&[0.0, 0.4]));
    let eye =
        wide(narrow(random.within([sub(wide(bounds.min), margin), add(wide(bounds.max), margin)])));
    let look = wide(narrow(random.within([wide(bounds.min), wide(bounds.max)])));
    let picture = render(tree, [eye, look]);
    assert_eq!(wrong_pixels(tree, [eye, look], &picture), [], "from {eye:?} to {look:?}");
    pixels().filter_map(|(x, y)| picture.polygon_at(x, y)).count()
}

#[test]
fn the_comparison_notices_a_picture_that_is_a_hundredth_of_a_pixel_off() {
    let tree = Tree::new(build(&sample_level()));
    let (eye, look) = ([340.0, -200.0, 120.0], [-100.0, 100.0, 60.0]);
    let picture = render(&tree, [eye, add(look, [0.0, 0.0, 0.2])]);
    assert_ne!(wrong_pixels(&tree, [eye, look], &picture), []);
}

#[test]
fn the_comparison_notices_a_polygon_that_is_three_tolerances_too_deep() {
    // A wall, and a copy that no node draws just before or behind it. The tolerance is 0.001.
    let [shown, hidden] = [0.003_f32, -0.003].map(|level| {
        let wall = [[0.0, -50.0, -50.0], [0.0, 50.0, -50.0], [0.0, 0.0, 50.0]];
        let mut map = build(&mesh_scene([wall])).as_raw().clone();
        let mut other = *map.polygons.iter().find(|polygon| polygon.is_drawn()).unwrap();
        other.vertices.iter_mut().for_each(|vertex| vertex.position[0] = level);
        map.polygons.to_mut().push(other);
        Tree::new(absp::Map::try_from(map).unwrap())
    });
    let camera = [[90.0, 0.0, 0.0], [0.0; 3]];
    let picture = render(&hidden, camera);
    assert_eq!(wrong_pixels(&hidden, camera, &picture), []);
    assert_ne!(wrong_pixels(&shown, camera, &picture), []);
}

#[test]
fn the_trees_order_gives_the_picture_of_a_depth_buffer() {
    let mut random = Random(11);
    let sample = Tree::new(build(&sample_level()));
    let mut covered: usize = (0..12).map(|_| compare_with_depth_buffer(&sample, &mut random)).sum();
    for _ in 0..30 {
        let tree = Tree::new(build(&random_scene(&mut |count| random.below(count))));
        covered += compare_with_depth_buffer(&tree, &mut random);
    }
    assert!(covered > 20_000, "{covered}");
}

#[test]
fn the_overview_shows_floors_and_not_roofs() {
    let tree = Tree::new(build(&sample_level()));
    let picture = Picture::render(&tree, View::Overview, UpAxis::Z, SIZE).unwrap();
    let shown = pixels().filter_map(|(x, y)| picture.polygon_at(x, y));
    let names: Vec<_> = shown
        .map(|id| {
            tree.map().materials()[tree.map().polygons()[id.index()].material as usize].name()
        })
        .collect();
    let count = |name: &[u8]| names.iter().filter(|&&shown| shown == name).count();
    assert!(count(b"flags") > 50 && count(b"tiles") > 20 && count(b"sky") == 0);
}

#[test]
fn a_slice_is_dark_where_it_is_solid_with_north_at_the_top() {
    let tree = Tree::new(build(&sample_level()));
    let picture =
        Picture::render(&tree, View::Slice { height: 50.0 }, UpAxis::Z, [130, 60]).unwrap();
    let is_dark = |x: usize, y: usize| picture.rgb()[3 * (y * 130 + x)] < 128;
    assert_eq!(
        [is_dark(35, 10), is_dark(35, 50)],
        [true, false],
        "the gallery is on the north side"
    );
}

#[test]
fn unusable_views_are_refused() {
    let tree = Tree::new(absp::Map::default());
    let error = |view, size| Picture::render(&tree, view, UpAxis::Y, size).err();
    assert_eq!(error(View::Overview, [0, 1]), Some(RenderError::Size));
    assert_eq!(
        error(View::Camera { eye: [1.0; 3], look: [1.0; 3] }, SIZE),
        Some(RenderError::View)
    );
    assert_eq!(error(View::Slice { height: f32::NAN }, SIZE), Some(RenderError::View));
    assert_eq!(error(View::Overview, SIZE), None);
}

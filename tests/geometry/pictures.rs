//! Pictures, against the nearest polygon at each pixel.

use absp::export::{Picture, RenderError, View};
use absp::query::Tree;
use absp::{Bounds, Level, UpAxis};

use crate::scenes::random::Random;
use crate::scenes::random_scene::random_scene;
use crate::scenes::vector::{V, add, cross, dot, mul, narrow, sub, unit, wide};
use crate::{build, build_level, mesh_scene, sample_as_version_2, sample_level};

const SIZE: [u32; 2] = [48, 36];
/// In pixels: room for rounding, and no more.
const ON_EDGE: f64 = 1e-6;

/// A file of either version, with the convex faces that it draws, each under its polygon's number.
pub struct Model<'a> {
    faces: Vec<(usize, Vec<V>)>,
    bounds: Bounds,
    render: Box<dyn Fn(View) -> Picture + 'a>,
}

impl<'a> From<&'a Tree<'a>> for Model<'a> {
    fn from(tree: &'a Tree<'a>) -> Self {
        let drawn = tree.map().polygons().iter().enumerate().filter(|entry| entry.1.is_drawn());
        let corners = |polygon: &absp::format::Polygon| {
            polygon.used_vertices().iter().map(|vertex| wide(vertex.position)).collect()
        };
        Self {
            faces: drawn.map(|(id, polygon)| (id, corners(polygon))).collect(),
            bounds: tree.map().bounds().unwrap(),
            render: Box::new(|view| {
                Picture::render(tree.map(), &Default::default(), view, SIZE).unwrap()
            }),
        }
    }
}

impl<'a> From<&'a Level<'a>> for Model<'a> {
    fn from(level: &'a Level<'a>) -> Self {
        let mut faces = Vec::new();
        for (id, polygon) in level.polygons().iter().enumerate().filter(|entry| entry.1.is_drawn())
        {
            let material = polygon.material_id().and_then(|id| level.material(id));
            for triangle in &level.triangles()[polygon.triangles.range()] {
                let [a, b, c] =
                    triangle.corners.map(|i| wide(level.vertices()[i as usize].position));
                faces.push((id, vec![a, b, c]));
                if material.is_some_and(|material| material.flags.is_two_sided()) {
                    faces.push((id, vec![a, c, b]));
                }
            }
        }
        let render = move |view| Picture::render(level, &Default::default(), view, SIZE).unwrap();
        Self { faces, bounds: level.bounds().unwrap(), render: Box::new(render) }
    }
}

impl Model<'_> {
    /// Each polygon that faces the eye and is in a direction, with its depth.
    fn depths(&self, eye: V, direction: V) -> Vec<(usize, f64)> {
        let depth = |(id, corners): &(usize, Vec<V>)| {
            let corner = |index: usize| sub(corners[index % corners.len()], eye);
            let edges = (0..corners.len()).map(|i| cross(corner(i), corner(i + 1)));
            if edges.clone().any(|edge| dot(edge, direction) > 0.0) {
                return None;
            }
            let normal = edges.fold([0.0; 3], add);
            let (height, approach) = (dot(normal, corner(0)), dot(normal, direction));
            (height < 0.0 && approach < 0.0).then(|| (*id, height / approach))
        };
        self.faces.iter().filter_map(depth).collect()
    }

    fn render(&self, [eye, look]: [V; 2]) -> Picture {
        (self.render)(View::Camera { eye: narrow(eye), look: narrow(look) })
    }
}

fn pixels() -> impl Iterator<Item = (u32, u32)> {
    (0..SIZE[0]).flat_map(|x| (0..SIZE[1]).map(move |y| (x, y)))
}

/// The pixels whose polygon is not the nearest there. Depths within the level's tolerance are a
/// tie, and a sample within `ON_EDGE` of an edge may fall on either side.
fn wrong_pixels(model: &Model<'_>, [eye, look]: [V; 2], picture: &Picture) -> Vec<(u32, u32)> {
    let tolerance = model.bounds.tolerance();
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
            let depths = model.depths(eye, unit(add(forward, sideways)));
            let nearest = depths.iter().map(|entry| entry.1).reduce(f64::min);
            match (picture.polygon_at(x, y), nearest) {
                (Some(id), Some(nearest)) => depths
                    .iter()
                    .any(|&(at, depth)| at == id.index() && depth - nearest <= tolerance),
                (painted, nearest) => painted.is_none() && nearest.is_none(),
            }
        };
        ![[0.0; 2], [0.8, 0.6], [-0.6, 0.8], [-0.8, -0.6], [0.6, -0.8]].iter().any(matches)
    };
    pixels().filter(is_wrong).collect()
}

/// From a random camera. Returns how many pixels show something.
pub fn compare_with_depth_buffer(model: &Model<'_>, random: &mut Random) -> usize {
    let bounds = model.bounds;
    let margin = mul(sub(wide(bounds.max), wide(bounds.min)), random.pick(&[0.0, 0.4]));
    let eye =
        wide(narrow(random.within([sub(wide(bounds.min), margin), add(wide(bounds.max), margin)])));
    let look = wide(narrow(random.within([wide(bounds.min), wide(bounds.max)])));
    let picture = model.render([eye, look]);
    assert_eq!(wrong_pixels(model, [eye, look], &picture), [], "from {eye:?} to {look:?}");
    pixels().filter_map(|(x, y)| picture.polygon_at(x, y)).count()
}

#[test]
fn the_comparison_notices_a_picture_that_is_a_hundredth_of_a_pixel_off() {
    let tree = Tree::new(build(&sample_level()));
    let (eye, look) = ([340.0, -200.0, 120.0], [-100.0, 100.0, 60.0]);
    let picture = Model::from(&tree).render([eye, add(look, [0.0, 0.0, 0.2])]);
    assert_ne!(wrong_pixels(&(&tree).into(), [eye, look], &picture), []);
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
    let [shown, hidden] = [&shown, &hidden].map(Model::from);
    let picture = hidden.render(camera);
    assert_eq!(wrong_pixels(&hidden, camera, &picture), []);
    assert_ne!(wrong_pixels(&shown, camera, &picture), []);
}

#[test]
fn the_trees_order_gives_the_picture_of_a_depth_buffer() {
    let mut random = Random(11);
    let sample = Tree::new(build(&sample_level()));
    let sample = Model::from(&sample);
    let mut covered: usize = (0..12).map(|_| compare_with_depth_buffer(&sample, &mut random)).sum();
    for _ in 0..30 {
        let tree = Tree::new(build(&random_scene(&mut |count| random.below(count))));
        covered += compare_with_depth_buffer(&(&tree).into(), &mut random);
    }
    assert!(covered > 20_000, "{covered}");
}

#[test]
fn a_level_of_version_2_gives_that_picture_too() {
    let mut random = Random(11);
    let sample = sample_as_version_2();
    let sample = Model::from(&sample);
    let mut covered: usize = (0..12).map(|_| compare_with_depth_buffer(&sample, &mut random)).sum();
    for _ in 0..30 {
        let level = build_level(&random_scene(&mut |count| random.below(count)));
        covered += compare_with_depth_buffer(&(&level).into(), &mut random);
    }
    assert!(covered > 20_000, "{covered}");
}

#[test]
fn the_overview_shows_floors_and_not_roofs() {
    let tree = Tree::new(build(&sample_level()));
    let picture = Picture::render(tree.map(), &Default::default(), View::Overview, SIZE).unwrap();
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
fn unusable_views_are_refused() {
    let tree = Tree::new(absp::Map::default());
    let error = |view, size| Picture::render(tree.map(), &Default::default(), view, size).err();
    assert_eq!(error(View::Overview, [0, 1]), Some(RenderError::Size));
    assert_eq!(
        error(View::Camera { eye: [1.0; 3], look: [1.0; 3] }, SIZE),
        Some(RenderError::View)
    );
    assert_eq!(error(View::Slice { height: f32::NAN }, SIZE), Some(RenderError::View));
    assert_eq!(error(View::Overview, SIZE), None);
}

#[test]
fn the_cutaway_leaves_overlapping_terrains_whole_and_can_be_turned_off() {
    let hills = |phase: f64| {
        crate::scenes::shapes::terrain(12, move |x, y| (x + phase).sin() * (0.7 * y).cos())
    };
    let scene = mesh_scene([hills(0.0), hills(2.0)].concat());
    let (tree, level) = (Tree::new(build(&scene)), build_level(&scene));
    let overview = |level: &Level<'_>, no_cutaway| {
        let mut options = absp::export::Options::default();
        options.no_cutaway = no_cutaway;
        Picture::render(level, &options, View::Overview, [120, 90]).unwrap().rgb().to_vec()
    };
    for level in [&level, &Level::upgrade(tree.map(), UpAxis::Z).unwrap()] {
        assert!(overview(level, false) == overview(level, true));
    }
    let unfilled = Level::upgrade(&build(&sample_level()), UpAxis::Z).unwrap();
    assert!(overview(&unfilled, false) != overview(&unfilled, true));
}

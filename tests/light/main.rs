//! The baker: against exact answers and a path tracer, by each game's formulas, and in the scenes that
//! other bakers get wrong.

mod edges;
mod exact;
mod games;
mod grid;
mod lamps;
mod leaks;
mod limits;
mod path_tracer;
mod peer;
mod quake;
mod seams;
mod special_faces;

use absp::bake::{self, Baked};
use absp::compile::{Material, Scene, compile_level};
use absp::format::{MaterialId, ModelId};
use absp::level::StyleValues;
use absp::textures::{ImageSearch, Images};
use absp::{Level, import};
use absp_test_support::scenes::vector::{V, add, mul, narrow, wide};

fn baked_with(scene: &Scene, options: &bake::Options<'_>) -> (Level<'static>, Baked) {
    let mut compiled = compile_level(scene, &Default::default()).unwrap();
    let (images, mut options) =
        (Images::find(&compiled.level, &ImageSearch::default()).unwrap(), options.clone());
    options.images = Some(&images);
    let baked = bake::bake(scene, &mut compiled, &options).unwrap();
    assert_eq!(Level::check(&compiled.level.to_bytes()), []);
    (compiled.level, baked)
}

fn baked(scene: &Scene) -> Level<'static> {
    baked_with(scene, &bake::Options::default()).0
}

/// A scene of real light with no bounce, and one material that reflects half.
fn physical(texel_size: f32) -> (Scene, Option<MaterialId>) {
    let (mut scene, mut grey) = (Scene::default(), Material::new(""));
    grey.diffuse = [188, 188, 188, 255];
    (scene.lighting.texel_size, scene.lighting.bounce.count) = (Some(texel_size), 0);
    let grey = scene.add_material(grey);
    (scene, Some(grey))
}

/// One style's light on the first thing that is drawn on a segment.
#[track_caller]
fn seen(level: &Level<'_>, [start, end]: [V; 2], style: u8) -> Option<V> {
    let models = (0..level.models().len() as u32).map(|id| level.collider(ModelId(id)).unwrap());
    let hits = models.filter_map(|model| model.first_drawn(narrow(start), narrow(end)));
    let (_, at) = hits
        .min_by(|a, b| a.0.total_cmp(&b.0))
        .unwrap_or_else(|| panic!("nothing is drawn after {start:?}"));
    level
        .light()
        .unwrap()
        .unwrap()
        .on_triangle(at.triangle, at.side, at.weights, &StyleValues::only(style))
        .map(wide)
}

/// The steady light at a point of a surface that has this normal.
#[track_caller]
fn on(level: &Level<'_>, point: V, normal: V) -> V {
    seen(level, [add(point, mul(normal, 0.01)), add(point, mul(normal, -0.01))], 0).unwrap()
}

const UP: V = [0.0, 0.0, 1.0];
const DOWN: V = [0.0, 0.0, -1.0];

#[track_caller]
fn assert_near(found: f64, right: f64, share: f64) {
    assert!((found - right).abs() <= share * right, "found {found}, expected {right}");
}

/// So many numbers from one to another, a little inside both.
fn across(from: f64, to: f64, count: u32) -> impl Iterator<Item = f64> + Clone {
    (0..count).map(move |step| {
        from + (to - from) * (0.002 + 0.996 * f64::from(step) / f64::from(count - 1))
    })
}

/// Points all over the six walls of a box, each with its normal.
fn walls_of(low: V, high: V, count: u32) -> Vec<[V; 2]> {
    let mut all = Vec::new();
    for (axis, (at, sign)) in
        (0..3).flat_map(|axis| [(axis, (low[axis], 1.0)), (axis, (high[axis], -1.0))])
    {
        let [u, v] = [1, 2].map(|step| (axis + step) % 3);
        for (a, b) in across(low[u], high[u], count)
            .flat_map(|a| across(low[v], high[v], count).map(move |b| (a, b)))
        {
            let [mut point, mut normal] = [[0.0; 3]; 2];
            (point[axis], point[u], point[v], normal[axis]) = (at, a, b, sign);
            all.push([point, normal]);
        }
    }
    all
}

/// A box as a brush of a `.map`. `face` is the texture, and any flags.
fn brush([x0, y0, z0]: [i32; 3], [x1, y1, z1]: [i32; 3], face: &str) -> String {
    let (texture, flags) = face.split_once(' ').unwrap_or((face, ""));
    let planes = [
        [x0, 0, 0, x0, 1, 0, x0, 0, 1],
        [x1, 0, 0, x1, 0, 1, x1, 1, 0],
        [0, y0, 0, 0, y0, 1, 1, y0, 0],
        [0, y1, 0, 1, y1, 0, 0, y1, 1],
        [0, 0, z0, 1, 0, z0, 0, 1, z0],
        [0, 0, z1, 0, 1, z1, 1, 0, z1],
    ];
    let line = |[a, b, c, d, e, f, g, h, i]: [i32; 9]| {
        format!("( {a} {b} {c} ) ( {d} {e} {f} ) ( {g} {h} {i} ) {texture} 0 0 0 1 1 {flags}\n")
    };
    format!("{{\n{}}}\n", planes.map(line).concat())
}

/// `keys` are such as `light=300;_color=1 0 0`.
fn entity(class: &str, keys: &str, brushes: &str) -> String {
    let pairs = keys
        .split(';')
        .filter_map(|pair| pair.split_once('='))
        .map(|(key, value)| format!("\"{key}\" \"{value}\"\n"));
    format!("{{\n\"classname\" \"{class}\"\n{}{brushes}}}\n", pairs.collect::<String>())
}

/// A hall from -256 to 256 that is 256 high, with a player in a corner.
fn hall(world: &str, ceiling: &str, more: &str) -> String {
    let walls = [
        brush([-272, -272, -16], [272, 272, 0], "floor"),
        brush([-272, -272, 256], [272, 272, 272], ceiling),
        brush([-272, -272, 0], [-256, 272, 256], "wall"),
        brush([256, -272, 0], [272, 272, 256], "wall"),
        brush([-256, -272, 0], [256, -256, 256], "wall"),
        brush([-256, 256, 0], [256, 272, 256], "wall"),
    ];
    entity("worldspawn", world, &(walls.concat() + more))
        + &entity("info_player_start", "origin=-230 -230 32", "")
}

fn imported(game: import::Game, source: &str) -> import::Imported {
    let mut options = import::Options::default();
    (options.version, options.game) = (absp::Version::V2, Some(game));
    import::from_bytes(source.as_bytes(), import::Format::Map, &options).unwrap()
}

fn quake(parts: &[String]) -> Level<'static> {
    let imported = imported(import::Game::Quake, &parts.concat());
    assert_eq!((imported.warnings, imported.light), (Vec::new(), Default::default()));
    baked(&imported.scene)
}

/// As a byte of Quake's lightmaps.
fn byte(linear: f64) -> f64 {
    127.5 * linear.powf(1.0 / 2.2)
}

/// The red of the floor.
#[track_caller]
fn floor_byte(level: &Level<'_>, x: f64, y: f64) -> f64 {
    byte(on(level, [x, y, 0.0], UP)[0])
}

/// A lightmap of bytes would be rounded down, so one step is allowed.
#[track_caller]
fn assert_byte(found: f64, right: f64) {
    assert!((found - right).abs() <= 1.0, "found {found}, expected {right}");
}

//! Rays and sweeps on a prepared level, and what preparing costs.

use absp::query::Shape;
use absp::{Level, format::Version};
use std::path::Path;

use crate::peers::{Indexed, Obvhs, Parry, Segment, triangles_of_meshes};
use crate::queries::{RAYS, moves, player, rays, shortened};
use crate::subject::{Subject, drawn, read};
use crate::table::Target::{Faster, Within};
use crate::table::{duration, each, name_of, race, row, seconds};

pub fn run(path: &Path) {
    let (name, scene) = (name_of(path), read(path, Version::V2));
    let (plain, is_level) = (Level::compile(&scene), !scene.brushes.is_empty());
    let prepared = plain.clone();
    let (bytes, ours, tree) = (prepared.prepare().bytes, drawn(&prepared), drawn(&plain));
    let triangles = if is_level { plain.drawn_triangles() } else { triangles_of_meshes(&scene) };
    let mesh = Indexed::new(&triangles);
    let (parry, obvhs) = (Parry::new(mesh.clone()), Obvhs::new(&triangles));

    let long = rays(&plain, is_level, RAYS);
    let short: Vec<_> = long.iter().map(|&ray| shortened(ray, 64.0)).collect();
    for (work, rays, target) in [("ray", &long, 1.5), ("short ray", &short, 1.0)] {
        let [by_us, binary, wide] = race([
            &mut each(rays, |[start, end]| ours.cast_ray(start, end)),
            &mut each(rays, |ray| obvhs.cast_binary(ray)),
            &mut each(rays, |ray| obvhs.cast_wide(ray)),
        ]);
        let times = [by_us, binary.min(wide)];
        row(&format!("Prepared {work}, {name}"), "obvhs", times, duration, Faster(target));
    }

    let between: Vec<Segment> = long.windows(2).map(|pair| [pair[0][0], pair[1][0]]).collect();
    for (work, lines) in [("line of sight", &between), ("short line of sight", &short)] {
        let times = race([
            &mut each(lines, |[from, to]| ours.line_of_sight(from, to)),
            &mut each(lines, |[from, to]| tree.line_of_sight(from, to)),
        ]);
        row(&format!("Prepared {work}, {name}"), "the tree", times, duration, Faster(1.0));
    }

    let half_extents @ [radius, _, height] = player(plain.extent(), is_level);
    for (work, shape, target) in [
        ("box", Shape::Box { half_extents }, 4.0),
        ("sphere", Shape::Sphere { radius }, 2.0),
        ("capsule", Shape::Capsule { radius, half_height: height - radius }, 2.0),
    ] {
        let moves = moves(&long, |start| !tree.overlaps(start, shape));
        let times = race([
            &mut each(&moves, |[start, end]| ours.sweep(start, end, shape)),
            &mut each(&moves, |path| parry.sweep(path, shape, plain.up_axis())),
        ]);
        row(&format!("Prepared {work} sweep, {name}"), "parry3d", times, duration, Faster(target));
    }

    let times = race([
        &mut || {
            let level = plain.clone();
            seconds(|| level.prepare())
        },
        &mut || {
            let mesh = mesh.clone();
            seconds(|| Parry::new(mesh))
        },
    ]);
    row(&format!("Preparing, {name}"), "parry3d's build", times, duration, Within(10.0));
    // Every model is prepared, and a mesh counts as its source has it.
    let count = if is_level { plain.triangles().len() } else { triangles.len() };
    let (sizes, unit) = ([bytes as f64 / count as f64, 100.0], |bytes| format!("{bytes:.0} bytes"));
    row(&format!("Prepared, for each triangle, {name}"), "the budget", sizes, unit, Within(1.0));
}

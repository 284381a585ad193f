//! Vertex colours survive the cutting, the merging and the welding of faces.

use absp::compile::{Body, Entity, Mesh, Model, Options, Scene, Triangle, compile, compile_level};
use absp::format::{Vertex, colours::Colour};

/// A box whose sides are each a grid of 4 x 4 squares.
fn gridded_box(low: f32, colour: impl Fn([f32; 3]) -> [f32; 4]) -> Mesh {
    let (mut vertices, mut triangles) = (Vec::new(), Vec::new());
    for (side, square) in (0..6).flat_map(|side| (0..16).map(move |square| (side, square))) {
        let first = vertices.len() as u32;
        vertices.extend([[0, 0], [1, 0], [1, 1], [0, 1]].map(|[u, v]| {
            let mut position =
                [4 * (side / 3), square % 4 + u, square / 4 + v].map(|step| low + step as f32);
            position.rotate_right(side % 3);
            Vertex::at(position)
        }));
        let halves = if side < 3 { [[0, 2, 1], [0, 3, 2]] } else { [[0, 1, 2], [0, 2, 3]] };
        triangles.extend(
            halves.map(|corners| Triangle::new(corners.map(|corner| first + corner), None)),
        );
    }
    let mut mesh = Mesh::new(vertices, triangles);
    mesh.colours =
        mesh.vertices.iter().map(|vertex| Colour::from_linear(colour(vertex.position))).collect();
    mesh
}

/// Red is a ramp. Green and alpha have a crease at 2, which no merged face may smooth over.
fn paint([x, y, z]: [f32; 3]) -> [f32; 4] {
    [(x + y + z) / 12.0, (x - 2.0).abs() / 2.0, 0.25, 1.0 - (z - 2.0).abs() / 4.0]
}

#[test]
fn each_point_of_the_surface_keeps_its_colour() {
    for body in [Body::Enclosed, Body::Sheet] {
        let (mut scene, mut door, mut model) =
            (Scene::default(), Entity::new("func_door"), Model::default());
        let mut painted = gridded_box(0.0, paint);
        painted.body = body;
        scene.meshes.extend([gridded_box(2.5, |_| [1.0; 4]), painted.clone()]);
        model.meshes.push(painted);
        door.model = Some(model);
        scene.entities.push(door);

        let level = compile_level(&scene, &Options::default()).unwrap().level;
        let (colours, mut checked) = (level.vertex_colours().unwrap(), 0);
        for triangle in level.triangles() {
            let mean =
                |value: &dyn Fn(u32) -> f32| triangle.corners.map(value).iter().sum::<f32>() / 3.0;
            let centre = [0, 1, 2]
                .map(|axis| mean(&|corner| level.vertices()[corner as usize].position[axis]));
            let corners = triangle.corners.map(|corner| level.vertices()[corner as usize].position);
            let lies_at =
                |at: f32| (0..3).any(|axis| corners.iter().all(|corner| corner[axis] == at));
            let is_painted = lies_at(0.0) || lies_at(4.0);
            let right = if is_painted { paint(centre) } else { [1.0; 4] };
            for (channel, right) in right.into_iter().enumerate() {
                let found = mean(&|corner| colours.get(corner).to_linear()[channel]);
                assert!((found - right).abs() < 2.0 / 65535.0, "{found} for {right} at {centre:?}");
            }
            checked += usize::from(is_painted);
        }
        assert!(checked >= 40, "{checked}");
    }
}

#[test]
fn version_1_is_the_same_with_colours_and_white_ones_make_no_extension() {
    let [painted, white] = [gridded_box(0.0, paint), gridded_box(0.0, |_| [1.0; 4])].map(|mesh| {
        let mut scene = Scene::default();
        scene.meshes.push(mesh);
        (
            compile(&scene, &Options::default()).unwrap().map,
            compile_level(&scene, &Options::default()).unwrap().level,
        )
    });
    assert!(painted.0 == white.0);
    assert_eq!([painted.1.extensions().len(), white.1.extensions().len()], [1, 0]);
}

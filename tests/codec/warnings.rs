use absp::Rule;
use absp::format::Leaf;

use crate::faults_of;
use crate::records::encode::{packed, placed, with_word};
use crate::records::fixtures::{tiny, undrawn};

/// The faults of a map whose second polygon has these corners.
fn shape<const N: usize>(corners: [[f32; 3]; N]) -> Vec<(Rule, String)> {
    let mut raw = tiny();
    raw.polygons.to_mut()[1] = undrawn(corners);
    faults_of(&raw)
}

fn at(rule: Rule, vertex: usize) -> Vec<(Rule, String)> {
    vec![(rule, format!("polygons[1].vertices[{vertex}]"))]
}

#[test]
fn shapes_are_judged_to_the_tolerance() {
    // The level is 1000 across, so the tolerance is 0.01. A lifted corner tilts the plane by half.
    let lifted = |z| shape([[0.0; 3], [1000.0, 0.0, 0.0], [1000.0, 1000.0, z], [0.0, 1000.0, 0.0]]);
    assert_eq!((lifted(0.019), lifted(0.021)), (vec![], at(Rule::PolygonFlat, 1)));

    let outline = |y| {
        [[0.0; 3], [500.0, y, 0.0], [1000.0, 0.0, 0.0], [1000.0, 700.0, 0.0], [0.0, 700.0, 0.0]]
    };
    for turn in 0..5 {
        let notched =
            |y| shape::<5>(std::array::from_fn(|index| outline(y)[(index + 5 - turn) % 5]));
        assert_eq!(
            (notched(0.009), notched(0.011)),
            (vec![], at(Rule::PolygonConvex, (1 + turn) % 5))
        );
    }
}

#[test]
fn a_dent_too_gradual_for_any_one_corner_is_found() {
    let arc = |x: f32| [x, 0.03 * (1.0 - (x / 500.0 - 1.0).powi(2)), 0.0];
    let corners = [0.0, 125.0, 250.0, 375.0, 500.0, 625.0, 750.0, 875.0, 1000.0].map(arc);
    let faults = shape::<10>(std::array::from_fn(|index| {
        *corners.get(index).unwrap_or(&[500.0, 700.0, 0.0])
    }));
    assert_eq!(faults.iter().map(|fault| fault.0).collect::<Vec<_>>(), [Rule::PolygonConvex]);
}

#[test]
fn only_a_splitter_needs_a_plane() {
    let mut raw = tiny();
    raw.polygons.to_mut().push(undrawn([[1.0; 3]; 3]));
    assert_eq!(faults_of(&raw), [(Rule::UnusedRecord, "polygons[2]".into())]);
}

#[test]
fn a_polygon_with_an_error_has_no_shape_to_judge() {
    assert_eq!(
        shape([[0.0; 3], [9.0, 0.0, 0.0], [1.0, 1.0, f32::INFINITY], [0.0, 9.0, 0.0]]).len(),
        1
    );
    let mut raw = tiny();
    raw.polygons.to_mut()[0].vertices[2].position[2] = 1.0;
    raw.polygons.to_mut()[0].vertices[0].uv[0] = f32::NAN;
    assert_eq!(faults_of(&raw).len(), 1);
}

#[test]
fn unused_records_come_in_runs() {
    let mut raw = tiny();
    raw.leaves.to_mut().extend([Leaf::SOLID; 5]);
    raw.nodes.to_mut()[0].children[1] = -5;
    assert_eq!(
        faults_of(&raw),
        ["leaves[2]", "leaves[5]"].map(|path| (Rule::UnusedRecord, path.into()))
    );
    assert_eq!(absp::Map::default().as_raw().check(), []);
}

#[test]
fn only_bytes_outside_all_lumps_are_stray() {
    assert_eq!(absp::check(&placed(&tiny(), [3, 2, 1, 0], [0; 4])), []);
    let empty = packed(absp::Map::default().as_raw());
    assert_eq!(absp::check(&with_word(&empty, 8, 42)), []);
}

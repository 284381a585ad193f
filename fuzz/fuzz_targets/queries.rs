//! Every query, export and picture, on any valid map with any floats.
#![no_main]

use absp::export::{self, Picture, RenderError, View};
use absp::query::{Buffers, Frustum, Hit, Tree};
use absp::{Map, UpAxis};
use absp_fuzz::maps::{point, valid_map};
use absp_fuzz::scenes::{plain_reader::PlainReader, vector::wide};
use arbitrary::{Result, Unstructured};

fn assert_sane(hit: Option<Hit>, starts_solid: bool, tree: &Tree<'_>) {
    assert_eq!(hit.is_some_and(|hit| hit.start_solid), starts_solid);
    if let Some(hit) = hit {
        assert!((0.0..=1.0).contains(&hit.fraction), "{hit:?}");
        assert!(hit.normal.iter().all(|value| value.abs() <= 1.0), "{hit:?}");
        assert!(hit.polygon.is_none_or(|id| tree.map().polygons()[id.index()].is_drawn()));
    }
}

fn run(input: &mut Unstructured<'_>) -> Result<()> {
    let (start, end, half, extra) =
        (point(input)?, point(input)?, point(input)?, input.arbitrary::<u8>()?);
    let tree = Tree::new(Map::try_from(valid_map(input)?).unwrap());
    let is_finite =
        |points: &[[f32; 3]]| points.as_flattened().iter().all(|value| value.is_finite());

    let is_solid = !is_finite(&[start])
        || PlainReader::of_version_1(&tree.map().to_bytes()).is_solid(wide(start));
    assert_eq!(tree.contents(start).is_solid(), is_solid);
    let hit = tree.cast_ray(start, end);
    assert_sane(hit, is_solid || !is_finite(&[end]), &tree);
    assert!(hit.is_some() || !tree.contents(end).is_solid());
    assert_eq!(tree.line_of_sight(start, end), hit.is_none());

    let overlaps = tree.overlaps_box(start, half);
    assert_sane(tree.sweep_box(start, end, half), overlaps || !is_finite(&[end]), &tree);
    let slide = tree.move_and_slide(start, end, half);
    assert!(overlaps || !tree.overlaps_box(slide.position, half));

    let order: Vec<_> = tree.back_to_front(start).collect();
    assert!(tree.front_to_back(start).eq(order.iter().rev().copied()));
    let frustum =
        Frustum::from_view_projection([start, end, half, start].map(|[x, y, z]| [x, y, z, 1.0]));
    let mut rest = order.iter();
    assert!(tree.back_to_front(start).within(frustum).all(|id| rest.any(|&other| other == id)));
    let buffers = Buffers::new(tree.map());
    assert!(buffers.indices.iter().all(|&index| (index as usize) < buffers.vertices.len()));

    // These are slow, so they get a few of the runs.
    let mut options = export::Options::default();
    options.up = half[1].is_sign_negative().then_some(UpAxis::Y);
    match extra {
        1 => export::write_glb(tree.map(), &options, std::io::sink()).unwrap(),
        2 => export::write_obj(tree.map(), &options, "a.mtl", std::io::sink()).unwrap(),
        3..6 => {
            let (view, is_usable) = [
                (View::Overview, true),
                (View::Camera { eye: start, look: end }, is_finite(&[start, end]) && start != end),
                (View::Slice { height: half[0] }, half[0].is_finite()),
            ][usize::from(extra - 3)];
            let bytes = Picture::render(tree.map(), &options, view, [4, 3])
                .map(|picture| picture.rgb().len());
            assert_eq!(bytes, if is_usable { Ok(36) } else { Err(RenderError::View) }, "{view:?}");
        }
        _ => {}
    }
    Ok(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    run(&mut Unstructured::new(bytes)).expect("input that runs out reads as zeros");
});

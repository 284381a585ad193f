//! Nothing recurses on depth.

use absp::format::ModelId;
use absp::format::v2::{BvhNode, Leaf, Node, Span};
use absp::{Level, RawLevel};

use crate::records::v2::builder::{Builder, Cut};
use crate::records::v2::fixtures::{AIR, SOLID, flat};

const DEPTH: usize = 1_000_000;

/// Stores the records, and gives `test` the level that they load as.
fn on_a_small_stack(raw: RawLevel<'static>, test: fn(&Level<'_>)) {
    let run = move || {
        let bytes = super::level_of(raw).to_bytes();
        assert_eq!(Level::check(&bytes), []);
        test(&Level::from_bytes(&bytes).unwrap());
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}

/// Node `n` is at x = `DEPTH - n`. Only what is behind the last is solid.
#[test]
fn a_tree_a_million_deep() {
    let mut level = Builder::default();
    level.model(AIR).root = 0;
    level.0.leaves.to_mut().push(Leaf::of(SOLID));
    let node = |n: usize| {
        let back = if n + 1 < DEPTH { n as i32 + 1 } else { -2 };
        Node { plane: -1, distance: (DEPTH - n) as f32, children: [-1, back], contents: SOLID }
    };
    level.0.nodes = (0..DEPTH).map(node).collect();
    on_a_small_stack(level.0, |level| {
        assert_eq!((level.depth(ModelId::WORLD), level.depth(ModelId(1))), (Some(DEPTH), None));
        #[cfg(feature = "query")]
        {
            let (world, inside, far) = (level.world(), [0.0; 3], [2e6, 0.0, 0.0]);
            assert_eq!(world.contents(inside), SOLID);
            assert_eq!(world.cast_ray(far, inside).unwrap().point, [1.0, 0.0, 0.0]);
            assert_eq!(world.find_exit(inside, far).unwrap().point, [1.0, 0.0, 0.0]);
            // For a box, cells shrink by 1e-12 of how far out it starts.
            let stop = world.sweep_box(far, inside, [2.0; 3]).unwrap().point[0];
            assert!((stop - 3.0).abs() < 2e-12 * far[0], "{stop}");
        }
    });
}

/// The hierarchies of the faces and of the sheets are each a chain, with one polygon at its end.
#[test]
fn hierarchies_a_million_deep() {
    let mut level = Builder::default();
    level.material("", [0; 4], Default::default());
    level.face(&flat([0.0, 4.0], [0.0, 4.0], 0.0), 0);
    level.polygon(&flat([0.0, 4.0], [0.0, 4.0], 2.0), Some(0), SOLID);
    let model = level.model(Cut::above(2, 0.0).split(AIR, SOLID));
    model.sheets = DEPTH as i32;
    assert_eq!(model.polygons, Span { start: 0, count: 2 });
    let chain = |chain: usize, last: BvhNode| {
        let link = move |n| BvhNode { children: [(chain * DEPTH + n) as i32, 0, 0, 0], ..last };
        (1..DEPTH).map(link).chain([last])
    };
    level.0.bvh = chain(0, level.0.bvh[0]).chain(chain(1, level.0.bvh[1])).collect();
    on_a_small_stack(level.0, |level| {
        assert_eq!(level.as_raw().bvh.len(), 2 * DEPTH);
        #[cfg(feature = "query")]
        for (from, polygon) in [(1.0, 0), (3.0, 1)] {
            let (start, end) = ([1.0, 3.0, from], [1.0, 3.0, -1.0]);
            let hits =
                [level.world().cast_ray(start, end), level.world().sweep_box(start, end, [0.5; 3])];
            assert_eq!(hits.map(|hit| hit.unwrap().polygon.unwrap().0), [polygon; 2]);
        }
    });
}

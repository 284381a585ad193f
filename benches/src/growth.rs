//! Inputs on which a plain method takes quadratic time or worse, each at two sizes.

use absp::Map;
use absp::format::{Child, Leaf, LeafId, Node, NodeId, Polygon, PolygonId, Version, Vertex};

use crate::process::Absp;
use crate::scenes::shapes::cone;
use crate::sources::{cone_brush, identical_brushes, obj, stacked_sheets};
use crate::table::{Target::Within, duration, row};

const RUNS: usize = 5;

pub fn run(version: Version) {
    let absp = Absp::build();
    let compile = |name, text| absp.compile(&absp.write(name, text), version, 1, RUNS).seconds;
    for sides in [256, 1000] {
        compare("Compile a cone as a brush, sides:", sides, |n| compile("a.map", cone_brush(n)));
    }
    compare("Compile a cone as a mesh, sides:", 1024, |n| compile("a.obj", obj(cone(n, 1.0))));
    compare("Compile identical brushes:", 1000, |n| compile("a.map", identical_brushes(n)));

    let render = |words| absp.run(words, &absp.output(), &absp.path("out.png"), RUNS).seconds;
    compare("Render a tree at 64 x 64, depth:", 5000, |depth| {
        let chain = absp.write("chain.absp", chain(depth).to_bytes());
        match version {
            Version::V1 => std::fs::rename(chain, absp.output()).unwrap(),
            _ => drop(absp.run("upgrade", &chain, &absp.output(), 1)),
        }
        render("render --size 64x64")
    });
    compare("Render a plan of stacked sheets:", 200, |count| {
        compile("a.obj", obj(stacked_sheets(count)));
        render("render --up z --slice 150.5")
    });
}

fn compare(work: &str, size: usize, seconds: impl Fn(usize) -> f64) {
    let times = [4 * size, size].map(seconds);
    row(&format!("{work} {}", 4 * size), "a quarter of that", times, duration, Within(8.0));
}

/// Each node has a drawn tile, with solid behind it and the next node in front.
fn chain(depth: usize) -> Map<'static> {
    let [empty, solid] = [0, 1].map(|leaf| Child::Leaf(LeafId(leaf)));
    let node = |number: u32| {
        let is_last = number as usize + 1 == depth;
        Node::new(
            PolygonId(number),
            if is_last { empty } else { Child::Node(NodeId(number + 1)) },
            solid,
        )
    };
    let tile = |number: usize| {
        let corners = [[0.0, 0.0], [1.0, 0.0], [1.0, 1.0], [0.0, 1.0]];
        let height = number as f32 / depth as f32;
        Polygon::drawn(&corners.map(|[x, y]| Vertex::at([x, y, height + 0.1 * x])), None).unwrap()
    };
    let (nodes, tiles): (Vec<_>, Vec<_>) =
        ((0..depth as u32).map(node).collect(), (0..depth).map(tile).collect());
    Map::new(nodes, vec![Leaf::EMPTY, Leaf::SOLID], tiles, Vec::new()).unwrap()
}

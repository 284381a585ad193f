//! Eyes are near floors. A cluster that reaches from one up to the sky sees over every wall, so the
//! tallest few are cut in two.

use glam::DVec3;

use crate::UpAxis;
use crate::compile::geometry::Plane;
use crate::compile::partition::{Branch, DraftNode};
use crate::compile::starts::up_vector;
use crate::compile::tolerance::Tolerances;
use crate::compile::v2::tree::Tree;
use crate::format::ContentFlags;

/// Each cut adds portals in the open, where they cost most.
const CUTS: usize = 16;
/// A level with fewer clusters has little to hide.
const LEAST_CLUSTERS: usize = 48;
/// The share of the height that the lower part gets.
const LOWER: f64 = 0.25;

pub fn part_from_air(tree: &mut Tree, up: UpAxis, tolerances: &Tolerances) {
    let (up, draft) = (up_vector(up).as_dvec3(), &mut tree.draft);
    let is_solid_at = |point: DVec3| {
        let mut branch = draft.root;
        loop {
            match branch {
                Branch::Leaf(label) => break label.preferred().intersects(ContentFlags::SOLID),
                Branch::Node(node) => {
                    let node = &draft.nodes[node as usize];
                    branch = node.children[usize::from(node.splitter.signed_distance(point) < 0.0)];
                }
            }
        }
    };
    let (mut clusters, mut cuts, mut pending) =
        (0, Vec::new(), vec![(draft.root, tree.cell.clone())]);
    while let Some((branch, cell)) = pending.pop() {
        let Branch::Node(number) = branch else { continue };
        let node = &draft.nodes[number as usize];
        for (side, cell) in cell.split(&node.splitter, tolerances).into_iter().enumerate() {
            match node.children[side] {
                Branch::Leaf(label) if label.preferred().intersects(ContentFlags::SOLID) => {}
                Branch::Leaf(_) => {
                    let (centre, bounds) = (cell.centre(), cell.bounds());
                    let (bottom, height) = (bounds.min.dot(up), bounds.size().dot(up));
                    let plane =
                        Plane { normal: up, distance: f64::from((bottom + LOWER * height) as f32) };
                    let below = centre + up * (bottom - tolerances.lift - centre.dot(up));
                    if is_solid_at(below)
                        && cell.thickness() > height / 64.0
                        && cell.overhang(&plane) > tolerances.crack
                    {
                        cuts.push((height, number as usize, side, plane));
                    }
                    clusters += 1;
                }
                child => pending.push((child, cell)),
            }
        }
    }
    cuts.sort_by(|a, b| b.0.total_cmp(&a.0));
    // One of the usual height has nothing to see over.
    let usual = cuts.get(cuts.len() / 2).map_or(0.0, |cut| cut.0 + tolerances.lift);
    cuts.retain(|cut| cut.0 > usual && clusters >= LEAST_CLUSTERS);
    for (_, node, side, splitter) in cuts.into_iter().take(CUTS) {
        let added = Branch::Node(draft.nodes.len() as u32);
        let leaf = std::mem::replace(&mut draft.nodes[node].children[side], added);
        draft.nodes.push(DraftNode { splitter, children: [leaf; 2] });
    }
}

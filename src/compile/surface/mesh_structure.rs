//! Which closed parts of meshes are structure, when nobody has said.
//!
//! A part is, if it is opaque and large and its planes are too. So walls, floors and rooms are, and
//! crates and statues are not. Each plane makes clusters, so their number is bounded.

use glam::DVec3;
use rustc_hash::FxHashSet;
use std::cmp::Reverse;

use super::sets::Sets;
use super::shells::{Kind, ShellId, Shells};
use super::soup::Soup;
use crate::compile::geometry::{Aabb, Bvh};
use crate::scene::MeshRole;

/// Of all the parts that have no mark.
const MAX_PLANES: usize = 8192;
/// Of one part. A finely divided room would take far longer to flow than to compile.
const MAX_PLANES_OF_PART: usize = 1024;

/// A part with no more is a tile, or a piece of a kit.
const MAX_PLANES_OF_TILE: usize = 16;
/// Planes that differ by less than one part in this many count as one.
const STEPS: f64 = 2048.0;

#[derive(Default)]
struct Survey {
    planes: FxHashSet<[i32; 4]>,
    area: f64,
    is_detail: bool,
    is_structure: bool,
}

/// For each shell, whether it is structure. Unless it `is_automatic`, only a mark makes it so.
pub fn choose(shells: &Shells, soup: &Soup<'_>, level: &Aabb, is_automatic: bool) -> Vec<bool> {
    let size = level.size().max_element();
    let surveys = survey(shells, soup, size);
    // A level of one storey may be of any width, and its walls are still as high as it is.
    let least_area = (size / 16.0).min(level.size().min_element() / 2.0).powi(2);
    let mut groups = group_tiles(shells, &surveys, size / STEPS);
    let cross_section = |group: &Vec<ShellId>| {
        let extents = Aabb::of_boxes(group.iter().map(|&id| shells.get(id).bounds)).size();
        (extents * DVec3::new(extents.y, extents.z, extents.x)).max_element()
    };
    groups.sort_by_cached_key(|group| Reverse(cross_section(group).to_bits()));

    let (mut chosen, mut spare) = (vec![false; shells.len()], MAX_PLANES);
    for group in groups {
        let own = || group.iter().map(|id| &surveys[id.index()]);
        let planes = FxHashSet::from_iter(own().flat_map(|survey| &survey.planes)).len();
        let area: f64 = own().map(|survey| survey.area).sum();
        let is_large =
            cross_section(&group) >= least_area && 4.0 * area >= least_area * planes as f64;
        let fits = planes <= spare && own().all(|survey| survey.planes.len() <= MAX_PLANES_OF_PART);
        let is_hollow = shells.get(group[0]).kind != Kind::Object;
        let is_picked = is_automatic
            && fits
            && (is_large || is_hollow)
            && !own().any(|survey| survey.is_detail);
        spare -= if is_picked { planes } else { 0 };
        for (&id, survey) in group.iter().zip(own()) {
            let shell = shells.get(id);
            chosen[id.index()] = shell.is_opaque
                && shell.kind != Kind::InsideOut
                && (survey.is_structure || is_picked);
        }
    }

    // Without one of its hollows, a solid would be taken to fill that.
    let is_of = |kind| move |id: &ShellId| shells.get(*id).kind == kind;
    let has_all_rooms = shells.ids().filter(is_of(Kind::Room)).all(|id| chosen[id.index()]);
    shells.ids().filter(is_of(Kind::Room)).for_each(|id| chosen[id.index()] = has_all_rooms);
    let cavities: Vec<_> = shells.ids().filter(is_of(Kind::Cavity)).collect();
    for &cavity in &cavities {
        let (bounds, is_usable) = (&shells.get(cavity).bounds, chosen[cavity.index()]);
        for object in shells.objects_round(bounds) {
            let is_stated = surveys[object.index()].is_structure && shells.get(cavity).is_opaque;
            chosen[object.index()] &= is_usable || is_stated;
        }
    }
    for cavity in cavities {
        chosen[cavity.index()] =
            shells.objects_round(&shells.get(cavity).bounds).iter().any(|id| chosen[id.index()]);
    }
    chosen
}

/// Tiles that touch and have two planes in common, as those of one floor or wall do, are judged as one.
/// Any other shell is a group of its own.
fn group_tiles(shells: &Shells, surveys: &[Survey], gap: f64) -> Vec<Vec<ShellId>> {
    let is_tile = |id: &ShellId| {
        let (shell, survey) = (shells.get(*id), &surveys[id.index()]);
        shell.kind == Kind::Object
            && shell.is_opaque
            && !survey.is_detail
            && survey.planes.len() <= MAX_PLANES_OF_TILE
    };
    let (tiles, mut sets): (Vec<_>, _) =
        (shells.ids().filter(is_tile).collect(), Sets::new(shells.len()));
    let index = Bvh::new(tiles.iter().map(|&id| shells.get(id).bounds));
    for &tile in &tiles {
        index.overlapping(&shells.get(tile).bounds.grown(gap), |other| {
            let [own, other] = [tile, tiles[other]].map(ShellId::index);
            if own < other
                && surveys[own].planes.intersection(&surveys[other].planes).nth(1).is_some()
            {
                sets.join(own as u32, other as u32);
            }
        });
    }
    let mut groups = vec![Vec::new(); shells.len()];
    shells.ids().for_each(|id| groups[sets.root(id.index() as u32)].push(id));
    groups.retain(|group| !group.is_empty());
    groups
}

fn survey(shells: &Shells, soup: &Soup<'_>, level_size: f64) -> Vec<Survey> {
    let mut surveys: Vec<_> = shells.ids().map(|_| Survey::default()).collect();
    for facet in &soup.facets {
        let Some((id, plane)) = shells.shell_of(facet).zip(facet.plane) else { continue };
        let (survey, [a, b, c]) = (&mut surveys[id.index()], soup.triangle(facet));
        if survey.planes.len() <= MAX_PLANES_OF_PART {
            let numbers = plane.normal.extend(plane.distance / level_size) * STEPS;
            survey.planes.insert(numbers.round().to_array().map(|number| number as i32));
        }
        survey.area += (b - a).cross(c - a).length() / 2.0;
        survey.is_detail |= soup.role(facet) == MeshRole::Detail;
        survey.is_structure |= soup.role(facet) == MeshRole::Structure;
    }
    surveys
}

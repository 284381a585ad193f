//! Which closed parts of meshes are structure, when nobody has said.
//!
//! A part is, if it is opaque and large and its planes are too. So walls, floors and rooms are, and
//! crates and statues are not. Each plane makes clusters, so their number is bounded.

use glam::DVec3;
use rustc_hash::FxHashSet;

use super::shells::{Kind, ShellId, Shells};
use super::soup::Soup;
use crate::compile::geometry::Aabb;
use crate::scene::MeshRole;

/// Of all the parts that have no mark.
const MAX_PLANES: usize = 8192;
/// Of one part. A finely divided room would take far longer to flow than to compile.
const MAX_PLANES_OF_PART: usize = 1024;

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
    let cross_section = |id: ShellId| {
        let extents = shells.get(id).bounds.size();
        (extents * DVec3::new(extents.y, extents.z, extents.x)).max_element()
    };
    let mut order: Vec<_> = shells.ids().collect();
    order.sort_by(|&a, &b| cross_section(b).total_cmp(&cross_section(a)));

    let (mut chosen, mut spare) = (vec![false; shells.len()], MAX_PLANES);
    for &id in &order {
        let (shell, survey) = (shells.get(id), &surveys[id.index()]);
        let planes = survey.planes.len();
        let is_large =
            cross_section(id) >= least_area && 4.0 * survey.area >= least_area * planes as f64;
        let fits = planes <= spare.min(MAX_PLANES_OF_PART);
        let is_picked =
            is_automatic && !survey.is_detail && fits && (is_large || shell.kind != Kind::Object);
        chosen[id.index()] =
            shell.is_opaque && shell.kind != Kind::InsideOut && (survey.is_structure || is_picked);
        spare -= if is_picked { planes } else { 0 };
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

fn survey(shells: &Shells, soup: &Soup<'_>, level_size: f64) -> Vec<Survey> {
    /// Planes that differ by less than one part in this many count as one.
    const STEPS: f64 = 2048.0;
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

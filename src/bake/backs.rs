//! Which triangles are lit from behind too.

use smallvec::SmallVec;

use super::stage::{FaceKind, Stage};

/// Those of each two-sided polygon that has open space behind it.
pub fn wanted(stage: &Stage<'_>) -> Vec<u32> {
    let is_open = |triangle: usize| {
        let (face, [a, b, c]) = (&stage.faces[triangle], stage.corners(triangle as u32));
        let behind = (a + b + c) / 3.0 - face.normal * 4.0 * stage.margin;
        face.kind == FaceKind::Lit
            && !face.lighting.is_lit_from_behind
            && !stage.is_buried(behind, face.model)
    };
    let is_two_sided = |id| stage.level.material(id).is_some_and(|one| one.flags.is_two_sided());
    let polygons = stage
        .level
        .polygons()
        .iter()
        .filter(|polygon| polygon.material_id().is_some_and(is_two_sided));
    let open =
        polygons.map(|polygon| polygon.triangles.range()).filter(|all| all.clone().any(is_open));
    let mut triangles: Vec<_> = open.flatten().map(|triangle| triangle as u32).collect();
    if !triangles.is_empty() {
        let is_prop = of_closed_props(stage);
        triangles.retain(|&triangle| !is_prop[triangle as usize]);
    }
    triangles
}

/// For each triangle, whether it is part of a closed, opaque surface that faces outward.
fn of_closed_props(stage: &Stage<'_>) -> Vec<bool> {
    let mut across = vec![SmallVec::<[u32; 3]>::new(); stage.faces.len()];
    for [a, b] in stage.joints.iter().map(|joint| joint.triangles) {
        across[a as usize].push(b);
        across[b as usize].push(a);
    }
    let (mut is_prop, mut is_seen) = (vec![false; across.len()], vec![false; across.len()]);
    for seed in 0..across.len() {
        let mut part =
            Vec::from_iter((!std::mem::replace(&mut is_seen[seed], true)).then_some(seed as u32));
        let (mut next, mut is_closed, mut volume, origin) =
            (0, true, 0.0, stage.corners(seed as u32)[0].as_dvec3());
        while let Some(&triangle) = part.get(next) {
            let ([a, b, c], paint) = (
                stage.corners(triangle).map(|corner| corner.as_dvec3() - origin),
                stage.paint_of(triangle),
            );
            (next, volume) = (next + 1, volume + a.dot(b.cross(c)));
            is_closed &=
                across[triangle as usize].len() == 3 && !paint.is_clear && !paint.has_holes();
            part.extend(
                across[triangle as usize]
                    .iter()
                    .filter(|&&other| !std::mem::replace(&mut is_seen[other as usize], true)),
            );
        }
        part.into_iter()
            .for_each(|triangle| is_prop[triangle as usize] = is_closed && volume > 0.0);
    }
    is_prop
}

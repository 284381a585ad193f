//! Fits a scene's materials into the records of version 1.

use rustc_hash::{FxHashMap, FxHashSet};

use crate::format::v2::Opacity;
use crate::format::{Material, MaterialId};
use crate::scene::{self, Warning, quote};

/// The records for the materials that are used, and the number that each material is stored under.
/// Different names stay different.
pub fn records(
    materials: &[scene::Material],
    is_used: &[bool],
    warnings: &mut Vec<Warning>,
) -> (Vec<Material>, Vec<MaterialId>) {
    let original = |number: usize| {
        let stated = materials[number].variant_of.map(MaterialId::index);
        stated.filter(|&original| original < materials.len()).unwrap_or(number)
    };
    let mut is_kept = vec![false; materials.len()];
    (0..materials.len()).filter(|&n| is_used[n]).for_each(|n| is_kept[original(n)] = true);

    let fitting = materials.iter().filter_map(|material| Material::new(name_of(material)).ok());
    let mut taken: FxHashSet<_> = fitting.map(|record| record.texture_name).collect();
    let (mut records, mut ids, mut shortened) = (Vec::new(), Vec::new(), FxHashMap::default());
    for (material, is_kept) in materials.iter().zip(is_kept) {
        ids.push(MaterialId(records.len() as u32));
        if !is_kept {
            continue;
        }
        let name = name_of(material);
        let named = Material::new(name).unwrap_or_else(|reason| {
            *shortened.entry(name).or_insert_with(|| {
                let short = shorten(name, &mut taken);
                let message =
                    format!("{reason}: {} is stored as {}", quote(name), quote(short.name()));
                warnings.push(Warning::new(material.place.clone(), message));
                short
            })
        });
        let [mut diffuse, ambient, specular] =
            [material.diffuse, material.ambient, material.specular].map(|c| c.map(i32::from));
        // There are no cut-outs, and a reader takes any other alpha as blending.
        if material.flags.opacity() == Opacity::CutOut && diffuse[3] > 127 {
            diffuse[3] = 255;
        }
        records.push(Material { diffuse, ambient, specular, ..named });
    }
    (records, (0..materials.len()).map(|number| ids[original(number)]).collect())
}

/// There is room for one name, and an engine needs the image's.
fn name_of(material: &scene::Material) -> &[u8] {
    if material.image.is_empty() { &material.name } else { &material.image }
}

/// Keeps the end, where a path has its file's name, after a hash of the whole.
fn shorten(name: &[u8], taken: &mut FxHashSet<[u8; 64]>) -> Material {
    const PREFIX: usize = "01234567~".len();
    let tail = &name[name.len().saturating_sub(Material::MAX_NAME_LEN - PREFIX)..];
    let is_inside_character = |byte: &&u8| **byte & 0xC0 == 0x80;
    let tail = tail.iter().skip_while(is_inside_character).copied().filter(|&byte| byte != 0);
    // FNV-1a, which is the same on every platform and in every release.
    let hash = name
        .iter()
        .fold(0x811C_9DC5_u32, |hash, &byte| (hash ^ u32::from(byte)).wrapping_mul(0x0100_0193));
    (0..=u32::MAX)
        .map(|attempt| {
            format!("{:08x}~", hash.wrapping_add(attempt))
                .bytes()
                .chain(tail.clone())
                .collect::<Vec<_>>()
        })
        .filter_map(|short| Material::new(short).ok())
        .find(|short| taken.insert(short.texture_name))
        .expect("there are more hashes than materials")
}

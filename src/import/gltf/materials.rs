//! The colour, the opacity and the keys of each material.

use rustc_hash::FxHashSet;

use super::accessor::Data;
use super::schema::{Material, Root};
use super::textures::{Textures, image_name};
use crate::format::v2::{MaterialFlags, Opacity};
use crate::import::marks::Marks;
use crate::import::materials::{Colours, SourceMaterial};
use crate::scene::{Look, Place, Warning};
use crate::srgb;

/// The alpha of glass that lets all light through. At 0 it would not be seen at all.
const CLEAREST_GLASS: f64 = 0.25;

pub fn add_all(root: &Root, data: &Data<'_>, marks: &mut Marks<'_>, warnings: &mut Vec<Warning>) {
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let has_alpha = |&accessor: &usize| {
        root.accessors.get(accessor).is_some_and(|colours| colours.shape == "VEC4")
    };
    let coloured =
        primitives.filter(|primitive| primitive.attributes.get("COLOR_0").is_some_and(has_alpha));
    let with_vertex_alpha: FxHashSet<_> =
        coloured.filter_map(|primitive| primitive.material).collect();
    let mut textures = Textures::new(root, data);
    for (index, material) in root.materials.iter().enumerate() {
        let (opacity, alpha) = opacity(material, with_vertex_alpha.contains(&index));
        let diffuse = material
            .pbr()
            .base_color_factor
            .map(|[red, green, blue, _]| [red, green, blue].map(srgb::from_linear));
        let image = image_name(material, root);
        let source = SourceMaterial {
            name: material.name.as_bytes(),
            image: image.as_deref(),
            colours: Colours { diffuse, opacity: Some(alpha), ..Colours::default() },
            flags: MaterialFlags::of(opacity).and_two_sided(material.double_sided == true),
            look: Look {
                cutoff: (opacity == Opacity::CutOut).then(|| cutoff(material)),
                ..textures.look_of(material, marks)
            },
            keys: material
                .extras
                .0
                .iter()
                .map(|(key, value)| (key[..].into(), value[..].into()))
                .collect(),
        };
        let path = format!("materials[{index}]");
        let stated = marks.stated(material.extras.value("treat"), source.name, &path, warnings);
        marks.add_material(source, stated, Place::Named(path));
    }
}

/// The factor's alpha, and the alpha at which a mask cuts.
fn alpha_and_cutoff(material: &Material) -> (f64, f64) {
    let alpha = material.pbr().base_color_factor.map_or(1.0, |factor| factor[3]);
    (alpha, material.alpha_cutoff.as_f64().unwrap_or(0.5))
}

/// Where a mask cuts its image. Anything above 1 leaves nothing.
fn cutoff(material: &Material) -> f32 {
    let (alpha, cutoff) = alpha_and_cutoff(material);
    (cutoff / alpha.max(0.0)).min(cutoff.max(2.0)) as f32
}

/// How it is drawn, and its alpha.
fn opacity(material: &Material, has_vertex_alpha: bool) -> (Opacity, f64) {
    let (alpha, cutoff) = alpha_and_cutoff(material);
    let (opacity, alpha) = match material.alpha_mode.as_deref() {
        None | Some("OPAQUE") => (Opacity::Opaque, 1.0),
        Some("MASK") if alpha < cutoff => (Opacity::CutOut, 0.0),
        Some("MASK") if cutoff <= 0.0 => (Opacity::Opaque, 1.0),
        // A reader of version 2 alone cuts at a half, so the alpha is scaled to cut at the same place.
        Some("MASK") if material.pbr().base_color_texture.is_some() => {
            (Opacity::CutOut, alpha * 0.5 / cutoff)
        }
        Some("MASK") if has_vertex_alpha => (Opacity::CutOut, 1.0),
        Some("MASK") => (Opacity::Opaque, 1.0),
        Some(_) => (Opacity::Blended, alpha),
    };
    match material.transmission() {
        0.0 => (opacity, alpha),
        passed => (Opacity::Blended, alpha.min(1.0) * (1.0 - passed * (1.0 - CLEAREST_GLASS))),
    }
}

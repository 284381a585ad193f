//! What a glTF has that a level does not keep.

use super::extras::Extras;
use super::schema::{Material, Root};
use crate::import::Omission;

pub fn of(root: &Root) -> impl Iterator<Item = Omission> {
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let has_attribute =
        |name| primitives().any(|primitive| primitive.attributes.contains_key(name));
    let any_material = |test: fn(&Material) -> bool| root.materials.iter().any(test);
    let has_properties =
        |extras: &Extras| extras.0.iter().any(|pair| !pair.0.eq_ignore_ascii_case("treat"));
    let mut attributes = primitives().flat_map(|primitive| primitive.attributes.keys());
    Omission::among([
        (Omission::Animation, root.animations.0),
        (Omission::Rigs, !root.skins.is_empty() || primitives().any(|it| !it.targets.is_empty())),
        (Omission::Cameras, root.cameras.0),
        (Omission::UnusedMaps, any_material(|it| it.occlusion_texture.is_some())),
        (Omission::OtherShading, any_material(Material::has_other_shading)),
        (Omission::MeshProperties, root.meshes.iter().any(|mesh| has_properties(&mesh.extras))),
        (Omission::SecondUvs, has_attribute("TEXCOORD_1")),
        (
            Omission::OtherAttributes,
            attributes.any(|name| name == "TANGENT" || name == "COLOR_1" || name.starts_with('_')),
        ),
        (Omission::PointsAndLines, primitives().any(|it| it.mode.is_some_and(|mode| mode < 4))),
        (Omission::OtherScenes, root.scenes.len() > 1),
    ])
}

//! What a glTF has that a level does not keep.

use super::extras::Extras;
use super::schema::{HasItems, Material, Root};
use crate::import::Omission;

pub fn of(root: &Root) -> impl Iterator<Item = Omission> {
    let primitives = || root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let has_attribute =
        |name| primitives().any(|primitive| primitive.attributes.contains_key(name));
    let any_material = |test: fn(&Material) -> bool| root.materials.iter().any(test);
    let is_embedded =
        |uri: &Option<String>| uri.as_ref().is_none_or(|uri| uri.starts_with("data:"));
    let has_properties =
        |extras: &Extras| extras.0.iter().any(|pair| !pair.0.eq_ignore_ascii_case("treat"));
    let mut extras =
        root.materials.iter().map(|it| &it.extras).chain(root.meshes.iter().map(|it| &it.extras));
    let mut attributes = primitives().flat_map(|primitive| primitive.attributes.keys());
    Omission::among([
        (Omission::Animation, root.animations.0),
        (Omission::Rigs, !root.skins.is_empty() || primitives().any(|it| !it.targets.is_empty())),
        (Omission::Cameras, root.cameras.0),
        (
            Omission::Lamps,
            HasItems::from(root.extensions["KHR_lights_punctual"]["lights"].clone()).0,
        ),
        (Omission::EmbeddedImages, root.images.iter().any(|image| is_embedded(&image.uri))),
        (Omission::OtherMaps, any_material(Material::has_other_maps)),
        (Omission::Emission, any_material(Material::is_emissive)),
        (Omission::Shading, any_material(Material::has_shading)),
        (Omission::SurfaceProperties, extras.any(has_properties)),
        (Omission::VertexColours, has_attribute("COLOR_0")),
        (Omission::SecondUvs, has_attribute("TEXCOORD_1")),
        (
            Omission::OtherAttributes,
            attributes.any(|name| name == "TANGENT" || name.starts_with('_')),
        ),
        (Omission::PointsAndLines, primitives().any(|it| it.mode.is_some_and(|mode| mode < 4))),
        (Omission::OtherScenes, root.scenes.len() > 1),
    ])
}

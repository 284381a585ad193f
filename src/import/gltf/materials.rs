//! The colour, the image and the opacity of each material.

use percent_encoding::percent_decode_str;
use rustc_hash::FxHashSet;
use std::borrow::Cow;

use super::schema::{Material, Root};
use crate::format::v2::{MaterialFlags, Opacity};
use crate::import::marks::Marks;
use crate::import::materials::{Colours, SourceMaterial};
use crate::scene::{Place, Warning};
use crate::srgb;

/// The alpha of glass that lets all light through. At 0 it would not be seen at all.
const CLEAREST_GLASS: f64 = 0.25;

pub fn add_all(root: &Root, marks: &mut Marks<'_>, warnings: &mut Vec<Warning>) {
    let primitives = root.meshes.iter().flat_map(|mesh| &mesh.primitives);
    let has_alpha = |&accessor: &usize| {
        root.accessors.get(accessor).is_some_and(|colours| colours.shape == "VEC4")
    };
    let coloured =
        primitives.filter(|primitive| primitive.attributes.get("COLOR_0").is_some_and(has_alpha));
    let with_vertex_alpha: FxHashSet<_> =
        coloured.filter_map(|primitive| primitive.material).collect();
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
        };
        let path = format!("materials[{index}]");
        let stated = marks.stated(material.extras.value("treat"), source.name, &path, warnings);
        marks.add_material(source, stated, Place::Named(path));
    }
}

/// How it is drawn, and its alpha.
fn opacity(material: &Material, has_vertex_alpha: bool) -> (Opacity, f64) {
    let alpha = material.pbr().base_color_factor.map_or(1.0, |factor| factor[3]);
    let cutoff = material.alpha_cutoff.as_f64().unwrap_or(0.5);
    let (opacity, alpha) = match material.alpha_mode.as_deref() {
        None | Some("OPAQUE") => (Opacity::Opaque, 1.0),
        Some("MASK") if alpha < cutoff => (Opacity::CutOut, 0.0),
        Some("MASK") if cutoff <= 0.0 => (Opacity::Opaque, 1.0),
        // The format cuts at a half, so the alpha is scaled to cut at the same place.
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

/// The path of the base colour's image, or its name if it is embedded.
fn image_name<'a>(material: &Material, root: &'a Root) -> Option<Cow<'a, [u8]>> {
    let texture = root.textures.get(material.pbr().base_color_texture.as_ref()?.index)?;
    let image = root.images.get(
        texture
            .source
            .or_else(|| texture.extensions.values().find_map(|extension| extension.source))?,
    )?;
    match image.uri.as_deref().filter(|uri| !uri.starts_with("data:")) {
        Some(uri) => Some(percent_decode_str(uri).into()),
        None => image.name.as_deref().map(|name| name.as_bytes().into()),
    }
}

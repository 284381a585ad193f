//! The library of materials that goes with an OBJ.

use std::io::{self, BufWriter, Write};

use super::drawing::{Appearance, Drawing, normalised};
use super::obj::material_names;
use super::signature::HEADING;
use crate::format::images::{Factors, Role, Wrap};
use crate::format::v2::Opacity;

const IMAGE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "tga", "bmp", "dds", "gif", "webp"];

/// `paths` are those of the level's images, by their numbers.
pub fn write(level: &impl Drawing, paths: &[Option<String>], out: impl Write) -> io::Result<()> {
    let materials = level.materials();
    let mut out = BufWriter::new(out);
    out.write_all(HEADING.as_bytes())?;
    for (material, name) in materials.iter().zip(material_names(&materials)) {
        writeln!(out, "newmtl {name}")?;
        for (keyword, colour) in
            [("Kd", material.diffuse), ("Ka", material.ambient), ("Ks", material.specular)]
        {
            let [red, green, blue, _] = normalised(colour);
            writeln!(out, "{keyword} {red} {green} {blue}")?;
        }
        writeln!(out, "d {}", normalised(material.diffuse)[3])?;
        write_look(material, paths, &mut out)?;
        writeln!(out)?;
    }
    out.flush()
}

fn write_look(
    material: &Appearance<'_>,
    paths: &[Option<String>],
    out: &mut impl Write,
) -> io::Result<()> {
    let map = |role| {
        let texture = material.look.texture(role)?;
        let stored = texture.image.id.and_then(|id| paths.get(id.index())?.as_deref());
        let loose = Some(texture.image.name).filter(|_| texture.image.bytes.is_none());
        let mut names = loose.into_iter().chain((role == Role::Base).then_some(material.image));
        let path = stored.or_else(|| {
            names.find_map(|name| str::from_utf8(name).ok().filter(|it| is_plain_image(it)))
        })?;
        Some(if texture.sampler.wrap() == [Wrap::Clamp; 2] {
            format!("-clamp on {path}")
        } else {
            path.into()
        })
    };
    let (factors, usual) =
        (material.look.factors_with(|role| map(role).is_some()), Factors::default());
    let Factors { emission: emission @ [red, green, blue], normal, metallic, roughness } = factors;
    if emission != usual.emission {
        writeln!(out, "Ke {red} {green} {blue}")?;
    }
    if (metallic, roughness) != (usual.metallic, usual.roughness) {
        writeln!(out, "Pm {metallic}\nPr {roughness}")?;
    }
    let statements = [
        ("map_Kd".into(), Role::Base, true),
        ("map_d".into(), Role::Base, material.flags.opacity() == Opacity::CutOut),
        ("map_Ke".into(), Role::Emission, emission != usual.emission),
        (format!("map_Bump -bm {normal}"), Role::Normal, true),
        ("map_Pr -imfchan g".into(), Role::MetallicRoughness, true),
        ("map_Pm -imfchan b".into(), Role::MetallicRoughness, metallic != usual.metallic),
    ];
    for (statement, role, _) in statements.into_iter().filter(|statement| statement.2) {
        map(role).map_or(Ok(()), |map| writeln!(out, "{statement} {map}"))?;
    }
    Ok(())
}

fn is_plain_image(name: &str) -> bool {
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with(['.', '-'])
            && part.chars().all(|c| c.is_alphanumeric() || "._-+".contains(c))
    };
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    // Some readers take only the last word, so each must be harmless alone.
    name.split(['/', ' ']).all(is_plain)
        && extension.is_some_and(|extension| IMAGE_EXTENSIONS.contains(&extension.as_str()))
}

use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use rustc_hash::{FxHashMap, FxHashSet};
use std::io::{self, BufWriter, Write};

use super::drawing::{Appearance, Drawing, normalised};
use super::primitives::primitives;
use super::signature::HEADING;
use crate::UpAxis;

/// What would end a name, start a comment or continue a line.
const UNSAFE_IN_NAME: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'\\').add(b'%').add(b'"');
const IMAGE_EXTENSIONS: [&str; 8] = ["png", "jpg", "jpeg", "tga", "bmp", "dds", "gif", "webp"];

pub fn write(level: &impl Drawing, up: UpAxis, library: &str, out: impl Write) -> io::Result<()> {
    if library.contains(char::is_control) {
        return Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            "the name of the .mtl holds a control character",
        ));
    }
    let mut out = BufWriter::new(out);
    writeln!(out, "{HEADING}mtllib {library}")?;
    let names = material_names(&level.materials());
    // Positions are shared between materials, so that readers see one connected surface.
    let mut positions = FxHashMap::default();
    let mut first = 1;
    let mut has_material = false;
    let objects = level.objects(up);
    let of_objects = objects.iter().flat_map(|object| {
        primitives(level, object, up)
            .into_iter()
            .enumerate()
            .map(|(index, primitive)| (object.name.as_ref().filter(|_| index == 0), primitive))
    });
    for (name, primitive) in of_objects {
        name.map_or(Ok(()), |name| {
            writeln!(out, "o {}", percent_encode(name.as_bytes(), UNSAFE_IN_NAME))
        })?;
        let mut numbers = Vec::new();
        for vertex in &primitive.vertices {
            let ([x, y, z], [nx, ny, nz], [u, v]) = (vertex.position, vertex.normal, vertex.uv);
            let next = positions.len() + 1;
            let number = *positions.entry(vertex.position.map(f32::to_bits)).or_insert(next);
            if number == next {
                writeln!(out, "v {x} {y} {z}")?;
            }
            writeln!(out, "vt {u} {}\nvn {nx} {ny} {nz}", 1.0 - v)?;
            numbers.push(number);
        }
        match primitive.material {
            Some(material) => writeln!(out, "usemtl {}", names[material.index()])?,
            // Or it would keep that of the object before.
            None if has_material => writeln!(out, "usemtl")?,
            None => {}
        }
        has_material = primitive.material.is_some();
        for triangle in primitive.indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| {
                format!("{}/{1}/{1}", numbers[index as usize], first + index as usize)
            });
            writeln!(out, "f {a} {b} {c}")?;
        }
        first += primitive.vertices.len();
    }
    out.flush()
}

pub fn write_library(level: &impl Drawing, out: impl Write) -> io::Result<()> {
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
        if let Some(image) = str::from_utf8(material.image).ok().filter(|name| is_plain_image(name))
        {
            writeln!(out, "map_Kd {image}")?;
        }
        writeln!(out)?;
    }
    out.flush()
}

/// One word for each material, and no two alike.
fn material_names(materials: &[Appearance<'_>]) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let name = |(number, material): (usize, &Appearance<'_>)| {
        let mut name = percent_encode(material.name, UNSAFE_IN_NAME).to_string();
        while name.is_empty() || !taken.insert(name.clone()) {
            name = format!("{name}_{number}");
        }
        name
    };
    materials.iter().enumerate().map(name).collect()
}

fn is_plain_image(name: &str) -> bool {
    let is_plain = |part: &str| {
        !part.is_empty()
            && !part.starts_with(['.', '-'])
            && part.chars().all(|c| c.is_alphanumeric() || "._-+".contains(c))
    };
    let extension = name.rsplit_once('.').map(|(_, extension)| extension.to_ascii_lowercase());
    name.split('/').all(is_plain)
        && extension.is_some_and(|extension| IMAGE_EXTENSIONS.contains(&extension.as_str()))
}

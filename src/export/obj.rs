use percent_encoding::{AsciiSet, CONTROLS, percent_encode};
use rustc_hash::{FxHashMap, FxHashSet};
use std::io::{self, BufWriter, Write};

use super::drawing::{Appearance, Drawing};
use super::primitives::primitives;
use super::signature::HEADING;
use crate::format::colours::Colour;
use crate::{UpAxis, srgb};

/// What would end a name, start a comment or continue a line.
const UNSAFE_IN_NAME: &AsciiSet = &CONTROLS.add(b' ').add(b'#').add(b'\\').add(b'%').add(b'"');

pub fn write(level: &impl Drawing, up: UpAxis, library: &str, out: impl Write) -> io::Result<()> {
    refuse_controls(library, "the name of the .mtl")?;
    let mut out = BufWriter::new(out);
    writeln!(out, "{HEADING}mtllib {library}")?;
    let names = material_names(&level.materials());
    // Positions are shared between materials, so that readers see one connected surface.
    let mut positions = FxHashMap::default();
    // Some readers take colours only if every position has one.
    let is_coloured = level.colours().is_some();
    let mut first = 1;
    let mut has_material = false;
    let objects = level.objects(up);
    let of_objects = objects.iter().flat_map(|object| {
        primitives(level, None, object, up)
            .into_iter()
            .enumerate()
            .map(|(index, primitive)| (object.name.as_ref().filter(|_| index == 0), primitive))
    });
    for (name, primitive) in of_objects {
        name.map_or(Ok(()), |name| {
            writeln!(out, "o {}", percent_encode(name.as_bytes(), UNSAFE_IN_NAME))
        })?;
        let mut numbers = Vec::new();
        for (index, vertex) in primitive.vertices.iter().enumerate() {
            let ([x, y, z], [nx, ny, nz], [u, v]) = (vertex.position, vertex.normal, vertex.uv);
            let next = positions.len() + 1;
            let colour = primitive.colours.get(index).copied().unwrap_or(Colour::WHITE);
            let number =
                *positions.entry((vertex.position.map(f32::to_bits), colour)).or_insert(next);
            if number == next && is_coloured {
                let [red, green, blue, _] =
                    colour.to_linear().map(|it| srgb::from_linear(it.into()) as f32);
                writeln!(out, "v {x} {y} {z} {red} {green} {blue}")?;
            } else if number == next {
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

/// A line break would start a statement of its own.
pub fn refuse_controls(path: &str, what: &str) -> io::Result<()> {
    match path.contains(char::is_control) {
        true => Err(io::Error::new(
            io::ErrorKind::InvalidInput,
            format!("{what} holds a control character"),
        )),
        false => Ok(()),
    }
}

/// One word for each material, and no two alike.
pub fn material_names(materials: &[Appearance<'_>]) -> Vec<String> {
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

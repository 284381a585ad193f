//! Wavefront's `.obj`.

mod library;
mod lines;
mod triangulate;

use glam::Vec3;
use rustc_hash::FxHashMap;
use std::ops::Range;

use super::class::Class;
use super::marks::{Mark, Marks};
use super::materials::SourceMaterial;
use super::smoothing::corner_normals;
use super::text::{normalise, number, quote};
use super::tiling::tile;
use super::{ImportError, Omission, TriangleBudget};
use crate::format::{MaterialId, Vertex, colours::Colour};
use crate::scene::{MAX_COORDINATE, Mesh, Place, Scene, Triangle, Warning};
use crate::srgb;
use library::{Definition, Library};
use lines::{statements, words};

/// Splitting a concave face can take time that grows with the square of its corners.
const MAX_CORNERS: usize = 16_384;

/// Indices from 0, which may still be past the end: a face may come before its vertices.
#[derive(Clone, Copy)]
struct Corner {
    position: u32,
    uv: Option<u32>,
    normal: Option<u32>,
}

struct Face {
    line: usize,
    corners: Range<usize>,
    material: Option<MaterialId>,
    smoothing: u32,
    mark: Option<Mark>,
}

#[derive(Default)]
struct Obj {
    positions: Vec<[f32; 3]>,
    /// As written, for the positions up to the last that has one.
    colours: Vec<Option<[f64; 3]>>,
    uvs: Vec<[f32; 2]>,
    normals: Vec<[f32; 3]>,
    corners: Vec<Corner>,
    faces: Vec<Face>,
}

pub(super) fn read(
    bytes: &[u8],
    marks: &mut Marks<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Scene, ImportError> {
    let (mut obj, mut library, mut budget) =
        (Obj::default(), Library::default(), TriangleBudget::default());
    // Materials are numbered as they are first used, and defined once all libraries are read.
    let (mut used, mut material_ids) = (Vec::new(), FxHashMap::default());
    let (mut material, mut smoothing) = (None, 0);
    let (mut of_object, mut of_group) = (None, None);
    for statement in statements(&normalise(bytes)) {
        let (line, (keyword, arguments)) = (statement.line, statement.parts());
        match keyword {
            b"v" => obj.add_position(arguments, line)?,
            b"p" | b"l" => drop(marks.omissions.insert(Omission::PointsAndLines)),
            b"vn" => obj.normals.push(floats(arguments, 3, line)?),
            b"vt" => obj.uvs.push(floats(arguments, 0, line)?),
            b"f" | b"fo" => {
                let count = words(arguments).count();
                if count > MAX_CORNERS {
                    return Err(ImportError::new(
                        Place::Line(line),
                        format!("a face passes the limit of {MAX_CORNERS} corners"),
                    ));
                }
                budget.spend(count.saturating_sub(2), &Place::Line(line))?;
                match obj.add_corners(arguments) {
                    Ok(corners) => obj.faces.push(Face {
                        line,
                        corners,
                        material,
                        smoothing,
                        mark: Mark::stronger(of_group, of_object),
                    }),
                    Err(fault) => warnings.push(left_out(line, &fault)),
                }
            }
            b"s" => {
                smoothing = if arguments == b"on" {
                    1
                } else {
                    words(arguments).next().and_then(number).unwrap_or(0.0) as u32
                }
            }
            b"o" => (of_object, of_group) = (marks.of_names(&[arguments]), None),
            // A line names several groups, or one that has spaces in it.
            b"g" => {
                of_group = marks.of_names(&words(arguments).chain([arguments]).collect::<Vec<_>>())
            }
            b"usemtl" if arguments.is_empty() => material = None,
            b"usemtl" => {
                material = Some(*material_ids.entry(arguments.to_vec()).or_insert_with(|| {
                    used.push((arguments.to_vec(), line));
                    MaterialId(used.len() as u32 - 1)
                }));
            }
            b"mtllib" => library.load(arguments, marks.side_files, line, warnings),
            b"surf" => warnings.push(Warning::new(
                Place::Line(line),
                "a free-form surface is not read; it is left out",
            )),
            _ => {}
        }
    }

    let (mut tilings, undefined) = (Vec::new(), Definition::default());
    for (name, line) in used {
        let definition = library.definitions.get(&name);
        if definition.is_none() && !library.is_incomplete && !library.definitions.is_empty() {
            warnings.push(Warning::new(
                Place::Line(line),
                format!("material {} is in no library; it keeps only its name", quote(&name)),
            ));
        }
        let Definition { colours, maps, omissions } = definition.unwrap_or(&undefined);
        let source = SourceMaterial::of_maps(&name, *colours, maps, &mut marks.images);
        marks.add_material(source, None, Place::Line(line));
        tilings.push(maps.tiling());
        marks.omissions.extend(omissions);
    }
    let (mut mesh, of_triangles) = obj.into_mesh(warnings);
    tile(&mut mesh, |material| tilings[material.index()]);
    Ok(Scene {
        meshes: marks.apply(mesh, Class::World, |triangle| of_triangles[triangle]),
        ..Scene::default()
    })
}

/// The first `N` numbers, of which `required` must be there. More may follow, such as a colour.
fn floats<const N: usize>(
    arguments: &[u8],
    required: usize,
    line: usize,
) -> Result<[f32; N], ImportError> {
    let (mut values, mut words) = ([0.0; N], words(arguments));
    for (index, value) in values.iter_mut().enumerate() {
        let word = words.next();
        match word.map(number) {
            Some(Some(number)) => *value = number as f32,
            None if index >= required => {}
            _ => {
                let found = word.map_or_else(|| "the end of the line".into(), quote);
                return Err(ImportError::new(
                    Place::Line(line),
                    format!("expected a number, found {found}"),
                ));
            }
        }
    }
    Ok(values)
}

fn left_out(line: usize, fault: &str) -> Warning {
    Warning::new(Place::Line(line), format!("the face {fault}; it is left out"))
}

impl Obj {
    /// Red, green and blue may follow the position.
    fn add_position(&mut self, arguments: &[u8], line: usize) -> Result<(), ImportError> {
        let mut rest = words(arguments).skip(3).map(number);
        if let [Some(Some(red)), Some(Some(green)), Some(Some(blue))] =
            [(); 3].map(|()| rest.next())
        {
            self.colours.resize(self.positions.len(), None);
            self.colours.push(Some([red, green, blue]));
        }
        floats(arguments, 3, line).map(|position| self.positions.push(position))
    }

    /// They are written in sRGB: from 0 to 1, or by some programs to 255.
    fn linear_colours(&self) -> Vec<Colour> {
        let channels = || self.colours.iter().flatten().flatten();
        let are_bytes = channels().any(|&channel| channel > 1.0)
            && channels().all(|channel| channel.fract() == 0.0);
        let linear = |channel: f64| {
            srgb::to_linear(if are_bytes { channel / 255.0 } else { channel }) as f32
        };
        let colour = |rgb: &Option<[f64; 3]>| {
            let [red, green, blue] = rgb.map_or([1.0; 3], |rgb| rgb.map(linear));
            Colour::from_linear([red, green, blue, 1.0])
        };
        self.colours.iter().map(colour).collect()
    }

    fn add_corners(&mut self, arguments: &[u8]) -> Result<Range<usize>, String> {
        let start = self.corners.len();
        for word in words(arguments) {
            let mut fields = word.split(|&byte| byte == b'/');
            // An index counts from 1, or back from the latest when it is negative.
            let mut index = |so_far: usize| {
                let index: i64 = str::from_utf8(fields.next()?)
                    .ok()?
                    .parse()
                    .ok()
                    .filter(|&index| index != 0)?;
                Some(
                    u32::try_from(if index < 0 { index + so_far as i64 } else { index - 1 })
                        .unwrap_or(u32::MAX),
                )
            };
            let position = index(self.positions.len()).filter(|&position| position != u32::MAX);
            let position = position
                .ok_or_else(|| format!("has the corner {}, which is no vertex", quote(word)))?;
            self.corners.push(Corner {
                position,
                uv: index(self.uvs.len()),
                normal: index(self.normals.len()),
            });
        }
        match self.corners.len() - start {
            ..3 => Err("has fewer than 3 corners".into()),
            _ => Ok(start..self.corners.len()),
        }
    }

    fn position(&self, corner: &Corner) -> Result<glam::DVec3, String> {
        let number = u64::from(corner.position) + 1;
        let position = self
            .positions
            .get(corner.position as usize)
            .ok_or_else(|| format!("uses vertex {number} of {}", self.positions.len()))?;
        let is_usable = position.iter().all(|&value| f64::from(value).abs() <= MAX_COORDINATE);
        is_usable
            .then(|| Vec3::from(*position).as_dvec3())
            .ok_or_else(|| format!("uses vertex {number}, which is not finite or is past 1e18"))
    }

    /// With the mark of each triangle.
    fn into_mesh(self, warnings: &mut Vec<Warning>) -> (Mesh, Vec<Option<Mark>>) {
        let (mut marks, mut colours, of_positions) =
            (Vec::new(), Vec::new(), self.linear_colours());
        let (mut vertices, mut triangles, mut to_smooth) = (Vec::new(), Vec::new(), Vec::new());
        for face in &self.faces {
            let corners = &self.corners[face.corners.clone()];
            let positions = match corners
                .iter()
                .map(|corner| self.position(corner))
                .collect::<Result<Vec<_>, _>>()
            {
                Ok(positions) => positions,
                Err(fault) => {
                    warnings.push(left_out(face.line, &fault));
                    continue;
                }
            };
            let is_past = |index: Option<u32>, count: usize| {
                index.is_some_and(|index| index as usize >= count)
            };
            if corners.iter().any(|corner| {
                is_past(corner.uv, self.uvs.len()) || is_past(corner.normal, self.normals.len())
            }) {
                let message = "the face uses a normal or texture coordinates that do not exist; it is kept without them";
                warnings.push(Warning::new(Place::Line(face.line), message));
            }
            for triangle in triangulate::triangulate(&positions) {
                let (triangle, first) =
                    (triangle.map(|index| corners[index]), vertices.len() as u32);
                vertices.extend(triangle.map(|corner| self.vertex(corner)));
                if !of_positions.is_empty() {
                    let colour = |corner: Corner| {
                        *of_positions.get(corner.position as usize).unwrap_or(&Colour::WHITE)
                    };
                    colours.extend(triangle.map(colour));
                }
                triangles.push(Triangle::new([first, first + 1, first + 2], face.material));
                marks.push(face.mark);
                let lacks_normals = triangle.iter().any(|corner| corner.normal.is_none());
                to_smooth.push((
                    triangle.map(|corner| corner.position),
                    if lacks_normals { face.smoothing } else { 0 },
                ));
            }
        }
        drop((self.corners, self.faces));
        let smoothed = corner_normals(&self.positions, &to_smooth, |a, b| a == b);
        for (vertex, &normal) in vertices
            .iter_mut()
            .zip(smoothed.as_flattened())
            .filter(|(vertex, _)| vertex.normal == [0.0; 3])
        {
            vertex.normal = normal;
        }
        (
            Mesh { colours, place: Place::Named("faces".into()), ..Mesh::new(vertices, triangles) },
            marks,
        )
    }

    fn vertex(&self, corner: Corner) -> Vertex {
        let normal = corner.normal.and_then(|index| self.normals.get(index as usize)).copied();
        let normal = normal.filter(|&normal| Vec3::from(normal).is_finite());
        let uv =
            corner.uv.and_then(|index| self.uvs.get(index as usize)).map(|&[u, v]| [u, 1.0 - v]);
        Vertex::new(
            self.positions[corner.position as usize],
            normal.unwrap_or_default(),
            uv.filter(|uv| uv.iter().all(|value| value.is_finite())).unwrap_or_default(),
        )
    }
}

//! `misc_external_map` of ericw-tools: an entity that stands for all the brushes of another `.map`.

use glam::{DAffine3, DVec3};
use rustc_hash::{FxHashMap, FxHashSet};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use super::frame::{frame_of, placement};
use super::named_files::NamedFiles;
use super::syntax::{Brush, Document, Entity, Face, NameId, Patch};
use super::{layers, parser};
use crate::import::class::is_part_of_world;
use crate::import::text::{normalise, quote};
use crate::import::{ImportError, Omission};
use crate::keys::numbers;
use crate::scene::{Label, Place, Warning};

const CLASS: &str = "misc_external_map";
/// Of all copies together. A few small files that include each other can ask for any number.
const MAX_FACES: usize = 1 << 20;
const MAX_DEPTH: usize = 16;

/// What an entity asks for.
#[derive(Clone)]
struct Inclusion {
    name: Rc<[u8]>,
    frame: DAffine3,
}

/// A file that has been read. Its texture names are the level's.
#[derive(Default)]
struct Prefab {
    brushes: Vec<Brush>,
    patches: Vec<Patch>,
    inclusions: Vec<Inclusion>,
}

struct Library<'a, 'b> {
    /// That of the level, which tells it apart whatever path leads to it.
    level_text: &'a [u8],
    files: &'a mut NamedFiles<'b>,
    prefabs: FxHashMap<PathBuf, Result<Rc<Prefab>, String>>,
    names: FxHashMap<Vec<u8>, NameId>,
    has_point_entities: bool,
    faces: usize,
}

/// Gives each such entity that is not `omitted` its brushes and its new class.
pub fn place(
    document: &mut Document<'_>,
    omitted: &[bool],
    level_text: &[u8],
    files: &mut NamedFiles<'_>,
    warnings: &mut Vec<Warning>,
) -> Result<Option<Omission>, ImportError> {
    let names = document.names.iter().cloned().zip((0..).map(NameId)).collect();
    let prefabs = FxHashMap::default();
    let mut library =
        Library { level_text, files, prefabs, names, has_point_entities: false, faces: 0 };
    for (number, entity) in document.entities.iter_mut().enumerate() {
        if omitted[number] || entity.class() != CLASS {
            continue;
        }
        let (place, mut faults) = (Place::Line(entity.line), Vec::new());
        let about = |fault: &str| format!("entity {number}, a {CLASS}: {fault}");
        let inclusion = Inclusion::of(entity, &mut faults);
        if let Some(inclusion) = inclusion {
            let outcome = library.expand(inclusion, (number, entity), &mut faults);
            outcome.map_err(|fault| ImportError::new(place.clone(), about(&fault)))?;
        }
        if entity.brushes.len() + entity.patches.len() > 0 {
            take_new_class(entity);
        }
        let mut told = FxHashSet::default();
        let faults = faults.iter().filter(|&fault| told.insert(fault));
        warnings.extend(faults.map(|fault| Warning::new(place.clone(), about(fault))));
    }
    let mut names: Vec<_> = library.names.into_iter().collect();
    names.sort_unstable_by_key(|name| name.1.0);
    document.names = names.into_iter().map(|name| name.0).collect();
    Ok(library.has_point_entities.then_some(Omission::PrefabEntities))
}

/// Its brushes now stand where they belong, so qbsp sets its origin to zero.
fn take_new_class(entity: &mut Entity<'_>) {
    let class = entity.value("_external_map_classname").filter(|class| !class.is_empty());
    let is_replaced =
        |key: &[u8]| key.eq_ignore_ascii_case(b"classname") || key.eq_ignore_ascii_case(b"origin");
    entity.pairs.retain(|pair| !is_replaced(pair.0));
    // A second world would add its keys to the first.
    let class = class
        .map(|class| if class.eq_ignore_ascii_case(b"worldspawn") { b"func_group" } else { class });
    entity.pairs.insert(0, (b"classname", class.unwrap_or(b"func_detail")));
    if !is_part_of_world(&entity.class()) {
        entity.pairs.push((b"origin", b"0 0 0"));
    }
}

impl Inclusion {
    fn of(entity: &Entity<'_>, faults: &mut Vec<String>) -> Option<Self> {
        let Some(name) = entity.value("_external_map").filter(|name| !name.is_empty()) else {
            faults.push("it has no \"_external_map\" to name a file".into());
            return None;
        };
        let origin = entity.value("origin").filter(|origin| numbers::<f64, 3>(origin).is_none());
        faults.extend(origin.map(|origin| {
            format!("\"origin\" is {}, and is ignored; expected three numbers", quote(origin))
        }));
        // qbsp takes angles of zero as none, and the one key may have one scale or three.
        let is_turned = entity.value("_external_map_angles").and_then(numbers) != Some([0.0; 3]);
        let angles = if is_turned { "_external_map_angles" } else { "" };
        let keys = [angles, "_external_map_angle", "_external_map_scale", "_external_map_scale"];
        Some(Self { name: name.into(), frame: placement(entity, keys, faults)? })
    }
}

impl Library<'_, '_> {
    /// Fails past a limit. Any other fault leaves one file out.
    fn expand(
        &mut self,
        first: Inclusion,
        (number, entity): (usize, &mut Entity<'_>),
        faults: &mut Vec<String>,
    ) -> Result<(), String> {
        // The files that lead to the inclusion in hand.
        let (mut pending, mut chain) = (vec![(first, 0)], Vec::<PathBuf>::new());
        while let Some((Inclusion { name, frame }, depth)) = pending.pop() {
            chain.truncate(depth);
            let found = self
                .files
                .find(&name, chain.last().and_then(|path| path.parent()))
                .and_then(|path| match chain.contains(&path) {
                    true => Err("it includes itself".into()),
                    false => Ok((self.load(&path, faults)?, path)),
                });
            let (prefab, path) = match found {
                Ok(found) => found,
                Err(cause) => {
                    faults.push(format!("{} is left out: {cause}", quote(&name)));
                    continue;
                }
            };
            self.faces += prefab.size();
            if self.faces > MAX_FACES {
                return Err(format!(
                    "with {}, the external maps pass the limit of {MAX_FACES} faces",
                    quote(&name)
                ));
            }
            if depth == MAX_DEPTH {
                return Err(format!(
                    "with {}, the external maps pass the limit of {MAX_DEPTH} inside each other",
                    quote(&name)
                ));
            }
            prefab.copy_into((number, entity), &frame);
            chain.push(path);
            let inner = prefab.inclusions.iter().rev();
            pending.extend(inner.map(|inner| {
                (Inclusion { frame: frame * inner.frame, ..inner.clone() }, depth + 1)
            }));
        }
        Ok(())
    }

    fn load(&mut self, path: &Path, faults: &mut Vec<String>) -> Result<Rc<Prefab>, String> {
        if let Some(known) = self.prefabs.get(path) {
            return known.clone();
        }
        let prefab = self.read(path, faults).map(Rc::new);
        self.files.unused.extend(prefab.is_err().then(|| path.into()));
        self.prefabs.insert(path.into(), prefab.clone());
        prefab
    }

    fn read(&mut self, path: &Path, faults: &mut Vec<String>) -> Result<Prefab, String> {
        let bytes = self.files.read(path)?;
        let (text, mut warnings) = (normalise(&bytes), Vec::new());
        if *text == *self.level_text {
            return Err("it is the level, which would include itself".into());
        }
        let Document { entities, names, .. } =
            parser::parse(&text, &mut warnings).map_err(|error| error.to_string())?;
        let omitted = layers::omitted(&entities).map_err(|error| error.to_string())?;
        let intern = |name| {
            let next = NameId(self.names.len());
            *self.names.entry(name).or_insert(next)
        };
        let (ids, mut prefab): (Vec<_>, _) =
            (names.into_iter().map(intern).collect(), Prefab::default());
        for (entity, _) in entities.into_iter().zip(omitted).filter(|entity| !entity.1) {
            if entity.class() == CLASS {
                let mut own = Vec::new();
                prefab.inclusions.extend(Inclusion::of(&entity, &mut own));
                warnings.extend(
                    own.into_iter().map(|fault| Warning::new(Place::Line(entity.line), fault)),
                );
            } else if entity.brushes.len() + entity.patches.len() == 0 {
                self.has_point_entities |= !is_part_of_world(&entity.class());
            }
            let frame = frame_of(&entity);
            for mut brush in entity.brushes {
                brush.faces.iter_mut().for_each(|face| face.name = ids[face.name.0]);
                prefab.brushes.push(Brush {
                    placement: frame.filter(|_| brush.is_relative),
                    is_relative: false,
                    ..brush
                });
            }
            prefab.patches.extend(
                entity.patches.into_iter().map(|patch| Patch { name: ids[patch.name.0], ..patch }),
            );
        }
        let name = quote(path.file_name().unwrap_or_default().as_encoded_bytes());
        faults.extend(warnings.iter().map(|warning| format!("in {name}, {warning}")));
        match prefab.size() {
            0 => Err("it has no brushes".into()),
            _ => Ok(prefab),
        }
    }
}

impl Prefab {
    /// What a copy costs, in faces.
    fn size(&self) -> usize {
        let faces = self.brushes.iter().map(|brush| 1.max(brush.faces.len()));
        let points = self
            .patches
            .iter()
            .map(|patch| 1 + patch.rows.iter().map(|row| 1.max(row.len())).sum::<usize>());
        faces.chain(points).sum::<usize>() + self.inclusions.len()
    }

    /// A message about a copy points at the entity, as that is what the mapper sees.
    fn copy_into(&self, (number, entity): (usize, &mut Entity<'_>), frame: &DAffine3) {
        let line = entity.line;
        for brush in &self.brushes {
            let placement = *frame * brush.placement.unwrap_or_default();
            let point = placement.transform_point3(brush.label.point);
            entity.brushes.push(Brush {
                line,
                label: Label { entity: number, brush: entity.brushes.len(), point },
                placement: Some(placement),
                is_relative: false,
                faces: brush.faces.iter().map(|face| Face { line, ..face.clone() }).collect(),
            });
        }
        for patch in &self.patches {
            let mut rows = patch.rows.clone();
            for point in rows.iter_mut().flatten() {
                frame.transform_point3(DVec3::from_slice(point)).write_to_slice(point);
            }
            // A mirror would turn it inside out.
            if frame.matrix3.determinant() < 0.0 {
                rows.reverse();
            }
            entity.patches.push(Patch { line, rows, ..*patch });
        }
    }
}

//! The `.mtl` files that an OBJ names.

use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeSet, hash_map::Entry};

use super::lines::{split_word, statements, unquote, words};
use crate::format::images::{Sampler, Wrap};
use crate::import::images::{Map, Maps};
use crate::import::materials::Colours;
use crate::import::side_files::SideFiles;
use crate::import::text::{normalise, number, quote};
use crate::import::{Omission, tiling::Tiling};
use crate::scene::{Place, Warning};

#[derive(Default)]
pub struct Definition {
    pub colours: Colours,
    pub maps: Maps,
    pub omissions: BTreeSet<Omission>,
}

#[derive(Default)]
pub struct Library {
    pub definitions: FxHashMap<Vec<u8>, Definition>,
    /// Whether a file could not be read, which explains any missing definition.
    pub is_incomplete: bool,
    asked_for: FxHashSet<Vec<u8>>,
}

impl Library {
    /// `names` is one name that may hold spaces, or several.
    pub fn load(
        &mut self,
        names: &[u8],
        side_files: &SideFiles<'_>,
        line: usize,
        warnings: &mut Vec<Warning>,
    ) {
        if !self.asked_for.insert(names.to_vec()) {
            return;
        }
        let whole = side_files.read(unquote(names));
        let is_list =
            whole.is_err() && words(names).all(|word| word.to_ascii_lowercase().ends_with(b".mtl"));
        let files = match is_list {
            true => words(names).map(|name| (name, side_files.read(name))).collect(),
            false => vec![(names, whole)],
        };
        for (name, file) in files {
            let mut warn = |message| {
                warnings.push(Warning::new(
                    Place::Line(line),
                    format!("material library {}: {message}", quote(name)),
                ))
            };
            match file {
                Ok(bytes) => self.parse(&normalise(&bytes), warn),
                Err(error) => {
                    warn(format!("{error}; its materials keep only their names"));
                    self.is_incomplete = true;
                }
            }
        }
    }

    fn parse(&mut self, text: &[u8], mut warn: impl FnMut(String)) {
        let mut unused = Definition::default();
        let mut current = &mut unused;
        for statement in statements(text) {
            let (keyword, arguments) = statement.parts();
            let mut numbers = || {
                let numbers: Option<Vec<_>> =
                    words(arguments).filter(|word| word != b"-halo").map(number).collect();
                match numbers.as_deref() {
                    Some(&[grey]) => Some([grey; 3]),
                    Some(&[red, green, blue, ..]) => Some([red, green, blue]),
                    _ => {
                        warn(format!(
                            "line {}: expected one or three numbers, found {}",
                            statement.line,
                            quote(arguments)
                        ));
                        None
                    }
                }
            };
            let Definition { colours, maps, omissions } = &mut *current;
            match &keyword.to_ascii_lowercase()[..] {
                b"newmtl" => {
                    // The first definition of a name counts.
                    current = match self.definitions.entry(arguments.to_vec()) {
                        Entry::Vacant(entry) => entry.insert(Definition::default()),
                        Entry::Occupied(_) => &mut unused,
                    }
                }
                b"kd" => colours.diffuse = numbers(),
                b"ka" => colours.ambient = numbers(),
                b"ks" => colours.specular = numbers(),
                b"d" => colours.opacity = numbers().map(|[opacity, ..]| opacity),
                // Writers disagree on which way round this is. So `d` wins, and 1 is not taken
                // as invisible: MeshLab wrote it for opaque.
                b"tr" => {
                    let clear = numbers().filter(|&[clear, ..]| clear < 1.0);
                    colours.opacity = colours.opacity.or(clear.map(|[clear, ..]| 1.0 - clear))
                }
                b"ke" => {
                    maps.factors.emission =
                        numbers().unwrap_or_default().map(|channel| channel as f32)
                }
                b"pr" => maps.factors.roughness = numbers().map_or(1.0, |[value, ..]| value as f32),
                b"pm" => maps.factors.metallic = numbers().map_or(0.0, |[value, ..]| value as f32),
                b"map_kd" => maps.base = parse_map(arguments),
                b"map_d" => maps.mask = parse_map(arguments),
                b"map_ke" => maps.emission = parse_map(arguments),
                b"map_pr" => maps.roughness = parse_map(arguments),
                b"map_pm" => maps.metallic = parse_map(arguments),
                b"norm" | b"map_kn" => maps.normal = parse_map(arguments),
                b"bump" | b"map_bump" => maps.bump = parse_map(arguments),
                b"disp" | [b'm', b'a', b'p', b'_', ..] => {
                    omissions.insert(Omission::UnusedMaps);
                }
                _ => {}
            }
        }
        // Writers leave a factor out, or at 0, where a map stands in its place.
        for Definition { maps, .. } in self.definitions.values_mut() {
            if maps.emission.is_some() && maps.factors.emission == [0.0; 3] {
                maps.factors.emission = [1.0; 3];
            }
            if maps.metallic.is_some() && maps.factors.metallic == 0.0 {
                maps.factors.metallic = 1.0;
            }
        }
    }
}

/// The arguments of a `map_` statement: options, and then a file's name.
fn parse_map(mut arguments: &[u8]) -> Option<Map> {
    let (mut tiling, mut wrap, mut strength) = (Tiling::NONE, Wrap::Repeat, 1.0);
    loop {
        let (option, rest) = split_word(arguments);
        let most_values = match option {
            b"-o" | b"-s" | b"-t" => 3,
            b"-mm" => 2,
            b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-clamp" | b"-colorspace"
            | b"-imfchan" | b"-texres" | b"-type" => 1,
            _ => break,
        };
        arguments = rest;
        for axis in 0..most_values {
            let (word, rest) = split_word(arguments);
            match (option, number(word).filter(|_| !rest.is_empty())) {
                (_, None) if axis > 0 => break,
                (b"-s", Some(value)) if axis < 2 => tiling.scale[axis] = value as f32,
                (b"-o", Some(value)) if axis < 2 => tiling.offset[axis] = value as f32,
                (b"-bm", Some(value)) => strength = value as f32,
                (b"-clamp", _) if word == b"on" => wrap = Wrap::Clamp,
                _ => {}
            }
            arguments = rest;
        }
    }
    let name = unquote(arguments).to_vec();
    (!name.is_empty()).then(|| Map { name, tiling, sampler: Sampler::of([wrap; 2]), strength })
}

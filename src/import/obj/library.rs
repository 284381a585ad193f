//! The `.mtl` files that an OBJ names.

use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::{BTreeSet, hash_map::Entry};

use super::lines::{split_word, statements, unquote, words};
use crate::import::materials::Colours;
use crate::import::side_files::SideFiles;
use crate::import::text::{normalise, number, quote};
use crate::import::{Omission, tiling::Tiling};
use crate::scene::{Place, Warning};

#[derive(Default)]
pub struct Definition {
    pub colours: Colours,
    pub texture: Option<Vec<u8>>,
    pub has_mask: bool,
    pub tiling: Option<Tiling>,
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
            let colours = &mut current.colours;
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
                b"map_d" => current.has_mask = true,
                b"map_kd" => {
                    let (name, tiling) = parse_map(arguments);
                    current.texture = Some(unquote(name).to_vec()).filter(|name| !name.is_empty());
                    current.tiling = Some(tiling);
                }
                b"ke" if words(arguments).filter_map(number).any(|channel| channel > 0.0) => {
                    current.omissions.insert(Omission::Emission);
                }
                b"bump" | b"norm" | b"disp" | [b'm', b'a', b'p', b'_', ..] => {
                    current.omissions.insert(Omission::OtherMaps);
                }
                _ => {}
            }
        }
    }
}

/// The file's name in the arguments of a `map_` statement, and what the options before it say.
fn parse_map(mut arguments: &[u8]) -> (&[u8], Tiling) {
    let mut tiling = Tiling::NONE;
    loop {
        let (option, rest) = split_word(arguments);
        let most_values = match option {
            b"-o" | b"-s" | b"-t" => 3,
            b"-mm" => 2,
            b"-blendu" | b"-blendv" | b"-bm" | b"-boost" | b"-cc" | b"-clamp" | b"-colorspace"
            | b"-imfchan" | b"-texres" | b"-type" => 1,
            _ => return (arguments, tiling),
        };
        arguments = rest;
        for axis in 0..most_values {
            let (word, rest) = split_word(arguments);
            match (option, number(word).filter(|_| !rest.is_empty())) {
                (_, None) if axis > 0 => break,
                (b"-s", Some(value)) if axis < 2 => tiling.scale[axis] = value as f32,
                (b"-o", Some(value)) if axis < 2 => tiling.offset[axis] = value as f32,
                _ => {}
            }
            arguments = rest;
        }
    }
}

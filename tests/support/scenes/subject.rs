//! What an audit questions: a file, as a plain reader sees it and as our queries do.

use absp::format::ModelId;
use absp::query::{Hit, Tree};
use absp::{ContentFlags, Level, Map};

use super::plain_reader::PlainReader;

type Point = [f32; 3];

pub struct Subject<'a> {
    pub plain: PlainReader,
    ours: Ours<'a>,
}

enum Ours<'a> {
    Version1(Tree<'a>),
    Version2(Level<'a>, ModelId, ContentFlags),
}

/// The queries of the two versions have the same names, and no trait in common.
macro_rules! ask {
    ($subject:expr, $query:ident $arguments:tt) => {
        match &$subject.ours {
            Ours::Version1(tree) => tree.$query $arguments,
            Ours::Version2(level, model, mask) => {
                level.collider(*model).unwrap().with_mask(*mask).$query $arguments
            }
        }
    };
}

impl<'a> Subject<'a> {
    pub fn version_1(file: &'a [u8]) -> Self {
        let tree = Tree::new(Map::from_bytes(file).unwrap());
        Self { plain: PlainReader::of_version_1(file), ours: Ours::Version1(tree) }
    }

    pub fn version_2(file: &'a [u8], model: usize, mask: ContentFlags) -> Self {
        Self {
            plain: PlainReader::of_version_2(file, model, mask.bits()),
            ours: Ours::Version2(Level::from_bytes(file).unwrap(), ModelId(model as u32), mask),
        }
    }

    pub fn is_solid(&self, point: Point) -> bool {
        match &self.ours {
            Ours::Version1(tree) => tree.contents(point).is_solid(),
            Ours::Version2(level, model, mask) => {
                level.collider(*model).unwrap().contents(point).intersects(*mask)
            }
        }
    }

    pub fn cast_ray(&self, start: Point, end: Point) -> Option<Hit> {
        ask!(self, cast_ray(start, end))
    }

    pub fn sweep_box(&self, start: Point, end: Point, half: Point) -> Option<Hit> {
        ask!(self, sweep_box(start, end, half))
    }

    pub fn overlaps_box(&self, centre: Point, half: Point) -> bool {
        ask!(self, overlaps_box(centre, half))
    }
}

//! One wrong value in a valid level is refused, at its place. Offsets here are from the specification.

use absp::{Fault, Level, RawLevel, ReadError, Rule, Severity};
use proptest::prelude::*;
use std::collections::BTreeSet;

use super::valid_level;
use crate::records::encode::with_word;
use crate::records::v2::encode::{HEADER_SIZE, packed};
use crate::records::v2::fixtures::complete;
use crate::records::v2::reader::{SIZES, SpecReader};
use absp_test_support::seeded::seeded;

const NAMES: [&str; 16] = [
    "nodes",
    "leaves",
    "polygons",
    "materials",
    "planes",
    "vertices",
    "triangles",
    "bvh",
    "models",
    "entities",
    "pairs",
    "clusters",
    "cluster_polygons",
    "extensions",
    "settings",
    "bytes",
];
/// An infinity and a NaN, as an `f32` and as the high word of an `f64`.
const NOT_FINITE: [i32; 2] = [0x7F80_0000, -1];
const NOT_FINITE_HIGH: [i32; 2] = [0x7FF0_0000, -1];

/// The fault that both readers give, which `check` also lists.
fn refusal(bytes: &[u8]) -> Fault {
    let fault = Level::from_bytes(bytes).unwrap_err();
    let Err(ReadError::Invalid(streamed)) = Level::from_reader(std::io::Cursor::new(bytes)) else {
        panic!("the stream was not refused")
    };
    assert_eq!((streamed.to_string(), fault.severity()), (fault.to_string(), Severity::Error));
    assert!(Level::check(bytes).iter().any(|listed| listed.to_string() == fault.to_string()));
    fault
}

/// Tries wrong values in a valid file, and notes the rules that they break.
struct Corrupter<'a> {
    file: SpecReader<'a>,
    pick: usize,
    broken: BTreeSet<Rule>,
}

impl Corrupter<'_> {
    /// The fault is at `offset`, and the word that is changed is `shift` further on.
    fn word(&mut self, rule: Rule, path: &str, [offset, shift]: [usize; 2], values: &[i32]) {
        for &value in values {
            let file = with_word(self.file.0, offset + shift, value);
            let fault = refusal(&file);
            let found = (fault.rule(), fault.location().path(), fault.location().offset);
            assert_eq!(found, (rule, path.into(), offset as u64), "{value}");
            // What reading refuses cannot be built, and so cannot be written.
            if offset >= HEADER_SIZE {
                let built = Level::try_from(RawLevel::salvage(&file).unwrap());
                assert_eq!(built.unwrap_err().to_string(), fault.to_string());
            }
            self.broken.insert(rule);
        }
    }

    /// One record of a lump, if it has any: its number, its path and its offset.
    fn record(&self, lump: &str) -> Option<(i32, String, usize)> {
        let index = NAMES.iter().position(|name| *name == lump).unwrap();
        let number = self.pick.checked_rem(self.file.count(index) as usize)? as i32;
        Some((number, format!("{lump}[{number}]"), self.file.record(index, number)))
    }

    fn field(&mut self, rule: Rule, (lump, field, offset): (&str, &str, usize), values: &[i32]) {
        if let Some((_, path, at)) = self.record(lump) {
            self.word(rule, &format!("{path}{field}"), [at + offset, 0], values);
        }
    }

    fn floats(&mut self, rule: Rule, (lump, field, offset): (&str, &str, usize), count: usize) {
        for index in 0..count {
            self.field(
                rule,
                (lump, &format!(".{field}[{index}]"), offset + 4 * index),
                &NOT_FINITE,
            );
        }
    }

    fn header(&mut self) {
        self.word(Rule::Magic, "header.magic", [0, 0], &[0, 29]);
        self.word(Rule::Version, "header.version", [4, 0], &[0, 3, -1]);
        for (lump, size) in SIZES.into_iter().map(|size| size.max(4) as i32).enumerate() {
            let [offset, length] =
                ["offset", "length"].map(|field| format!("header.directory[{lump}].{field}"));
            self.word(Rule::LumpLength, &length, [12 + 8 * lump, 0], &[-size, size + 1, size + 2]);
            self.word(Rule::LumpBounds, &length, [12 + 8 * lump, 0], &[i32::MAX / size * size]);
            if self.file.count(lump) > 0 {
                self.word(Rule::LumpBounds, &offset, [8 + 8 * lump, 0], &[-1, i32::MAX]);
                self.word(Rule::LumpOverlap, &offset, [8 + 8 * lump, 0], &[0, 135]);
            }
        }
        self.word(Rule::World, "header.directory[8].length", [76, 0], &[0]);
        self.word(Rule::OneSettings, "header.directory[14].length", [124, 0], &[0]);
    }

    fn numbers(&mut self) {
        self.field(Rule::NumberFinite, ("nodes", ".distance", 4), &NOT_FINITE);
        for (field, offset, count) in [("position", 0, 3), ("normal", 12, 3), ("uv", 24, 2)] {
            self.floats(Rule::VertexFinite, ("vertices", field, offset), count);
        }
        for (index, field) in
            ["min_x", "min_y", "min_z", "max_x", "max_y", "max_z"].iter().enumerate()
        {
            self.floats(Rule::NumberFinite, ("bvh", field, 16 * index), 4);
        }
        self.floats(Rule::NumberFinite, ("models", "origin", 44), 3);
        for (lump, offset) in [("models", 20), ("clusters", 0)] {
            self.floats(Rule::NumberFinite, (lump, "bounds.min", offset), 3);
            self.floats(Rule::NumberFinite, (lump, "bounds.max", offset + 12), 3);
            let lowest = f32::MIN.to_bits() as i32;
            self.field(Rule::BoundsOrder, (lump, ".bounds.max[2]", offset + 20), &[lowest]);
        }
        if let Some((_, path, at)) = self.record("planes") {
            for shift in [4, 12, 20] {
                self.word(
                    Rule::PlaneRange,
                    &format!("{path}.normal"),
                    [at, shift],
                    &NOT_FINITE_HIGH,
                );
            }
            self.word(
                Rule::PlaneRange,
                &format!("{path}.distance"),
                [at + 24, 4],
                &NOT_FINITE_HIGH,
            );
        }
    }

    fn ranges(&mut self) {
        let spans = [
            ("polygons", "triangles", 0, 6),
            ("models", "polygons", 4, 2),
            ("entities", "pairs", 0, 10),
            ("clusters", "polygons", 24, 12),
        ];
        let blobs = [
            ("materials", "name", 0),
            ("materials", "image", 8),
            ("pairs", "key", 0),
            ("pairs", "value", 8),
            ("clusters", "visible", 32),
            ("extensions", "name", 0),
            ("extensions", "data", 8),
        ];
        for (lump, field, offset, into) in
            spans.into_iter().chain(blobs.map(|(lump, field, offset)| (lump, field, offset, 15)))
        {
            let Some((number, _, at)) = self.record(lump) else { continue };
            let (limit, start, count) =
                (self.file.count(into), self.file.int(at + offset), self.file.int(at + offset + 4));
            let names = ["start", if into == 15 { "length" } else { "count" }]
                .map(|part| format!(".{field}.{part}"));
            self.field(Rule::RangeBounds, (lump, &names[0], offset), &[limit + 1, -1]);
            self.field(Rule::RangeBounds, (lump, &names[1], offset + 4), &[limit - start + 1, -1]);
            let size = SIZES[NAMES.iter().position(|name| *name == lump).unwrap()];
            if number > 0 && self.file.int(at - size + offset + 4) > 0 {
                self.field(Rule::RangeOrder, (lump, &names[0], offset), &[0]);
            }
            if into == 15 && start + count < limit {
                self.field(Rule::BlobAlignment, (lump, &names[0], offset), &[start + 1]);
            }
        }
        if let Some((_, path, at)) = self.record("clusters") {
            let length = self.file.int(at + 36);
            self.word(Rule::VisibleRow, &format!("{path}.visible"), [at + 32, 4], &[0, length - 1]);
        }
    }

    fn references(&mut self) {
        let count: [i32; 16] = std::array::from_fn(|lump| self.file.count(lump));
        self.field(Rule::PlaneIndex, ("nodes", ".plane", 0), &[-7, count[4], i32::MIN]);
        self.field(Rule::ClusterIndex, ("leaves", ".cluster", 4), &[-2, count[11]]);
        self.field(Rule::MaterialIndex, ("polygons", ".material", 8), &[-3, count[3]]);
        self.field(Rule::ModelIndex, ("entities", ".model", 8), &[-2, count[8]]);
        if let Some((number, ..)) = self.record("entities") {
            let earlier = (0..number).map(|entity| self.file.model_of(entity));
            let owned: Vec<_> = earlier.filter(|&model| model >= 0).collect();
            self.field(Rule::SingleOwner, ("entities", ".model", 8), &owned);
        }
        let of_world = self.file.int(self.file.record(8, 0) + 8);
        self.field(Rule::PolygonIndex, ("cluster_polygons", "", 0), &[-1, of_world]);
        for slot in 0..3 {
            self.field(
                Rule::IndexRange,
                ("triangles", &format!(".corners[{slot}]"), 4 * slot),
                &[-1, count[5]],
            );
        }
    }

    fn trees(&mut self) {
        let [nodes, leaves, polygons, bvh] = [0, 1, 2, 7].map(|lump| self.file.count(lump));
        let no_child = [nodes, -leaves - 1, i32::MIN, i32::MAX];
        self.field(Rule::ChildIndex, ("models", ".root", 0), &no_child);
        self.field(Rule::ChildIndex, ("settings", ".cluster_root", 4), &no_child);
        self.field(Rule::ChildIndex, ("models", ".faces", 12), &[-2, bvh]);
        self.field(Rule::ChildIndex, ("models", ".sheets", 16), &[-2, bvh]);
        if let Some((number, ..)) = self.record("nodes") {
            for side in 0..2 {
                let child = ("nodes", &*format!(".children[{side}]"), 8 + 4 * side);
                self.field(Rule::ChildIndex, child, &no_child);
                self.field(Rule::ChildOrder, child, &[0, number]);
            }
            // Node 0 is a root, so no parent's union breaks first.
            let at = self.file.record(0, 0) + 16;
            let contents = self.file.int(at);
            self.word(
                Rule::NodeContents,
                "nodes[0].contents",
                [at, 0],
                &[contents ^ 1, contents ^ i32::MIN],
            );
        }
        if let world @ 0.. = self.file.int(self.file.record(8, 0)) {
            self.field(Rule::SingleParent, ("settings", ".cluster_root", 4), &[world]);
            self.word(
                Rule::Reachable,
                &format!("nodes[{world}]"),
                [self.file.record(0, world), self.file.record(8, 0) - self.file.record(0, world)],
                &[-1],
            );
        }
        if let Some((number, ..)) = self.record("bvh") {
            for slot in 0..4 {
                let child = ("bvh", &*format!(".children[{slot}]"), 96 + 4 * slot);
                self.field(Rule::ChildIndex, child, &[bvh, -polygons - 1, i32::MIN]);
                self.field(
                    Rule::ChildOrder,
                    child,
                    &Vec::from_iter((number > 0).then_some(number)),
                );
            }
        }
    }
}

fn corrupt(raw: &RawLevel<'_>, pick: usize) -> BTreeSet<Rule> {
    let file = packed(raw);
    let mut corrupter = Corrupter { file: SpecReader(&file), pick, broken: BTreeSet::new() };
    corrupter.header();
    corrupter.numbers();
    corrupter.ranges();
    corrupter.references();
    corrupter.trees();
    corrupter.broken
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn each_corruption_is_refused_at_its_place(raw in valid_level(), pick: usize) {
        corrupt(&raw, pick);
    }
}

#[test]
fn the_corruptions_break_every_rule_that_is_an_error() {
    let errors = Rule::of(absp::Version::V2).map(|(rule, _)| rule);
    let errors =
        errors.filter(|&rule| rule.severity() == Severity::Error && rule != Rule::HeaderSize);
    assert_eq!(corrupt(&complete(), 1), errors.collect());
}

#[test]
fn a_fault_is_found_wherever_it_is_in_a_long_lump() {
    let mut raw = complete();
    let first = raw.vertices[0];
    raw.vertices.to_mut().resize(600, first);
    let file = packed(&raw);
    for pick in 0..600 {
        let mut corrupter = Corrupter { file: SpecReader(&file), pick, broken: BTreeSet::new() };
        corrupter.floats(Rule::VertexFinite, ("vertices", "position", 0), 1);
        assert_eq!(corrupter.broken.len(), 1);
    }
}

#[test]
fn every_truncation_is_refused() {
    let bytes = packed(&complete());
    for length in 0..bytes.len() {
        let rule = if length < HEADER_SIZE { Rule::HeaderSize } else { Rule::LumpBounds };
        assert_eq!(refusal(&bytes[..length]).rule(), rule, "{length}");
    }
}

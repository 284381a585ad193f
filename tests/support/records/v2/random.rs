//! Turns any bytes into a level that is valid by construction, with junk wherever that is allowed.

use absp::format::v2::{Leaf, Material, MaterialFlags, Plane, Polygon, SettingsFlags};
use absp::{Bounds, ContentFlags, RawLevel};

use super::builder::{Builder, Cut, Point, Shape};

/// Bytes to choose by. After the last come zeros.
pub struct Choices<'a>(pub &'a [u8]);

impl Choices<'_> {
    /// From this byte up, a float is any float at all.
    pub const WILD: u8 = 244;

    pub fn bytes<const N: usize>(&mut self) -> [u8; N] {
        [(); N].map(|()| self.0.split_off_first().copied().unwrap_or(0))
    }

    pub fn below(&mut self, count: usize) -> usize {
        usize::from(self.bytes::<1>()[0]) % count
    }

    fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == count - 1
    }

    /// An index of so many records, or -1.
    fn index_or_none(&mut self, count: usize) -> i32 {
        self.below(count + 1) as i32 - 1
    }

    /// Mostly small integers, so that planes coincide, and sometimes any float at all.
    pub fn float(&mut self) -> f32 {
        match self.bytes::<1>()[0] {
            Self::WILD.. => f32::from_le_bytes(self.bytes()),
            small => f32::from((small + 4) % 9) - 4.0,
        }
    }

    pub fn point(&mut self) -> Point {
        [(); 3].map(|()| self.float())
    }

    pub fn place(&mut self) -> Point {
        self.point().map(|value| if value.is_finite() { value } else { f32::MAX })
    }

    fn bounds(&mut self) -> Bounds {
        let (a, b) = (self.place(), self.place());
        let [min, max] =
            [f32::min, f32::max].map(|pick| [0, 1, 2].map(|axis| pick(a[axis], b[axis])));
        Bounds { min, max }
    }

    pub fn contents(&mut self) -> ContentFlags {
        ContentFlags::from_bits(match self.below(8) {
            7 => u32::from_le_bytes(self.bytes()),
            usual => [0, 1, 0, 1, 4, 16, 17][usual],
        })
    }

    fn text(&mut self) -> Vec<u8> {
        match self.below(8) {
            usual @ ..5 => ["", "classname", "ClassName", "1 2 3", "caf\u{E9}"][usual].into(),
            _ => self.bytes::<6>()[..self.below(7)].into(),
        }
    }

    fn cut(&mut self) -> Cut {
        if !self.one_in(3) {
            return Cut::Axial(-1 - self.below(6) as i32, self.place()[0]);
        }
        let (normal, distance) = (self.place().map(f64::from), f64::from(self.place()[0]));
        let normal = if normal == [0.0; 3] { [1.0; 3] } else { normal };
        let longest = normal.into_iter().fold(0.0, |most, value| value.abs().max(most));
        Cut::Oblique(match self.below(16) {
            rare @ 14.. => Plane {
                normal: normal.map(|value| value / longest * [1e-100, 1e100][rare - 14]),
                distance: [distance * 1e-100, distance * 1e100, -1e150][self.below(3)],
            },
            _ => Plane { normal, distance },
        })
    }

    fn shape(&mut self, depth: usize, clusters: usize) -> Shape {
        if depth == 0 || self.below(4) == 0 {
            return Shape::Leaf(Leaf {
                contents: self.contents(),
                cluster: self.index_or_none(clusters),
            });
        }
        self.cut().split(self.shape(depth - 1, clusters), self.shape(depth - 1, clusters))
    }

    /// Its runs of zeros are cut anywhere.
    fn row(&mut self, clusters: usize) -> Vec<u8> {
        let (mut row, mut is_in_run) = (Vec::<u8>::new(), false);
        for first in (0..clusters).step_by(8) {
            let bits = self.bytes::<1>()[0] & 0xFF >> (first + 8).saturating_sub(clusters);
            let byte = if self.one_in(2) { bits } else { 0 };
            match byte {
                0 if is_in_run && self.one_in(2) => *row.last_mut().unwrap() += 1,
                0 => row.extend([0, 1]),
                _ => row.push(byte),
            }
            is_in_run = byte == 0;
        }
        row
    }

    fn polygon(&mut self, level: &mut Builder) {
        let corners: Vec<_> = (0..3 + self.below(3)).map(|_| self.place()).collect();
        level.polygon(&corners, None, self.contents());
        let material = self.index_or_none(level.0.materials.len());
        let polygon = level.0.polygons.to_mut().last_mut().unwrap();
        polygon.material = if self.one_in(3) { Polygon::UNDRAWN } else { material };
        polygon.triangles.count -= u32::from(self.one_in(8));
    }

    /// Leaves a gap before the next blob, sometimes.
    fn gap(&mut self, level: &mut Builder) {
        if self.one_in(12) {
            level.blob(self.text());
        }
    }

    pub fn level(&mut self) -> RawLevel<'static> {
        let mut level = Builder::default();
        let clusters = [0, 0, 1, 2, 8, 9, 17][self.below(7)];
        for _ in 0..self.below(3) {
            let [name, image] = [(); 2].map(|()| level.blob(self.text()));
            let [diffuse, ambient, specular, flags] = [(); 4].map(|()| self.bytes());
            let flags = MaterialFlags::from_bytes(flags);
            level.0.materials.to_mut().push(Material {
                name,
                image,
                diffuse,
                ambient,
                specular,
                flags,
            });
        }
        for _ in 0..=self.below(3) {
            (0..self.below(8)).for_each(|_| self.polygon(&mut level));
            level.model(self.shape(4, clusters)).origin = self.place();
        }
        for _ in 0..self.below(4) {
            self.gap(&mut level);
            let pairs: Vec<_> = (0..self.below(4)).map(|_| (self.text(), self.text())).collect();
            let model = self.index_or_none(level.0.models.len());
            let is_owned = level.0.entities.iter().any(|entity| entity.model == model);
            level.entity(if is_owned { -1 } else { model }, &pairs);
        }
        for _ in 0..clusters {
            let polygons = level.0.models[0].polygons.count as usize;
            let listed: Vec<_> =
                (0..self.below(3).min(polygons)).map(|_| self.below(polygons) as u32).collect();
            level.cluster(self.bounds(), &listed, &self.row(clusters));
        }
        level.cluster_tree(self.shape(2, clusters));
        for _ in 0..self.below(4) {
            self.gap(&mut level);
            level.extension(self.text(), self.text());
        }
        self.gap(&mut level);
        let mut raw = level.0;
        raw.magic = [*b"ABSP", *b"PSBA"][self.below(2)];
        raw.settings.to_mut()[0].flags = SettingsFlags::from_bytes(self.bytes());
        self.spoil(&mut raw);
        raw
    }

    /// Puts junk in the padding of blobs, and sometimes makes boxes miss what is in them.
    fn spoil(&mut self, raw: &mut RawLevel<'_>) {
        let pairs = raw.pairs.iter().map(|pair| pair.value);
        for blob in pairs.chain(raw.extensions.iter().map(|lump| lump.name)) {
            let end = blob.range().end;
            if self.one_in(6) {
                raw.bytes.to_mut()[end..end.next_multiple_of(4)].fill(0xCD);
            }
        }
        if self.one_in(8) {
            raw.models.to_mut()[0].bounds = self.bounds();
            for node in raw.bvh.to_mut() {
                [node.min_x[0], node.max_y[1], node.min_z[2]] = self.place();
            }
        }
    }
}

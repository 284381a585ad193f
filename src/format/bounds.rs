use binrw::{BinRead, BinWrite};
use zerocopy::{FromBytes, Immutable, IntoBytes, KnownLayout};

/// How far from a surface a level may be wrong, as a fraction of its size.
pub(crate) const TOLERANCE: f64 = 1e-5;

/// A box with its sides along the axes.
#[derive(BinRead, BinWrite, FromBytes, IntoBytes, Immutable, KnownLayout)]
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[brw(little)]
#[repr(C)]
pub struct Bounds {
    /// The lowest coordinate on each axis.
    ///
    /// Range: finite.
    pub min: [f32; 3],
    /// The highest coordinate on each axis.
    ///
    /// Range: finite, and not below `min`.
    pub max: [f32; 3],
}

impl Bounds {
    /// The tolerance of a level that fills this box: 1e-5 times its longest side or its largest
    /// coordinate, whichever is greater.
    pub fn tolerance(&self) -> f64 {
        let sizes = self.min.iter().zip(self.max).map(|(&min, max)| {
            let (min, max) = (f64::from(min), f64::from(max));
            (max - min).max(max).max(-min)
        });
        TOLERANCE * sizes.fold(0.0, f64::max)
    }

    #[inline]
    pub(crate) const fn at(point: [f32; 3]) -> Self {
        Self { min: point, max: point }
    }

    /// Its `max` is below its `min` if the two do not meet.
    pub(crate) fn intersection(self, other: Self) -> Self {
        Self {
            min: core::array::from_fn(|axis| self.min[axis].max(other.min[axis])),
            max: core::array::from_fn(|axis| self.max[axis].min(other.max[axis])),
        }
    }

    /// Plain comparisons are faster than `f32::min`, which also handles NaN.
    #[inline]
    pub(crate) fn union(self, other: Self) -> Self {
        let lower = |a: f32, b: f32| if a < b { a } else { b };
        let higher = |a: f32, b: f32| if a > b { a } else { b };
        Self {
            min: core::array::from_fn(|axis| lower(self.min[axis], other.min[axis])),
            max: core::array::from_fn(|axis| higher(self.max[axis], other.max[axis])),
        }
    }
}

use core::ops::ControlFlow;

use crate::container::{Allowed, Fault, Found, Location, Placement, Rule, Sink};
use crate::format::Lump;

pub(crate) type Flow = ControlFlow<Fault>;

/// Where faults go, and what places them.
pub(crate) struct Report<'a> {
    pub(crate) placement: &'a Placement,
    pub(crate) sink: Sink<'a>,
}

/// Makes the location of a field, when a fault needs it: `at!(Nodes[3], Node.plane)`.
macro_rules! at {
    ($lump:ident[$number:expr], $record:ident.$field:ident) => {
        |placement: &$crate::container::Placement| {
            $crate::container::field!(placement.record(Lump::$lump, $number), $record, $field)
        }
    };
}
pub(crate) use at;

/// Gives a location, but only if it is asked. Making one allocates.
pub(crate) trait At: Fn(&Placement) -> Location {}
impl<F: Fn(&Placement) -> Location> At for F {}

/// The records that fail a test, with their numbers. Nearly all pass, so they are tested a batch
/// at a time with no early exit, which compiles to vector instructions.
#[inline]
pub(crate) fn failing<T>(
    records: &[T],
    passes: impl Fn(&T) -> bool + Copy,
) -> impl Iterator<Item = (usize, &T)> {
    const BATCH: usize = 256;
    let all_pass = move |batch: &[T]| batch.iter().fold(true, |all, record| all & passes(record));
    let batches = (0..).step_by(BATCH).zip(records.chunks(BATCH));
    let suspects = batches.filter(move |(_, batch)| !all_pass(batch));
    suspects
        .flat_map(|(first, batch)| (first..).zip(batch))
        .filter(move |(_, record)| !passes(record))
}

impl Report<'_> {
    #[cold]
    pub(crate) fn fault(
        &mut self,
        rule: Rule,
        location: Location,
        found: Found,
        allowed: Allowed,
    ) -> Flow {
        (self.sink)(Fault::new(rule, location, found, allowed))
    }

    #[cold]
    pub(crate) fn integer(
        &mut self,
        rule: Rule,
        at: impl At,
        found: i64,
        allowed: Allowed,
    ) -> Flow {
        self.fault(rule, at(self.placement), Found::Integer(found), allowed)
    }

    /// Holds a value to the range from `min` to the last index of `count` records.
    #[inline]
    pub(crate) fn index(
        &mut self,
        rule: Rule,
        at: impl At,
        value: impl Into<i64>,
        min: i64,
        count: usize,
    ) -> Flow {
        match value.into() {
            value if (min..count as i64).contains(&value) => Flow::Continue(()),
            value => self.integer(rule, at, value, Allowed::index(min, count)),
        }
    }

    pub(crate) fn record(&self, lump: Lump, number: usize) -> Location {
        self.placement.record(lump, number)
    }
}

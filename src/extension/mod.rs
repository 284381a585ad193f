//! The declared extensions: a module for each, with its rules and its checked view.
//!
//! An extension's data is a small file of its own, so the container reads, writes and checks it.

mod colours;
mod images;
mod light;
mod material_keys;

pub use colours::VertexColours;
pub use images::{ImageRef, LookRef, Looks, TextureRef};
pub use light::{AmbientCube, Light, PageRef, Rectangle, StyleValues, TriangleSide};
pub use material_keys::MaterialKeys;

use alloc::vec::Vec;

use crate::container::{self, Allowed, Fault, Found, Placement, Rule, Rules, Severity};
use crate::format::colours::RawColours;
use crate::format::images::RawImages;
use crate::format::light::RawLight;
use crate::format::material_keys::RawMaterialKeys;
use crate::format::{ExtensionKind, Lump, v2::RawLevel};
use crate::v2::{Flow, Report};

/// An extension's records, whose [`Rules`] are those that need nothing else.
trait Declared<'a>: Rules<'a> {
    const KIND: ExtensionKind;

    /// Checks them against the level that holds them.
    fn fit(&self, level: &RawLevel<'_>, report: &mut Report<'_>) -> Flow;
}

/// Valid records.
struct Opened<'l, R> {
    raw: R,
    /// Their lump of bytes, if they have one. What is cut from it outlives a view.
    bytes: &'l [u8],
}

/// Validates an extension of a valid level, if that has it.
fn open<'l, R: Declared<'l>>(level: &'l RawLevel<'_>) -> Result<Option<Opened<'l, R>>, Fault> {
    let Some(blob) = level.find_extension(R::KIND.name().as_bytes()) else { return Ok(None) };
    let data = level.blob(blob);
    let opened = container::locate_in::<R>(data).and_then(|(raw, placement)| {
        container::first_fault(|sink| {
            raw.errors(&placement, sink)?;
            raw.fit(level, &mut Report { placement: &placement, sink })
        })?;
        let bytes = R::TABLE.find(Lump::Bytes).map_or(0..0, |_| placement.bytes(Lump::Bytes));
        Ok(Some(Opened { raw, bytes: &data[bytes.start as usize..bytes.end as usize] }))
    });
    let base = || Placement::packed(level).bytes(Lump::Bytes).start + u64::from(blob.start);
    opened.map_err(|fault| fault.within(R::KIND, base()))
}

/// Adds those of each declared extension to the `faults` of a level, unless it is refused itself.
pub(crate) fn add_faults(level: &RawLevel<'_>, placement: &Placement, faults: &mut Vec<Fault>) {
    if faults.iter().any(|fault| fault.severity() == Severity::Error) {
        return;
    }
    for &kind in ExtensionKind::ALL {
        let Some(blob) = level.find_extension(kind.name().as_bytes()) else { continue };
        let own = match kind {
            ExtensionKind::Images => check::<RawImages<'_>>,
            ExtensionKind::Colours => check::<RawColours<'_>>,
            ExtensionKind::MaterialKeys => check::<RawMaterialKeys<'_>>,
            ExtensionKind::Light => check::<RawLight<'_>>,
        }(level.blob(blob), level);
        let base = placement.bytes(Lump::Bytes).start + u64::from(blob.start);
        faults.extend(own.into_iter().map(|fault| fault.within(kind, base)));
    }
    faults.sort_by_key(|fault| fault.location().offset);
}

/// Warnings wait until there is no error.
fn check<'l, R: Declared<'l>>(data: &'l [u8], level: &RawLevel<'_>) -> Vec<Fault> {
    let mut faults = container::check_file::<R>(data);
    if let Ok((raw, placement)) = &container::locate_in::<R>(data) {
        faults
            .extend(container::all_faults(|sink| raw.fit(level, &mut Report { placement, sink })));
    }
    let is_error = |fault: &Fault| fault.rule().severity() == Severity::Error;
    if faults.iter().any(is_error) {
        faults.retain(is_error);
    }
    faults
}

/// Holds a lump to one record for each of `count`.
fn check_count(lump: Lump, found: usize, count: usize, report: &mut Report<'_>) -> Flow {
    if found == count {
        return Flow::Continue(());
    }
    let (location, allowed) =
        (report.placement.length_of(lump), Allowed::range(count as i64, count as i64));
    report.fault(Rule::RecordCount, location, Found::Records(found), allowed)
}

/// Lets tools write and repair an extension's records.
macro_rules! editable {
    ($($raw:ident),+) => {$(
        impl<'a> $raw<'a> {
            /// Reads each whole record that the extension's data holds. Nothing else is checked.
            ///
            /// # Errors
            /// When the magic or the version is wrong, or the header is cut short.
            pub fn salvage(data: &'a [u8]) -> Result<Self, Fault> {
                container::salvage(data)
            }

            /// The data for [`Level::set_extension`](crate::Level::set_extension), unchecked.
            pub fn to_bytes(&self) -> Vec<u8> {
                container::to_bytes(self)
            }
        }
    )+};
}
editable!(RawImages, RawColours, RawMaterialKeys, RawLight);

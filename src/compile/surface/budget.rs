//! Refuses meshes that would take too much memory, before most of it is taken.

use super::faces::FaceUse;
use super::shells::Shells;
use super::soup::Soup;
use crate::Version;
use crate::compile::report::CompileError;
use crate::scene::Body;

const MAX_BYTES: u64 = 4_500_000_000;
/// The bytes that a triangle takes at the peak, in rough terrain and in rough rocks.
struct Prices {
    open: u64,
    closed: u64,
}

const OF_VERSION_1: Prices = Prices { open: 10_000, closed: 2800 };
const OF_VERSION_2: Prices = Prices { open: 600, closed: 3000 };
/// Faces that pass through each other can be cut into far more pieces than there are faces. This
/// limits those, and the nodes of version 2.
pub const MAX_PIECES: usize = 1 << 23;

pub fn check(soup: &Soup<'_>, shells: &[Shells], face_use: FaceUse) -> Result<(), CompileError> {
    let mut closed = shells.iter().map(Shells::facet_count).sum();
    let (version, prices) = if face_use == FaceUse::Shared {
        (Version::V1, OF_VERSION_1)
    } else {
        (Version::V2, OF_VERSION_2)
    };
    if version == Version::V1 {
        // What is only drawn has no backing, and still takes nodes.
        closed += soup.facets.iter().filter(|facet| soup.body(facet) == Body::Passable).count();
    }
    let open = soup.facets.len() - closed;
    match open as u64 * prices.open + closed as u64 * prices.closed > MAX_BYTES {
        true => Err(CompileError::TooComplex { version, open, closed }),
        false => Ok(()),
    }
}

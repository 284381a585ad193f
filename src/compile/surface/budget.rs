//! Refuses meshes that would take too much memory, before most of it is taken.

use super::faces::FaceUse;
use super::shells::Shells;
use super::soup::Soup;
use crate::Version;
use crate::compile::report::CompileError;
use crate::scene::Body;

const MOST_BYTES: u64 = 4_500_000_000;
/// What a triangle was measured to take at the peak, in rough terrain and in a rough sphere.
const BACKED: u64 = 6000;
const CLOSED: u64 = 2250;
const SHEET: u64 = 600;

pub fn check(soup: &Soup<'_>, shells: &[Shells], face_use: FaceUse) -> Result<(), CompileError> {
    let mut closed = shells.iter().map(Shells::facet_count).sum();
    let (version, of_open) =
        if face_use == FaceUse::Shared { (Version::V1, BACKED) } else { (Version::V2, SHEET) };
    if version == Version::V1 {
        // What is only drawn has no backing, and still takes nodes.
        closed += soup.facets.iter().filter(|facet| soup.body(facet) == Body::Passable).count();
    }
    let open = soup.facets.len() - closed;
    match open as u64 * of_open + closed as u64 * CLOSED > MOST_BYTES {
        true => Err(CompileError::TooComplex { version, open, closed }),
        false => Ok(()),
    }
}

//! Parts a closed surface into the solids that it was put together from, such as the boxes of an
//! editor's export, which share their corners.
//!
//! A winding number is a sum over closed surfaces, so any such parting leaves the same points solid.

use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

use super::sets::Sets;
use super::soup::{Facet, Soup};
use crate::compile::tolerance::DEGENERATE_SINE;

type Surface<'a> = Vec<&'a Facet>;

/// Exporters write one solid after another, which tells them apart even where they overlap. Failing
/// that, `wedges` has the facets that bound one wedge of solid at each edge.
pub fn separate<'a>(facets: Surface<'a>, wedges: &mut Sets, soup: &Soup<'_>) -> Vec<Surface<'a>> {
    let or_whole = |pieces: Vec<Surface<'a>>, whole| {
        let is_solid = |piece: &Surface<'_>| runs(piece).is_some() && volume(piece, soup) > 0.0;
        if pieces.len() > 1 && pieces.iter().all(is_solid) { pieces } else { vec![whole] }
    };
    let mut solids = Vec::new();
    for run in or_whole(runs(&facets).unwrap_or_default(), facets) {
        let mut groups = BTreeMap::<_, Surface<'_>>::new();
        run.iter()
            .for_each(|&facet| groups.entry(wedges.root(facet.id.0)).or_default().push(facet));
        solids.extend(or_whole(groups.into_values().collect(), run));
    }
    solids
}

/// Cuts a list wherever all that comes before is closed. None if the whole is not.
fn runs<'a>(facets: &[&'a Facet]) -> Option<Vec<Surface<'a>>> {
    let (mut balances, mut runs, mut start) = (FxHashMap::<_, i32>::default(), Vec::new(), 0);
    for (number, facet) in facets.iter().enumerate() {
        for (from, to) in facet.edges() {
            let edge = (from.min(to), from.max(to));
            let balance = balances.entry(edge).or_default();
            *balance += if from < to { 1 } else { -1 };
            if *balance == 0 {
                balances.remove(&edge);
            }
        }
        if balances.is_empty() {
            runs.push(facets[std::mem::replace(&mut start, number + 1)..=number].to_vec());
        }
    }
    balances.is_empty().then_some(runs)
}

/// Six times as much, less what rounding could give a surface that is flat.
fn volume(facets: &[&Facet], soup: &Soup<'_>) -> f64 {
    let origin = soup.point(facets[0].corners[0]);
    let cone = |facet: &&Facet| {
        let [a, b, c] = soup.triangle(facet).map(|corner| corner - origin);
        a.dot(b.cross(c)) - DEGENERATE_SINE * a.length() * b.length() * c.length()
    };
    facets.iter().map(cone).sum()
}

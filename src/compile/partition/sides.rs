use crate::compile::geometry::{Plane, Position};
use crate::compile::surface::Fragment;

/// Leaves what is in front of `plane` in `fragments`, and returns what is behind it. A fragment
/// that crosses the plane is cut, and `push_piece` adds each piece to its side.
pub fn sort_by_side(
    fragments: &mut Vec<Fragment>,
    plane: &Plane,
    slack: f64,
    in_plane: &mut Vec<Fragment>,
    push_piece: impl Fn(Fragment, &mut Vec<Fragment>),
) -> Vec<Fragment> {
    let positions: Vec<_> =
        fragments.iter().map(|fragment| fragment.position(plane, slack)).collect();
    let mut behind = Vec::with_capacity(
        positions.iter().filter(|&&at| at == Position::Back || at == Position::Across).count(),
    );
    // Backwards, so that whatever fills a gap has been dealt with.
    for (index, position) in positions.into_iter().enumerate().rev() {
        match position {
            Position::Front => {}
            Position::Back => behind.push(fragments.swap_remove(index)),
            Position::On => in_plane.push(fragments.swap_remove(index)),
            Position::Across => {
                let whole = fragments.swap_remove(index);
                let [front, back] = whole.winding.split(plane, slack);
                push_piece(whole.piece(front), fragments);
                push_piece(whole.piece(back), &mut behind);
            }
        }
    }
    if fragments.capacity() > 1024 {
        fragments.shrink_to_fit();
    }
    behind
}

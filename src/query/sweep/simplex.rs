//! When a moving box first touches a convex cell that is known only by its planes.
//!
//! That is a linear programme in four unknowns: a point of the box, and the distance travelled.
//! Solving it takes in the cell's edges and corners without ever building them, so nothing has to
//! be stored for a leaf and a box may have any size. The method is the dual simplex: its corner
//! never overshoots the answer, so stopping early can only stop the box early.

use core::{array, hint::select_unpredictable};

use crate::query::math::scale;
use crate::query::path::Contact;
use crate::query::tolerance::{PARALLEL, TIE_BREAK};
use crate::vector::{Vector, add};

/// Three coordinates from the centre of the box, then the distance travelled.
type Unknowns = [f64; 4];

const TRAVEL: usize = 3;
const MAX_PIVOTS: usize = 64;

/// One plane of a cell: the cell has `slope . unknowns <= limit`.
#[derive(Clone, Copy)]
pub(super) struct Constraint {
    pub(super) slope: Unknowns,
    pub(super) limit: f64,
}

/// One of the four constraints that meet at the current corner.
#[derive(Clone, Copy)]
struct Tight {
    /// The way along which the other three hold, and this one gains a unit of slack.
    edge: Unknowns,
    /// What a step along the edge adds to the objective.
    cost: f64,
    /// The plane's outward normal; zero for a side of the box, or the start.
    normal: Vector,
}

/// The least travel, below `max_travel`, at which a point of the box keeps all `constraints`.
/// One that is broken by no more than `slack` counts as kept.
pub(super) fn first_contact(
    constraints: &[Constraint],
    half: Vector,
    max_travel: f64,
    slack: f64,
) -> Option<Contact> {
    let mut corner = [-half[0], -half[1], -half[2], 0.0];
    let mut tight: [Tight; 4] = array::from_fn(|axis| Tight {
        edge: along(axis, 1.0),
        cost: TIE_BREAK.get(axis).copied().unwrap_or(1.0),
        normal: [0.0; 3],
    });
    for _ in 0..MAX_PIVOTS {
        let Some((slope, excess, normal)) = most_violated(constraints, half, corner, slack) else {
            break;
        };
        let rates = tight.map(|tight| -dot4(slope, tight.edge));
        // With no edge that leads back inside the constraint, the box never reaches the cell.
        let leaving = cheapest(&tight, rates)?;
        let (edge, cost) = (
            tight[leaving].edge.map(|step| step / rates[leaving]),
            tight[leaving].cost / rates[leaving],
        );
        corner = array::from_fn(|axis| corner[axis] + excess * edge[axis]);
        if corner[TRAVEL] >= max_travel {
            return None;
        }
        for (other, rate) in tight.iter_mut().zip(rates) {
            other.edge = array::from_fn(|axis| other.edge[axis] - rate * edge[axis]);
            other.cost = (other.cost - rate * cost).max(0.0);
        }
        tight[leaving] = Tight { edge, cost, normal };
    }
    let normal =
        tight.iter().fold([0.0; 3], |sum, tight| add(sum, scale(tight.normal, tight.edge[TRAVEL])));
    Some(Contact { travel: corner[TRAVEL], offset: [corner[0], corner[1], corner[2]], normal })
}

/// Its slope, its excess and its normal. Here and in [`cheapest`] the processor could not foresee
/// the winner, so it is picked without a branch.
fn most_violated(
    constraints: &[Constraint],
    half: Vector,
    corner: Unknowns,
    slack: f64,
) -> Option<(Unknowns, f64, Vector)> {
    let (mut worst, mut most) = (usize::MAX, slack);
    let mut weigh = |index: usize, excess: f64| {
        worst = select_unpredictable(excess > most, index, worst);
        most = if excess > most { excess } else { most };
    };
    for (index, constraint) in constraints.iter().enumerate() {
        weigh(index, dot4(constraint.slope, corner) - constraint.limit);
    }
    // The sides of the box and the start are numbered after the planes.
    (0..3).for_each(|axis| weigh(constraints.len() + axis, corner[axis].abs() - half[axis]));
    weigh(constraints.len() + TRAVEL, -corner[TRAVEL]);
    if let Some(&Constraint { slope: slope @ [x, y, z, _], .. }) = constraints.get(worst) {
        return Some((slope, most, [x, y, z]));
    }
    let axis = worst - constraints.len();
    Some((along(axis, corner.get(axis)?.signum()), most, [0.0; 3]))
}

/// The edge that mends a constraint at the least cost, given the rate at which each does.
fn cheapest(tight: &[Tight; 4], rates: [f64; 4]) -> Option<usize> {
    // A positive float sorts as its bits do.
    let prices: [_; 4] = array::from_fn(|index| {
        let price = (tight[index].cost / rates[index]).abs().to_bits();
        select_unpredictable(rates[index] > PARALLEL, price, u64::MAX)
    });
    let cheaper = |a: usize, b: usize| select_unpredictable(prices[b] < prices[a], b, a);
    Some(cheaper(cheaper(0, 1), cheaper(2, 3))).filter(|&index| prices[index] != u64::MAX)
}

fn along(axis: usize, length: f64) -> Unknowns {
    array::from_fn(|other| if other == axis { length } else { 0.0 })
}

fn dot4(a: Unknowns, b: Unknowns) -> f64 {
    (a[0] * b[0] + a[1] * b[1]) + (a[2] * b[2] + a[3] * b[3])
}

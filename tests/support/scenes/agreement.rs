//! Whether a prepared level answers as its trees do.

use absp::Level;
use absp::format::Bounds;
use absp::query::{BodyId, Collider, Hit};

use super::brute_triangle::BruteTriangle;
use super::sweeps::{RAY, Sweep};
use super::vector::{add, dot, mul, narrow, norm, sub, wide};

/// The same bodies under the same mask, in a level that is not prepared and in one that is.
#[derive(Clone, Copy)]
pub struct Twins<'l> {
    pub tree: Collider<'l>,
    pub fast: Collider<'l>,
    /// How far apart two answers may be.
    pub tolerance: f64,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Agreement {
    BothMiss,
    BothStartSolid,
    SameHit,
    /// They stop at the same place, where two things are touched at once, and each names one.
    Tie,
}

/// The format's tolerance, for the whole of a level.
pub fn tolerance_of(level: &Level<'_>) -> f64 {
    level.models().iter().map(|model| model.bounds.tolerance()).fold(0.0, f64::max)
}

impl Twins<'_> {
    pub fn compare(self, sweep: Sweep) -> Result<Agreement, String> {
        let [tree, fast] = [self.tree, self.fast].map(|collider| sweep.through(collider));
        self.judge(sweep, tree, fast)
            .map_err(|fault| format!("{fault}: {sweep:?}\n  tree {tree:?}\n  fast {fast:?}"))
    }

    fn judge(
        self,
        sweep @ Sweep { start, end, shape }: Sweep,
        tree: Option<Hit>,
        fast: Option<Hit>,
    ) -> Result<Agreement, &'static str> {
        if self.fast.overlaps(start, shape) != self.tree.overlaps(start, shape) {
            return Err("only one overlaps at the start");
        }
        if shape == RAY && self.fast.line_of_sight(start, end) != tree.is_none() {
            return Err("the line of sight differs");
        }
        let (tree, fast) = match (tree, fast) {
            (None, None) => return Ok(Agreement::BothMiss),
            (Some(tree), Some(fast)) => (tree, fast),
            _ => return Err("only one hits"),
        };
        if tree.start_solid || fast.start_solid {
            let is_same = format!("{tree:?}") == format!("{fast:?}");
            return if is_same { Ok(Agreement::BothStartSolid) } else { Err("the starts differ") };
        }
        let length = norm(sub(wide(end), wide(start)));
        let fractions = f64::from((tree.fraction - fast.fraction).abs() - f32::EPSILON);
        if norm(sub(wide(tree.point), wide(fast.point))).max(fractions * length) > self.tolerance {
            return Err("they stop apart");
        }
        if self.tree.overlaps(fast.point, shape) && !self.tree.overlaps(tree.point, shape) {
            return Err("it stops in solid");
        }
        let least_cosine = if shape == RAY { 1.0 - 1e-6 } else { 1.0 - 1e-4 };
        let is_same_surface = dot(wide(tree.normal), wide(fast.normal)) > least_cosine
            && (tree.contents, tree.body) == (fast.contents, fast.body);
        if is_same_surface && tree.polygon == fast.polygon {
            return Ok(Agreement::SameHit);
        }
        match shape == RAY {
            true if !is_same_surface => Err("the surfaces differ"),
            true if tree.polygon.is_some() != fast.polygon.is_some() => Err("one has no polygon"),
            _ if fast.polygon.is_some() && self.triangles_at(&fast).is_empty() => {
                Err("the contact is off its polygon")
            }
            false if !is_same_surface && !self.is_there(sweep, &fast) && !self.is_behind(&fast) => {
                Err("it names nothing there")
            }
            _ => Ok(Agreement::Tie),
        }
    }

    /// Those of its polygon that are at a hit's contact.
    fn triangles_at(self, hit: &Hit) -> Vec<[[f32; 3]; 3]> {
        let [min, max] =
            [-4.0, 4.0].map(|side| narrow(add(wide(hit.contact), [side * self.tolerance; 3])));
        let near = self.tree.drawn_triangles_in(Bounds { min, max }).into_iter();
        near.filter(|one| Some(one.polygon) == hit.polygon).map(|one| one.corners).collect()
    }

    /// Whether a triangle at the contact lies behind the hit's normal. The tree cannot show that, if the
    /// shape meets it with a corner and something else stops the shape on every way to it.
    fn is_behind(self, hit: &Hit) -> bool {
        let height = |corner| dot(sub(wide(corner), wide(hit.contact)), wide(hit.normal));
        let is_below = |corners: [_; 3]| corners.into_iter().all(|at| height(at) <= self.tolerance);
        let touches = |corners: &[[f32; 3]; 3]| {
            BruteTriangle::new(corners.map(wide))
                .is_some_and(|one| one.distance(wide(hit.contact)) <= 4.0 * self.tolerance)
        };
        let blocking =
            || self.tree.with_mask(hit.contents).blocking_triangles().into_iter().flatten();
        self.triangles_at(hit).into_iter().any(is_below) || blocking().filter(touches).any(is_below)
    }

    /// Whether the tree finds the surface of a hit, when the shape is pressed against it or comes by a
    /// way that is a hair to one side.
    fn is_there(self, sweep: Sweep, hit: &Hit) -> bool {
        // Another body that is touched at the same time could hide it.
        let all = self.tree.with_mask(hit.contents);
        let tree = match hit.body {
            BodyId::Fixed => all.with_models(&[]).with_actors(&[]),
            BodyId::Actor(_) => all.with_models(&[]).ignoring(BodyId::Fixed),
            _ => all.with_actors(&[]).ignoring(BodyId::Fixed),
        };
        let moved = |point, way| narrow(add(wide(point), mul(way, 4.0 * self.tolerance)));
        let mut ways = (0..27).map(|n| [n % 3, n / 3 % 3, n / 9].map(|step| f64::from(step - 1)));
        tree.sweep(hit.point, moved(hit.point, mul(wide(hit.normal), -1.0)), sweep.shape).is_some()
            || ways.any(|way| {
                let beside =
                    tree.sweep(moved(sweep.start, way), moved(sweep.end, way), sweep.shape);
                beside.is_some_and(|beside| dot(wide(beside.normal), wide(hit.normal)) > 0.999)
            })
    }
}

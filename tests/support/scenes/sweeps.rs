//! Rays and moving shapes to put to a level, most of them where answers are hard to get right.

use absp::query::{Collider, Hit, Shape};
use absp::{Bounds, ContentFlags};

use super::random::Random;
use super::vector::{V, add, bounds, lerp, mul, narrow, norm, sub, wide};

pub const RAY: Shape = Shape::Box { half_extents: [0.0; 3] };

#[derive(Clone, Copy, Debug)]
pub struct Sweep {
    pub start: [f32; 3],
    pub end: [f32; 3],
    pub shape: Shape,
}

impl Sweep {
    pub fn through(self, collider: Collider<'_>) -> Option<Hit> {
        collider.sweep(self.start, self.end, self.shape)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Kind {
    Ray,
    Box,
    Sphere,
    Capsule,
}

pub struct Sweeps {
    triangles: Vec<[V; 3]>,
    bounds: [V; 2],
    /// The diagonal of the bounds.
    pub size: f64,
    pub random: Random,
}

impl Sweeps {
    /// Among all that a collider draws or that could block it, or round the origin if it has nothing.
    pub fn among(collider: Collider<'_>, seed: u64) -> Self {
        let drawn = collider.drawn_triangles_in(Bounds { min: [-1e18; 3], max: [1e18; 3] });
        let blocking =
            collider.with_mask(ContentFlags::ALL).blocking_triangles().unwrap_or_default();
        let triangles = drawn.iter().map(|triangle| triangle.corners).chain(blocking);
        let mut triangles: Vec<_> = triangles.map(|corners| corners.map(wide)).collect();
        if triangles.is_empty() {
            triangles.push(super::vector::AXES);
        }
        let bounds = bounds(triangles.as_flattened().iter().copied());
        Self { triangles, bounds, size: norm(sub(bounds[1], bounds[0])), random: Random(seed) }
    }

    /// Prefers a start that is free, as those say more.
    pub fn pick(&mut self, kind: Kind, collider: Collider<'_>) -> Sweep {
        let (shape, way) = (self.shape(kind), self.random.below(8));
        let mut ends = || match way {
            0 | 1 => self.on_a_grid(),
            2 => self.in_a_plane(),
            3 => self.towards_a_rim(),
            _ => self.anywhere(),
        };
        let tries = [(); 4].map(|()| ends().map(narrow));
        let free = tries.into_iter().find(|ends| !collider.overlaps(ends[0], shape));
        let [start, end] = free.unwrap_or(tries[0]);
        Sweep { start, end, shape }
    }

    /// A ray through an edge or a corner, as nearly as its `f32`s allow.
    pub fn aimed_at_a_rim(&mut self) -> Sweep {
        let [start, end] = self.towards_a_rim().map(narrow);
        Sweep { start, end, shape: RAY }
    }

    fn shape(&mut self, kind: Kind) -> Shape {
        let unit = self.power_of_two(&[32.0, 256.0, 256.0, 1024.0]);
        let [x, y, z] = [(); 3].map(|()| {
            (unit * self.random.pick(&[1.0, 1.0, 1.0, 1.0, 1.75, 1.75, 0.37, 0.37, 0.01, 0.0]))
                as f32
        });
        match kind {
            Kind::Ray => RAY,
            Kind::Box => Shape::Box { half_extents: [x, y, z] },
            Kind::Sphere => Shape::Sphere { radius: x },
            Kind::Capsule => Shape::Capsule { radius: x, half_height: y },
        }
    }

    fn power_of_two(&mut self, parts_of_size: &[f64]) -> f64 {
        (self.size / self.random.pick(parts_of_size)).log2().floor().exp2()
    }

    fn reach(&mut self) -> f64 {
        self.size * self.random.pick(&[0.003, 0.03, 0.3, 1.0])
    }

    fn anywhere(&mut self) -> [V; 2] {
        let (reach, random) = (self.reach(), &mut self.random);
        let margin = [self.size * random.pick(&[0.02, 0.02, 0.02, 1.0]); 3];
        let anywhere = random.within([sub(self.bounds[0], margin), add(self.bounds[1], margin)]);
        let nearby = add(random.pick(&self.triangles)[0], mul(random.direction(), reach / 8.0));
        let start = random.pick(&[anywhere, nearby, nearby]);
        [start, add(start, mul(random.direction(), reach))]
    }

    fn on_a_grid(&mut self) -> [V; 2] {
        let ([start, mut end], step) = (self.anywhere(), self.power_of_two(&[16.0, 128.0, 1024.0]));
        for _ in 0..self.random.below(3) {
            let axis = self.random.below(3);
            end[axis] = start[axis];
        }
        [start, end].map(|point| point.map(|value| (value / step).round() * step))
    }

    fn in_a_plane(&mut self) -> [V; 2] {
        let [a, b, c] = self.random.pick(&self.triangles);
        [(); 2].map(|()| {
            let [s, t] = [(); 2]
                .map(|()| self.random.pick(&[-8.0, -2.0, -1.0, -0.25, 0.0, 0.25, 0.5, 1.0, 4.0]));
            add(a, add(mul(sub(b, a), s), mul(sub(c, a), t)))
        })
    }

    fn towards_a_rim(&mut self) -> [V; 2] {
        let (reach, random) = (self.reach() / 8.0, &mut self.random);
        let (corners, first) = (random.pick(&self.triangles), random.below(3));
        let share = random.between(0.0, 1.0);
        let aim = lerp(corners[first], corners[(first + 1) % 3], random.pick(&[0.0, 0.5, share]));
        let way = mul(random.direction(), reach);
        // Whole numbers keep the ray exactly on the rim, in a level that is built on a grid.
        let way = random.pick(&[way, way.map(f64::round)]);
        [sub(aim, way), add(aim, way)]
    }
}

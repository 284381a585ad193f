//! Rays, sweeps and points, in Bevy's axes and units.

use absp::format::MaterialId;
use absp::level::Light;
use absp::query::{self, Collider};
use absp::{ContentFlags, Level};
use bevy::ecs::system::SystemParam;
use bevy::prelude::*;

use crate::{LevelRoot, placed::Placed, space::Space};

/// Asks every level that is spawned, with its models where they are.
///
/// A `mask` says what blocks, such as [`ContentFlags::PLAYER`] or [`ContentFlags::SHOT`].
#[derive(SystemParam)]
pub struct Levels<'w, 's> {
    roots: Query<'w, 's, (Entity, &'static LevelRoot, &'static Placed)>,
}

/// What is swept. It is placed by its centre, and stands upright in the level.
#[derive(Clone, Copy, Debug, PartialEq)]
#[expect(missing_docs, reason = "each is the shape that it holds")]
pub enum Shape {
    Cuboid(Cuboid),
    Sphere(Sphere),
    Capsule(Capsule3d),
}

/// Where a ray or a shape is stopped.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The entity whose model was hit, or the world's.
    pub entity: Entity,
    /// Its [`LevelRoot`].
    pub root: Entity,
    /// How far it got, from 0 to 1.
    pub fraction: f32,
    /// Where the ray ends, or where the shape's centre does.
    pub point: Vec3,
    /// Where the shape touches.
    pub contact: Vec3,
    /// Of the surface.
    pub normal: Vec3,
    /// Whether it was blocked where it started.
    pub start_solid: bool,
    /// What it met.
    pub contents: ContentFlags,
    /// One of the root's [level](LevelRoot::level)'s; none for an invisible wall.
    pub material: Option<MaterialId>,
}

/// One level, ready to be asked.
#[derive(Clone, Copy)]
pub(crate) struct Instance<'a> {
    pub root: Entity,
    pub level: &'a Level<'static>,
    pub light: Option<&'a Light<'a>>,
    pub placed: &'a Placed,
    pub space: &'a Space,
}

impl Levels<'_, '_> {
    pub(crate) fn all(&self) -> impl Iterator<Item = Instance<'_>> {
        self.roots.iter().filter_map(|(root, level, placed)| {
            Some(Instance {
                root,
                level: level.level(),
                light: level.0.light(),
                placed,
                space: placed.space.as_ref()?,
            })
        })
    }

    /// Whether none is ready yet.
    pub fn is_empty(&self) -> bool {
        self.all().next().is_none()
    }

    /// The first hit of a ray.
    pub fn cast_ray(&self, start: Vec3, end: Vec3, mask: ContentFlags) -> Option<Hit> {
        self.nearest(|it| {
            it.collider(mask).cast_ray(it.space.level_point(start), it.space.level_point(end))
        })
    }

    /// The first hit of a `Cuboid`, a `Sphere` or a `Capsule3d`.
    pub fn sweep(
        &self,
        start: Vec3,
        end: Vec3,
        shape: impl Into<Shape>,
        mask: ContentFlags,
    ) -> Option<Hit> {
        let shape = shape.into();
        self.nearest(|it| {
            it.collider(mask).sweep(
                it.space.level_point(start),
                it.space.level_point(end),
                shape.in_level(it.space),
            )
        })
    }

    /// The entities that a shape is in.
    pub fn overlapping(
        &self,
        centre: Vec3,
        shape: impl Into<Shape>,
        mask: ContentFlags,
    ) -> impl Iterator<Item = Entity> {
        let shape = shape.into();
        self.all().flat_map(move |it| {
            let bodies = it
                .collider(mask)
                .overlapping(it.space.level_point(centre), shape.in_level(it.space));
            bodies.map(move |body| it.placed.entity_of(body))
        })
    }

    /// Every kind of contents at a point, such as water.
    pub fn contents(&self, point: Vec3) -> ContentFlags {
        let of = |it: Instance<'_>| {
            it.collider(ContentFlags::PLAYER).contents(it.space.level_point(point))
        };
        self.all().map(of).fold(ContentFlags::NONE, ContentFlags::union)
    }

    /// False only if a PVS says that nothing at one point can see the other.
    pub fn may_see(&self, from: Vec3, to: Vec3) -> bool {
        self.all().all(|it| it.level.may_see(it.space.level_point(from), it.space.level_point(to)))
    }

    /// The baked light on a thing at a point, for a side that faces `normal`. It is not blended through
    /// walls. None in solid, or with no light.
    pub fn light_at(&self, point: Vec3, normal: Vec3) -> Option<LinearRgba> {
        let it = self.closest_to(point)?;
        let cube = it.light?.at_point(it.level, it.space.level_point(point), &it.placed.styles)?;
        Some(LinearRgba::from_f32_array_no_alpha(cube.facing(it.space.level_direction(normal))))
    }

    pub(crate) fn closest_to(&self, point: Vec3) -> Option<Instance<'_>> {
        let distance = |it: &Instance<'_>| {
            let (point, bounds) =
                (Vec3::from(it.space.level_point(point)), it.level.models()[0].bounds);
            point.distance(point.max(bounds.min.into()).min(bounds.max.into())) * it.space.scale
        };
        self.all().min_by(|a, b| distance(a).total_cmp(&distance(b)))
    }

    fn nearest(&self, trace: impl Fn(Instance<'_>) -> Option<query::Hit>) -> Option<Hit> {
        self.all()
            .filter_map(|it| Some(it.hit(&trace(it)?)))
            .min_by(|a, b| a.fraction.total_cmp(&b.fraction))
    }
}

impl<'a> Instance<'a> {
    fn collider(&self, mask: ContentFlags) -> Collider<'a> {
        self.placed.collider(self.level).with_mask(mask)
    }

    pub fn hit(&self, hit: &query::Hit) -> Hit {
        Hit {
            entity: self.placed.entity_of(hit.body),
            root: self.root,
            fraction: hit.fraction,
            point: self.space.point(hit.point),
            contact: self.space.point(hit.contact),
            normal: self.space.direction(hit.normal),
            start_solid: hit.start_solid,
            contents: hit.contents,
            material: hit.material,
        }
    }
}

impl Shape {
    fn in_level(self, space: &Space) -> query::Shape {
        match self {
            Self::Cuboid(cuboid) => {
                query::Shape::Box { half_extents: space.level_extents(cuboid.half_size) }
            }
            Self::Sphere(Sphere { radius }) => {
                query::Shape::Sphere { radius: radius / space.scale }
            }
            Self::Capsule(Capsule3d { radius, half_length }) => query::Shape::Capsule {
                radius: radius / space.scale,
                half_height: half_length / space.scale,
            },
        }
    }

    pub(crate) fn half_size(self) -> Vec3 {
        match self {
            Self::Cuboid(cuboid) => cuboid.half_size,
            Self::Sphere(Sphere { radius }) => Vec3::splat(radius),
            Self::Capsule(Capsule3d { radius, half_length }) => {
                Vec3::new(radius, radius + half_length, radius)
            }
        }
    }
}

impl From<Cuboid> for Shape {
    fn from(cuboid: Cuboid) -> Self {
        Self::Cuboid(cuboid)
    }
}

impl From<Sphere> for Shape {
    fn from(sphere: Sphere) -> Self {
        Self::Sphere(sphere)
    }
}

impl From<Capsule3d> for Shape {
    fn from(capsule: Capsule3d) -> Self {
        Self::Capsule(capsule)
    }
}

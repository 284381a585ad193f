//! Finds the outside of a level, and whether it gets in.
//!
//! A tree is built of the structure alone, and its open leaves are flooded through their portals,
//! from the edge of the world inward. What the flood reaches is the *void*. The level is sealed if
//! it has a point entity in open space, and none in the void.

mod flood;
mod leak;

use glam::DVec3;

pub use leak::trace_leak;

use super::space::Space;
use super::tree::{self, Source};
use crate::compile::geometry::{Plane, Winding};
use crate::compile::partition::Void;
use crate::compile::report::CompileError;
use crate::compile::surface::{Structure, Surface};
use crate::format::ContentFlags;
use crate::keys;
use crate::scene::{Entity, Scene};

pub struct Outside {
    space: Space,
    /// For each open leaf.
    is_void: Vec<bool>,
}

/// A point entity, by its number in the scene.
#[derive(Clone, Copy)]
pub struct Occupant {
    pub entity: usize,
    pub origin: DVec3,
}

pub enum Finding {
    Sealed(Outside),
    /// With the entities that are in the void. There is at least one.
    Leaks(Outside, Vec<Occupant>),
    NoStructure,
    NoEntity,
}

#[derive(Clone, Copy, PartialEq)]
enum Whereabouts {
    Inside,
    Void,
    /// Exactly on an outer face, such as a roof.
    OnOuterFace,
    InWall,
}

pub fn examine(
    scene: &Scene,
    surface: &Surface<'_>,
    structure: &Structure,
) -> Result<Finding, CompileError> {
    let occupant = |(entity, source)| Some(Occupant { entity, origin: origin_of(source)? });
    let occupants: Vec<_> = scene.entities.iter().enumerate().filter_map(occupant).collect();
    if structure.brushes.is_empty() {
        return Ok(Finding::NoStructure);
    }
    if occupants.is_empty() {
        return Ok(Finding::NoEntity);
    }
    let source = Source {
        walls: structure.walls.clone(),
        volumes: structure.brushes.clone().into(),
        void: None,
    };
    let tree = tree::build(surface, source, &|_| {})?.merge_leaves(None);
    let space = Space::new(&tree, ContentFlags::SOLID, surface.tolerances);
    let outside = Outside { is_void: flood::find_void(&space), space };

    let places: Vec<_> = occupants.iter().map(|occupant| outside.locate(occupant.origin)).collect();
    let is_anyone_inside = places.contains(&Whereabouts::Inside);
    let leaks = |(occupant, place): &(Occupant, _)| match place {
        Whereabouts::Void => true,
        // A light on the roof does no harm. Burying the player would.
        Whereabouts::OnOuterFace => {
            let class = scene.entities[occupant.entity].value("classname").unwrap_or_default();
            !is_anyone_inside || class.to_ascii_lowercase().starts_with(b"info_player")
        }
        Whereabouts::Inside | Whereabouts::InWall => false,
    };
    let leaking: Vec<_> =
        occupants.into_iter().zip(places).filter(leaks).map(|pair| pair.0).collect();
    Ok(match (leaking.is_empty(), is_anyone_inside) {
        (false, _) => Finding::Leaks(outside, leaking),
        (true, true) => Finding::Sealed(outside),
        (true, false) => Finding::NoEntity,
    })
}

/// None unless it is a point entity that has a say in whether the level is sealed.
fn origin_of(entity: &Entity) -> Option<DVec3> {
    // The keys of ericw-tools and of Doom 3.
    let opts_out = entity.value("noFlood").is_some()
        || entity
            .value("_nofill")
            .and_then(keys::numbers::<f64, 1>)
            .is_some_and(|[flag]| flag != 0.0);
    let origin = keys::numbers::<f32, 3>(entity.value("origin")?)?;
    (entity.model.is_none() && !entity.is_merged_into_world && !opts_out)
        .then(|| origin.map(f64::from).into())
}

impl Outside {
    fn is_inside(&self, leaf: Option<usize>) -> bool {
        leaf.is_some_and(|leaf| !self.is_void[leaf])
    }

    fn locate(&self, point: DVec3) -> Whereabouts {
        let near = self.space.leaves_near(point);
        let is_room = |&leaf: &Option<usize>| {
            self.is_inside(leaf) && leaf.is_some_and(|leaf| !self.space.leaves[leaf].is_thin)
        };
        let near_void = near.iter().flatten().any(|&leaf| self.is_void[leaf]);
        match (near_void, near.contains(&None)) {
            _ if near.iter().any(is_room) => Whereabouts::Inside,
            (true, false) => Whereabouts::Void,
            // With walls round it, the surface is the floor of a room that leaks.
            (true, true) if near.iter().flatten().any(|&leaf| self.is_walled_in(point, leaf)) => {
                Whereabouts::Void
            }
            (true, true) => Whereabouts::OnOuterFace,
            (false, _) => Whereabouts::InWall,
        }
    }

    /// For a point on the boundary of `leaf`.
    fn is_walled_in(&self, point: DVec3, leaf: usize) -> bool {
        let just_inside =
            point.move_towards(self.space.leaves[leaf].centre, self.space.tolerances.size / 1024.0);
        leak::is_walled_in(&self.space, just_inside)
    }

    /// Whether any of a face can be seen from inside. A face of the void is not, even if a crack
    /// from a room comes out beside it.
    pub fn is_seen(&self, face: &Winding, normal: DVec3) -> bool {
        let (mut in_room, mut in_crack, mut in_void) = (false, false, false);
        self.space.leaves_facing(face, normal, |leaf, piece| match self.is_void[leaf] {
            true => in_void = true,
            false if self.space.leaves[leaf].is_thin && self.space.is_crack(&piece) => {
                in_crack = true
            }
            false => in_room = true,
        });
        in_room || (in_crack && !in_void)
    }

    /// Whether a wall has only the void in front of it, so that filling leaves it nothing to part.
    pub fn buries(&self, wall: &Winding, normal: DVec3) -> bool {
        let (mut faces_void, mut faces_other) = (false, false);
        self.space.pieces(wall, normal, |leaf, piece| match leaf {
            Some(leaf) if self.is_void[leaf] => faces_void = true,
            Some(_) => faces_other = true,
            None => faces_other |= !self.space.is_crack(&piece),
        });
        faces_void && !faces_other
    }

    /// The cracks between the void and the inside. Once the void is solid, they are walls.
    pub fn plugs(&self) -> impl Iterator<Item = (Winding, Plane)> {
        let leads_to_void = |gate| self.is_void[self.space.leaf_after(gate)];
        let inward = self
            .space
            .gates()
            .filter(move |&gate| leads_to_void(gate.reversed()) && !leads_to_void(gate));
        inward.map(|gate| {
            let (winding, plane) = (self.space.winding(gate), self.space.plane(gate));
            match winding.area_normal().dot(plane.normal) > 0.0 {
                true => (winding.clone(), plane),
                false => (winding.iter().rev().copied().collect(), plane),
            }
        })
    }
}

impl Void for Outside {
    fn holds(&self, point: DVec3) -> bool {
        match self.space.leaf_at(point) {
            Some(leaf) => self.is_void[leaf],
            // This air is so near a wall that the tree has it as solid. The air beside it decides.
            None => !self.space.leaves_near(point).into_iter().any(|leaf| self.is_inside(leaf)),
        }
    }
}

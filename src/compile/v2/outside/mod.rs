//! Finds the outside of a level, and whether it gets in.
//!
//! A tree is built of the structure alone, and its open leaves are flooded through their portals,
//! from the edge of the world inward. What the flood reaches is the *void*. The level is sealed if
//! it has a point entity in open space, and none in the void.

mod cover;
mod flood;
mod leak;
mod meshes;
mod mouth;

use glam::DVec3;

pub use cover::describe_cover;
pub use leak::trace_leak;

use super::space::Space;
use super::tree::{self, Tree, TreeInput};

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
    /// With the space that nothing seals, and the entities that are in the void. There is at least one.
    Leaks(Space, Vec<Occupant>),
    /// Meshes with closed rooms, and nothing to say that the rooms are the level.
    Rooms(Outside),
    /// A level of meshes that goes on outside any rooms, or can be seen to. All of it is to have clusters.
    Outdoors,
    /// Meshes with no rooms, and no sign that they are a level.
    Open,
    NoStructure,
    NoEntity,
}

#[derive(Clone, Copy, PartialEq)]
enum Whereabouts {
    Inside,
    Void,
    /// Exactly on a face that the void touches, such as a roof.
    OnOuterFace,
    InWall,
}

pub fn examine(
    scene: &Scene,
    surface: &Surface<'_>,
    structure: &Structure,
) -> Result<Finding, CompileError> {
    let occupant = |(entity, source)| Some(Occupant { entity, origin: origin_of(source)? });
    let mut occupants: Vec<_> = scene.entities.iter().enumerate().filter_map(occupant).collect();
    if structure.brushes.is_empty() {
        occupants.retain(|occupant| meshes::has_say(&scene.entities[occupant.entity]));
    }
    if structure.is_empty() {
        return Ok(Finding::NoStructure);
    }
    if occupants.is_empty() && !structure.brushes.is_empty() {
        return Ok(Finding::NoEntity);
    }
    let (tree, mut outside) = flood_outside(surface, structure)?;
    let crack = surface.tolerances.crack;
    let (mut leaking, mut is_anyone_inside) = judge(&outside, &occupants, scene);
    // Closing wider gaps leaves more of the void unfilled, so it is done only where it is needed.
    if !leaking.is_empty() && scene.negligible_gap > crack {
        outside.is_void = flood::find_void(&outside.space, scene.negligible_gap);
        (leaking, is_anyone_inside) = judge(&outside, &occupants, scene);
    }
    if structure.brushes.is_empty() {
        return Ok(meshes::judge(outside, (&occupants, !leaking.is_empty()), surface, structure));
    }
    Ok(match (leaking.is_empty(), is_anyone_inside) {
        (false, _) => {
            Finding::Leaks(Space::new(&tree, Structure::GRATE, surface.tolerances), leaking)
        }
        (true, true) => Finding::Sealed(outside),
        (true, false) => Finding::NoEntity,
    })
}

pub fn flood_outside(
    surface: &Surface<'_>,
    structure: &Structure,
) -> Result<(Tree, Outside), CompileError> {
    let (walls, volumes) = structure.sealing();
    let source = TreeInput { walls, volumes, void: None, is_of_structure: true };
    let tree = tree::build(surface, source, &|_| {})?.merge_leaves(None);
    let space = Space::new(&tree, ContentFlags::SOLID, surface.tolerances);
    Ok((tree, Outside { is_void: flood::find_void(&space, surface.tolerances.crack), space }))
}

/// The occupants that leak, and whether any is inside.
fn judge(outside: &Outside, occupants: &[Occupant], scene: &Scene) -> (Vec<Occupant>, bool) {
    let places: Vec<_> = occupants.iter().map(|occupant| outside.locate(occupant.origin)).collect();
    let is_anyone_inside = places.contains(&Whereabouts::Inside);
    let is_start = |occupant: &Occupant| scene.entities[occupant.entity].is_player_start();
    let is_start_inside = occupants
        .iter()
        .zip(&places)
        .any(|(it, &place)| is_start(it) && place == Whereabouts::Inside);
    let leaks = |(occupant, place): &(Occupant, _)| match place {
        Whereabouts::Void if occupant.origin != DVec3::ZERO => true,
        // qbsp takes an entity on a face to be in the wall, and one at zero to have no place. Burying
        // a light or a spare start does little harm, but with every start buried there is no level.
        Whereabouts::Void | Whereabouts::OnOuterFace => {
            !is_anyone_inside || (is_start(occupant) && !is_start_inside)
        }
        Whereabouts::Inside | Whereabouts::InWall => false,
    };
    let leaking = occupants.iter().copied().zip(places).filter(leaks).map(|pair| pair.0);
    (leaking.collect(), is_anyone_inside)
}

/// None unless it is a point entity that has a say in whether the level is sealed.
fn origin_of(entity: &Entity) -> Option<DVec3> {
    // The keys of ericw-tools and of Doom 3.
    let is_set = |key| entity.value(key).is_some_and(keys::is_on);
    let opts_out =
        is_set("_nofill") || is_set("_lightgrid_hint") || entity.value("noFlood").is_some();
    let origin = entity.origin()?;
    (entity.model.is_none() && !entity.is_merged_into_world && !opts_out)
        .then(|| origin.map(f64::from).into())
}

impl Outside {
    fn is_inside(&self, leaf: Option<usize>) -> bool {
        leaf.is_some_and(|leaf| !self.is_void[leaf])
    }

    fn locate(&self, point: DVec3) -> Whereabouts {
        let mut near = self.space.leaves_near(point);
        near.iter_mut()
            .for_each(|leaf| *leaf = leaf.filter(|&leaf| !flood::is_grate(&self.space, leaf)));
        let is_room = |&leaf: &Option<usize>| {
            self.is_inside(leaf) && leaf.is_some_and(|leaf| !self.space.leaves[leaf].is_thin)
        };
        let near_void = near.iter().flatten().any(|&leaf| self.is_void[leaf]);
        match (near_void, near.contains(&None)) {
            _ if near.iter().any(is_room) => Whereabouts::Inside,
            (true, false) => Whereabouts::Void,
            (true, true) => Whereabouts::OnOuterFace,
            (false, _) => Whereabouts::InWall,
        }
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

    /// Whether a wall has only the void in front of it, so that both sides are solid after the fill.
    pub fn buries(&self, wall: &Winding, normal: DVec3) -> bool {
        let (mut faces_void, mut faces_other) = (false, false);
        self.space.pieces(wall, normal, |leaf, piece| match leaf {
            Some(leaf) if self.is_void[leaf] => faces_void = true,
            Some(_) => faces_other = true,
            None => faces_other |= !self.space.is_crack(&piece),
        });
        faces_void && !faces_other
    }

    /// The cracks and the grates between the void and the inside. Once the void is solid, they are walls.
    pub fn plugs(&self) -> impl Iterator<Item = (Winding, Plane)> {
        let leads_to_void = |half| self.is_void[self.space.leaf_after(half)];
        let inward = self
            .space
            .half_portals()
            .filter(move |&half| leads_to_void(half.reversed()) && !leads_to_void(half));
        inward.map(|half| {
            let (winding, plane) = (self.space.winding(half), self.space.plane(half));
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

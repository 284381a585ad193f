//! What each node is to the game: an entity, the owner of a model, or part of one.

use super::extras::Extras;
use super::nodes::Placement;
use super::schema::Root;
use crate::format::Version;
use crate::import::class::{Class, is_part_of_world};
use crate::import::marks::{Authority, Mark, Marks};
use crate::import::names::{has_suffix, lower_case};
use crate::scene::{Entity, Pair, Place, Warning};

#[derive(Clone, Copy)]
pub struct Role {
    /// The entity whose model its mesh goes into; none for the world.
    pub owner: Option<usize>,
    pub class: Class,
    pub mark: Option<Mark>,
    /// The mark that its children take.
    handed_down: Option<Mark>,
}

/// The role of each placement, or none if it is left out. In version 2, each node adds an entity.
pub fn assign(
    placements: &[Placement<'_>],
    root: &Root,
    marks: &mut Marks<'_>,
    entities: &mut Vec<Entity>,
    warnings: &mut Vec<Warning>,
) -> Vec<Option<Role>> {
    let of_mesh = |(number, mesh): (usize, &super::schema::Mesh)| {
        let stated = marks.stated(
            mesh.extras.value("treat"),
            &Place::Named(format!("meshes[{number}]")),
            warnings,
        );
        Mark::stronger(stated, marks.of_names(&[mesh.name.as_bytes()]))
    };
    let of_meshes: Vec<_> = root.meshes.iter().enumerate().map(of_mesh).collect();
    let keeps_entities = marks.options.version != Version::V1;
    let top = Role { owner: None, class: Class::World, mark: None, handed_down: None };
    let mut roles = Vec::<Option<Role>>::new();
    for placement in placements {
        let mut role = placement.parent.map_or(Some(top), |parent| roles[parent]);
        let name = placement.node.map_or(&[][..], |node| node.name.as_bytes());
        role = role.filter(|_| !(keeps_entities && has_suffix(&lower_case(name), "noimp")));
        if let Some(role) = &mut role {
            let (place, extras) =
                (Place::Named(placement.path.clone()), placement.node.map(|node| &node.extras));
            let value = |key| extras?.value(key);
            let own = Mark::stronger(
                marks.stated(value("treat"), &place, warnings),
                marks.of_names(&[name]),
            );
            let of_mesh = placement.mesh.and_then(|mesh| of_meshes[mesh]);
            role.mark = Mark::stronger(Mark::stronger(own, of_mesh), role.handed_down);
            role.handed_down =
                Mark::stronger(own.filter(|mark| mark.by != Authority::Suffix), role.handed_down);
            if let Some(extras) = extras.filter(|_| keeps_entities) {
                if let Some(class) =
                    value("classname").filter(|class| !class.is_empty()).map(str::to_lowercase)
                {
                    role.class = Class::of(&class, value("skin").map(str::as_bytes));
                    role.owner = (!is_part_of_world(&class)).then_some(entities.len());
                }
                entities.push(Entity {
                    pairs: keys(name, placement, extras),
                    place,
                    ..Entity::default()
                });
            }
        }
        roles.push(role);
    }
    roles
}

/// The extras come last, so that they count over the node's own.
fn keys(name: &[u8], placement: &Placement<'_>, extras: &Extras) -> Vec<Pair> {
    let (scale, rotation, origin) = placement.world.to_scale_rotation_translation();
    let words = |numbers: &[f64]| {
        numbers
            .iter()
            .map(|&number| (number as f32 + 0.0).to_string())
            .collect::<Vec<_>>()
            .join(" ")
            .into_bytes()
    };
    // A sheared node has only a rough rotation, and one that is scaled to nothing has none.
    let rotation = glam::DVec4::from(rotation).normalize_or(glam::DVec4::W);
    let own = [
        ("name", name.to_vec()),
        ("origin", words(&origin.to_array())),
        ("rotation", words(&rotation.to_array())),
        ("scale", words(&scale.to_array())),
    ];
    let own =
        own.into_iter().filter(|pair| !pair.1.is_empty()).map(|(key, value)| (key.into(), value));
    own.chain(pairs_of(extras)).collect()
}

pub fn pairs_of(extras: &Extras) -> impl Iterator<Item = Pair> {
    extras.0.iter().map(|(key, value)| (key.as_bytes().into(), value.as_bytes().into()))
}

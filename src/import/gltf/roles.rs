//! What each node is to the game: an entity, the owner of a model, or part of one.

use glam::DVec3;

use super::extras::Extras;
use super::lamps::Lamps;
use super::nodes::Placement;
use super::schema::{Mesh, Node, Root};
use crate::format::TOLERANCE;
use crate::import::class::{Class, is_part_of_world};
use crate::import::marks::{Authority, Mark, Marks};
use crate::import::names::{has_suffix, lower_case, matches_pattern};
use crate::keys::numbers;
use crate::scene::{Entity, Pair, Place, Scene, Warning};

const NO_VOLUME: &str = "it has no mesh, so it has no volume whatever its scale";

#[derive(Clone, Copy)]
pub struct Role {
    /// The entity whose model its mesh goes into; none for the world.
    pub owner: Option<usize>,
    pub class: Class,
    pub mark: Option<Mark>,
    /// The mark that its children take.
    handed_down: Option<Mark>,
    /// The entity that its mesh would have gone to, had the options not put that in the world.
    merged: Option<usize>,
    /// By `-noimp`, on itself or above it.
    is_left_out: bool,
}

/// The role of each placement, or none if it is left out. Each other node adds an entity.
pub fn assign(
    placements: &[Placement<'_>],
    root: &Root,
    marks: &mut Marks<'_>,
    scene: &mut Scene,
    warnings: &mut Vec<Warning>,
) -> Vec<Option<Role>> {
    let of_mesh = |(number, mesh): (usize, &Mesh)| {
        let path = format!("meshes[{number}]");
        if mesh.extras.value("classname").is_some() {
            let message = "\"classname\" is ignored on a mesh; put it on the node (the object)";
            scene.v2_warnings.push(Warning::new(Place::Named(path.clone()), message));
        }
        let stated =
            marks.stated(mesh.extras.value("treat"), mesh.name.as_bytes(), &path, warnings);
        Mark::stronger(stated, marks.of_names(&[mesh.name.as_bytes()]))
    };
    let of_meshes: Vec<_> = root.meshes.iter().enumerate().map(of_mesh).collect();
    let top = Role {
        owner: None,
        class: Class::World,
        mark: None,
        handed_down: None,
        merged: None,
        is_left_out: false,
    };
    let (mut roles, lamps) = (Vec::<Role>::new(), Lamps::of(root, &mut scene.v2_warnings));
    for (placement, has_mesh) in placements.iter().zip(have_meshes(placements)) {
        let mut role = placement.parent.map_or(top, |parent| roles[parent]);
        let name = placement.node.map_or(&[][..], |node| node.name.as_bytes());
        let words = placement.node.and_then(|node| node.extras.value("treat"));
        let own = Mark::stronger(
            marks.stated(words, name, &placement.path, warnings),
            marks.of_names(&[name]),
        );
        let of_mesh = placement.mesh.and_then(|mesh| of_meshes[mesh]);
        role.mark = Mark::stronger(Mark::stronger(own, of_mesh), role.handed_down);
        role.handed_down =
            Mark::stronger(own.filter(|mark| mark.by != Authority::Suffix), role.handed_down);

        let is_treated = role.mark.is_some_and(|mark| mark.by == Authority::Options);
        let is_suffixed = has_suffix(&lower_case(name), "noimp")
            && own.is_none_or(|mark| mark.by == Authority::Suffix);
        role.is_left_out = !is_treated && (role.is_left_out || is_suffixed);
        match placement.node {
            _ if role.is_left_out && is_suffixed => marks.leave_out(name),
            Some(node) if !role.is_left_out => {
                add_entity(
                    node,
                    (placement, &lamps),
                    has_mesh,
                    &mut role,
                    &marks.options.include_classes,
                    scene,
                );
                warnings.extend(hollow_mark(placement, own).filter(|_| !has_mesh));
            }
            _ => {}
        }
        roles.push(role);
    }
    roles.into_iter().map(|role| (!role.is_left_out).then_some(role)).collect()
}

fn add_entity(
    node: &Node,
    (placement, lamps): (&Placement<'_>, &Lamps),
    has_mesh: bool,
    role: &mut Role,
    included: &[String],
    scene: &mut Scene,
) {
    let class = node.extras.value("classname").unwrap_or_default().to_lowercase();
    if !class.is_empty() {
        role.class = Class::of(&class, node.extras.value("skin").map(str::as_bytes));
        let entity = (!is_part_of_world(&class)).then_some(scene.entities.len());
        let is_included = included.iter().any(|pattern| matches_pattern(pattern, &class));
        (role.owner, role.merged) = if is_included { (None, entity) } else { (entity, None) };
    }
    if class == "worldspawn" {
        return add_to_world(&node.extras, scene);
    }
    let place = Place::Named(placement.path.clone());
    if !has_mesh {
        let doubts = doubts_about_empty(node, placement, Class::of(&class, None));
        scene.v2_warnings.extend(doubts.map(|message| Warning::new(place.clone(), message)));
    }
    let lamp = lamps.keys(placement).map_err(|warning| scene.v2_warnings.push(warning));
    let pairs = [&keys(node.name.as_bytes(), placement), lamp.unwrap_or_default()].concat();
    // The extras come last, so that they count over the node's own.
    let pairs = pairs.into_iter().chain(pairs_of(&node.extras)).collect();
    scene.entities.push(Entity { pairs, place, ..Entity::default() });
    if let Some(merged) = role.merged.filter(|_| node.mesh.is_some()) {
        scene.entities[merged].is_merged_into_world = true;
    }
}

/// For each placement, whether it or one below it has a mesh. Parents come before their children.
fn have_meshes(placements: &[Placement<'_>]) -> Vec<bool> {
    let mut has_mesh: Vec<_> =
        placements.iter().map(|placement| placement.mesh.is_some()).collect();
    for (index, placement) in placements.iter().enumerate().rev() {
        if let Some(parent) = placement.parent {
            has_mesh[parent] |= has_mesh[index];
        }
    }
    has_mesh
}

/// For an empty that the artist has marked as something to collide with. A pattern in the options may
/// match empties by chance.
fn hollow_mark(placement: &Placement<'_>, mark: Option<Mark>) -> Option<Warning> {
    let is_meant = mark.is_some_and(|mark| mark.has_contents() && mark.by != Authority::Options);
    is_meant.then(|| Warning::new(Place::Named(placement.path.clone()), NO_VOLUME))
}

/// The ways in which a node with no geometry is not what an editor shows.
fn doubts_about_empty(
    node: &Node,
    placement: &Placement<'_>,
    class: Class,
) -> impl Iterator<Item = &'static str> {
    let (shown, scale) = (placement.world.translation, placement.scale_and_rotation().0);
    let stated = node.extras.value("origin").and_then(|value| numbers::<f64, 3>(value.as_bytes()));
    let is_near = |a: DVec3, b: DVec3| a.distance(b) <= TOLERANCE * b.length().max(1.0);
    let is_moved = stated.is_some_and(|stated| !is_near(stated.into(), shown));
    let is_sized = matches!(class, Class::Volume(_)) && !is_near(scale.abs(), DVec3::ONE);
    let doubts = [
        (is_moved, "its custom property \"origin\" puts it somewhere else than the node is"),
        (is_sized, NO_VOLUME),
    ];
    doubts.into_iter().filter_map(|(holds, message)| holds.then_some(message))
}

/// The world has its own class, and is one entity however many nodes claim to be it.
pub fn add_to_world(extras: &Extras, scene: &mut Scene) {
    let pairs = pairs_of(extras).filter(|pair| !pair.0.eq_ignore_ascii_case(b"classname"));
    scene.world_pairs.extend(pairs);
}

fn keys(name: &[u8], placement: &Placement<'_>) -> Vec<Pair> {
    let ((scale, rotation), origin) = (placement.scale_and_rotation(), placement.world.translation);
    let words = |numbers: &[f64]| {
        numbers
            .iter()
            .map(|&number| (number as f32 + 0.0).to_string())
            .collect::<Vec<_>>()
            .join(" ")
            .into_bytes()
    };
    let own = [
        ("name", name.to_vec()),
        ("origin", words(&origin.to_array())),
        ("rotation", words(&rotation.to_array())),
        ("scale", words(&scale.to_array())),
    ];
    own.into_iter()
        .filter(|pair| !pair.1.is_empty())
        .map(|(key, value)| (key.into(), value))
        .collect()
}

fn pairs_of(extras: &Extras) -> impl Iterator<Item = Pair> {
    extras.0.iter().map(|(key, value)| (key.as_bytes().into(), value.as_bytes().into()))
}

use super::brush::Brush;
use super::mesh::Mesh;
use super::place::Place;
use crate::keys;

/// A key and its value. Either may be any bytes.
pub type Pair = (Vec<u8>, Vec<u8>);

/// Something for the game to make: a start, a light, a door. Only version 2 stores it.
///
/// Only the importers act on a class. In a scene that you build, give a trigger's brushes their
/// [`contents`](Brush::contents), and a model its [`origin`](Model::origin).
///
/// ```
/// use absp::compile::{Brush, Entity, Model};
///
/// let start = Entity::new("info_player_start").with("origin", "0 0 24");
/// let mut door = Entity::new("func_door").with("speed", "100");
/// door.model = Some(Model::new(vec![Brush::cuboid([0.0; 3], [8.0, 64.0, 96.0], None)]));
/// assert_eq!((start.pairs.len(), door.pairs.len()), (2, 2));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Entity {
    /// Its keys and values, in order. A key may come more than once.
    pub pairs: Vec<Pair>,
    /// Its own geometry; none for a point entity.
    pub model: Option<Model>,
    /// Where it came from, for warnings.
    pub place: Place,
    /// An importer has put its brushes in the world, so it has no model and is still no point entity.
    pub(crate) is_merged_into_world: bool,
}

/// The geometry of one entity, where it stands in the level. It is compiled apart from the world,
/// so that it can move.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Model {
    /// As in a scene.
    pub brushes: Vec<Brush>,
    /// As in a scene.
    pub meshes: Vec<Mesh>,
    /// The point that it turns about. It must be finite, and does not move the geometry.
    pub origin: [f32; 3],
}

impl Entity {
    /// A point entity with only a `classname`.
    pub fn new(class: impl Into<Vec<u8>>) -> Self {
        Self::default().with("classname", class)
    }

    /// The same entity, with one more pair at the end.
    #[must_use]
    pub fn with(mut self, key: impl Into<Vec<u8>>, value: impl Into<Vec<u8>>) -> Self {
        self.pairs.push((key.into(), value.into()));
        self
    }

    /// Its model. A new one has its origin from the last such key that is a vector.
    #[cfg(feature = "import")]
    pub(crate) fn model_mut(&mut self) -> &mut Model {
        let origins = self.pairs.iter().filter(|pair| pair.0.eq_ignore_ascii_case(b"origin"));
        let origin = origins.rev().find_map(|pair| keys::numbers(&pair.1)).unwrap_or_default();
        self.model.get_or_insert_with(|| Model { origin, ..Model::default() })
    }

    /// Changes the value that counts, or adds one.
    #[cfg(feature = "import")]
    pub(crate) fn set(&mut self, key: &str, value: String) {
        match self.pairs.iter_mut().rfind(|pair| pair.0.eq_ignore_ascii_case(key.as_bytes())) {
            Some(pair) => pair.1 = value.into(),
            None => self.pairs.push((key.into(), value.into())),
        }
    }

    /// Its `classname`, in lower case.
    pub(crate) fn class(&self) -> String {
        crate::encoding::decode(self.value("classname").unwrap_or_default()).trim().to_lowercase()
    }

    pub(crate) fn origin(&self) -> Option<[f32; 3]> {
        keys::numbers(self.value("origin")?)
    }

    pub(crate) fn is_player_start(&self) -> bool {
        let class = self.class();
        let is_of_team =
            class.starts_with("team_") && (class.ends_with("player") || class.ends_with("spawn"));
        self.model.is_none()
            && (class.starts_with("info_player") && !class.contains("intermission") || is_of_team)
    }

    pub(crate) fn value(&self, key: &str) -> Option<&[u8]> {
        keys::value(self.pairs.iter().map(|(key, value)| (&key[..], &value[..])), key)
    }
}

impl Model {
    /// A model of brushes, with its origin at that of the level.
    pub fn new(brushes: Vec<Brush>) -> Self {
        Self { brushes, ..Self::default() }
    }
}

use alloc::borrow::Cow;
use core::fmt;

use super::Level;
use crate::format::ModelId;
use crate::format::v2::{Entity, RawLevel};
use crate::keys;

/// One entity of a [`Level`].
///
/// Keys and classes are matched without regard to ASCII case. Of a key that is given more than
/// once, the last counts, as in Quake; [`pairs`](Self::pairs) has them all.
#[derive(Clone, Copy)]
pub struct EntityRef<'l> {
    raw: &'l RawLevel<'l>,
    index: usize,
}

impl Level<'_> {
    /// Every entity, in the order of the source. In a compiled level the first is `worldspawn`.
    pub fn entities(&self) -> impl ExactSizeIterator<Item = EntityRef<'_>> + Clone {
        (0..self.raw.entities.len()).map(|index| EntityRef { raw: &self.raw, index })
    }

    /// The entity with this [index](EntityRef::index), if there is one.
    pub fn entity(&self, index: usize) -> Option<EntityRef<'_>> {
        (index < self.raw.entities.len()).then_some(EntityRef { raw: &self.raw, index })
    }

    /// The entities whose `classname` is `class`.
    pub fn entities_of_class(&self, class: &str) -> impl Iterator<Item = EntityRef<'_>> {
        self.entities().filter(move |entity| entity.class().eq_ignore_ascii_case(class))
    }

    /// The entities in which `key` has exactly this value, such as the `targetname` that a
    /// trigger's `target` gives.
    pub fn entities_with(
        &self,
        key: &str,
        value: impl AsRef<[u8]>,
    ) -> impl Iterator<Item = EntityRef<'_>> {
        self.entities().filter(move |entity| entity.value(key) == Some(value.as_ref()))
    }
}

impl<'l> EntityRef<'l> {
    fn record(self) -> &'l Entity {
        &self.raw.entities[self.index]
    }

    #[cfg(feature = "query")]
    pub(super) fn up_axis(self) -> crate::UpAxis {
        self.raw.settings[0].up_axis()
    }

    /// Its place among the level's entities.
    pub fn index(self) -> usize {
        self.index
    }

    /// Its model; none for a point entity.
    pub fn model(self) -> Option<ModelId> {
        u32::try_from(self.record().model).ok().map(ModelId)
    }

    /// Each key with its value, in the order of the source.
    pub fn pairs(
        self,
    ) -> impl DoubleEndedIterator<Item = (&'l [u8], &'l [u8])> + ExactSizeIterator + Clone {
        let pairs = self.raw.pairs[self.record().pairs.range()].iter();
        pairs.map(move |pair| (self.raw.blob(pair.key), self.raw.blob(pair.value)))
    }

    /// The same, each as UTF-8 if it is that, and otherwise as Latin-1.
    pub fn text_pairs(self) -> impl ExactSizeIterator<Item = (Cow<'l, str>, Cow<'l, str>)> {
        self.pairs()
            .map(|(key, value)| (crate::encoding::decode(key), crate::encoding::decode(value)))
    }

    /// The value of a key.
    pub fn value(self, key: &str) -> Option<&'l [u8]> {
        keys::value(self.pairs(), key)
    }

    /// The value of a key, as UTF-8 if it is that, and otherwise as Latin-1.
    pub fn text(self, key: &str) -> Option<Cow<'l, str>> {
        self.value(key).map(crate::encoding::decode)
    }

    /// The [text](Self::text) of its `classname`; empty if it has none.
    pub fn class(self) -> Cow<'l, str> {
        self.text("classname").unwrap_or_default()
    }

    /// The value of a key, if it is one finite number.
    pub fn number(self, key: &str) -> Option<f32> {
        keys::numbers(self.value(key)?).map(|[number]| number)
    }

    /// The value of a key, if it is three finite numbers with spaces between them.
    pub fn vector(self, key: &str) -> Option<[f32; 3]> {
        keys::numbers(self.value(key)?)
    }
}

impl fmt::Debug for EntityRef<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_map().entries(self.text_pairs()).finish()
    }
}

//! `absp.material_keys`.

use alloc::borrow::Cow;

use super::{Declared, Opened, check_count, open};
use crate::container::{Fault, Placement, Rules, Sink, report_unused};
use crate::format::material_keys::{Keys, RawMaterialKeys};
use crate::format::{ExtensionKind, Lump, MaterialId, v2::RawLevel};
use crate::v2::{Cursor, Flow, Report, at};

impl<'a> Rules<'a> for RawMaterialKeys<'a> {
    fn errors(&self, placement: &Placement, sink: Sink<'_>) -> Flow {
        let (report, mut pairs) = (&mut Report { placement, sink }, Cursor::over(&self.pairs));
        for (number, keys) in self.keys.iter().enumerate() {
            pairs.span(at!(Keys[number], Keys.pairs), keys.pairs, report)?;
        }
        Cursor::over(&self.bytes).pairs(&self.pairs, report)
    }

    /// Spans that overlap or run past the end could take any time to follow.
    fn warnings(&self, placement: &Placement, sink: Sink<'_>) -> Flow {
        if self.errors(placement, &mut Flow::Break).is_break() {
            return Flow::Continue(());
        }
        let mut used = self.keys.iter().flat_map(|keys| keys.pairs.range());
        report_unused(Lump::Pairs, self.pairs.len(), &mut used, placement, sink)
    }
}

impl<'a> Declared<'a> for RawMaterialKeys<'a> {
    const KIND: ExtensionKind = ExtensionKind::MaterialKeys;

    fn fit(&self, level: &RawLevel<'_>, report: &mut Report<'_>) -> Flow {
        check_count(Lump::Keys, self.keys.len(), level.materials.len(), report)
    }
}

/// Each material's own keys and values, from [`Level::material_keys`](crate::Level::material_keys).
/// By default there are none.
///
/// As with an entity, keys are matched without regard to ASCII case.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct MaterialKeys<'l> {
    raw: RawMaterialKeys<'l>,
    bytes: &'l [u8],
}

impl<'l> MaterialKeys<'l> {
    pub(crate) fn open(level: &'l RawLevel<'_>) -> Result<Self, Fault> {
        Ok(open(level)?.map(|Opened { raw, bytes }| Self { raw, bytes }).unwrap_or_default())
    }

    /// Each key of a material with its value, in the order of the source.
    pub fn pairs(
        &self,
        material: MaterialId,
    ) -> impl DoubleEndedIterator<Item = (&'l [u8], &'l [u8])> + ExactSizeIterator + Clone {
        let own = self.raw.keys.get(material.index()).map_or(0..0, |keys| keys.pairs.range());
        let bytes = self.bytes;
        self.raw.pairs[own]
            .iter()
            .map(|pair| (&bytes[pair.key.range()], &bytes[pair.value.range()]))
    }

    /// The same, each as UTF-8 if it is that, and otherwise as Latin-1.
    pub fn text_pairs(
        &self,
        material: MaterialId,
    ) -> impl ExactSizeIterator<Item = (Cow<'l, str>, Cow<'l, str>)> {
        self.pairs(material)
            .map(|(key, value)| (crate::encoding::decode(key), crate::encoding::decode(value)))
    }

    /// The value of a key. Of several, the last.
    pub fn value(&self, material: MaterialId, key: &str) -> Option<&'l [u8]> {
        crate::keys::value(self.pairs(material), key)
    }

    /// Whether any pair has this key and exactly this value, such as one of a shader's `surfaceparm`s.
    pub fn has(&self, material: MaterialId, key: &str, value: impl AsRef<[u8]>) -> bool {
        self.pairs(material)
            .any(|pair| pair.0.eq_ignore_ascii_case(key.as_bytes()) && pair.1 == value.as_ref())
    }
}

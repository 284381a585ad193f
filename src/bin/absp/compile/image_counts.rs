//! What `compile` says of a level's images.

use absp::format::images::Role;
use absp::import::Imported;
use serde::Serialize;
use std::collections::BTreeSet;

use crate::console::counted;
use crate::files::Stored;

#[derive(Serialize, Default)]
pub struct ImageCounts {
    stored: usize,
    /// Those of the stored files.
    bytes: usize,
    named: usize,
    without_palette: usize,
}

impl ImageCounts {
    pub fn of(stored: &Stored<'_>, imported: &Imported) -> Self {
        let Stored::V2(level) = stored else { return Self::default() };
        let looks = level.looks().unwrap_or_else(|_| level.plain_looks());
        let files = looks.images().filter_map(|image| image.bytes);
        let textures = looks
            .iter()
            .flat_map(|look| Role::ALL.iter().filter_map(move |&role| look.texture(role)));
        let named = textures
            .filter(|texture| texture.image.bytes.is_none() && !texture.image.name.is_empty())
            .map(|texture| texture.image.name);
        Self {
            stored: files.clone().count(),
            bytes: files.map(<[u8]>::len).sum(),
            named: named.collect::<BTreeSet<_>>().len(),
            without_palette: imported.images_without_palette.len(),
        }
    }

    pub fn line(&self) -> Option<String> {
        let images = |count| counted(count, "image", "images");
        let advice = match self.without_palette {
            0 => "see --images",
            _ => "a WAD2 or a WAL needs a palette; see --palette",
        };
        let stored = (self.stored > 0)
            .then(|| format!("{} stored, in {} bytes", images(self.stored), self.bytes));
        let named =
            (self.named > 0).then(|| format!("{} only named ({advice})", images(self.named)));
        Some(Vec::from_iter(stored.into_iter().chain(named)).join("; "))
            .filter(|line| !line.is_empty())
    }
}

//! Named lumps: a game's own, and those that this crate declares.

use alloc::vec::Vec;

use super::Level;
use crate::container::{self, Fault};
use crate::extension::{Light, Looks, MaterialKeys, VertexColours};
use crate::format::v2::RawLevel;

impl Level<'_> {
    /// The images of the materials, and their factors: the extension `absp.images`. Each call
    /// validates its records, and reads no image.
    ///
    /// ```
    /// use absp::format::{MaterialId, images::ImageFormat};
    ///
    /// # let bytes = include_bytes!("../../spec/conformance/images/valid/tiny.absp");
    /// let level = absp::Level::from_bytes(bytes)?;
    /// let image = level.looks()?.get(MaterialId(0)).unwrap().base.unwrap().image;
    /// assert_eq!(image.format, Some(ImageFormat::Png));
    /// assert!(image.bytes.unwrap().starts_with(b"\x89PNG"));
    /// # Ok::<(), absp::Fault>(())
    /// ```
    ///
    /// # Errors
    /// When the extension is broken, or of a later version. The fault's offset is that in the file
    /// as this level would be written.
    pub fn looks(&self) -> Result<Looks<'_>, Fault> {
        Looks::open(&self.raw)
    }

    /// What [`looks`](Self::looks) would be without the extension, for when that is refused.
    pub fn plain_looks(&self) -> Looks<'_> {
        Looks::plain(&self.raw)
    }

    /// The colour of each vertex, if they have any: the extension `absp.colours`.
    ///
    /// # Errors
    /// As for [`looks`](Self::looks).
    pub fn vertex_colours(&self) -> Result<VertexColours<'_>, Fault> {
        VertexColours::open(&self.raw)
    }

    /// Each material's own keys, if they have any: the extension `absp.material_keys`.
    ///
    /// # Errors
    /// As for [`looks`](Self::looks).
    pub fn material_keys(&self) -> Result<MaterialKeys<'_>, Fault> {
        MaterialKeys::open(&self.raw)
    }

    /// The baked light, if the level has any: the extension `absp.light`. Each call validates its
    /// records, and reads no texel.
    ///
    /// # Errors
    /// As for [`looks`](Self::looks).
    pub fn light(&self) -> Result<Option<Light<'_>>, Fault> {
        Light::open(&self.raw)
    }

    /// The name and the data of each extension lump. The data starts at a multiple of 4 in the file.
    pub fn extensions(&self) -> impl ExactSizeIterator<Item = (&[u8], &[u8])> + Clone {
        self.raw.extensions.iter().map(|lump| (self.raw.blob(lump.name), self.raw.blob(lump.data)))
    }

    /// The data of the extension lump with this name, if there is one.
    pub fn extension(&self, name: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.raw.find_extension(name.as_ref()).map(|data| self.raw.blob(data))
    }

    /// Adds an extension lump at the end, in place of any that has the same name.
    ///
    /// ```
    /// # let mut level = absp::Level::upgrade(&absp::Map::default(), absp::UpAxis::Z)?;
    /// level.set_extension("mygame.waypoints", [1, 2, 3])?;
    /// let bytes = level.to_bytes();
    /// assert_eq!(absp::Level::from_bytes(&bytes)?.extension("mygame.waypoints"), Some(&[1, 2, 3][..]));
    /// # Ok::<(), absp::Fault>(())
    /// ```
    ///
    /// # Errors
    /// When the file would pass 2 GiB. The level is then unchanged.
    pub fn set_extension(
        &mut self,
        name: impl AsRef<[u8]>,
        data: impl AsRef<[u8]>,
    ) -> Result<(), Fault> {
        let mut changed = self.raw.clone();
        self.copy_extensions_except(name.as_ref(), &mut changed);
        changed.push_extension(name.as_ref(), data.as_ref());
        container::validate(&changed).map(|()| self.raw = changed)
    }

    /// Removes the extension lumps with this name, and says whether there were any.
    pub fn remove_extension(&mut self, name: impl AsRef<[u8]>) -> bool {
        let is_there = self.extension(&name).is_some();
        if is_there {
            let mut changed = self.raw.clone();
            self.copy_extensions_except(name.as_ref(), &mut changed);
            self.raw = changed;
        }
        is_there
    }

    /// Their blobs are the last in the lump of bytes, so no other record has to change.
    fn copy_extensions_except(&self, name: &[u8], copy: &mut RawLevel<'_>) {
        if let Some(first) = self.raw.extensions.first() {
            copy.bytes = self.raw.bytes[..first.name.range().start].to_vec().into();
        }
        copy.extensions = Vec::new().into();
        let kept = self.extensions().filter(|lump| lump.0 != name);
        kept.for_each(|(name, data)| copy.push_extension(name, data));
    }
}

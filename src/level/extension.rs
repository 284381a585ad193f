//! Named lumps that the format does not define.

use alloc::vec::Vec;

use super::Level;
use crate::container::{self, Fault};
use crate::format::v2::{Extension, RawLevel};

impl Level<'_> {
    /// The name and the data of each extension lump. The data starts at a multiple of 4 in the file.
    pub fn extensions(&self) -> impl ExactSizeIterator<Item = (&[u8], &[u8])> + Clone {
        self.raw.extensions.iter().map(|lump| (self.raw.blob(lump.name), self.raw.blob(lump.data)))
    }

    /// The data of the extension lump with this name, if there is one.
    pub fn extension(&self, name: impl AsRef<[u8]>) -> Option<&[u8]> {
        self.extensions().find(|lump| lump.0 == name.as_ref()).map(|lump| lump.1)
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
        push(&mut changed, (name.as_ref(), data.as_ref()));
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
        self.extensions().filter(|lump| lump.0 != name).for_each(|lump| push(copy, lump));
    }
}

fn push(raw: &mut RawLevel<'_>, (name, data): (&[u8], &[u8])) {
    let extension = Extension { name: raw.push_blob(name), data: raw.push_blob(data) };
    raw.extensions.to_mut().push(extension);
}

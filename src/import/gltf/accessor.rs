//! Reads arrays of numbers out of the buffers, with every range checked first.

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use percent_encoding::percent_decode_str;
use std::{array, borrow::Cow, cell::OnceCell};

use super::schema::{Root, fault, follow};
use crate::import::ImportError;
use crate::import::side_files::SideFiles;
use crate::import::text::quote;
use crate::scene::MAX_TRIANGLES;

/// The longest accessor with no buffer view. Nothing in the file backs its count.
const MAX_UNBACKED: usize = 1 << 20;

pub struct Data<'a> {
    root: &'a Root,
    binary: Option<&'a [u8]>,
    side_files: &'a SideFiles<'a>,
    /// Read when first needed, as some hold only images or animation.
    buffers: Vec<OnceCell<Result<Cow<'a, [u8]>, ImportError>>>,
}

#[derive(Clone, Copy)]
enum Component {
    I8,
    U8,
    I16,
    U16,
    U32,
    F32,
}

impl Component {
    fn new(code: u32, path: &str) -> Result<Self, ImportError> {
        Ok(match code {
            5120 => Self::I8,
            5121 => Self::U8,
            5122 => Self::I16,
            5123 => Self::U16,
            5125 => Self::U32,
            5126 => Self::F32,
            _ => return Err(fault(path, format!("{code} is no component type"))),
        })
    }

    fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::U32 | Self::F32 => 4,
        }
    }

    fn decode(self, bytes: &[u8], is_normalized: bool) -> f64 {
        let word: [u8; 4] = array::from_fn(|index| bytes.get(index).copied().unwrap_or(0));
        let (value, full): (f64, f64) = match (self, word) {
            (Self::I8, [low, ..]) => (low.cast_signed().into(), i8::MAX.into()),
            (Self::U8, [low, ..]) => (low.into(), u8::MAX.into()),
            (Self::I16, [low, high, ..]) => {
                (i16::from_le_bytes([low, high]).into(), i16::MAX.into())
            }
            (Self::U16, [low, high, ..]) => {
                (u16::from_le_bytes([low, high]).into(), u16::MAX.into())
            }
            (Self::U32, _) => (u32::from_le_bytes(word).into(), u32::MAX.into()),
            (Self::F32, _) => return f32::from_le_bytes(word).into(),
        };
        if is_normalized { (value / full).max(-1.0) } else { value }
    }
}

/// Where an array is.
struct Layout {
    view: usize,
    offset: usize,
    count: usize,
    component: Component,
    is_normalized: bool,
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, binary: Option<&'a [u8]>, side_files: &'a SideFiles<'a>) -> Self {
        Self { root, binary, side_files, buffers: vec![OnceCell::new(); root.buffers.len()] }
    }

    pub fn count(&self, accessor: usize, from: &str) -> Result<usize, ImportError> {
        Ok(follow(&self.root.accessors, "accessors", accessor, from)?.count)
    }

    pub fn shape(&self, accessor: usize) -> Option<&str> {
        self.root.accessors.get(accessor).map(|accessor| &accessor.shape[..])
    }

    /// Reads an accessor of `N` components, which the JSON refers to at `from`.
    pub fn read<const N: usize>(
        &self,
        index: usize,
        from: &str,
    ) -> Result<Vec<[f64; N]>, ImportError> {
        let accessor = follow(&self.root.accessors, "accessors", index, from)?;
        let path = &format!("accessors[{index}]");
        let shape = ["SCALAR", "VEC2", "VEC3", "VEC4"].get(N - 1).copied().unwrap_or("MAT4");
        if accessor.shape != shape {
            return Err(fault(
                path,
                format!(
                    "its type is {}, and {from} needs {shape}",
                    quote(accessor.shape.as_bytes())
                ),
            ));
        }
        let limit = if accessor.buffer_view.is_some() { 3 * MAX_TRIANGLES } else { MAX_UNBACKED };
        if accessor.count > limit {
            return Err(fault(
                path,
                format!("its count of {} passes the limit of {limit}", accessor.count),
            ));
        }
        let (component, is_normalized) =
            (Component::new(accessor.component_type, path)?, accessor.normalized);
        let layout = |view, offset, count| Layout { view, offset, count, component, is_normalized };
        let mut values = match accessor.buffer_view {
            Some(view) => {
                self.elements(&layout(view, accessor.byte_offset, accessor.count), path)?
            }
            None => vec![[0.0; N]; accessor.count],
        };
        if let Some(sparse) = &accessor.sparse {
            let count = sparse.count.min(accessor.count);
            let indices = Layout {
                component: Component::new(sparse.indices.component_type, path)?,
                is_normalized: false,
                ..layout(sparse.indices.buffer_view, sparse.indices.byte_offset, count)
            };
            let changes = self.elements(
                &layout(sparse.values.buffer_view, sparse.values.byte_offset, count),
                path,
            )?;
            for ([index], change) in self.elements(&indices, path)?.into_iter().zip(changes) {
                *values.get_mut(index as usize).ok_or_else(|| {
                    fault(path, format!("sparse index {index} is past its count"))
                })? = change;
            }
        }
        Ok(values)
    }

    fn elements<const N: usize>(
        &self,
        layout: &Layout,
        path: &str,
    ) -> Result<Vec<[f64; N]>, ImportError> {
        let (bytes, view) = (self.view(layout.view, path)?, &self.root.buffer_views[layout.view]);
        let size = layout.component.size();
        let stride = view.byte_stride.filter(|&stride| stride != 0).unwrap_or(N * size);
        let span = layout
            .count
            .checked_sub(1)
            .map_or(0, |last| last.saturating_mul(stride).saturating_add(N * size));
        let bytes = bytes
            .get(layout.offset..)
            .and_then(|rest| rest.get(..span))
            .filter(|_| stride >= N * size);
        let bytes = bytes.ok_or_else(|| {
            fault(
                path,
                format!("its {} elements do not fit in bufferViews[{}]", layout.count, layout.view),
            )
        })?;
        let element = |bytes: &[u8]| {
            array::from_fn(|index| {
                layout.component.decode(&bytes[index * size..], layout.is_normalized)
            })
        };
        Ok(bytes.chunks(stride).map(element).collect())
    }

    /// The bytes of a buffer view, which the JSON refers to at `from`.
    pub fn view(&self, index: usize, from: &str) -> Result<&[u8], ImportError> {
        let view = follow(&self.root.buffer_views, "bufferViews", index, from)?;
        let path = &format!("bufferViews[{index}]");
        let buffer = self.buffer(view.buffer, path)?;
        let bytes = buffer.get(view.byte_offset..).and_then(|rest| rest.get(..view.byte_length));
        bytes.ok_or_else(|| {
            fault(path, format!("it runs past the {} bytes of its buffer", buffer.len()))
        })
    }

    fn buffer(&self, index: usize, from: &str) -> Result<&[u8], ImportError> {
        let uri = follow(&self.root.buffers, "buffers", index, from)?.uri.as_deref();
        let load = || match uri {
            None => self
                .binary
                .map(Cow::Borrowed)
                .ok_or_else(|| "it has no uri, and the file no binary chunk".to_owned()),
            Some(uri) if uri.starts_with("data:") => from_data_uri(uri).map(Cow::Owned),
            Some(uri) => self
                .side_files
                .read(&Cow::from(percent_decode_str(uri)))
                .map(Cow::Owned)
                .map_err(|error| format!("cannot read {}: {error}", quote(uri.as_bytes()))),
        };
        let loaded = self.buffers[index]
            .get_or_init(|| load().map_err(|message| fault(&format!("buffers[{index}]"), message)));
        loaded.as_deref().map_err(Clone::clone)
    }
}

pub fn from_data_uri(uri: &str) -> Result<Vec<u8>, String> {
    let (_, encoded) = uri.split_once(";base64,").ok_or("its data is not base64")?;
    STANDARD_NO_PAD
        .decode(encoded.trim_end_matches('='))
        .map_err(|error| format!("its data is not base64: {error}"))
}

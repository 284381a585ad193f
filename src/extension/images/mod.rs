//! `absp.images`.

mod rules;
mod view;

pub use view::{ImageRef, LookRef, Looks, TextureRef};

//! Version 1 as the queries see it. It stores no planes and no boxes, so preparing derives them.
//! It also hangs each polygon on a node, which gives a drawing order.

mod buffers;
mod faces;
mod link;
mod order;
mod plane;
mod prepare;
mod tree;

pub use buffers::{Batch, Buffers};
pub use order::DrawOrder;
pub use tree::{Contents, Tree};

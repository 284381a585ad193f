//! What an engine asks of a level: collision and visibility, and for version 1 drawing order and vertex buffers.
//!
//! A [`Level`](crate::Level) is asked through a [`Collider`] and a [`VisibleSet`]. Its doors and lifts
//! each have a [`Placement`], its monsters an [`Actor`], and a [`Character`] walks among them. A [`Map`](crate::Map) of version 1 is
//! prepared once, as a [`Tree`]. All can be shared between threads, and queries allocate only on
//! trees that are unusually deep.
//!
//! ```
//! use absp::{Map, query::Tree};
//!
//! # let bytes = include_bytes!("../../spec/conformance/valid/room.absp");
//! // A room from (0, 0, 0) to (256, 128, 64).
//! let tree = Tree::new(Map::from_bytes(bytes)?);
//! assert!(tree.contents([-1.0, 64.0, 32.0]).is_solid());
//!
//! let hit = tree.cast_ray([128.0, 64.0, 32.0], [384.0, 64.0, 32.0]).unwrap();
//! assert_eq!((hit.fraction, hit.normal), (0.5, [-1.0, 0.0, 0.0]));
//! # Ok::<(), absp::Fault>(())
//! ```
//!
//! # Arguments that are not finite
//! A position or size with a NaN or an infinity counts as inside solid: traces report
//! [`start_solid`](Hit::start_solid), and nothing moves. From such an eye a [`Tree`] draws
//! nothing, and a [`VisibleSet`] has everything, as it does from inside solid.

mod actor;
mod boundary;
mod character;
mod crossing;
mod edge;
mod face_search;
mod far;
mod frame;
mod frustum;
mod hit;
mod math;
mod passed;
mod path;
mod plane;
mod point;
#[cfg(feature = "prepare")]
mod prepared;
mod ray;
mod rounding;
mod shape;
mod sheet;
mod slide;
mod sweep;
mod tolerance;
mod trail;
mod v1;
mod v2;
mod view;
mod walk;

/// For tests alone, and no part of the API.
#[cfg(feature = "prepare")]
#[doc(hidden)]
pub use crate::bvh::InstructionSet;
pub use actor::Actor;
pub use boundary::TooIntricate;
pub use character::Character;
pub use crossing::{Crossing, CrossingKind};
pub use frustum::Frustum;
pub use hit::{BodyId, Hit};
#[cfg(feature = "bake")]
pub(crate) use prepared::visit_quads_of;
pub use shape::Shape;
pub use slide::Slide;
pub use v1::{Batch, Buffers, Contents, DrawOrder, Tree};
#[cfg(feature = "prepare")]
pub use v2::Preparation;
pub use v2::{Collider, DrawnTriangle, OwnedVisibleSet, Placement, SurfacePoint, VisibleSet};

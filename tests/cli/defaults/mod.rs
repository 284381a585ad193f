//! With no option, a source gives what its own tools make of it.

mod entities;
mod gltf;
mod omissions;
mod sealing;
mod textures;

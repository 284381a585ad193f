//! The sky: an image on a dome that is infinitely far away, seen through faces of the level.

use bevy::prelude::*;
use bevy::render::render_resource::AsBindGroup;
use bevy::shader::ShaderRef;

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub struct Sky {
    #[uniform(0)]
    pub colour: LinearRgba,
    #[texture(1)]
    #[sampler(2)]
    pub image: Option<Handle<Image>>,
}

impl Material for Sky {
    fn fragment_shader() -> ShaderRef {
        "embedded://bevy_absp/render/sky.wgsl".into()
    }
}

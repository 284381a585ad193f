//! The part of glTF's JSON that bears on geometry and materials. The rest may have any shape, so
//! no animation, camera or extension can make a level unreadable.

use serde::{Deserialize, de::IgnoredAny};
use std::collections::BTreeMap;

use super::extras::Extras;
use crate::format::images::{Factors, Role};
use crate::import::ImportError;
use crate::scene::Place;

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Root {
    pub asset: Asset,
    pub extensions_required: Vec<String>,
    pub scene: Option<usize>,
    pub scenes: Vec<Scene>,
    pub nodes: Vec<Node>,
    pub meshes: Vec<Mesh>,
    pub accessors: Vec<Accessor>,
    pub buffer_views: Vec<BufferView>,
    pub buffers: Vec<Resource>,
    pub materials: Vec<Material>,
    pub textures: Vec<Texture>,
    pub images: Vec<Resource>,
    pub samplers: serde_json::Value,
    pub skins: Vec<Skin>,
    pub animations: HasItems,
    pub cameras: HasItems,
    pub extensions: serde_json::Value,
}

/// Whether a value is a list with anything in it.
#[derive(Deserialize, Default)]
#[serde(from = "serde_json::Value")]
pub struct HasItems(pub bool);

impl From<serde_json::Value> for HasItems {
    fn from(value: serde_json::Value) -> Self {
        Self(value.as_array().is_some_and(|items| !items.is_empty()))
    }
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Skin {
    pub joints: Vec<usize>,
    pub inverse_bind_matrices: Option<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Asset {
    pub version: String,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Scene {
    pub nodes: Vec<usize>,
    pub extras: Extras,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Node {
    pub name: Name,
    pub extras: Extras,
    pub children: Vec<usize>,
    pub mesh: Option<usize>,
    pub skin: Option<usize>,
    pub weights: Option<Vec<f64>>,
    pub matrix: Option<Box<[f64; 16]>>,
    pub translation: [f64; 3],
    pub rotation: Option<[f64; 4]>,
    pub scale: Option<[f64; 3]>,
    pub extensions: NodeExtensions,
}

/// A name that is no string counts as none.
#[derive(Deserialize, Default)]
pub struct Name(serde_json::Value);

impl Name {
    pub fn as_bytes(&self) -> &[u8] {
        self.0.as_str().unwrap_or_default().as_bytes()
    }
}

#[derive(Deserialize, Default)]
pub struct NodeExtensions {
    #[serde(rename = "EXT_mesh_gpu_instancing")]
    pub instancing: Option<Instancing>,
    #[serde(default, rename = "KHR_node_visibility")]
    pub visibility: serde_json::Value,
    #[serde(default, rename = "KHR_lights_punctual")]
    pub lamp: serde_json::Value,
}

#[derive(Deserialize)]
pub struct Instancing {
    pub attributes: BTreeMap<String, usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Mesh {
    pub name: Name,
    pub extras: Extras,
    pub primitives: Vec<Primitive>,
    pub weights: Vec<f64>,
}

#[derive(Deserialize)]
pub struct Primitive {
    pub attributes: BTreeMap<String, usize>,
    pub indices: Option<usize>,
    pub material: Option<usize>,
    pub mode: Option<u32>,
    #[serde(default)]
    pub targets: Vec<BTreeMap<String, usize>>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Accessor {
    pub buffer_view: Option<usize>,
    #[serde(default)]
    pub byte_offset: usize,
    pub component_type: u32,
    #[serde(default)]
    pub normalized: bool,
    pub count: usize,
    #[serde(rename = "type")]
    pub shape: String,
    pub sparse: Option<Sparse>,
}

#[derive(Deserialize)]
pub struct Sparse {
    pub count: usize,
    pub indices: SparseData,
    pub values: SparseData,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct SparseData {
    pub buffer_view: usize,
    #[serde(default)]
    pub byte_offset: usize,
    #[serde(default)]
    pub component_type: u32,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct BufferView {
    pub buffer: usize,
    #[serde(default)]
    pub byte_offset: usize,
    pub byte_length: usize,
    pub byte_stride: Option<usize>,
}

/// A buffer or an image.
#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Resource {
    pub uri: Option<String>,
    pub name: Option<String>,
    pub buffer_view: serde_json::Value,
}

#[derive(Deserialize, Default)]
#[serde(default, rename_all = "camelCase")]
pub struct Material {
    pub name: String,
    /// Some exporters write a number or `null` here.
    pub double_sided: serde_json::Value,
    pub alpha_mode: Option<String>,
    pub alpha_cutoff: serde_json::Value,
    pub extras: Extras,
    emissive_factor: serde_json::Value,
    emissive_texture: serde_json::Value,
    normal_texture: serde_json::Value,
    pub occlusion_texture: Option<IgnoredAny>,
    pbr_metallic_roughness: Pbr,
    extensions: MaterialExtensions,
}

#[derive(Deserialize, Default)]
struct MaterialExtensions {
    #[serde(rename = "KHR_materials_pbrSpecularGlossiness")]
    specular_glossiness: Option<Pbr>,
    #[serde(default, rename = "KHR_materials_transmission")]
    transmission: serde_json::Value,
    #[serde(default, rename = "KHR_materials_emissive_strength")]
    emissive_strength: serde_json::Value,
    #[serde(flatten)]
    others: BTreeMap<String, IgnoredAny>,
}

impl Material {
    /// How much light passes through it, as through glass.
    pub fn transmission(&self) -> f64 {
        self.extensions.transmission["transmissionFactor"].as_f64().unwrap_or(0.0).clamp(0.0, 1.0)
    }

    /// The images that it has, the base colour's first.
    pub fn textures(&self) -> impl Iterator<Item = (Role, TextureUse)> {
        let others = [
            (Role::Emission, &self.emissive_texture),
            (Role::Normal, &self.normal_texture),
            (Role::MetallicRoughness, &self.pbr().metallic_roughness_texture),
        ];
        let others = others
            .into_iter()
            .filter_map(|(role, json)| Some((role, TextureUse::deserialize(json).ok()?)));
        self.pbr()
            .base_color_texture
            .clone()
            .map(|texture| (Role::Base, texture))
            .into_iter()
            .chain(others)
    }

    pub fn factors(&self) -> Factors {
        let number = |json: &serde_json::Value, usual: f64| json.as_f64().unwrap_or(usual) as f32;
        let (pbr, extensions) = (self.pbr(), &self.extensions);
        let strength = number(&extensions.emissive_strength["emissiveStrength"], 1.0);
        let (metallic, roughness) = match extensions.specular_glossiness {
            Some(_) => (0.0, 1.0 - number(&pbr.glossiness_factor, 1.0)),
            None => (number(&pbr.metallic_factor, 1.0), number(&pbr.roughness_factor, 1.0)),
        };
        let emission =
            [0, 1, 2].map(|channel| strength * number(&self.emissive_factor[channel], 0.0));
        Factors {
            emission,
            normal: number(&self.normal_texture["scale"], 1.0),
            metallic,
            roughness,
        }
    }

    /// Whether it has an extension that is not read.
    pub fn has_other_shading(&self) -> bool {
        !self.extensions.others.is_empty()
    }

    pub fn pbr(&self) -> &Pbr {
        self.extensions.specular_glossiness.as_ref().unwrap_or(&self.pbr_metallic_roughness)
    }
}

#[derive(Deserialize, Default)]
#[serde(rename_all = "camelCase")]
pub struct Pbr {
    #[serde(alias = "diffuseFactor")]
    pub base_color_factor: Option<[f64; 4]>,
    #[serde(alias = "diffuseTexture")]
    pub base_color_texture: Option<TextureUse>,
    #[serde(default)]
    metallic_roughness_texture: serde_json::Value,
    #[serde(default)]
    glossiness_factor: serde_json::Value,
    #[serde(default)]
    metallic_factor: serde_json::Value,
    #[serde(default)]
    roughness_factor: serde_json::Value,
}

#[derive(Deserialize, Default, Clone)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureUse {
    pub index: usize,
    pub tex_coord: usize,
    pub extensions: TextureUseExtensions,
}

#[derive(Deserialize, Default, Clone)]
pub struct TextureUseExtensions {
    #[serde(rename = "KHR_texture_transform")]
    pub transform: Option<TextureTransform>,
}

#[derive(Deserialize, Default, Clone)]
#[serde(default, rename_all = "camelCase")]
pub struct TextureTransform {
    pub offset: [f64; 2],
    pub rotation: f64,
    pub scale: Option<[f64; 2]>,
    pub tex_coord: Option<usize>,
}

#[derive(Deserialize, Default)]
#[serde(default)]
pub struct Texture {
    pub sampler: serde_json::Value,
    pub source: Option<usize>,
    /// Those for other image formats each have a source of their own.
    pub extensions: BTreeMap<String, TextureExtension>,
}

#[derive(Deserialize)]
pub struct TextureExtension {
    pub source: Option<usize>,
}

/// An error at a path in the JSON.
pub fn fault(path: &str, message: impl Into<String>) -> ImportError {
    ImportError::new(Place::Named(path.into()), message)
}

/// Follows an index, found at `path`, into the list that the JSON calls `name`.
pub fn follow<'a, T>(
    list: &'a [T],
    name: &str,
    index: usize,
    path: &str,
) -> Result<&'a T, ImportError> {
    list.get(index).ok_or_else(|| {
        fault(path, format!("it refers to {name}[{index}], and the file has {}", list.len()))
    })
}

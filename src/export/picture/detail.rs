//! Decodes each image at no more than the size that a picture can show of it.

use glam::{DVec2, DVec3, UVec2, Vec2};
use std::rc::Rc;

use super::camera::Camera;
use super::mipmaps::Mipmaps;
use crate::export::drawing::Drawing;
use crate::format::{MaterialId, Vertex, images::Role};
use crate::textures::{Image, Images};
use crate::vector::dvec3;

/// Past this many pixels in all, the largest images are halved. With their mipmaps they take 270 MB.
const MAX_KEPT_PIXELS: u64 = 3 << 24;
/// A sample at the edge of the picture, or along one axis of the image, spans fewer pixels than the
/// estimate does, by up to this factor.
const MARGIN: f64 = 8.0;

struct Need<'a> {
    image: &'a Image,
    /// How many of its largest mipmaps are never sampled.
    skipped: u32,
}

impl Need<'_> {
    fn pixels(&self) -> u64 {
        self.image.size().map(|side| u64::from(side >> self.skipped).max(1)).iter().product()
    }
}

/// For each material, its base colour's image and that of its emission, where it has them.
pub fn load(
    level: &impl Drawing,
    camera: &Camera,
    images: &Images,
) -> Vec<[Option<Rc<Mipmaps>>; 2]> {
    let (materials, mut needs) = (level.materials(), Vec::<Need<'_>>::new());
    let mut numbers = rustc_hash::FxHashMap::default();
    let mut need_of = |material, role| {
        let image = images.get(MaterialId(material), role)?;
        Some(*numbers.entry(std::ptr::from_ref(image)).or_insert_with(|| {
            needs.push(Need { image, skipped: UVec2::from(image.size()).max_element().ilog2() });
            needs.len() - 1
        }))
    };
    let of_material = |material| [Role::Base, Role::Emission].map(|role| need_of(material, role));
    let of_materials: Vec<_> = (0..materials.len() as u32).map(of_material).collect();
    for id in level.polygons() {
        let Some(material) = level.material(id) else { continue };
        for number in of_materials[material.index()].into_iter().flatten() {
            let need = &mut needs[number];
            for triangle in level.triangles(id) {
                // The sky's image is laid on a dome, whatever its faces' distance.
                let span = match materials[material.index()].flags.is_sky() {
                    true => 0.0,
                    false => least_span(triangle, camera, need.image.size()) / MARGIN,
                };
                need.skipped = need.skipped.min(span.log2() as u32);
            }
        }
    }
    let mut total: u64 = needs.iter().map(Need::pixels).sum();
    while total > MAX_KEPT_PIXELS
        && let Some(largest) = needs.iter_mut().max_by_key(|need| need.pixels())
        && largest.pixels() > 1
    {
        total -= largest.pixels();
        largest.skipped += 1;
        total += largest.pixels();
    }
    let loaded: Vec<_> =
        needs.iter().map(|need| Mipmaps::of(need.image, need.skipped).map(Rc::new)).collect();
    of_materials.into_iter().map(|numbers| numbers.map(|number| loaded[number?].clone())).collect()
}

/// About how many pixels of an image of this `size` one sample spans, where a triangle is nearest.
fn least_span(triangle: [Vertex; 3], camera: &Camera, size: [u32; 2]) -> f64 {
    let [a, b, c] = triangle.map(|corner| dvec3(corner.position));
    let nearest = camera.eye.max(a.min(b).min(c)).min(a.max(b).max(c));
    let pixel = |corner: Vertex| Vec2::from(corner.uv).as_dvec2() * UVec2::from(size).as_dvec2();
    let [p, q, r] = triangle.map(pixel);
    let along = |edge: DVec3, span: DVec2| span.abs().max_element() / edge.length();
    let pixels_in_a_unit = along(b - a, q - p).max(along(c - a, r - p));
    camera.eye.distance(nearest) * camera.sample_angle() * pixels_in_a_unit
}

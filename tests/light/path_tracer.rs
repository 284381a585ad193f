//! A level from Blender, against a path tracer that tests every triangle of each mesh.

use absp::compile::{Mesh, Scene};
use absp::format::images::Role;
use absp::format::v2::Opacity;
use absp::import;
use absp_test_support::scenes::random::Random;
use absp_test_support::scenes::vector::{V, add, bounds, cross, dot, mul, norm, sub, unit, wide};
use std::f64::consts::PI;

use crate::{baked, on};

const SOURCE: &[u8] = include_bytes!("../cli/cases/gltf/two_rooms.glb");
const PATHS: usize = 3000;

fn linear(byte: u8) -> f64 {
    let encoded = f64::from(byte) / 255.0;
    if encoded <= 0.04045 { encoded / 12.92 } else { ((encoded + 0.055) / 1.055).powf(2.4) }
}

fn times(a: V, b: V) -> V {
    [0, 1, 2].map(|channel| a[channel] * b[channel])
}

struct Lamp {
    position: V,
    power: V,
    /// The cosines of a spot, which points down.
    cone: Option<[f64; 2]>,
}

struct World<'s> {
    scene: &'s Scene,
    meshes: Vec<([V; 2], &'s Mesh)>,
    images: Vec<Option<image::RgbImage>>,
    lamps: Vec<Lamp>,
    /// The corners of each triangle that glows, and its emission.
    glowing: Vec<([V; 3], V)>,
}

struct Surface {
    distance: f64,
    /// That which shades it.
    normal: V,
    albedo: V,
}

/// Straight from the file's JSON.
fn lamps() -> Vec<Lamp> {
    let length = u32::from_le_bytes(SOURCE[12..16].try_into().unwrap()) as usize;
    let root: serde_json::Value = serde_json::from_slice(&SOURCE[20..20 + length]).unwrap();
    let vector = |value: &serde_json::Value| [0, 1, 2].map(|axis| value[axis].as_f64().unwrap());
    let lamp = |node: &serde_json::Value| {
        let number = node["extensions"]["KHR_lights_punctual"]["light"].as_u64()?;
        let own = &root["extensions"]["KHR_lights_punctual"]["lights"][number as usize];
        let cone = own.get("spot").map(|spot| {
            ["innerConeAngle", "outerConeAngle"].map(|key| spot[key].as_f64().unwrap().cos())
        });
        let power = mul(vector(&own["color"]), own["intensity"].as_f64().unwrap() / (683.0 * PI));
        Some(Lamp { position: vector(&node["translation"]), power, cone })
    };
    root["nodes"].as_array().unwrap().iter().filter_map(lamp).collect()
}

impl<'s> World<'s> {
    /// The door casts no shadow, as it opens, and nor does the water.
    fn new(scene: &'s Scene) -> Self {
        let material = |mesh: &Mesh| &scene.materials[mesh.triangles[0].material.unwrap().index()];
        let meshes =
            scene.meshes.iter().filter(|mesh| material(mesh).flags.opacity() != Opacity::Blended);
        let image = |material: &absp::compile::Material| {
            Some(
                image::load_from_memory(&material.look.textures.get(&Role::Base)?.image.bytes)
                    .unwrap()
                    .to_rgb8(),
            )
        };
        let glowing = meshes
            .clone()
            .filter(|mesh| material(mesh).look.factors.emission != [0.0; 3])
            .flat_map(|mesh| {
                let corners = mesh.triangles.iter().map(|it| {
                    it.corners.map(|corner| wide(mesh.vertices[corner as usize].position))
                });
                corners.map(|corners| (corners, wide(material(mesh).look.factors.emission)))
            });
        Self {
            scene,
            glowing: glowing.collect(),
            meshes: meshes
                .map(|mesh| {
                    (bounds(mesh.vertices.iter().map(|vertex| wide(vertex.position))), mesh)
                })
                .collect(),
            images: scene.materials.iter().map(image).collect(),
            lamps: lamps(),
        }
    }

    fn cast(&self, start: V, way: V, mut reach: f64) -> Option<Surface> {
        let mut nearest = None;
        for &([low, high], mesh) in &self.meshes {
            let span = |axis: usize| {
                [low[axis] - 1e-6, high[axis] + 1e-6].map(|side| (side - start[axis]) / way[axis])
            };
            let (enter, leave) =
                (0..3).map(span).fold((0.0_f64, reach), |(enter, leave), [a, b]| {
                    (enter.max(a.min(b)), leave.min(a.max(b)))
                });
            for triangle in mesh.triangles.iter().take(if enter <= leave { usize::MAX } else { 0 })
            {
                let at =
                    |corner: usize| wide(mesh.vertices[triangle.corners[corner] as usize].position);
                let (first, second, from) =
                    (sub(at(1), at(0)), sub(at(2), at(0)), sub(start, at(0)));
                let (p, q) = (cross(way, second), cross(from, first));
                let scale = 1.0 / dot(first, p);
                let (u, v, distance) =
                    (dot(from, p) * scale, dot(way, q) * scale, dot(second, q) * scale);
                if u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance > 0.0 && distance < reach {
                    (reach, nearest) = (
                        distance,
                        Some((
                            mesh,
                            triangle,
                            [1.0 - u - v, u, v],
                            mul(cross(first, second), scale),
                        )),
                    );
                }
            }
        }
        let (mesh, triangle, weights, normal) = nearest?;
        let blend = |of: &dyn Fn(usize) -> f32| {
            (0..3)
                .map(|corner| weights[corner] * f64::from(of(triangle.corners[corner] as usize)))
                .sum::<f64>()
        };
        let number = triangle.material.unwrap().index();
        let pixel = self.images[number].as_ref().map_or([255; 3], |image| {
            let [u, v] =
                [0, 1].map(|axis| blend(&|vertex| mesh.vertices[vertex].uv[axis]).rem_euclid(1.0));
            image
                .get_pixel(
                    (u * f64::from(image.width())) as u32 % image.width(),
                    (v * f64::from(image.height())) as u32 % image.height(),
                )
                .0
        });
        let paint = |channel: usize| {
            blend(&|vertex| {
                mesh.colours.get(vertex).map_or(1.0, |it| f32::from(it.rgba[channel]) / 65535.0)
            })
        };
        let albedo = [0, 1, 2].map(|channel| {
            linear(pixel[channel])
                * linear(self.scene.materials[number].diffuse[channel])
                * paint(channel)
        });
        let smooth =
            unit([0, 1, 2].map(|axis| blend(&|vertex| mesh.vertices[vertex].normal[axis])));
        Some(Surface { distance: reach, normal: mul(smooth, dot(smooth, normal).signum()), albedo })
    }

    /// From the lamps, and from one point of what glows.
    fn direct(&self, point: V, normal: V, random: &mut Random) -> V {
        let ([a, b, c], emission) = self.glowing[random.below(self.glowing.len())];
        let (along, across) = (random.between(0.0, 1.0).sqrt(), random.between(0.0, 1.0));
        let (area, position) = (
            mul(cross(sub(b, a), sub(c, a)), 0.5),
            add(a, mul(add(sub(b, a), mul(sub(c, b), across)), along)),
        );
        let shown = dot(area, unit(sub(point, position))).max(0.0) * self.glowing.len() as f64 / PI;
        let panel = Lamp { position, power: mul(emission, shown), cone: None };
        self.lamps.iter().chain([&panel]).fold([0.0; 3], |sum, Lamp { position, power, cone }| {
            let (way, distance) = (unit(sub(*position, point)), norm(sub(*position, point)));
            let beam = cone.map_or(1.0, |[inner, outer]| {
                ((way[1] - outer) / (inner - outer)).clamp(0.0, 1.0).powi(2)
            });
            let share = beam * dot(way, normal) / (distance * distance);
            if share > 0.0 && self.cast(point, way, distance - 1e-4).is_none() {
                add(sum, mul(*power, share))
            } else {
                sum
            }
        })
    }

    fn path(&self, mut point: V, mut normal: V, random: &mut Random) -> V {
        let (mut sum, mut carried) = ([0.0; 3], [1.0; 3]);
        loop {
            point = add(point, mul(normal, 1e-4));
            sum = add(sum, times(carried, self.direct(point, normal, random)));
            let way = unit(add(normal, unit(random.direction())));
            let Some(next) = self.cast(point, way, f64::INFINITY) else { return sum };
            let survival = next.albedo.into_iter().fold(0.0, f64::max).sqrt().min(0.9);
            if random.between(0.0, 1.0) >= survival {
                return sum;
            }
            (point, normal, carried) = (
                add(point, mul(way, next.distance)),
                next.normal,
                mul(times(carried, next.albedo), 1.0 / survival),
            );
        }
    }
}

#[test]
fn two_rooms_agree_with_a_path_tracer() {
    let scene =
        import::from_bytes(SOURCE, import::Format::Gltf, &Default::default()).unwrap().scene;
    let (level, world, mut random) = (baked(&scene), World::new(&scene), Random(7));
    assert_eq!((world.lamps.len(), world.glowing.len()), (2, 12));
    let ways = [
        [1.0, 0.35, 0.4],
        [-1.0, 0.1, 0.2],
        [0.1, 1.0, 0.3],
        [0.1, -1.0, 0.1],
        [0.1, 0.1, 1.0],
        [-0.6, 0.3, -1.0],
    ];
    let (mut errors, mut sums) = (Vec::new(), [0.0; 2]);
    for (eye, way) in [[-2.0, 1.5, 0.5], [3.9, 3.0, -0.5], [12.0, 2.0, 0.5]]
        .into_iter()
        .flat_map(|eye| ways.map(|way| (eye, unit(way))))
    {
        let Surface { distance, normal, .. } = world.cast(eye, way, f64::INFINITY).unwrap();
        let point = add(eye, mul(way, distance));
        let right = mul(
            (0..PATHS).fold([0.0; 3], |sum, _| add(sum, world.path(point, normal, &mut random))),
            1.0 / PATHS as f64,
        );
        let found = on(&level, point, normal);
        // In the dark room the paths are noisy, and an error of a step of sRGB cannot be seen.
        errors.push((norm(sub(found, right)) / (norm(right) + 0.02), point, found, right));
        sums = [sums[0] + norm(found), sums[1] + norm(right)];
    }
    let mean = errors.iter().map(|error| error.0).sum::<f64>() / errors.len() as f64;
    println!("mean error {mean}, ratio {}", sums[0] / sums[1]);
    assert!(mean < 0.03 && errors.iter().all(|error| error.0 < 0.08), "{errors:#.3?}");
    assert!((sums[0] / sums[1] - 1.0).abs() < 0.02);
}

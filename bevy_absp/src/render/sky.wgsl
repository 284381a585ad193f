#import bevy_pbr::forward_io::VertexOutput
#import bevy_pbr::mesh_view_bindings::{globals, view}
#ifdef TONEMAP_IN_SHADER
#import bevy_core_pipeline::tonemapping::tone_mapping
#endif

@group(#{MATERIAL_BIND_GROUP}) @binding(0) var<uniform> colour: vec4<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(1) var image: texture_2d<f32>;
@group(#{MATERIAL_BIND_GROUP}) @binding(2) var image_sampler: sampler;

// The dome is flattened so many times, and the image repeats so often from the zenith to the horizon.
const FLATNESS: f32 = 3.0;
const REPEATS: f32 = 3.0;

// One half of the image. Its edge is kept half a texel from the other half.
fn layer(at: vec2<f32>, left: f32, width: f32) -> vec4<f32> {
    let across = clamp(fract(at.x) * 0.5, 0.5 / width, 0.5 - 0.5 / width);
    return textureSampleLevel(image, image_sampler, vec2(left + across, at.y), 0.0);
}

@fragment
fn fragment(in: VertexOutput) -> @location(0) vec4<f32> {
    let way = in.world_position.xyz - view.world_position;
    let at = REPEATS * normalize(vec3(way.x, -way.z, FLATNESS * way.y)).xy;
    let size = vec2<f32>(textureDimensions(image));
    var shown = textureSample(image, image_sampler, at).rgb;
    // Quake's sky has two layers side by side, which drift. The clouds are black where they are clear.
    if size.x == 2.0 * size.y {
        let drift = globals.time / 32.0;
        let clouds = layer(at + 2.0 * drift, 0.0, size.x);
        let is_clear = clouds.a * max(clouds.r, max(clouds.g, clouds.b)) < 0.001;
        shown = select(clouds.rgb, layer(at + drift, 0.5, size.x).rgb, is_clear);
    }
    var result = vec4(shown * colour.rgb, 1.0);
#ifdef TONEMAP_IN_SHADER
    result = tone_mapping(result, view.color_grading);
#endif
    return result;
}

#version 100
precision highp float;
uniform sampler2D Texture;
uniform sampler2D Glow;
uniform sampler2D Lightmap;
uniform vec4 Emission;
uniform vec4 Wraps;
uniform float Cutoff;
uniform vec4 _Time;
varying vec2 uv;
varying vec4 tint;
varying vec4 extra;

// As `Style` in draw.rs has them.
bool is(float style) { return abs(extra.w - style) < 0.5; }
bool is_cut_out() { return is(1.0); }
bool is_blended() { return is(2.0); }
bool is_sky() { return is(3.0); }
bool is_layered_sky() { return is(4.0); }

vec4 image(vec2 at) { return texture2D(Texture, fract(at)); }

// 0 repeats, 1 clamps and 2 mirrors.
vec2 wrapped(vec2 wrap) {
    vec2 mirrored = 1.0 - abs(mod(uv, 2.0) - 1.0);
    return mix(mix(fract(uv), clamp(uv, 0.0, 1.0), step(0.5, wrap)), mirrored, step(1.5, wrap));
}

// It is linear. With no lightmap, images need more than 1, as they are made to be lit.
vec3 light() {
    vec3 root = texture2D(Lightmap, extra.xy).rgb;
    return extra.z > 0.5 ? 8.0 * root * root : vec3(1.63);
}

vec3 shaded(vec3 colour) {
    vec3 own = min(pow(colour, vec3(2.2)) * light(), 1.0);
    vec3 emission = Emission.rgb * pow(texture2D(Glow, wrapped(Wraps.zw)).rgb, vec3(2.2));
    vec3 shown = Emission.w > 0.5 ? max(own, emission) : own + emission;
    return pow(shown / max(1.0, max(shown.r, max(shown.g, shown.b))), vec3(1.0 / 2.2));
}

void main() {
    vec2 dome = 3.0 * normalize(extra.xyz * vec3(1.0, 1.0, 3.0)).xy;
    vec2 drift = vec2(_Time.x / 32.0);
    if (is_sky()) {
        gl_FragColor = vec4(image(dome + drift).rgb, 1.0);
    } else if (is_layered_sky()) {
        vec4 clouds = image(fract(dome + 2.0 * drift) * vec2(0.5, 1.0));
        vec4 above = image(fract(dome + drift) * vec2(0.5, 1.0) + vec2(0.5, 0.0));
        gl_FragColor = vec4(clouds.a * length(clouds.rgb) == 0.0 ? above.rgb : clouds.rgb, 1.0);
    } else {
        vec4 colour = texture2D(Texture, wrapped(Wraps.xy)) * tint;
        if (is_cut_out() && colour.a < Cutoff) discard;
        gl_FragColor = vec4(shaded(colour.rgb), is_blended() ? colour.a : 1.0);
    }
}

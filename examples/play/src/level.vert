#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
// For the sky, the way from the eye, as east, north and up. Otherwise the place in a lightmap, and 1 if
// there is one. Last is the style.
attribute vec4 normal;
uniform mat4 Projection;
varying vec2 uv;
varying vec4 tint;
varying vec4 extra;

void main() {
    gl_Position = Projection * vec4(position, 1.0);
    uv = texcoord;
    tint = color0 / 255.0;
    extra = normal;
}

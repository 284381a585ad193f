#version 100
attribute vec3 position;
attribute vec2 texcoord;
attribute vec4 color0;
// The way from the eye, as east, north and up; then the style.
attribute vec4 normal;
uniform mat4 Projection;
varying vec2 uv;
varying vec4 tint;
varying vec4 sight;

void main() {
    gl_Position = Projection * vec4(position, 1.0);
    uv = texcoord;
    tint = color0 / 255.0;
    sight = normal;
}

/* ABSP version 1, for C11 and C++11. Generated from the record declarations. Do not edit.
 *
 * The structs match the file on a little-endian host with IEEE floats. A lump may start at any
 * offset, so copy records out with memcpy. Nothing here validates: absp-v1.md has the rules. */
#ifndef ABSP_H
#define ABSP_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define ABSP_VERSION 1

/* Indices into the directory. */
enum absp_lump {
    ABSP_LUMP_NODES = 0,
    ABSP_LUMP_LEAVES = 1,
    ABSP_LUMP_POLYGONS = 2,
    ABSP_LUMP_MATERIALS = 3,
};

/* The place of one lump in the file. */
typedef struct absp_dir_entry {
    /* Bytes from the start of the file to the lump.
     * Range: the size of the header, or more; anything when the lump is empty. */
    int32_t offset;
    /* Bytes in the whole lump.
     * Range: a multiple of the record size, and of 4, that ends the lump inside the file. */
    int32_t length;
} absp_dir_entry;
static_assert(sizeof(absp_dir_entry) == 8, "size");
static_assert(offsetof(absp_dir_entry, offset) == 0, "offset");
static_assert(offsetof(absp_dir_entry, length) == 4, "offset");

/* The start of every file. */
typedef struct absp_header {
    /* Marks the file as ABSP.
     * Range: the bytes `ABSP`, or `PSBA`. */
    uint8_t magic[4];
    /* The version of the format.
     * Range: 1. */
    int32_t version;
    /* Where the lumps are: nodes, leaves, polygons and materials, in that order.
     * Range: no lump overlaps another, or the header. */
    absp_dir_entry directory[4];
} absp_header;
static_assert(sizeof(absp_header) == 40, "size");
static_assert(offsetof(absp_header, magic) == 0, "offset");
static_assert(offsetof(absp_header, version) == 4, "offset");
static_assert(offsetof(absp_header, directory) == 8, "offset");

/* A plane that divides space in two. Node 0 is the root of the tree. */
typedef struct absp_node {
    /* The polygon whose plane divides space here.
     * Range: the index of a polygon that has a plane. */
    int32_t splitter;
    /* What lies in front of the plane, then what lies behind it.
     * Range: `c >= 0` is node `c`, and `c < 0` is leaf `-(c + 1)`; that record exists. */
    int32_t children[2];
} absp_node;
static_assert(sizeof(absp_node) == 12, "size");
static_assert(offsetof(absp_node, splitter) == 0, "offset");
static_assert(offsetof(absp_node, children) == 4, "offset");

/* A convex region that is all solid or all empty. */
typedef struct absp_leaf {
    uint32_t bits;
} absp_leaf;
static_assert(sizeof(absp_leaf) == 4, "size");
/* Whether the region is solid.
 * Range: 0 is empty, 1 is solid. */
#define ABSP_LEAF_SOLID(record) (((record).bits >> 0) & 0x1u)
/* Kept on reading, and never interpreted.
 * Range: 0 in new records; anything on reading. */
#define ABSP_LEAF_RESERVED(record) (((record).bits >> 1) & 0x7fffffffu)

/* A corner of a polygon. */
typedef struct absp_vertex {
    /* Where the corner is, in the axes and units of the source.
     * Range: finite. */
    float position[3];
    /* The normal for shading. It may be smoothed, and has no part in the polygon's plane.
     * Range: finite. */
    float normal[3];
    /* Texture coordinates `u` and `v` in repeats of the image, with `v` running down.
     * Range: finite. */
    float uv[2];
} absp_vertex;
static_assert(sizeof(absp_vertex) == 32, "size");
static_assert(offsetof(absp_vertex, position) == 0, "offset");
static_assert(offsetof(absp_vertex, normal) == 12, "offset");
static_assert(offsetof(absp_vertex, uv) == 24, "offset");

/* A flat, convex face. It gives a node its plane, and may be drawn. */
typedef struct absp_polygon {
    /* The corners, in order round the polygon.
     * Range: the first `vertex_count` are used; the rest are 0 in new records, anything on reading. */
    absp_vertex vertices[10];
    /* The triangles to draw, as three indices into `vertices` each.
     * Range: the first `index_count` are 0 to `vertex_count - 1`; the rest are 0 in new records, anything on reading. */
    int16_t indices[24];
    /* How many vertices are used.
     * Range: 3 to 10. */
    int32_t vertex_count;
    /* How many indices are used. With none, the polygon splits but is not drawn.
     * Range: 0 to 24, a multiple of 3. */
    int32_t index_count;
    /* What the polygon is drawn with.
     * Range: the index of a material, or -1 for none. */
    int32_t material;
} absp_polygon;
static_assert(sizeof(absp_polygon) == 380, "size");
static_assert(offsetof(absp_polygon, vertices) == 0, "offset");
static_assert(offsetof(absp_polygon, indices) == 320, "offset");
static_assert(offsetof(absp_polygon, vertex_count) == 368, "offset");
static_assert(offsetof(absp_polygon, index_count) == 372, "offset");
static_assert(offsetof(absp_polygon, material) == 376, "offset");

/* How a polygon looks. */
typedef struct absp_material {
    /* The diffuse colour: red, green, blue and alpha.
     * Range: 0 to 255; other values are read, with a warning. */
    int32_t diffuse[4];
    /* The ambient colour: red, green, blue and alpha.
     * Range: 0 to 255; other values are read, with a warning. */
    int32_t ambient[4];
    /* The specular colour: red, green, blue and alpha.
     * Range: 0 to 255; other values are read, with a warning. */
    int32_t specular[4];
    /* The name of the texture: the bytes before the first NUL, or all 64, in no stated encoding.
     * Range: at most 63 bytes and then zeros in new records; anything on reading. */
    uint8_t texture_name[64];
} absp_material;
static_assert(sizeof(absp_material) == 112, "size");
static_assert(offsetof(absp_material, diffuse) == 0, "offset");
static_assert(offsetof(absp_material, ambient) == 16, "offset");
static_assert(offsetof(absp_material, specular) == 32, "offset");
static_assert(offsetof(absp_material, texture_name) == 48, "offset");

#endif

/* ABSP version 2, for C11 and C++11. Generated from the record declarations. Do not edit.
 *
 * The structs match the file on a little-endian host with IEEE floats. A lump may start at any
 * offset, so copy records out with memcpy. Nothing here validates: absp-v2.md has the rules. */
#ifndef ABSP2_H
#define ABSP2_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define ABSP2_VERSION 2

/* Indices into the directory. */
enum absp2_lump {
    ABSP2_LUMP_NODES = 0,
    ABSP2_LUMP_LEAVES = 1,
    ABSP2_LUMP_POLYGONS = 2,
    ABSP2_LUMP_MATERIALS = 3,
    ABSP2_LUMP_PLANES = 4,
    ABSP2_LUMP_VERTICES = 5,
    ABSP2_LUMP_TRIANGLES = 6,
    ABSP2_LUMP_BVH = 7,
    ABSP2_LUMP_MODELS = 8,
    ABSP2_LUMP_ENTITIES = 9,
    ABSP2_LUMP_PAIRS = 10,
    ABSP2_LUMP_CLUSTERS = 11,
    ABSP2_LUMP_CLUSTER_POLYGONS = 12,
    ABSP2_LUMP_EXTENSIONS = 13,
    ABSP2_LUMP_SETTINGS = 14,
    ABSP2_LUMP_BYTES = 15,
};

/* The place of one lump in the file. */
typedef struct absp2_dir_entry {
    /* Bytes from the start of the file to the lump.
     * Range: the size of the header, or more; anything when the lump is empty. */
    int32_t offset;
    /* Bytes in the whole lump.
     * Range: a multiple of the record size, and of 4, that ends the lump inside the file. */
    int32_t length;
} absp2_dir_entry;
static_assert(sizeof(absp2_dir_entry) == 8, "size");
static_assert(offsetof(absp2_dir_entry, offset) == 0, "offset");
static_assert(offsetof(absp2_dir_entry, length) == 4, "offset");

/* The start of every file. */
typedef struct absp2_header {
    /* Marks the file as ABSP.
     * Range: the bytes `ABSP`, or `PSBA`. */
    uint8_t magic[4];
    /* The version of the format.
     * Range: 2. */
    int32_t version;
    /* Where each lump is, in the order of their numbers.
     * Range: no lump overlaps another, or the header. */
    absp2_dir_entry directory[16];
} absp2_header;
static_assert(sizeof(absp2_header) == 136, "size");
static_assert(offsetof(absp2_header, magic) == 0, "offset");
static_assert(offsetof(absp2_header, version) == 4, "offset");
static_assert(offsetof(absp2_header, directory) == 8, "offset");

/* What a place is made of: any set of kinds. With none, it is open air. */
typedef struct absp2_content_flags {
    uint32_t bits;
} absp2_content_flags;
static_assert(sizeof(absp2_content_flags) == 4, "size");
/* It stops everything, and cannot be seen through.
 * Range: 0 or 1. */
#define ABSP2_CONTENT_FLAGS_SOLID(record) (((record).bits >> 0) & 0x1u)
/* It stops everything, and can be seen through: glass, or a fence.
 * Range: 0 or 1. */
#define ABSP2_CONTENT_FLAGS_WINDOW(record) (((record).bits >> 1) & 0x1u)
/* It stops players, and lets shots through.
 * Range: 0 or 1. */
#define ABSP2_CONTENT_FLAGS_CLIP(record) (((record).bits >> 2) & 0x1u)
/* It stops everything, and stands for the open sky.
 * Range: 0 or 1. */
#define ABSP2_CONTENT_FLAGS_SKY(record) (((record).bits >> 3) & 0x1u)
/* Water.
 * Range: 0 or 1. */
#define ABSP2_CONTENT_FLAGS_WATER(record) (((record).bits >> 4) & 0x1u)
/* Slime.
 * Range: 0 or 1. */
#define ABSP2_CONTENT_FLAGS_SLIME(record) (((record).bits >> 5) & 0x1u)
/* Lava.
 * Range: 0 or 1. */
#define ABSP2_CONTENT_FLAGS_LAVA(record) (((record).bits >> 6) & 0x1u)
/* It can be climbed.
 * Range: 0 or 1. */
#define ABSP2_CONTENT_FLAGS_LADDER(record) (((record).bits >> 7) & 0x1u)
/* It stops nothing, and tells the game what touches it.
 * Range: 0 or 1. */
#define ABSP2_CONTENT_FLAGS_TRIGGER(record) (((record).bits >> 8) & 0x1u)
/* Kinds that have no name yet. They are kept, and match a mask like any other.
 * Range: 0 in new records; anything on reading. */
#define ABSP2_CONTENT_FLAGS_RESERVED(record) (((record).bits >> 9) & 0x7fu)
/* Sixteen kinds for the game's own use, `game0` in the lowest bit to `game15`.
 * Range: anything. */
#define ABSP2_CONTENT_FLAGS_GAME(record) (((record).bits >> 16) & 0xffffu)

/* A plane that divides space in two, in the tree of a model or in that of the clusters. */
typedef struct absp2_node {
    /* The plane. Most lie along an axis, and need no record.
     * Range: the index of a plane; or -1, -2, -3 for the normal +x, +y, +z, and -4, -5, -6 for -x, -y, -z. */
    int32_t plane;
    /* For a plane along an axis, `normal . p` of its points `p`.
     * Range: finite. If `plane` is an index, it is 0 in new records and means nothing. */
    float distance;
    /* What lies in front of the plane, then what lies behind it.
     * Range: `c >= 0` is node `c`, which comes after this one; `c < 0` is leaf `-(c + 1)`. */
    int32_t children[2];
    /* Every kind of contents below it, so that a trace can skip what its mask does not match.
     * Range: exactly the union of the contents of its two children. */
    absp2_content_flags contents;
} absp2_node;
static_assert(sizeof(absp2_node) == 20, "size");
static_assert(offsetof(absp2_node, plane) == 0, "offset");
static_assert(offsetof(absp2_node, distance) == 4, "offset");
static_assert(offsetof(absp2_node, children) == 8, "offset");
static_assert(offsetof(absp2_node, contents) == 16, "offset");

/* What fills a convex region. Any number of regions may share one record. */
typedef struct absp2_leaf {
    /* What the region is made of.
     * Range: anything. */
    absp2_content_flags contents;
    /* The cluster that the region belongs to. It counts only in the tree of the clusters.
     * Range: the index of a cluster, or -1 for none. */
    int32_t cluster;
} absp2_leaf;
static_assert(sizeof(absp2_leaf) == 8, "size");
static_assert(offsetof(absp2_leaf, contents) == 0, "offset");
static_assert(offsetof(absp2_leaf, cluster) == 4, "offset");

/* A run of records in another lump. */
typedef struct absp2_span {
    /* The number of the first record.
     * Range: not before the end of the previous span into the same lump. */
    uint32_t start;
    /* How many records there are.
     * Range: `start + count` is at most the number of records in the lump. */
    uint32_t count;
} absp2_span;
static_assert(sizeof(absp2_span) == 8, "size");
static_assert(offsetof(absp2_span, start) == 0, "offset");
static_assert(offsetof(absp2_span, count) == 4, "offset");

/* A few triangles of a model that belong together: a flat face, or neighbours on a curved mesh. It may be drawn, a sheet, both or neither. */
typedef struct absp2_polygon {
    /* Its triangles.
     * Range: a span of the triangles. */
    absp2_span triangles;
    /* Whether it is drawn, and with what.
     * Range: the index of a material; -1 if it is drawn with none; -2 if it is not drawn. */
    int32_t material;
    /* With any contents, it is a sheet: it stops a trace from both sides, and has no inside.
     * Range: anything. */
    absp2_content_flags sheet;
} absp2_polygon;
static_assert(sizeof(absp2_polygon) == 16, "size");
static_assert(offsetof(absp2_polygon, triangles) == 0, "offset");
static_assert(offsetof(absp2_polygon, material) == 8, "offset");
static_assert(offsetof(absp2_polygon, sheet) == 12, "offset");

/* A string, or other data of any length, in the lump of bytes. */
typedef struct absp2_blob {
    /* Bytes from the start of that lump.
     * Range: a multiple of 4, and not before the end of the previous blob. */
    uint32_t start;
    /* How many bytes it has. No NUL ends it, and it may hold any.
     * Range: `start + length` is at most the length of the lump. */
    uint32_t length;
} absp2_blob;
static_assert(sizeof(absp2_blob) == 8, "size");
static_assert(offsetof(absp2_blob, start) == 0, "offset");
static_assert(offsetof(absp2_blob, length) == 4, "offset");

/* The flags of a material. With neither `cut_out` nor `blended`, it is opaque whatever its alpha. */
typedef struct absp2_material_flags {
    uint32_t bits;
} absp2_material_flags;
static_assert(sizeof(absp2_material_flags) == 4, "size");
/* It is opaque where its alpha is a half or more, and not drawn elsewhere.
 * Range: 0 or 1. */
#define ABSP2_MATERIAL_FLAGS_CUT_OUT(record) (((record).bits >> 0) & 0x1u)
/* It is blended with what is behind it, by its alpha. This outranks `cut_out`.
 * Range: 0 or 1. */
#define ABSP2_MATERIAL_FLAGS_BLENDED(record) (((record).bits >> 1) & 0x1u)
/* It is drawn from behind as well.
 * Range: 0 or 1. */
#define ABSP2_MATERIAL_FLAGS_TWO_SIDED(record) (((record).bits >> 2) & 0x1u)
/* It shows the sky.
 * Range: 0 or 1. */
#define ABSP2_MATERIAL_FLAGS_SKY(record) (((record).bits >> 3) & 0x1u)
/* No meaning yet. A reader keeps them, and may ignore any that they are given.
 * Range: 0 in new records; anything on reading. */
#define ABSP2_MATERIAL_FLAGS_RESERVED(record) (((record).bits >> 4) & 0xfffffffu)

/* How a polygon looks. Each colour is red, green and blue in sRGB, then alpha, which is linear. */
typedef struct absp2_material {
    /* The material's own name.
     * Range: any bytes, in no stated encoding. */
    absp2_blob name;
    /* The name or path of its image, as the source has it. It is empty if there is none.
     * Range: any bytes, in no stated encoding. */
    absp2_blob image;
    /* The diffuse colour, which multiplies the image.
     * Range: anything. */
    uint8_t diffuse[4];
    /* The ambient colour.
     * Range: anything. */
    uint8_t ambient[4];
    /* The specular colour.
     * Range: anything. */
    uint8_t specular[4];
    /* How it is drawn.
     * Range: anything. */
    absp2_material_flags flags;
} absp2_material;
static_assert(sizeof(absp2_material) == 32, "size");
static_assert(offsetof(absp2_material, name) == 0, "offset");
static_assert(offsetof(absp2_material, image) == 8, "offset");
static_assert(offsetof(absp2_material, diffuse) == 16, "offset");
static_assert(offsetof(absp2_material, ambient) == 20, "offset");
static_assert(offsetof(absp2_material, specular) == 24, "offset");
static_assert(offsetof(absp2_material, flags) == 28, "offset");

/* A plane that is not along an axis. A point `p` is in front when `normal . p - distance >= 0`. */
typedef struct absp2_plane {
    /* Points to the front. It need not be a unit long.
     * Range: the greatest absolute value of the three is 1e-100 to 1e100. */
    double normal[3];
    /* `normal . p` of its points `p`.
     * Range: -1e150 to 1e150. */
    double distance;
} absp2_plane;
static_assert(sizeof(absp2_plane) == 32, "size");
static_assert(offsetof(absp2_plane, normal) == 0, "offset");
static_assert(offsetof(absp2_plane, distance) == 24, "offset");

/* A corner of a polygon. */
typedef struct absp2_vertex {
    /* Where the corner is, in the axes and units of the source.
     * Range: finite. */
    float position[3];
    /* The normal for shading. It may be smoothed, and has no part in the polygon's plane.
     * Range: finite. */
    float normal[3];
    /* Texture coordinates `u` and `v` in repeats of the image, with `v` running down.
     * Range: finite. */
    float uv[2];
} absp2_vertex;
static_assert(sizeof(absp2_vertex) == 32, "size");
static_assert(offsetof(absp2_vertex, position) == 0, "offset");
static_assert(offsetof(absp2_vertex, normal) == 12, "offset");
static_assert(offsetof(absp2_vertex, uv) == 24, "offset");

/* Three entries of the index buffer. */
typedef struct absp2_triangle {
    /* Its vertices. Seen from the front, they run anticlockwise in right-handed axes.
     * Range: each is the index of a vertex. */
    uint32_t corners[3];
} absp2_triangle;
static_assert(sizeof(absp2_triangle) == 12, "size");
static_assert(offsetof(absp2_triangle, corners) == 0, "offset");

/* A node of a bounding volume hierarchy over polygons: up to four children, each with its box. */
typedef struct absp2_bvh_node {
    /* The lowest x of each child's box.
     * Range: finite. */
    float min_x[4];
    /* The lowest y of each child's box.
     * Range: finite. */
    float min_y[4];
    /* The lowest z of each child's box.
     * Range: finite. */
    float min_z[4];
    /* The highest x of each child's box.
     * Range: finite. */
    float max_x[4];
    /* The highest y of each child's box.
     * Range: finite. */
    float max_y[4];
    /* The highest z of each child's box.
     * Range: finite. */
    float max_z[4];
    /* What is in each box.
     * Range: `c > 0` is BVH node `c`, which comes after this one; `c < 0` is polygon `-(c + 1)`; 0 is nothing. */
    int32_t children[4];
} absp2_bvh_node;
static_assert(sizeof(absp2_bvh_node) == 112, "size");
static_assert(offsetof(absp2_bvh_node, min_x) == 0, "offset");
static_assert(offsetof(absp2_bvh_node, min_y) == 16, "offset");
static_assert(offsetof(absp2_bvh_node, min_z) == 32, "offset");
static_assert(offsetof(absp2_bvh_node, max_x) == 48, "offset");
static_assert(offsetof(absp2_bvh_node, max_y) == 64, "offset");
static_assert(offsetof(absp2_bvh_node, max_z) == 80, "offset");
static_assert(offsetof(absp2_bvh_node, children) == 96, "offset");

/* A box with its sides along the axes. */
typedef struct absp2_bounds {
    /* The lowest coordinate on each axis.
     * Range: finite. */
    float min[3];
    /* The highest coordinate on each axis.
     * Range: finite, and not below `min`. */
    float max[3];
} absp2_bounds;
static_assert(sizeof(absp2_bounds) == 24, "size");
static_assert(offsetof(absp2_bounds, min) == 0, "offset");
static_assert(offsetof(absp2_bounds, max) == 12, "offset");

/* A rigid piece of the level, stored where the editor shows it. Model 0 is the world. */
typedef struct absp2_model {
    /* The root of the tree that gives its contents.
     * Range: `c >= 0` is node `c`; `c < 0` is leaf `-(c + 1)`. */
    int32_t root;
    /* Its polygons.
     * Range: a span of the polygons. */
    absp2_span polygons;
    /* The root of a hierarchy over its drawn polygons that are not sheets.
     * Range: the index of a BVH node, or -1 for none. */
    int32_t faces;
    /* The root of a hierarchy over its sheets.
     * Range: the index of a BVH node, or -1 for none. */
    int32_t sheets;
    /* A box round its polygons, and round the surfaces at which its contents change, unless those have no end.
     * Range: any box. It is all zero if there is nothing to go round. */
    absp2_bounds bounds;
    /* The point that it turns about, and that the game takes as its position.
     * Range: finite. */
    float origin[3];
} absp2_model;
static_assert(sizeof(absp2_model) == 56, "size");
static_assert(offsetof(absp2_model, root) == 0, "offset");
static_assert(offsetof(absp2_model, polygons) == 4, "offset");
static_assert(offsetof(absp2_model, faces) == 12, "offset");
static_assert(offsetof(absp2_model, sheets) == 16, "offset");
static_assert(offsetof(absp2_model, bounds) == 20, "offset");
static_assert(offsetof(absp2_model, origin) == 44, "offset");

/* Something for the game to make: a start, a light, a door. */
typedef struct absp2_entity {
    /* Its keys and values, in the order of the source. A key may come more than once.
     * Range: a span of the pairs. */
    absp2_span pairs;
    /* Its model.
     * Range: the index of a model that no other entity has, or -1 for none. */
    int32_t model;
} absp2_entity;
static_assert(sizeof(absp2_entity) == 12, "size");
static_assert(offsetof(absp2_entity, pairs) == 0, "offset");
static_assert(offsetof(absp2_entity, model) == 8, "offset");

/* A key of an entity, and its value. */
typedef struct absp2_pair {
    /* The key.
     * Range: any bytes, in no stated encoding. */
    absp2_blob key;
    /* The value.
     * Range: any bytes, in no stated encoding. */
    absp2_blob value;
} absp2_pair;
static_assert(sizeof(absp2_pair) == 16, "size");
static_assert(offsetof(absp2_pair, key) == 0, "offset");
static_assert(offsetof(absp2_pair, value) == 8, "offset");

/* A region of the world, all of whose points share one potentially visible set. */
typedef struct absp2_cluster {
    /* A box round the region.
     * Range: any box. */
    absp2_bounds bounds;
    /* The polygons of the world that lie in it, or on its boundary and face into it.
     * Range: a span of the cluster polygons. */
    absp2_span polygons;
    /* The clusters that may be seen from it, as a compressed row of bits.
     * Range: it expands to one bit for each cluster. */
    absp2_blob visible;
} absp2_cluster;
static_assert(sizeof(absp2_cluster) == 40, "size");
static_assert(offsetof(absp2_cluster, bounds) == 0, "offset");
static_assert(offsetof(absp2_cluster, polygons) == 24, "offset");
static_assert(offsetof(absp2_cluster, visible) == 32, "offset");

/* A named lump that this format does not define. A reader skips those that it does not know. */
typedef struct absp2_extension {
    /* What it is. Of several with one name, the first counts.
     * Range: any bytes. */
    absp2_blob name;
    /* Its contents.
     * Range: any bytes. */
    absp2_blob data;
} absp2_extension;
static_assert(sizeof(absp2_extension) == 16, "size");
static_assert(offsetof(absp2_extension, name) == 0, "offset");
static_assert(offsetof(absp2_extension, data) == 8, "offset");

/* The flags of a level. */
typedef struct absp2_settings_flags {
    uint32_t bits;
} absp2_settings_flags;
static_assert(sizeof(absp2_settings_flags) == 4, "size");
/* Which axis is up.
 * Range: 0 is +z, 1 is +y. */
#define ABSP2_SETTINGS_FLAGS_Y_UP(record) (((record).bits >> 0) & 0x1u)
/* Whether the world was found to be sealed, and its outside was made solid.
 * Range: 0 or 1. */
#define ABSP2_SETTINGS_FLAGS_SEALED(record) (((record).bits >> 1) & 0x1u)
/* No meaning yet. A reader keeps them, and may ignore any that they are given.
 * Range: 0 in new records; anything on reading. */
#define ABSP2_SETTINGS_FLAGS_RESERVED(record) (((record).bits >> 2) & 0x3fffffffu)

/* What holds for the whole level. A file has exactly one. */
typedef struct absp2_settings {
    /* Which way is up, and whether the level is sealed.
     * Range: anything. */
    absp2_settings_flags flags;
    /* The root of the tree that gives the cluster at a point.
     * Range: `c >= 0` is node `c`; `c < 0` is leaf `-(c + 1)`. */
    int32_t cluster_root;
} absp2_settings;
static_assert(sizeof(absp2_settings) == 8, "size");
static_assert(offsetof(absp2_settings, flags) == 0, "offset");
static_assert(offsetof(absp2_settings, cluster_root) == 4, "offset");

#endif

/* The data of the extension absp.light, version 1, for C11 and C++11. Generated from the record declarations. Do not edit.
 *
 * The structs match the file on a little-endian host with IEEE floats. A lump may start at any
 * offset, so copy records out with memcpy. Nothing here validates: absp-extensions.md has the rules. */
#ifndef ABSP_LIGHT_H
#define ABSP_LIGHT_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define ABSP_LIGHT_VERSION 1

/* Indices into the directory. */
enum absp_light_lump {
    ABSP_LIGHT_LUMP_LIGHT_VERTICES = 0,
    ABSP_LIGHT_LUMP_TRIANGLES = 1,
    ABSP_LIGHT_LUMP_CHARTS = 2,
    ABSP_LIGHT_LUMP_PAGES = 3,
    ABSP_LIGHT_LUMP_LAYERS = 4,
    ABSP_LIGHT_LUMP_STYLES = 5,
    ABSP_LIGHT_LUMP_GRIDS = 6,
    ABSP_LIGHT_LUMP_PROBES = 7,
    ABSP_LIGHT_LUMP_BACKS = 8,
    ABSP_LIGHT_LUMP_BYTES = 9,
};

/* The place of one lump in the file. */
typedef struct absp_light_dir_entry {
    /* Bytes from the start of the file to the lump.
     * Range: the size of the header, or more; anything when the lump is empty. */
    int32_t offset;
    /* Bytes in the whole lump.
     * Range: a multiple of the record size, and of 4, that ends the lump inside the file. */
    int32_t length;
} absp_light_dir_entry;
static_assert(sizeof(absp_light_dir_entry) == 8, "size");
static_assert(offsetof(absp_light_dir_entry, offset) == 0, "offset");
static_assert(offsetof(absp_light_dir_entry, length) == 4, "offset");

/* The start of the extension's data. Offsets in its directory count from here. */
typedef struct absp_light_header {
    /* Marks the data as this extension's.
     * Range: the bytes `ALIT`. */
    uint8_t magic[4];
    /* The version of the extension.
     * Range: 1. */
    int32_t version;
    /* Where each lump is, in the order of their numbers.
     * Range: no lump overlaps another, or the header. */
    absp_light_dir_entry directory[10];
} absp_light_header;
static_assert(sizeof(absp_light_header) == 88, "size");
static_assert(offsetof(absp_light_header, magic) == 0, "offset");
static_assert(offsetof(absp_light_header, version) == 4, "offset");
static_assert(offsetof(absp_light_header, directory) == 8, "offset");

/* A vertex of the level, with its place in a lightmap. */
typedef struct absp_light_light_vertex {
    /* The vertex whose position, normal, first texture coordinates and colour it has.
     * Range: the index of a vertex of the level. */
    uint32_t vertex;
    /* The chart that it is in, or -1 if it has no lightmap.
     * Range: the index of a chart, or -1. */
    int32_t chart;
    /* Its second texture coordinates: from the left and from the top of its chart's page, as fractions of the page.
     * Range: 0 to 1. */
    float uv[2];
} absp_light_light_vertex;
static_assert(sizeof(absp_light_light_vertex) == 16, "size");
static_assert(offsetof(absp_light_light_vertex, vertex) == 0, "offset");
static_assert(offsetof(absp_light_light_vertex, chart) == 4, "offset");
static_assert(offsetof(absp_light_light_vertex, uv) == 8, "offset");

/* Three entries of the index buffer. */
typedef struct absp_light_triangle {
    /* Its vertices. Seen from the front, they run anticlockwise in right-handed axes.
     * Range: each is the index of a vertex. */
    uint32_t corners[3];
} absp_light_triangle;
static_assert(sizeof(absp_light_triangle) == 12, "size");
static_assert(offsetof(absp_light_triangle, corners) == 0, "offset");

/* A run of records in another lump. */
typedef struct absp_light_span {
    /* The number of the first record.
     * Range: not before the end of the previous span into the same lump. */
    uint32_t start;
    /* How many records there are.
     * Range: `start + count` is at most the number of records in the lump. */
    uint32_t count;
} absp_light_span;
static_assert(sizeof(absp_light_span) == 8, "size");
static_assert(offsetof(absp_light_span, start) == 0, "offset");
static_assert(offsetof(absp_light_span, count) == 4, "offset");

/* A rectangle of a page, which lights one piece of surface. */
typedef struct absp_light_chart {
    /* The page that it is on.
     * Range: the index of a page. */
    uint32_t page;
    /* The column and the row of its first texel.
     * Range: see `size`. */
    uint16_t corner[2];
    /* Its width and its height, in texels.
     * Range: each is at least 1, and the rectangle lies inside the page. */
    uint16_t size[2];
    /* What each light style adds to it.
     * Range: a span of the layers. */
    absp_light_span layers;
} absp_light_chart;
static_assert(sizeof(absp_light_chart) == 20, "size");
static_assert(offsetof(absp_light_chart, page) == 0, "offset");
static_assert(offsetof(absp_light_chart, corner) == 4, "offset");
static_assert(offsetof(absp_light_chart, size) == 8, "offset");
static_assert(offsetof(absp_light_chart, layers) == 12, "offset");

/* A string, or other data of any length, in the lump of bytes. */
typedef struct absp_light_blob {
    /* Bytes from the start of that lump.
     * Range: a multiple of 4, and not before the end of the previous blob. */
    uint32_t start;
    /* How many bytes it has. No NUL ends it, and it may hold any.
     * Range: `start + length` is at most the length of the lump. */
    uint32_t length;
} absp_light_blob;
static_assert(sizeof(absp_light_blob) == 8, "size");
static_assert(offsetof(absp_light_blob, start) == 0, "offset");
static_assert(offsetof(absp_light_blob, length) == 4, "offset");

/* An image of the light of style 0, which is steady. */
typedef struct absp_light_page {
    /* Its width and its height, in texels.
     * Range: each is 1 to 16384. */
    uint16_t size[2];
    /* An RGB9E5 for each texel, row by row from the top, with no gap between rows.
     * Range: 4 bytes for each texel. */
    absp_light_blob texels;
} absp_light_page;
static_assert(sizeof(absp_light_page) == 12, "size");
static_assert(offsetof(absp_light_page, size) == 0, "offset");
static_assert(offsetof(absp_light_page, texels) == 4, "offset");

/* The light that one style adds to a rectangle of a chart, at the value 1. */
typedef struct absp_light_layer {
    /* The style's number.
     * Range: 1 to 255. */
    uint32_t style;
    /* The column and the row of its first texel, in the page.
     * Range: see `size`. */
    uint16_t corner[2];
    /* Its width and its height, in texels.
     * Range: each is at least 1, and the rectangle lies inside that of the chart whose span holds the layer. */
    uint16_t size[2];
    /* Its texels, laid out as those of a page.
     * Range: 4 bytes for each texel. */
    absp_light_blob texels;
} absp_light_layer;
static_assert(sizeof(absp_light_layer) == 20, "size");
static_assert(offsetof(absp_light_layer, style) == 0, "offset");
static_assert(offsetof(absp_light_layer, corner) == 4, "offset");
static_assert(offsetof(absp_light_layer, size) == 8, "offset");
static_assert(offsetof(absp_light_layer, texels) == 12, "offset");

/* How a light style changes, until the game says otherwise. */
typedef struct absp_light_style {
    /* The style's number.
     * Range: 1 to 255, and more than that of the style before. */
    uint32_t number;
    /* Its value in each tenth of a second, over and over, as in Quake: `a` is 0, `m` is 1, and each letter is 1/12 more than the last.
     * Range: one or more of the letters `a` to `z`. */
    absp_light_blob pattern;
} absp_light_style;
static_assert(sizeof(absp_light_style) == 12, "size");
static_assert(offsetof(absp_light_style, number) == 0, "offset");
static_assert(offsetof(absp_light_style, pattern) == 4, "offset");

/* Points in rows along the three axes, at which there may be probes. */
typedef struct absp_light_grid {
    /* The point with the lowest coordinates.
     * Range: finite. */
    float origin[3];
    /* The distance between neighbours along each axis.
     * Range: each is finite, and above 0. */
    float spacing[3];
    /* How many points there are along each axis.
     * Range: each is at least 1, and their product is less than 2^32. */
    uint32_t counts[3];
} absp_light_grid;
static_assert(sizeof(absp_light_grid) == 36, "size");
static_assert(offsetof(absp_light_grid, origin) == 0, "offset");
static_assert(offsetof(absp_light_grid, spacing) == 12, "offset");
static_assert(offsetof(absp_light_grid, counts) == 24, "offset");

/* The light of one style at one point of the grid, as an ambient cube. */
typedef struct absp_light_probe {
    /* The number of its point: `x + counts[0] * (y + counts[1] * z)`.
     * Range: less than the number of points, and not less than that of the probe before. */
    uint32_t point;
    /* The style's number. 0 is the steady light, and any other adds to that.
     * Range: 0 in the first probe of a point. In a later one, more than that of the probe before, and at most 255. */
    uint32_t style;
    /* An RGB9E5 for a surface that faces each of +x, +y, +z, -x, -y and -z.
     * Range: anything. */
    uint32_t light[6];
} absp_light_probe;
static_assert(sizeof(absp_light_probe) == 32, "size");
static_assert(offsetof(absp_light_probe, point) == 0, "offset");
static_assert(offsetof(absp_light_probe, style) == 4, "offset");
static_assert(offsetof(absp_light_probe, light) == 8, "offset");

/* The light vertices for the back of a two-sided triangle, where that has light of its own. */
typedef struct absp_light_back {
    /* The triangle.
     * Range: the index of a triangle, and more than that of the back before. */
    uint32_t triangle;
    /* Its corners, in the order of the front's.
     * Range: each is the index of a light vertex. */
    uint32_t corners[3];
} absp_light_back;
static_assert(sizeof(absp_light_back) == 16, "size");
static_assert(offsetof(absp_light_back, triangle) == 0, "offset");
static_assert(offsetof(absp_light_back, corners) == 4, "offset");

#endif

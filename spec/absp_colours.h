/* The data of the extension absp.colours, version 1, for C11 and C++11. Generated from the record declarations. Do not edit.
 *
 * The structs match the file on a little-endian host with IEEE floats. A lump may start at any
 * offset, so copy records out with memcpy. Nothing here validates: absp-extensions.md has the rules. */
#ifndef ABSP_COLOURS_H
#define ABSP_COLOURS_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define ABSP_COLOURS_VERSION 1

/* Indices into the directory. */
enum absp_colours_lump {
    ABSP_COLOURS_LUMP_COLOURS = 0,
};

/* The place of one lump in the file. */
typedef struct absp_colours_dir_entry {
    /* Bytes from the start of the file to the lump.
     * Range: the size of the header, or more; anything when the lump is empty. */
    int32_t offset;
    /* Bytes in the whole lump.
     * Range: a multiple of the record size, and of 4, that ends the lump inside the file. */
    int32_t length;
} absp_colours_dir_entry;
static_assert(sizeof(absp_colours_dir_entry) == 8, "size");
static_assert(offsetof(absp_colours_dir_entry, offset) == 0, "offset");
static_assert(offsetof(absp_colours_dir_entry, length) == 4, "offset");

/* The start of the extension's data. Offsets in its directory count from here. */
typedef struct absp_colours_header {
    /* Marks the data as this extension's.
     * Range: the bytes `ACOL`. */
    uint8_t magic[4];
    /* The version of the extension.
     * Range: 1. */
    int32_t version;
    /* Where each lump is, in the order of their numbers.
     * Range: no lump overlaps another, or the header. */
    absp_colours_dir_entry directory[1];
} absp_colours_header;
static_assert(sizeof(absp_colours_header) == 16, "size");
static_assert(offsetof(absp_colours_header, magic) == 0, "offset");
static_assert(offsetof(absp_colours_header, version) == 4, "offset");
static_assert(offsetof(absp_colours_header, directory) == 8, "offset");

/* The colour of the vertex that has the same number. It multiplies the material's colour and alpha. */
typedef struct absp_colours_colour {
    /* Red, green, blue and alpha, all linear. 65535 stands for 1.
     * Range: anything. */
    uint16_t rgba[4];
} absp_colours_colour;
static_assert(sizeof(absp_colours_colour) == 8, "size");
static_assert(offsetof(absp_colours_colour, rgba) == 0, "offset");

#endif

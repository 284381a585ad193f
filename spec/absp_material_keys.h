/* The data of the extension absp.material_keys, version 1, for C11 and C++11. Generated from the record declarations. Do not edit.
 *
 * The structs match the file on a little-endian host with IEEE floats. A lump may start at any
 * offset, so copy records out with memcpy. Nothing here validates: absp-extensions.md has the rules. */
#ifndef ABSP_MATERIAL_KEYS_H
#define ABSP_MATERIAL_KEYS_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define ABSP_MATERIAL_KEYS_VERSION 1

/* Indices into the directory. */
enum absp_material_keys_lump {
    ABSP_MATERIAL_KEYS_LUMP_KEYS = 0,
    ABSP_MATERIAL_KEYS_LUMP_PAIRS = 1,
    ABSP_MATERIAL_KEYS_LUMP_BYTES = 2,
};

/* The place of one lump in the file. */
typedef struct absp_material_keys_dir_entry {
    /* Bytes from the start of the file to the lump.
     * Range: the size of the header, or more; anything when the lump is empty. */
    int32_t offset;
    /* Bytes in the whole lump.
     * Range: a multiple of the record size, and of 4, that ends the lump inside the file. */
    int32_t length;
} absp_material_keys_dir_entry;
static_assert(sizeof(absp_material_keys_dir_entry) == 8, "size");
static_assert(offsetof(absp_material_keys_dir_entry, offset) == 0, "offset");
static_assert(offsetof(absp_material_keys_dir_entry, length) == 4, "offset");

/* The start of the extension's data. Offsets in its directory count from here. */
typedef struct absp_material_keys_header {
    /* Marks the data as this extension's.
     * Range: the bytes `AKEY`. */
    uint8_t magic[4];
    /* The version of the extension.
     * Range: 1. */
    int32_t version;
    /* Where each lump is, in the order of their numbers.
     * Range: no lump overlaps another, or the header. */
    absp_material_keys_dir_entry directory[3];
} absp_material_keys_header;
static_assert(sizeof(absp_material_keys_header) == 32, "size");
static_assert(offsetof(absp_material_keys_header, magic) == 0, "offset");
static_assert(offsetof(absp_material_keys_header, version) == 4, "offset");
static_assert(offsetof(absp_material_keys_header, directory) == 8, "offset");

/* A run of records in another lump. */
typedef struct absp_material_keys_span {
    /* The number of the first record.
     * Range: not before the end of the previous span into the same lump. */
    uint32_t start;
    /* How many records there are.
     * Range: `start + count` is at most the number of records in the lump. */
    uint32_t count;
} absp_material_keys_span;
static_assert(sizeof(absp_material_keys_span) == 8, "size");
static_assert(offsetof(absp_material_keys_span, start) == 0, "offset");
static_assert(offsetof(absp_material_keys_span, count) == 4, "offset");

/* The keys of the material that has the same number. */
typedef struct absp_material_keys_keys {
    /* Its keys and values, in the order of the source. A key may come more than once.
     * Range: a span of the extension's pairs. */
    absp_material_keys_span pairs;
} absp_material_keys_keys;
static_assert(sizeof(absp_material_keys_keys) == 8, "size");
static_assert(offsetof(absp_material_keys_keys, pairs) == 0, "offset");

/* A string, or other data of any length, in the lump of bytes. */
typedef struct absp_material_keys_blob {
    /* Bytes from the start of that lump.
     * Range: a multiple of 4, and not before the end of the previous blob. */
    uint32_t start;
    /* How many bytes it has. No NUL ends it, and it may hold any.
     * Range: `start + length` is at most the length of the lump. */
    uint32_t length;
} absp_material_keys_blob;
static_assert(sizeof(absp_material_keys_blob) == 8, "size");
static_assert(offsetof(absp_material_keys_blob, start) == 0, "offset");
static_assert(offsetof(absp_material_keys_blob, length) == 4, "offset");

/* A key of an entity, and its value. */
typedef struct absp_material_keys_pair {
    /* The key.
     * Range: any bytes, in no stated encoding. */
    absp_material_keys_blob key;
    /* The value.
     * Range: any bytes, in no stated encoding. */
    absp_material_keys_blob value;
} absp_material_keys_pair;
static_assert(sizeof(absp_material_keys_pair) == 16, "size");
static_assert(offsetof(absp_material_keys_pair, key) == 0, "offset");
static_assert(offsetof(absp_material_keys_pair, value) == 8, "offset");

#endif

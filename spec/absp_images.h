/* The data of the extension absp.images, version 1, for C11 and C++11. Generated from the record declarations. Do not edit.
 *
 * The structs match the file on a little-endian host with IEEE floats. A lump may start at any
 * offset, so copy records out with memcpy. Nothing here validates: absp-extensions.md has the rules. */
#ifndef ABSP_IMAGES_H
#define ABSP_IMAGES_H

#include <assert.h>
#include <stddef.h>
#include <stdint.h>

#define ABSP_IMAGES_VERSION 1

/* Indices into the directory. */
enum absp_images_lump {
    ABSP_IMAGES_LUMP_IMAGES = 0,
    ABSP_IMAGES_LUMP_LOOKS = 1,
    ABSP_IMAGES_LUMP_BYTES = 2,
};

/* The place of one lump in the file. */
typedef struct absp_images_dir_entry {
    /* Bytes from the start of the file to the lump.
     * Range: the size of the header, or more; anything when the lump is empty. */
    int32_t offset;
    /* Bytes in the whole lump.
     * Range: a multiple of the record size, and of 4, that ends the lump inside the file. */
    int32_t length;
} absp_images_dir_entry;
static_assert(sizeof(absp_images_dir_entry) == 8, "size");
static_assert(offsetof(absp_images_dir_entry, offset) == 0, "offset");
static_assert(offsetof(absp_images_dir_entry, length) == 4, "offset");

/* The start of the extension's data. Offsets in its directory count from here. */
typedef struct absp_images_header {
    /* Marks the data as this extension's.
     * Range: the bytes `AIMG`. */
    uint8_t magic[4];
    /* The version of the extension.
     * Range: 1. */
    int32_t version;
    /* Where each lump is, in the order of their numbers.
     * Range: no lump overlaps another, or the header. */
    absp_images_dir_entry directory[3];
} absp_images_header;
static_assert(sizeof(absp_images_header) == 32, "size");
static_assert(offsetof(absp_images_header, magic) == 0, "offset");
static_assert(offsetof(absp_images_header, version) == 4, "offset");
static_assert(offsetof(absp_images_header, directory) == 8, "offset");

/* A string, or other data of any length, in the lump of bytes. */
typedef struct absp_images_blob {
    /* Bytes from the start of that lump.
     * Range: a multiple of 4, and not before the end of the previous blob. */
    uint32_t start;
    /* How many bytes it has. No NUL ends it, and it may hold any.
     * Range: `start + length` is at most the length of the lump. */
    uint32_t length;
} absp_images_blob;
static_assert(sizeof(absp_images_blob) == 8, "size");
static_assert(offsetof(absp_images_blob, start) == 0, "offset");
static_assert(offsetof(absp_images_blob, length) == 4, "offset");

/* An image file that the level holds, or only names. */
typedef struct absp_images_image {
    /* For a loose file that was found, its path from the folder that it was under, with `/` between folders. For any other, its name in the source.
     * Range: any bytes, in no stated encoding. It may be empty, and need not be unique. */
    absp_images_blob name;
    /* The whole file. It is empty if the image is only named.
     * Range: any bytes. */
    absp_images_blob data;
    /* The kind of file, as the usual ending of its name, with NULs after it.
     * Range: anything. The compiler writes `png`, `jpg`, `tga`, `bmp`, `webp`, `gif`, `dds` or `ktx2`, or all NUL if there is no data or its kind is not known. */
    uint8_t format[4];
    /* The width and the height in pixels that the file claims, or 0 if that is not known.
     * Range: anything. */
    uint32_t size[2];
} absp_images_image;
static_assert(sizeof(absp_images_image) == 28, "size");
static_assert(offsetof(absp_images_image, name) == 0, "offset");
static_assert(offsetof(absp_images_image, data) == 8, "offset");
static_assert(offsetof(absp_images_image, format) == 16, "offset");
static_assert(offsetof(absp_images_image, size) == 20, "offset");

/* How an image is sampled. */
typedef struct absp_images_sampler {
    uint32_t bits;
} absp_images_sampler;
static_assert(sizeof(absp_images_sampler) == 4, "size");
/* What lies past its left and right edges.
 * Range: 0 repeats it, 1 clamps to the edge, and 2 mirrors it. 3 is read as 0. */
#define ABSP_IMAGES_SAMPLER_WRAP_U(record) (((record).bits >> 0) & 0x3u)
/* What lies past its top and bottom edges.
 * Range: as `wrap_u`. */
#define ABSP_IMAGES_SAMPLER_WRAP_V(record) (((record).bits >> 2) & 0x3u)
/* Its pixels are to stay sharp when it is magnified.
 * Range: 0 or 1. */
#define ABSP_IMAGES_SAMPLER_NEAREST(record) (((record).bits >> 4) & 0x1u)
/* No meaning yet. A reader keeps them, and may ignore any that they are given.
 * Range: 0 in new records; anything on reading. */
#define ABSP_IMAGES_SAMPLER_RESERVED(record) (((record).bits >> 5) & 0x7ffffffu)

/* An image, as one material uses it. It is laid on by the vertices' own texture coordinates. */
typedef struct absp_images_texture {
    /* Its image.
     * Range: the index of an image, or -1 for none. */
    int32_t image;
    /* How that is sampled.
     * Range: anything. */
    absp_images_sampler sampler;
} absp_images_texture;
static_assert(sizeof(absp_images_texture) == 8, "size");
static_assert(offsetof(absp_images_texture, image) == 0, "offset");
static_assert(offsetof(absp_images_texture, sampler) == 4, "offset");

/* The numbers of a material, as in glTF. All are linear. */
typedef struct absp_images_factors {
    /* Red, green and blue of the light that it gives off. 1 is as bright as white under a light of 1.
     * Range: finite, and 0 or more. */
    float emission[3];
    /* How far its normals lean: this multiplies their x and y.
     * Range: finite. */
    float normal;
    /* Its metalness.
     * Range: 0 to 1. */
    float metallic;
    /* Its roughness.
     * Range: 0 to 1. */
    float roughness;
} absp_images_factors;
static_assert(sizeof(absp_images_factors) == 24, "size");
static_assert(offsetof(absp_images_factors, emission) == 0, "offset");
static_assert(offsetof(absp_images_factors, normal) == 12, "offset");
static_assert(offsetof(absp_images_factors, metallic) == 16, "offset");
static_assert(offsetof(absp_images_factors, roughness) == 20, "offset");

/* The flags of a look. */
typedef struct absp_images_look_flags {
    uint32_t bits;
} absp_images_look_flags;
static_assert(sizeof(absp_images_look_flags) == 4, "size");
/* Its emission is the least that it shows, as with Quake's full-bright colours. Otherwise emission is added to the lit colour.
 * Range: 0 or 1. */
#define ABSP_IMAGES_LOOK_FLAGS_FULL_BRIGHT(record) (((record).bits >> 0) & 0x1u)
/* No meaning yet. A reader keeps them, and may ignore any that they are given.
 * Range: 0 in new records; anything on reading. */
#define ABSP_IMAGES_LOOK_FLAGS_RESERVED(record) (((record).bits >> 1) & 0x7fffffffu)

/* The images and the factors of the material that has the same number. */
typedef struct absp_images_look {
    /* Its colour in sRGB, and its alpha, which is not premultiplied. The material's `diffuse` multiplies it.
     * Range: any texture. */
    absp_images_texture base;
    /* The light that it gives off, in sRGB.
     * Range: any texture. */
    absp_images_texture emission;
    /* Its normals in tangent space, as glTF has them: red is to the right in the image, green is up, and blue is out of the surface.
     * Range: any texture. */
    absp_images_texture normal;
    /* Its roughness in green and its metalness in blue, both linear.
     * Range: any texture. */
    absp_images_texture metallic_roughness;
    /* What multiplies the last three, or stands in for one that it lacks.
     * Range: any factors. */
    absp_images_factors factors;
    /* A cut-out is drawn where the alpha of `base`, times that of the vertex colour, is this or more. The alpha of `diffuse` does not count.
     * Range: finite, and 0 or more. It means nothing unless the material is a cut-out. */
    float cutoff;
    /* How it is drawn.
     * Range: anything. */
    absp_images_look_flags flags;
} absp_images_look;
static_assert(sizeof(absp_images_look) == 64, "size");
static_assert(offsetof(absp_images_look, base) == 0, "offset");
static_assert(offsetof(absp_images_look, emission) == 8, "offset");
static_assert(offsetof(absp_images_look, normal) == 16, "offset");
static_assert(offsetof(absp_images_look, metallic_roughness) == 24, "offset");
static_assert(offsetof(absp_images_look, factors) == 32, "offset");
static_assert(offsetof(absp_images_look, cutoff) == 56, "offset");
static_assert(offsetof(absp_images_look, flags) == 60, "offset");

#endif

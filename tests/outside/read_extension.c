/* Reads the data of a valid extension through its header in spec/, and prints every field as JSON.
 * Build it with one of -Dabsp_images_wanted, -Dabsp_colours_wanted, -Dabsp_light_wanted and -Dabsp_material_keys_wanted. */
#if defined absp_images_wanted
#include "../../spec/absp_images.h"
#define FORMAT absp_images
#define MACRO(name) ABSP_IMAGES_##name
#elif defined absp_colours_wanted
#include "../../spec/absp_colours.h"
#define FORMAT absp_colours
#define MACRO(name) ABSP_COLOURS_##name
#elif defined absp_light_wanted
#include "../../spec/absp_light.h"
#define FORMAT absp_light
#define MACRO(name) ABSP_LIGHT_##name
#else
#include "../../spec/absp_material_keys.h"
#define FORMAT absp_material_keys
#define MACRO(name) ABSP_MATERIAL_KEYS_##name
#endif
#include "printers.h"

PRINTER(dir_entry, ONE(offset, integer); ONE(length, integer))
PRINTER(header, MANY(magic, integer); ONE(version, integer); MANY(directory, dir_entry))

#if defined absp_images_wanted
PRINTER(blob, ONE(start, integer); ONE(length, integer))
PRINTER(image, ONE(name, blob); ONE(data, blob); MANY(format, integer); MANY(size, integer))
PRINTER(sampler,
        BITS(wrap_u, SAMPLER_WRAP_U); BITS(wrap_v, SAMPLER_WRAP_V); FLAG(nearest, SAMPLER_NEAREST);
        BITS(reserved, SAMPLER_RESERVED))
PRINTER(texture, ONE(image, integer); ONE(sampler, sampler))
PRINTER(factors, MANY(emission, real); ONE(normal, real); ONE(metallic, real); ONE(roughness, real))
PRINTER(look_flags, FLAG(full_bright, LOOK_FLAGS_FULL_BRIGHT); BITS(reserved, LOOK_FLAGS_RESERVED))
PRINTER(look,
        ONE(base, texture); ONE(emission, texture); ONE(normal, texture); ONE(metallic_roughness, texture);
        ONE(factors, factors); ONE(cutoff, real); ONE(flags, look_flags))

static void lumps(FILE *file, absp_images_header header) {
    LUMP("images", ABSP_IMAGES_LUMP_IMAGES, absp_images_image, image);
    LUMP("looks", ABSP_IMAGES_LUMP_LOOKS, absp_images_look, look);
    LUMP("bytes", ABSP_IMAGES_LUMP_BYTES, uint8_t, integer);
}
#elif defined absp_colours_wanted
PRINTER(colour, MANY(rgba, integer))

static void lumps(FILE *file, absp_colours_header header) {
    LUMP("colours", ABSP_COLOURS_LUMP_COLOURS, absp_colours_colour, colour);
}
#elif defined absp_light_wanted
PRINTER(span, ONE(start, integer); ONE(count, integer))
PRINTER(blob, ONE(start, integer); ONE(length, integer))
PRINTER(light_vertex, ONE(vertex, integer); ONE(chart, integer); MANY(uv, real))
PRINTER(triangle, MANY(corners, integer))
PRINTER(back, ONE(triangle, integer); MANY(corners, integer))
PRINTER(chart, ONE(page, integer); MANY(corner, integer); MANY(size, integer); ONE(layers, span))
PRINTER(page, MANY(size, integer); ONE(texels, blob))
PRINTER(layer, ONE(style, integer); MANY(corner, integer); MANY(size, integer); ONE(texels, blob))
PRINTER(style, ONE(number, integer); ONE(pattern, blob))
PRINTER(grid, MANY(origin, real); MANY(spacing, real); MANY(counts, integer))
PRINTER(probe, ONE(point, integer); ONE(style, integer); MANY(light, integer))

static void lumps(FILE *file, absp_light_header header) {
    LUMP("light_vertices", ABSP_LIGHT_LUMP_LIGHT_VERTICES, absp_light_light_vertex, light_vertex);
    LUMP("triangles", ABSP_LIGHT_LUMP_TRIANGLES, absp_light_triangle, triangle);
    LUMP("charts", ABSP_LIGHT_LUMP_CHARTS, absp_light_chart, chart);
    LUMP("pages", ABSP_LIGHT_LUMP_PAGES, absp_light_page, page);
    LUMP("layers", ABSP_LIGHT_LUMP_LAYERS, absp_light_layer, layer);
    LUMP("styles", ABSP_LIGHT_LUMP_STYLES, absp_light_style, style);
    LUMP("grids", ABSP_LIGHT_LUMP_GRIDS, absp_light_grid, grid);
    LUMP("probes", ABSP_LIGHT_LUMP_PROBES, absp_light_probe, probe);
    LUMP("backs", ABSP_LIGHT_LUMP_BACKS, absp_light_back, back);
    LUMP("bytes", ABSP_LIGHT_LUMP_BYTES, uint8_t, integer);
}
#else
PRINTER(span, ONE(start, integer); ONE(count, integer))
PRINTER(blob, ONE(start, integer); ONE(length, integer))
PRINTER(keys, ONE(pairs, span))
PRINTER(pair, ONE(key, blob); ONE(value, blob))

static void lumps(FILE *file, absp_material_keys_header header) {
    LUMP("keys", ABSP_MATERIAL_KEYS_LUMP_KEYS, absp_material_keys_keys, keys);
    LUMP("pairs", ABSP_MATERIAL_KEYS_LUMP_PAIRS, absp_material_keys_pair, pair);
    LUMP("bytes", ABSP_MATERIAL_KEYS_LUMP_BYTES, uint8_t, integer);
}
#endif

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) return 1;
    TYPE(FORMAT, header) start;
    read_at(file, 0, &start, sizeof start);
    printf("{\"header\":");
    header(start);
    lumps(file, start);
    printf("}\n");
    return start.version != MACRO(VERSION);
}

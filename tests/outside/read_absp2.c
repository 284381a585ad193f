/* Reads a valid file through spec/absp2.h, and prints every field as JSON. */
#include "../../spec/absp2.h"

#define FORMAT absp2
#define MACRO(name) ABSP2_##name
#include "printers.h"

static void wide(double value) {
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    printf("\"%llu\"", (unsigned long long)bits);
}

PRINTER(dir_entry, ONE(offset, integer); ONE(length, integer))
PRINTER(header, MANY(magic, integer); ONE(version, integer); MANY(directory, dir_entry))
PRINTER(span, ONE(start, integer); ONE(count, integer))
PRINTER(blob, ONE(start, integer); ONE(length, integer))
PRINTER(bounds, MANY(min, real); MANY(max, real))
PRINTER(content_flags,
        FLAG(solid, CONTENT_FLAGS_SOLID); FLAG(window, CONTENT_FLAGS_WINDOW);
        FLAG(clip, CONTENT_FLAGS_CLIP); FLAG(sky, CONTENT_FLAGS_SKY);
        FLAG(water, CONTENT_FLAGS_WATER); FLAG(slime, CONTENT_FLAGS_SLIME);
        FLAG(lava, CONTENT_FLAGS_LAVA); FLAG(ladder, CONTENT_FLAGS_LADDER);
        FLAG(trigger, CONTENT_FLAGS_TRIGGER); BITS(reserved, CONTENT_FLAGS_RESERVED);
        BITS(game, CONTENT_FLAGS_GAME))
PRINTER(node, ONE(plane, integer); ONE(distance, real); MANY(children, integer); ONE(contents, content_flags))
PRINTER(leaf, ONE(contents, content_flags); ONE(cluster, integer))
PRINTER(polygon, ONE(triangles, span); ONE(material, integer); ONE(sheet, content_flags))
PRINTER(material_flags,
        FLAG(cut_out, MATERIAL_FLAGS_CUT_OUT); FLAG(blended, MATERIAL_FLAGS_BLENDED);
        FLAG(two_sided, MATERIAL_FLAGS_TWO_SIDED); FLAG(sky, MATERIAL_FLAGS_SKY);
        BITS(reserved, MATERIAL_FLAGS_RESERVED))
PRINTER(material,
        ONE(name, blob); ONE(image, blob); MANY(diffuse, integer); MANY(ambient, integer);
        MANY(specular, integer); ONE(flags, material_flags))
PRINTER(plane, MANY(normal, wide); ONE(distance, wide))
PRINTER(vertex, MANY(position, real); MANY(normal, real); MANY(uv, real))
PRINTER(triangle, MANY(corners, integer))
PRINTER(bvh_node,
        MANY(min_x, real); MANY(min_y, real); MANY(min_z, real);
        MANY(max_x, real); MANY(max_y, real); MANY(max_z, real); MANY(children, integer))
PRINTER(model,
        ONE(root, integer); ONE(polygons, span); ONE(faces, integer); ONE(sheets, integer);
        ONE(bounds, bounds); MANY(origin, real))
PRINTER(entity, ONE(pairs, span); ONE(model, integer))
PRINTER(pair, ONE(key, blob); ONE(value, blob))
PRINTER(cluster, ONE(bounds, bounds); ONE(polygons, span); ONE(visible, blob))
PRINTER(extension, ONE(name, blob); ONE(data, blob))
PRINTER(settings_flags,
        FLAG(y_up, SETTINGS_FLAGS_Y_UP); FLAG(sealed, SETTINGS_FLAGS_SEALED);
        BITS(reserved, SETTINGS_FLAGS_RESERVED))
PRINTER(settings, ONE(flags, settings_flags); ONE(cluster_root, integer))

static void lumps(FILE *file, absp2_header header) {
    LUMP("nodes", ABSP2_LUMP_NODES, absp2_node, node);
    LUMP("leaves", ABSP2_LUMP_LEAVES, absp2_leaf, leaf);
    LUMP("polygons", ABSP2_LUMP_POLYGONS, absp2_polygon, polygon);
    LUMP("materials", ABSP2_LUMP_MATERIALS, absp2_material, material);
    LUMP("planes", ABSP2_LUMP_PLANES, absp2_plane, plane);
    LUMP("vertices", ABSP2_LUMP_VERTICES, absp2_vertex, vertex);
    LUMP("triangles", ABSP2_LUMP_TRIANGLES, absp2_triangle, triangle);
    LUMP("bvh", ABSP2_LUMP_BVH, absp2_bvh_node, bvh_node);
    LUMP("models", ABSP2_LUMP_MODELS, absp2_model, model);
    LUMP("entities", ABSP2_LUMP_ENTITIES, absp2_entity, entity);
    LUMP("pairs", ABSP2_LUMP_PAIRS, absp2_pair, pair);
    LUMP("clusters", ABSP2_LUMP_CLUSTERS, absp2_cluster, cluster);
    LUMP("cluster_polygons", ABSP2_LUMP_CLUSTER_POLYGONS, uint32_t, integer);
    LUMP("extensions", ABSP2_LUMP_EXTENSIONS, absp2_extension, extension);
    LUMP("settings", ABSP2_LUMP_SETTINGS, absp2_settings, settings);
    LUMP("bytes", ABSP2_LUMP_BYTES, uint8_t, integer);
}

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) return 1;
    absp2_header start;
    read_at(file, 0, &start, sizeof start);
    printf("{\"header\":");
    header(start);
    lumps(file, start);
    printf("}\n");
    return start.version != ABSP2_VERSION;
}

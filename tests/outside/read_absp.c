/* Reads a valid file through spec/absp.h, and prints every field as JSON. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "../../spec/absp.h"

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define LIST(record, field, print)                          \
    printf("\"" #field "\":[");                             \
    for (size_t i = 0; i < COUNT((record).field); i++) {    \
        if (i) printf(",");                                 \
        print((record).field[i]);                           \
    }                                                       \
    printf("]")
#define LUMP(name, index, type, print)                                                   \
    printf(",\"" name "\":[");                                                           \
    for (size_t at = 0; at < (size_t)header.directory[index].length; at += sizeof(type)) { \
        type record;                                                                     \
        read_at(file, header.directory[index].offset + at, &record, sizeof record);      \
        printf(at ? ",{" : "{");                                                         \
        print(record);                                                                   \
        printf("}");                                                                     \
    }                                                                                    \
    printf("]")

static void read_at(FILE *file, size_t offset, void *record, size_t size) {
    if (fseek(file, (long)offset, SEEK_SET) || fread(record, size, 1, file) != 1) exit(1);
}

static void integer(long value) { printf("%ld", value); }

static void real(float value) {
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    printf("%lld", isnan(value) ? -1LL : (long long)bits);
}

static void entry(absp_dir_entry e) { printf("{\"offset\":%d,\"length\":%d}", e.offset, e.length); }

static void node(absp_node n) {
    printf("\"splitter\":%d,", n.splitter);
    LIST(n, children, integer);
}

static void leaf(absp_leaf l) {
    printf("\"solid\":%s,\"reserved\":%u", ABSP_LEAF_SOLID(l) ? "true" : "false", ABSP_LEAF_RESERVED(l));
}

static void vertex(absp_vertex v) {
    printf("{"); LIST(v, position, real);
    printf(","); LIST(v, normal, real);
    printf(","); LIST(v, uv, real);
    printf("}");
}

static void polygon(absp_polygon p) {
    LIST(p, vertices, vertex);
    printf(","); LIST(p, indices, integer);
    printf(",\"vertex_count\":%d,\"index_count\":%d,\"material\":%d", p.vertex_count, p.index_count, p.material);
}

static void material(absp_material m) {
    LIST(m, diffuse, integer);
    printf(","); LIST(m, ambient, integer);
    printf(","); LIST(m, specular, integer);
    printf(","); LIST(m, texture_name, integer);
}

int main(int count, char **arguments) {
    FILE *file = count == 2 ? fopen(arguments[1], "rb") : NULL;
    if (!file) return 1;
    absp_header header;
    read_at(file, 0, &header, sizeof header);
    printf("{\"header\":{\"version\":%d,", header.version);
    LIST(header, magic, integer);
    printf(","); LIST(header, directory, entry);
    printf("}");
    LUMP("nodes", ABSP_LUMP_NODES, absp_node, node);
    LUMP("leaves", ABSP_LUMP_LEAVES, absp_leaf, leaf);
    LUMP("polygons", ABSP_LUMP_POLYGONS, absp_polygon, polygon);
    LUMP("materials", ABSP_LUMP_MATERIALS, absp_material, material);
    printf("}\n");
    return header.version != ABSP_VERSION;
}

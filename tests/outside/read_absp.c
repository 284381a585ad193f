/* Reads a valid file through spec/absp.h, and prints every field as JSON. */
#include "../../spec/absp.h"
#include "print_fields.h"

static void entry(absp_dir_entry e) { printf("{\"offset\":%d,\"length\":%d}", e.offset, e.length); }

static void node(absp_node n) {
    printf("{\"splitter\":%d,", n.splitter);
    LIST(n, children, integer);
    printf("}");
}

static void leaf(absp_leaf l) {
    printf("{\"solid\":%s,\"reserved\":%u}", ABSP_LEAF_SOLID(l) ? "true" : "false", ABSP_LEAF_RESERVED(l));
}

static void vertex(absp_vertex v) {
    printf("{"); LIST(v, position, real);
    printf(","); LIST(v, normal, real);
    printf(","); LIST(v, uv, real);
    printf("}");
}

static void polygon(absp_polygon p) {
    printf("{"); LIST(p, vertices, vertex);
    printf(","); LIST(p, indices, integer);
    printf(",\"vertex_count\":%d,\"index_count\":%d,\"material\":%d}", p.vertex_count, p.index_count, p.material);
}

static void material(absp_material m) {
    printf("{"); LIST(m, diffuse, integer);
    printf(","); LIST(m, ambient, integer);
    printf(","); LIST(m, specular, integer);
    printf(","); LIST(m, texture_name, integer);
    printf("}");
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

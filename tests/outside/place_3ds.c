/* Prints the corners of each triangle of a 3DS file, as lib3ds 1.3 places them at frame 0. */
#include <lib3ds/file.h>
#include <lib3ds/matrix.h>
#include <lib3ds/mesh.h>
#include <lib3ds/node.h>
#include <lib3ds/vector.h>
#include <stdio.h>

static void print_mesh(Lib3dsMesh *mesh, Lib3dsMatrix placement) {
    for (unsigned face = 0; face < mesh->faces; face++) {
        for (int corner = 0; corner < 3; corner++) {
            Lib3dsVector point;
            lib3ds_vector_transform(point, placement, mesh->pointL[mesh->faceL[face].points[corner]].pos);
            printf("%.9g %.9g %.9g\n", point[0], point[1], point[2]);
        }
    }
}

static void print_nodes(Lib3dsFile *file, Lib3dsNode *node) {
    for (; node; node = node->next) {
        Lib3dsMesh *mesh = lib3ds_file_mesh_by_name(file, node->name);
        if (mesh && node->type == LIB3DS_OBJECT_NODE) {
            Lib3dsMatrix placement, inverse;
            float *pivot = node->data.object.pivot;
            lib3ds_matrix_copy(placement, node->matrix);
            lib3ds_matrix_translate_xyz(placement, -pivot[0], -pivot[1], -pivot[2]);
            lib3ds_matrix_copy(inverse, mesh->matrix);
            lib3ds_matrix_inv(inverse);
            lib3ds_matrix_mult(placement, inverse);
            print_mesh(mesh, placement);
            mesh->user.i = 1;
        }
        print_nodes(file, node->childs);
    }
}

int main(int count, char **arguments) {
    Lib3dsFile *file = count == 2 ? lib3ds_file_load(arguments[1]) : NULL;
    if (!file) return 1;
    lib3ds_file_eval(file, 0);
    print_nodes(file, file->nodes);
    Lib3dsMatrix identity;
    lib3ds_matrix_identity(identity);
    for (Lib3dsMesh *mesh = file->meshes; mesh; mesh = mesh->next) {
        if (!mesh->user.i) print_mesh(mesh, identity);
    }
    return 0;
}

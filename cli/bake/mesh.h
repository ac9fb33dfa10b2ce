/* Mesh files, which only the command reads. */
#ifndef MYRIAD_CLI_BAKE_MESH_H
#define MYRIAD_CLI_BAKE_MESH_H

#include "base/buffer.h"
#include "myriad/scene.h"

/* The arrays of a myr_bake_def. */
typedef struct mesh {
  myr_buffer vertices, indices, materials;
} mesh;

/* mesh.c. `materials` is as for myr_bake_file_fn, or NULL. Free the mesh even if this fails. */
myr_status read_mesh(const char *path, const char *const *materials, mesh *m, myr_error *error);
void free_mesh(mesh *m);
void lend_mesh(const mesh *m, myr_bake_def *def);
myr_bake_file_fn bake_mesh_file;

/* import.c. It adds to the mesh, and may crash on a damaged file. Messages leave out the path. */
myr_status import_mesh(const char *path, const char *const *materials, mesh *m, myr_error *error);

#endif

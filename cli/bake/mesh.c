/* Reading a mesh in a process of its own, because Assimp crashes on some damaged files. */
#include "cli/bake/mesh.h"

#include "scene/files.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

/* What the child sends first. The arrays follow. */
typedef struct import_result {
  myr_error error;
  size_t sizes[3];
} import_result;

static _Noreturn void import_and_send(const char *path, const char *const *materials, int to) {
  mesh m = {myr_buffer_make(NULL), myr_buffer_make(NULL), myr_buffer_make(NULL)};
  const myr_buffer *arrays[] = {&m.vertices, &m.indices, &m.materials};
  import_result result = {0};
  bool is_read = import_mesh(path, materials, &m, &result.error) == MYR_OK;
  for (size_t i = 0; is_read && i < 3; i++)
    result.sizes[i] = arrays[i]->size;
  FILE *pipe = fdopen(to, "wb");
  if (!pipe)
    _exit(1);
  fwrite(&result, sizeof result, 1, pipe);
  for (size_t i = 0; i < 3; i++)
    if (result.sizes[i])
      fwrite(arrays[i]->bytes, 1, result.sizes[i], pipe);
  _exit(fflush(pipe) != 0);
}

static bool receive(int from, void *bytes, size_t size) {
  for (char *at = bytes; size;) {
    ssize_t count = read(from, at, size);
    if (count < 0 && errno == EINTR)
      continue;
    if (count <= 0)
      return false;
    at += count;
    size -= (size_t)count;
  }
  return true;
}

static myr_status receive_mesh(int from, mesh *m, myr_error *error) {
  myr_buffer *arrays[] = {&m->vertices, &m->indices, &m->materials};
  import_result result;
  bool is_whole = receive(from, &result, sizeof result);
  for (size_t i = 0; is_whole && i < 3; i++) {
    if (result.sizes[i] && !myr_buffer_extend(arrays[i], result.sizes[i]))
      return myr_fail_memory(error, "a mesh");
    is_whole = receive(from, arrays[i]->bytes, result.sizes[i]);
  }
  if (!is_whole)
    return myr_fail(error, MYR_INVALID, "Assimp crashed on this mesh, which is probably damaged");
  *error = result.error;
  return error->status;
}

static myr_status import_in_child(const char *path, const char *const *materials, mesh *m,
                                  myr_error *error) {
  int ends[2];
  if (pipe(ends) != 0)
    return myr_fail(error, MYR_SYSTEM_ERROR, "cannot start reading it: %s", strerror(errno));
  pid_t child = fork();
  if (!child) {
    close(ends[0]);
    import_and_send(path, materials, ends[1]);
  }
  int cause = errno;
  close(ends[1]);
  myr_status status =
      child < 0 ? myr_fail(error, MYR_SYSTEM_ERROR, "cannot start reading it: %s", strerror(cause))
                : receive_mesh(ends[0], m, error);
  close(ends[0]);
  while (child > 0 && waitpid(child, NULL, 0) < 0 && errno == EINTR)
    continue;
  return status;
}

static myr_status blame_mesh(const char *path, myr_status status, const myr_error *cause,
                             myr_error *error) {
  if (status == MYR_OK)
    return MYR_OK;
  return myr_restate(myr_fail_at(&(myr_source){.name = path}, 0, error, "%s", cause->message),
                     status, error);
}

myr_status read_mesh(const char *path, const char *const *materials, mesh *m, myr_error *error) {
  *m = (mesh){myr_buffer_make(NULL), myr_buffer_make(NULL), myr_buffer_make(NULL)};
  myr_error cause;
  myr_status status =
      myr_has_mesh_ending(path)
          ? import_in_child(path, materials, m, &cause)
          : myr_fail(&cause, MYR_INVALID, "a mesh's name must end in .obj, .gltf, .glb or .fbx");
  return blame_mesh(path, status, &cause, error);
}

void free_mesh(mesh *m) {
  myr_buffer_free(&m->vertices);
  myr_buffer_free(&m->indices);
  myr_buffer_free(&m->materials);
}

void lend_mesh(const mesh *m, myr_bake_def *def) {
  def->vertices = (const float *)(const void *)m->vertices.bytes;
  def->indices = (const uint32_t *)(const void *)m->indices.bytes;
  def->materials = (const uint8_t *)m->materials.bytes;
  def->vertex_count = (uint32_t)(m->vertices.size / (3 * sizeof(float)));
  def->triangle_count = (uint32_t)(m->indices.size / (3 * sizeof(uint32_t)));
}

myr_status bake_mesh_file(void *context, const char *path, const myr_bake_def *settings,
                          const char *const *materials, myr_level **level, myr_error *error) {
  (void)context;
  mesh m;
  myr_error cause;
  myr_bake_def def = *settings;
  *level = NULL;
  myr_status status = read_mesh(path, materials, &m, error);
  lend_mesh(&m, &def);
  if (status == MYR_OK)
    status = blame_mesh(path, myr_level_bake(&def, level, &cause), &cause, error);
  free_mesh(&m);
  return status;
}

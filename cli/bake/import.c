/* Reading a mesh with Assimp, into one list of triangles in the world's space. */
#include "base/error.h"
#include "base/text.h"
#include "cli/bake/mesh.h"

#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/material.h>
#include <assimp/postprocess.h>
#include <assimp/scene.h>
#include <errno.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

enum { MOST_VERTICES = 1 << 26, MOST_TRIANGLES = 1 << 26 };

/* What Assimp may open: the mesh, and the files of one other kind in or below its folder. */
typedef struct allowed_files {
  char mesh[PATH_MAX], folder[PATH_MAX];
  const char *ending; /* NULL for none */
  char refused[256];  /* the first that exists and is not among those */
} allowed_files;

static bool has_ending(const char *path, const char *ending) {
  const char *dot = strrchr(path, '.');
  return dot && myr_equal_in_any_case(dot, ending);
}

static bool is_allowed(const allowed_files *files, const char *real) {
  size_t length = strlen(files->folder);
  bool is_inside =
      strncmp(real, files->folder, length) == 0 && (real[length] == '/' || length == 1);
  return strcmp(real, files->mesh) == 0 ||
         (is_inside && files->ending && has_ending(real, files->ending));
}

static FILE *stream_of(struct aiFile *file) {
  return (FILE *)(void *)file->UserData;
}

static size_t read_items(struct aiFile *file, char *bytes, size_t size, size_t count) {
  return fread(bytes, size, count, stream_of(file));
}

static size_t tell_offset(struct aiFile *file) {
  return (size_t)ftell(stream_of(file));
}

static size_t tell_size(struct aiFile *file) {
  struct stat status;
  return fstat(fileno(stream_of(file)), &status) == 0 ? (size_t)status.st_size : 0;
}

static enum aiReturn seek_offset(struct aiFile *file, size_t offset, enum aiOrigin origin) {
  int from = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
  return fseek(stream_of(file), (long)offset, from) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

static struct aiFile *open_allowed(struct aiFileIO *io, const char *path, const char *mode) {
  allowed_files *files = (allowed_files *)(void *)io->UserData;
  char real[PATH_MAX];
  struct stat status;
  if (*mode != 'r' || !realpath(path, real) || stat(real, &status) != 0 || !S_ISREG(status.st_mode))
    return NULL;
  if (!is_allowed(files, real)) {
    if (!*files->refused)
      snprintf(files->refused, sizeof files->refused, "%s", path);
    return NULL;
  }
  struct aiFile *file = malloc(sizeof *file);
  FILE *stream = file ? fopen(real, "rb") : NULL;
  if (!stream) {
    free(file);
    return NULL;
  }
  *file = (struct aiFile){.ReadProc = read_items,
                          .TellProc = tell_offset,
                          .FileSizeProc = tell_size,
                          .SeekProc = seek_offset,
                          .UserData = (char *)stream};
  return file;
}

static void close_allowed(struct aiFileIO *io, struct aiFile *file) {
  (void)io;
  fclose(stream_of(file));
  free(file);
}

static myr_status allow_files(const char *path, allowed_files *files, myr_error *error) {
  char folder[PATH_MAX];
  struct stat status;
  const char *slash = strrchr(path, '/');
  snprintf(folder, sizeof folder, "%.*s.", slash ? (int)(slash - path) + 1 : 0, path);
  FILE *file = NULL;
  if (!realpath(path, files->mesh) || !realpath(folder, files->folder) ||
      stat(path, &status) != 0 || (S_ISREG(status.st_mode) && !(file = fopen(path, "rb"))))
    return myr_fail(error, MYR_SYSTEM_ERROR, "cannot read this file: %s", strerror(errno));
  if (!file)
    return myr_fail(error, MYR_SYSTEM_ERROR, "cannot read this: it is not a plain file");
  fclose(file);
  if (!status.st_size)
    return myr_fail(error, MYR_INVALID, "the file is empty");
  files->ending = has_ending(path, ".obj") ? ".mtl" : has_ending(path, ".fbx") ? NULL : ".bin";
  return MYR_OK;
}

typedef struct flattener {
  const struct aiScene *scene;
  const char *const *materials;
  mesh *out;
} flattener;

/* Ground and wall are not looked for, as artists call materials that for other reasons. */
static uint8_t material_of(const flattener *f, const struct aiMesh *part) {
  struct aiString name;
  if (!f->materials || part->mMaterialIndex >= f->scene->mNumMaterials ||
      aiGetMaterialString(f->scene->mMaterials[part->mMaterialIndex], AI_MATKEY_NAME, &name) !=
          aiReturn_SUCCESS)
    return MYR_GROUND;
  for (uint32_t i = MYR_WALL + 1; f->materials[i]; i++)
    if (strcmp(f->materials[i], name.data) == 0)
      return (uint8_t)i;
  return MYR_GROUND;
}

/* Three rows of four. It is worked out here so that Assimp's build cannot change the bits. */
typedef struct placement {
  double at[3][4];
} placement;

static placement place_child(const placement *parent, const struct aiMatrix4x4 *m) {
  const double own[4][4] = {{m->a1, m->a2, m->a3, m->a4},
                            {m->b1, m->b2, m->b3, m->b4},
                            {m->c1, m->c2, m->c3, m->c4},
                            {0, 0, 0, 1}};
  placement both = {0};
  for (int row = 0; row < 3; row++)
    for (int column = 0; column < 4; column++)
      for (int k = 0; k < 4; k++)
        both.at[row][column] += parent->at[row][k] * own[k][column];
  return both;
}

static bool is_mirrored(const placement *p) {
  double determinant = 0;
  for (int k = 0; k < 3; k++)
    determinant += p->at[0][k] * (p->at[1][(k + 1) % 3] * p->at[2][(k + 2) % 3] -
                                  p->at[1][(k + 2) % 3] * p->at[2][(k + 1) % 3]);
  return determinant < 0;
}

static bool is_two_sided(const flattener *f, const struct aiMesh *part) {
  int value = 0;
  if (part->mMaterialIndex < f->scene->mNumMaterials)
    aiGetMaterialIntegerArray(f->scene->mMaterials[part->mMaterialIndex], AI_MATKEY_TWOSIDED,
                              &value, NULL);
  return value != 0;
}

static void add_faces(const flattener *f, const struct aiMesh *part, uint32_t base,
                      bool is_turned) {
  uint8_t material = material_of(f, part);
  for (const struct aiFace *face = part->mFaces; face < part->mFaces + part->mNumFaces; face++) {
    if (face->mNumIndices != 3)
      continue;
    const uint32_t corners[] = {base + face->mIndices[0], base + face->mIndices[1 + is_turned],
                                base + face->mIndices[2 - is_turned]};
    myr_buffer_add(&f->out->indices, corners, sizeof corners);
    myr_buffer_add(&f->out->materials, &material, 1);
  }
}

/* Mirroring turns faces over. Where both sides are drawn, the artist cannot have seen whether that
 * was undone, so a mirrored part is given both. */
static bool add_part(const flattener *f, const struct aiMesh *part, const placement *p) {
  mesh *out = f->out;
  size_t first = out->vertices.size / (3 * sizeof(float));
  if (first + part->mNumVertices > MOST_VERTICES ||
      out->materials.size + part->mNumFaces > MOST_TRIANGLES)
    return false;
  for (uint32_t i = 0; i < part->mNumVertices; i++)
    for (int row = 0; row < 3; row++) {
      const struct aiVector3D v = part->mVertices[i];
      const double *by = p->at[row];
      float value = (float)(by[0] * v.x + by[1] * v.y + by[2] * v.z + by[3]);
      myr_buffer_add(&out->vertices, &value, sizeof value);
    }
  add_faces(f, part, (uint32_t)first, is_mirrored(p));
  if (is_mirrored(p) && is_two_sided(f, part))
    add_faces(f, part, (uint32_t)first, false);
  return !out->vertices.failed && !out->indices.failed && !out->materials.failed;
}

static bool add_node(const flattener *f, const struct aiNode *node, const placement *parent) {
  placement own = place_child(parent, &node->mTransformation);
  for (uint32_t i = 0; i < node->mNumMeshes; i++)
    if (!add_part(f, f->scene->mMeshes[node->mMeshes[i]], &own))
      return false;
  for (uint32_t i = 0; i < node->mNumChildren; i++)
    if (!add_node(f, node->mChildren[i], &own))
      return false;
  return true;
}

myr_status import_mesh(const char *path, const char *const *materials, mesh *m, myr_error *error) {
  allowed_files files = {0};
  MYR_TRY(allow_files(path, &files, error));
  struct aiFileIO io = {open_allowed, close_allowed, (char *)&files};
  /* The scale turns an FBX file's own units into metres. */
  unsigned steps = aiProcess_Triangulate | aiProcess_ValidateDataStructure |
                   (has_ending(path, ".fbx") ? aiProcess_GlobalScale : 0);
  const struct aiScene *scene = aiImportFileEx(path, steps, &io);
  if (!scene && *files.refused && !has_ending(files.refused, ".mtl"))
    return myr_fail(error, MYR_INVALID,
                    "it refers to '%s', and a mesh may refer only to .bin and .mtl files in or "
                    "below its own folder",
                    files.refused);
  if (!scene)
    return myr_fail(error, MYR_INVALID, "this mesh is empty or damaged. Assimp says: %s",
                    aiGetErrorString());
  const placement in_place = {{{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 1, 0}}};
  bool fits =
      !scene->mRootNode || add_node(&(flattener){scene, materials, m}, scene->mRootNode, &in_place);
  aiReleaseImport(scene);
  return fits ? MYR_OK
              : myr_fail(error, MYR_INVALID, "the mesh has too many triangles or vertices to hold");
}

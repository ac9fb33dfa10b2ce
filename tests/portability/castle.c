#include "castle.h"

#include "files.h"

#include <stdio.h>
#include <stdlib.h>

enum { MOST_VERTICES = 8192, MOST_TRIANGLES = 16384 };

static float vertices[MOST_VERTICES][3];
static uint32_t indices[MOST_TRIANGLES][3];

static void add_vertex(myr_bake_def *def, char *text) {
  for (uint32_t axis = 0; axis < 3; axis++)
    vertices[def->vertex_count][axis] = strtof(text, &text);
  def->vertex_count++;
}

/* It has four corners, which are counted back from the last vertex. */
static void add_face(myr_bake_def *def, char *text) {
  uint32_t corners[4];
  for (uint32_t i = 0; i < 4; i++)
    corners[i] = def->vertex_count + (uint32_t)strtol(text, &text, 10);
  for (uint32_t half = 0; half < 2; half++, def->triangle_count++)
    for (uint32_t i = 0; i < 3; i++)
      indices[def->triangle_count][i] = corners[i ? i + half : 0];
}

myr_status bake_castle(void *context, const char *path, const myr_bake_def *settings,
                       const char *const *materials, myr_level **level, myr_error *error) {
  (void)context, (void)materials;
  myr_bake_def def = *settings;
  FILE *file = fopen(path, "r");
  char line[128];
  if (!file)
    give_up(path, "it cannot be read");
  while (fgets(line, sizeof line, file)) {
    if (def.vertex_count == MOST_VERTICES || def.triangle_count == MOST_TRIANGLES)
      give_up(path, "it is too large for " __FILE__);
    if (*line == 'v')
      add_vertex(&def, line + 1);
    else if (*line == 'f')
      add_face(&def, line + 1);
  }
  fclose(file);
  def.vertices = *vertices;
  def.indices = *indices;
  return myr_level_bake(&def, level, error);
}

/* The map format of the Moving AI grid benchmarks (Sturtevant, 2012). */
#include "base/maths.h"
#include "base/text.h"
#include "scene/files.h"

#include <string.h>

typedef struct map_reader {
  const myr_source *source;
  myr_error *error;
  const char *at;
  uint8_t materials[256]; /* by letter, plus one */
} map_reader;

#define REJECT(r, where, ...)                                                                      \
  myr_fail_at((r)->source, (size_t)((where) - (r)->source->text), (r)->error, __VA_ARGS__)

static const char *past_space(const char *text) {
  return text + strspn(text, " \t\n");
}

static bool take_word(const char **at, const char *word) {
  size_t length = strlen(word);
  if (!myr_starts_in_any_case(*at, word) || myr_is_name_part((*at)[length]))
    return false;
  *at += length;
  return true;
}

bool myr_looks_like_movingai(const char *text) {
  text = past_space(text);
  return take_word(&text, "type") || take_word(&text, "height") || take_word(&text, "width");
}

static myr_status read_side(map_reader *r, const char *what, uint32_t *side) {
  r->at += strspn(r->at, " \t");
  double number = 0;
  size_t length = myr_parse_number(r->at, &number);
  if (*side)
    return REJECT(r, r->at, "the %s is given twice", what);
  if (!length || number < 1 || number > MYR_MAX_TERRAIN_SIDE || number != (uint32_t)number)
    return REJECT(r, r->at, "the %s must be a whole number from 1 to %d", what,
                  MYR_MAX_TERRAIN_SIDE);
  *side = (uint32_t)number;
  r->at += length;
  return MYR_OK;
}

static myr_status read_header(map_reader *r, myr_terrain_def *def) {
  def->width = def->depth = 0;
  for (;;) {
    const char *start = r->at = past_space(r->at);
    if (take_word(&r->at, "type"))
      r->at += strcspn(r->at, "\n");
    else if (take_word(&r->at, "height"))
      MYR_TRY(read_side(r, "height", &def->depth));
    else if (take_word(&r->at, "width"))
      MYR_TRY(read_side(r, "width", &def->width));
    else if (!take_word(&r->at, "map"))
      return REJECT(r, start,
                    "expected the lines 'type octile', 'height N', 'width N' and 'map' that start "
                    "a Moving AI map. A mesh must be an .obj, .gltf, .glb or .fbx file.");
    else if (!def->width || !def->depth)
      return REJECT(r, start, "the header lacks its '%s' line", def->depth ? "width" : "height");
    else if ((uint64_t)def->width * def->depth > MYR_MAX_TERRAIN_CELLS)
      return REJECT(r, start, "the map has more cells than the limit of %d", MYR_MAX_TERRAIN_CELLS);
    else
      return MYR_OK;
  }
}

static myr_status read_row(map_reader *r, uint32_t width, uint8_t *cells) {
  size_t length = strcspn(r->at, "\n");
  while (r->at[length - 1] == ' ' || r->at[length - 1] == '\t')
    length--;
  for (size_t i = 0; i < length && i < width; i++) {
    uint8_t known = r->materials[(unsigned char)r->at[i]];
    if (!known)
      return REJECT(r, r->at + i,
                    "this is not a cell: open ones are . G S and blocked ones @ O T W, and a "
                    "scene's materials can add letters");
    cells[i] = known - 1;
  }
  if (length != width)
    return REJECT(r, r->at + (length < width ? length : width),
                  "this row has %zu cells, and the header says %u", length, width);
  r->at += length;
  return MYR_OK;
}

/* The table is the caller's, and has not been checked yet. */
static myr_status list_letters(map_reader *r, const myr_terrain_def *def) {
  for (const char *letter = ".GS@OTW"; *letter; letter++)
    r->materials[(unsigned char)*letter] = strchr(".GS", *letter) ? MYR_GROUND + 1 : MYR_WALL + 1;
  for (uint32_t i = 0; def->materials && i < myr_min_u32(def->material_count, MYR_MAX_MATERIALS);
       i++) {
    myr_material_def material = {0};
    MYR_TRY(myr_sized_read(&material, sizeof material,
                           (const char *)def->materials + (size_t)i * def->materials->size,
                           "myr_material_def", r->error));
    r->materials[(unsigned char)material.letter] = (uint8_t)(i + 1);
  }
  return MYR_OK;
}

myr_status myr_movingai_make_terrain(myr_arena *arena, const myr_source *source,
                                     myr_terrain_def *def, myr_terrain **terrain,
                                     myr_error *error) {
  map_reader r = {source, error, source->text, {0}};
  MYR_TRY(list_letters(&r, def));
  MYR_TRY(read_header(&r, def));
  /* No more than the file can fill, so that a false header costs nothing. */
  size_t wanted = (size_t)def->width * def->depth;
  uint8_t *cells = myr_arena_take(arena, wanted < source->length ? wanted : source->length, 1);
  if (!cells)
    return myr_fail_memory(error, "a map");
  for (uint32_t row = 0; row < def->depth; row++) {
    const char *end_of_last = r.at;
    r.at = past_space(r.at);
    if (!*r.at)
      return REJECT(&r, end_of_last, "the map ends after %u rows, and the header says %u", row,
                    def->depth);
    MYR_TRY(read_row(&r, def->width, cells + (size_t)row * def->width));
  }
  if (*past_space(r.at))
    return REJECT(&r, past_space(r.at), "the map has more rows than the %u that the header says",
                  def->depth);
  def->cells = cells;
  return myr_terrain_create(def, terrain, error);
}

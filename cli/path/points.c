#include "cli/path/points.h"

#include "base/vec3.h"
#include "cli/bake/mesh.h"
#include "cli/think/csv_numbers.h"
#include "samples/games.h"
#include "scene/files.h"
#include "view/floors.h"
#include "view/ground.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_SIZE = 64 << 20, MAX_NODES = 1 << 22, COORDINATES = 6 };

typedef struct pair {
  myr_vec3 from, to;
} pair;

typedef struct solver {
  myr_terrain *terrain;
  myr_pathfinder *finder;
  myr_vec3 *corners;
  uint32_t *links; /* that lead to each */
  uint32_t corner_count, corner_capacity, keys;
  float radius;
} solver;

static bool parse_point(const char *option, const char *text, bool needs_height, myr_vec3 *point) {
  float numbers[3] = {0};
  uint32_t count = 0;
  bool is_whole = false;
  for (const char *at = text; count < 3;) {
    char *end;
    numbers[count] = strtof(at, &end);
    if (end == at || !(fabsf(numbers[count++]) <= MYR_MAX_COORDINATE))
      break;
    is_whole = !*end;
    if (*end != ',')
      break;
    at = end + 1;
  }
  if (!is_whole || count < 2)
    return !complain("%s must be a point in metres, as X,Y,Z or X,Z, not '%s'", option, text);
  if (count == 2 && needs_height)
    return !complain("on a level, %s needs a height to tell its floor: write X,Y,Z", option);
  *point = (myr_vec3){numbers[0], count == 3 ? numbers[1] : 0, numbers[count - 1]};
  return true;
}

/* Finds each coordinate's place in a row. */
static myr_status read_header(csv_reader *reader, uint32_t *places, myr_error *error) {
  static const char *const names[] = {"from_x", "from_y", "from_z", "to_x", "to_y", "to_z"};
  size_t start = reader->at;
  uint32_t found = 0;
  csv_cell cell = {0};
  for (uint32_t place = 0; !cell.ends_row; place++) {
    MYR_TRY(csv_read_cell(reader, &cell, error));
    for (uint32_t i = 0; i < COORDINATES; i++)
      if (csv_cell_is(reader, cell, names[i])) {
        places[i] = place;
        found |= 1U << i;
      }
  }
  for (uint32_t i = 0; i < COORDINATES; i++)
    if (!(found >> i & 1))
      return myr_fail_at(reader->source, start, error, "the table needs a column called '%s'",
                         names[i]);
  return MYR_OK;
}

static myr_status read_pair(csv_reader *reader, const uint32_t *places, csv_marks *marks,
                            myr_buffer *pairs, myr_error *error) {
  float n[COORDINATES] = {0};
  uint32_t found = 0;
  size_t start = reader->at;
  csv_cell cell = {0};
  bool is_blank = true;
  for (uint32_t place = 0; !cell.ends_row; place++) {
    MYR_TRY(csv_read_cell(reader, &cell, error));
    is_blank &= !cell.length;
    for (uint32_t i = 0; i < COORDINATES && cell.length; i++) {
      double number = 0;
      if (places[i] != place)
        continue;
      if (!csv_read_number(reader, cell, marks, &number) || fabs(number) > MYR_MAX_COORDINATE)
        return myr_fail_at(reader->source, cell.offset, error,
                           "this is not a coordinate in metres");
      n[i] = (float)number;
      found++;
    }
  }
  if (is_blank)
    return MYR_OK;
  if (found < COORDINATES)
    return myr_fail_at(reader->source, start, error, "this row lacks one of its six coordinates");
  myr_buffer_add(pairs, &(pair){{n[0], n[1], n[2]}, {n[3], n[4], n[5]}}, sizeof(pair));
  return pairs->failed ? myr_fail_memory(error, "the pairs") : MYR_OK;
}

static myr_status read_pairs(myr_arena *arena, const char *path, myr_buffer *pairs,
                             myr_error *error) {
  myr_source source;
  MYR_TRY(myr_read_text_file(arena, path, MAX_FILE_SIZE, &source, error));
  csv_reader reader = csv_open(&source, "from_x");
  csv_marks marks = {0};
  uint32_t places[COORDINATES] = {0};
  MYR_TRY(read_header(&reader, places, error));
  while (csv_has_row(&reader))
    MYR_TRY(read_pair(&reader, places, &marks, pairs, error));
  return csv_check_marks(&reader, &marks, error);
}

static myr_status find_keys(const myr_scene *scene, char *names, uint32_t *keys, myr_error *error) {
  for (char *name = names ? strtok(names, ",") : NULL; name; name = strtok(NULL, ",")) {
    uint32_t key = scene ? myr_scene_key(scene, name) : 0;
    if (!key)
      return myr_fail_at(&(myr_source){.name = "--keys"}, 0, error,
                         "no link or door has the key '%.100s'", name);
    *keys |= key;
  }
  return MYR_OK;
}

static myr_status open_terrain(const point_request *request, solver *s, myr_error *error) {
  const char *path = request->map;
  myr_file_kind kind;
  MYR_TRY(myr_file_kind_of(path, &kind, error));
  if (kind != MYR_FILE_SCENE) {
    MYR_TRY(myr_terrain_load_file(path, NULL, &s->terrain, error));
    return find_keys(NULL, request->keys, &s->keys, error);
  }
  myr_scene_def def;
  myr_scene *scene;
  myr_scene_def_init(&def, sizeof def);
  def.path = path;
  def.allow_missing_tasks = true;
  def.games = sample_games;
  def.bake_file = bake_mesh_file;
  MYR_TRY(myr_scene_open(&def, &scene, error));
  myr_status status = find_keys(scene, request->keys, &s->keys, error);
  if (status == MYR_OK)
    status = myr_view_copy_terrain(myr_scene_world(scene), &s->terrain, error);
  myr_scene_destroy(scene);
  return status;
}

static myr_status open_solver(myr_arena *arena, const point_request *request, solver *s,
                              myr_error *error) {
  MYR_TRY(open_terrain(request, s, error));
  MYR_TRY(myr_terrain_add_body(s->terrain, s->radius, error));
  myr_pathfinder_def def;
  myr_pathfinder_def_init(&def, sizeof def);
  def.node_capacity = myr_min_u32(myr_view_cell_count(s->terrain), MAX_NODES);
  s->corner_capacity = def.node_capacity + 2;
  s->corners = MYR_TAKE(arena, myr_vec3, s->corner_capacity);
  s->links = MYR_TAKE(arena, uint32_t, s->corner_capacity);
  return !arena->failed ? myr_pathfinder_create(&def, &s->finder, error)
                        : myr_fail_memory(error, "a path's corners");
}

/* Prints the length over x and z, or "unreachable". */
static myr_status solve(solver *s, pair ends, myr_error *error) {
  myr_path_query query;
  myr_path_query_init(&query, sizeof query);
  query.from = ends.from;
  query.to = ends.to;
  query.radius = s->radius;
  query.keys = s->keys;
  s->corner_count = 0;
  myr_status status = myr_pathfinder_begin(s->finder, s->terrain, &query, error);
  if (status == MYR_PENDING)
    status = myr_pathfinder_advance(s->finder, s->terrain, &(uint32_t){MYR_UNLIMITED});
  if (status == MYR_OK)
    status = myr_pathfinder_points_and_links(s->finder, s->terrain, s->corners, s->links,
                                             s->corner_capacity, &s->corner_count);
  if (status == MYR_PARTIAL)
    return myr_fail(error, status, "myriad: a search passed the limit of 4,194,304 jump points");
  if (status != MYR_OK && status != MYR_UNREACHABLE)
    return status;
  double length = 0;
  for (uint32_t i = 0; i < s->corner_count; i++)
    length += myr_distance(myr_flat(i ? s->corners[i - 1] : ends.from), myr_flat(s->corners[i]));
  if (status == MYR_OK)
    printf("%.3f\n", length);
  else
    puts("unreachable");
  return MYR_OK;
}

static int solve_typed(solver *s, const point_request *request) {
  bool has_floors = myr_terrain_level(s->terrain) != NULL;
  pair ends;
  myr_error error;
  if (!parse_point("--from", request->from, has_floors, &ends.from) ||
      !parse_point("--to", request->to, has_floors, &ends.to))
    return EXIT_BAD_INPUT;
  if (solve(s, ends, &error) != MYR_OK)
    return report_error(&error);
  for (uint32_t i = 0; i < s->corner_count; i++) {
    const myr_link_def *link = myr_terrain_link(s->terrain, s->links[i]);
    printf("%.3f,%.3f,%.3f%s", s->corners[i].x, s->corners[i].y, s->corners[i].z, link ? "," : "");
    if (link)
      print_csv_text(stdout, link->kind);
    putchar('\n');
  }
  return EXIT_DONE;
}

static int solve_table(myr_arena *arena, solver *s, const char *path) {
  myr_error error;
  myr_buffer pairs = myr_buffer_make(NULL);
  myr_status status = read_pairs(arena, path, &pairs, &error);
  for (size_t i = 0; status == MYR_OK && i < pairs.size / sizeof(pair); i++)
    status = solve(s, ((const pair *)(const void *)pairs.bytes)[i], &error);
  myr_buffer_free(&pairs);
  return status == MYR_OK ? EXIT_DONE : report_error(&error);
}

int find_point_paths(const point_request *request) {
  myr_error error;
  myr_arena arena = myr_arena_make(NULL);
  solver s = {.radius = request->radius};
  int status = open_solver(&arena, request, &s, &error) != MYR_OK ? report_error(&error)
               : request->from && request->to                     ? solve_typed(&s, request)
                                              : solve_table(&arena, &s, request->pairs);
  myr_pathfinder_destroy(s.finder);
  myr_terrain_destroy(s.terrain);
  myr_arena_free(&arena);
  return status;
}

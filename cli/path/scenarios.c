#include "cli/path/scenarios.h"

#include "base/maths.h"
#include "base/text.h"
#include "scene/files.h"

#include <stdlib.h>
#include <string.h>

enum { MAX_FILE_SIZE = 64 << 20, MAX_NODES = 1 << 22, FIELDS = 5 };

static bool is_gap(char c) {
  return c == ' ' || c == '\t';
}

/* Fields are counted from the end of the row, because a map's name may hold spaces. */
static myr_status read_row(const myr_source *source, const myr_terrain *terrain, size_t start,
                           size_t end, scenario *s, myr_error *error) {
  static const char *const names[] = {"start x", "start y", "goal x", "goal y", "length"};
  const char *text = source->text;
  size_t from[FIELDS + 4], to[FIELDS + 4];
  for (size_t i = FIELDS + 4; i-- > 0;) {
    while (end > start && is_gap(text[end - 1]))
      end--;
    for (to[i] = end; end > start && !is_gap(text[end - 1]);)
      end--;
    from[i] = end;
    if (from[i] == to[i])
      return myr_fail_at(source, start, error,
                         "a scenario needs 9 fields, with tabs or spaces between: bucket, map, "
                         "width, height, start x, start y, goal x, goal y and length");
  }
  double numbers[FIELDS];
  for (size_t i = 0; i < FIELDS; i++) {
    size_t at = from[i + 4];
    uint32_t side = i % 2 ? myr_terrain_depth(terrain) : myr_terrain_width(terrain);
    bool is_number = myr_parse_number(text + at, &numbers[i]) == to[i + 4] - at;
    if (i == FIELDS - 1) /* the expected length is not needed to find one */
      numbers[i] = is_number ? numbers[i] : NAN;
    else if (!is_number || numbers[i] >= side || numbers[i] != (int)numbers[i])
      return myr_fail_at(source, at, error,
                         "on this map the %s must be a whole number from 0 to %u", names[i],
                         side - 1);
  }
  *s = (scenario){(int)numbers[0], (int)numbers[1], (int)numbers[2], (int)numbers[3], numbers[4]};
  return MYR_OK;
}

static myr_status read_scenarios(const myr_source *source, path_problems *problems,
                                 myr_error *error) {
  enum { SHORTEST_ROW = 17 };
  const char *text = source->text;
  problems->scenarios = calloc(source->length / SHORTEST_ROW + 1, sizeof(scenario));
  if (!problems->scenarios)
    return myr_fail_memory(error, "the scenarios");
  size_t at = strspn(text, " \t\n");
  if (!text[at])
    return myr_fail_at(source, 0, error, "the file is empty");
  if (myr_starts_in_any_case(text + at, "version"))
    at += strcspn(text + at, "\n");
  while (at += strspn(text + at, " \t\n"), text[at]) {
    size_t end = at + strcspn(text + at, "\n");
    MYR_TRY(
        read_row(source, problems->terrain, at, end, &problems->scenarios[problems->count], error));
    problems->count++;
    at = end;
  }
  return MYR_OK;
}

myr_status open_path_problems(const char *map, const char *scenarios, path_problems *problems,
                              myr_error *error) {
  *problems = (path_problems){0};
  MYR_TRY(myr_terrain_load_file(map, NULL, &problems->terrain, error));
  if (myr_terrain_level(problems->terrain))
    return myr_fail_at(&(myr_source){.name = map}, 0, error,
                       "a scenario has no heights, so on a level use --pairs, or --from and --to");
  myr_arena arena = myr_arena_make(NULL);
  myr_source source;
  myr_status status = myr_read_text_file(&arena, scenarios, MAX_FILE_SIZE, &source, error);
  if (status == MYR_OK)
    status = read_scenarios(&source, problems, error);
  myr_arena_free(&arena);
  MYR_TRY(status);
  myr_pathfinder_def def;
  myr_pathfinder_def_init(&def, sizeof def);
  def.node_capacity = myr_min_u32(
      myr_terrain_width(problems->terrain) * myr_terrain_depth(problems->terrain), MAX_NODES);
  return myr_pathfinder_create(&def, &problems->finder, error);
}

void close_path_problems(path_problems *problems) {
  myr_pathfinder_destroy(problems->finder);
  myr_terrain_destroy(problems->terrain);
  free(problems->scenarios);
}

myr_status solve_scenario(const path_problems *problems, const scenario *s) {
  myr_path_query query;
  myr_path_query_init(&query, sizeof query);
  myr_area bounds = myr_terrain_bounds(problems->terrain); /* an infinite map starts anywhere */
  float x = bounds.x0 + 0.5F, z = bounds.z0 + 0.5F;
  query.from = (myr_vec3){x + (float)s->start_x, 0, z + (float)s->start_z};
  query.to = (myr_vec3){x + (float)s->goal_x, 0, z + (float)s->goal_z};
  query.radius = 0.3F;
  uint32_t budget = MYR_UNLIMITED;
  myr_status status = myr_pathfinder_begin(problems->finder, problems->terrain, &query, NULL);
  return status == MYR_PENDING
             ? myr_pathfinder_advance(problems->finder, problems->terrain, &budget)
             : status;
}

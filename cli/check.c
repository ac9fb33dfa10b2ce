#include "base/text.h"
#include "cli/bake/mesh.h"
#include "cli/cli.h"
#include "scene/files.h"
#include "scene/scene.h"
#include "view/air.h"
#include "view/population.h"
#include "view/talk.h"

#include "samples/games.h"
#include <string.h>

static void print_grid(const myr_terrain *terrain) {
  int32_t width = (int32_t)myr_terrain_width(terrain), depth = (int32_t)myr_terrain_depth(terrain);
  printf("type octile\nheight %d\nwidth %d\nmap\n", depth, width);
  for (int32_t row = 0; row < depth; row++) {
    for (int32_t column = 0; column < width; column++)
      putchar(myr_terrain_material(terrain, myr_terrain_cell(terrain, column, row))->solid ? '@'
                                                                                           : '.');
    putchar('\n');
  }
}

static void start_line(FILE *file, const char *path) {
  print_plain_text(file, path);
  fputs(": ", file);
}

/* On its own a brain cannot tell an actor's name from a mistyped point. */
static void note_actors(const char *path, const myr_program *program) {
  static const char *const points[] = {"goal", "home", "noise", "target"};
  const myr_fact_info *fact, *other;
  for (uint32_t i = 0; (fact = myr_program_fact(program, i)); i++) {
    if (fact->origin != MYR_FROM_NOWHERE)
      continue;
    myr_suggestion suggestion = myr_suggestion_make(fact->name);
    for (size_t k = 0; k < COUNT_OF(points); k++)
      myr_suggestion_offer(&suggestion, points[k]);
    for (uint32_t k = 0; (other = myr_program_fact(program, k)) && other->origin == MYR_FROM_BRAIN;
         k++)
      if (other->type != MYR_FACT_NUMBER)
        myr_suggestion_offer(&suggestion, other->name);
    start_line(stderr, path);
    fputs("note: its scene will need an actor called '", stderr);
    print_plain_text(stderr, fact->name);
    fprintf(stderr, "'%s\n",
            myr_suggestion_is_close(&suggestion) ? myr_suggestion_hint(&suggestion) : "");
  }
}

static void print_warnings(const myr_program *program) {
  for (uint32_t i = 0; myr_program_warning(program, i); i++)
    fprintf(stderr, "%s\n", myr_program_warning(program, i));
}

static myr_status check_brain(const char *path, myr_error *error) {
  myr_brain *brain;
  myr_program *program = NULL;
  myr_status status = myr_brain_load_file(path, NULL, &brain, error);
  if (status == MYR_OK)
    status = myr_brain_check(brain, NULL, &program, error);
  if (status == MYR_OK) {
    uint32_t nodes = myr_program_node(program, 0)->end, states = 0;
    while (myr_program_state(program, states))
      states++;
    note_actors(path, program);
    print_warnings(program);
    start_line(stdout, path);
    printf("ok: a brain of %u %s%s\n", states ? states : nodes, states ? "state" : "node",
           (states ? states : nodes) == 1 ? "" : "s");
  }
  myr_program_destroy(program);
  myr_brain_destroy(brain);
  return status;
}

static void print_wall_count(const myr_terrain *terrain) {
  uint32_t walls = 0;
  for (int32_t row = 0; row < (int32_t)myr_terrain_depth(terrain); row++)
    for (int32_t column = 0; column < (int32_t)myr_terrain_width(terrain); column++)
      walls += myr_terrain_material(terrain, myr_terrain_cell(terrain, column, row))->solid;
  printf(", of which %u %s", walls, walls == 1 ? "is a wall" : "are walls");
}

static void describe_ground(const char *path, const char *kind, const myr_terrain *terrain,
                            bool grid) {
  if (grid) {
    print_grid(terrain);
    return;
  }
  start_line(stdout, path);
  printf("ok: %s of %u by %u cells", kind, myr_terrain_width(terrain), myr_terrain_depth(terrain));
  const myr_level *level = myr_terrain_level(terrain);
  myr_level_info info;
  if (level && myr_level_inspect(level, &info, sizeof info, NULL) == MYR_OK)
    printf(", with %.0f square metres of floor in %u island%s", info.walkable_area, info.islands,
           info.islands == 1 ? "" : "s");
  if (!level)
    print_wall_count(terrain);
  putchar('\n');
}

static bool reads(const myr_program *program, const char *prefix) {
  const myr_fact_info *fact;
  for (uint32_t i = 0; (fact = myr_program_fact(program, i)); i++)
    if (fact->origin == MYR_FROM_HOST && strncmp(fact->name, prefix, strlen(prefix)) == 0)
      return true;
  return false;
}

/* It goes by the smallest member. */
static const char *fault_of_perches(const myr_population_view *p) {
  const myr_perches *perches = myr_world_perches(p->world);
  float radius = p->def->radius.low;
  uint32_t fitting = 0, buried = 0;
  for (uint32_t number = 0; number < myr_perches_capacity(perches); number++) {
    const myr_perch *perch = myr_perches_get(perches, number);
    if (!perch || perch->max_radius < radius)
      continue;
    myr_vec3 stance = myr_perch_stance(perch, radius);
    myr_sweep_hit hit = {.fraction = 1};
    if (p->def->flies && myr_world_obstacles(p->world))
      myr_world_sweep(p->world, &(myr_sweep){stance, stance, radius}, 1, &hit);
    fitting++;
    buried += hit.fraction < 1;
  }
  return !perches   ? "seeks perches, and the scene has none"
         : !fitting ? "seeks perches, and its radius is above the max_radius of them all"
         : buried   ? "seeks perches, and on some it would stand inside an obstacle"
                    : NULL;
}

/* What a brain asks for that its body cannot give. */
static void warn_of_body(const char *path, const myr_population_view *p) {
  const myr_program *program = p->program;
  uint32_t visible = 0;
  myr_population_view other;
  for (uint32_t i = 0; myr_view_population(p->world, i, &other); i++)
    if (other.def->category & p->def->sees)
      visible += other.def->capacity - (other.id.index == p->id.index);
  const char *lacks[] = {reads(program, "leader") && p->def->leader_range == 0
                             ? "follows a leader, and it has no leader_range"
                             : NULL,
                         myr_view_seeks_perches(program) ? fault_of_perches(p) : NULL,
                         p->digs && p->def->dig_rate == 0 ? "digs, and it has no dig_rate" : NULL,
                         reads(program, "sees(") && !visible ? "calls sees(), and it can see nobody"
                                                             : NULL,
                         reads(program, "target") && !visible
                             ? "reads of a target, and it can see nobody: see its `sees`"
                             : NULL,
                         reads(program, "sees(") && visible > 1 && p->def->memory_capacity == 1
                             ? "calls sees(), and with a memory of 1 it sees only the nearest"
                             : NULL};
  for (size_t i = 0; i < COUNT_OF(lacks); i++) {
    if (!lacks[i])
      continue;
    start_line(stderr, path);
    fputs("warning: the brain of '", stderr);
    print_plain_text(stderr, p->def->name);
    fprintf(stderr, "' %s\n", lacks[i]);
  }
}

static void warn_of_name(const char *path, const myr_population_view *p, const char *verb,
                         const char *name, const char *fault) {
  if (!name)
    return;
  start_line(stderr, path);
  fputs("warning: the brain of '", stderr);
  print_plain_text(stderr, p->def->name);
  fprintf(stderr, "' %s '", verb);
  print_plain_text(stderr, name);
  fprintf(stderr, "', %s\n", fault);
}

/* A mistyped name reads as 0, or reaches nobody. */
static void warn_of_talk(const char *path, const myr_population_view *p) {
  warn_of_name(path, p, "reads", myr_view_unanswered_read(p), "and no population has that number");
  warn_of_name(path, p, "tells the group", myr_view_unknown_group(p),
               "and the scene has none of that name");
  warn_of_name(path, p, "tells", myr_view_unheard_message(p),
               "and no ally's brain asks for it with told(): see the task's `to`");
}

/* [x, y, 0] is how a 2D game writes a point. On a level it is an ordinary one. */
static void warn_of_height(const char *path, const myr_population_view *p) {
  if (myr_terrain_level(myr_world_terrain(p->world)))
    return;
  for (uint32_t i = 0; !p->def->flies && i < p->def->placement_count; i++) {
    myr_vec3 at = p->def->placements[i].position;
    if (at.y == 0 || at.z != 0)
      continue;
    start_line(stderr, path);
    fputs("warning: '", stderr);
    print_plain_text(stderr, p->def->name);
    fprintf(stderr, "' starts %g m up, at z = 0. Y is up, so a point on the map is [x, z]\n",
            (double)at.y);
    return;
  }
}

static myr_status check_scene(const char *path, bool grid, myr_error *error) {
  myr_scene_def def;
  myr_scene *scene;
  myr_scene_def_init(&def, sizeof def);
  def.path = path;
  def.allow_missing_tasks = true;
  def.games = sample_games;
  def.bake_file = bake_mesh_file;
  myr_status status = myr_scene_open(&def, &scene, error);
  const myr_world *world = status == MYR_OK ? myr_scene_world(scene) : NULL;
  myr_population_view p;
  for (uint32_t i = 0; world && myr_view_population(world, i, &p); i++) {
    warn_of_height(path, &p);
    if (!p.program)
      continue;
    warn_of_body(path, &p);
    warn_of_talk(path, &p);
  }
  for (uint32_t i = 0; world && i < scene->warning_count; i++)
    fprintf(stderr, "%s\n", scene->warnings[i]);
  if (status == MYR_OK)
    describe_ground(path, "a scene", myr_world_terrain(myr_scene_world(scene)), grid);
  myr_scene_destroy(scene);
  return status;
}

static myr_status check_map(const char *path, bool grid, myr_error *error) {
  myr_terrain *terrain = NULL;
  myr_terrain_def def;
  myr_terrain_def_init(&def, sizeof def);
  myr_arena arena = myr_arena_make(NULL);
  myr_map_file file;
  myr_status status = myr_map_file_load(&arena, path, &def, &file, &terrain, error);
  for (uint32_t i = 0; status == MYR_OK && file.tiled && i < file.tiled->warning_count; i++)
    fprintf(stderr, "%s\n", file.tiled->warnings[i]);
  myr_arena_free(&arena);
  if (status == MYR_OK)
    describe_ground(path, "a map", terrain, grid);
  myr_terrain_destroy(terrain);
  return status;
}

static int check_file(const char *name, bool grid) {
  const char *path = find_scene(name);
  myr_error error;
  myr_file_kind kind;
  if (!path)
    return EXIT_BAD_INPUT;
  if (myr_file_kind_of(path, &kind, &error) != MYR_OK)
    return report_error(&error);
  if (grid && kind == MYR_FILE_BRAIN)
    return complain("--grid needs a map or a scene, and '%s' is a brain", path);
  myr_status status = kind == MYR_FILE_BRAIN   ? check_brain(path, &error)
                      : kind == MYR_FILE_SCENE ? check_scene(path, grid, &error)
                                               : check_map(path, grid, &error);
  fflush(stdout);
  return status == MYR_OK ? EXIT_DONE : report_error(&error);
}

static int check(int argc, char **argv) {
  enum { GRID = 256 };
  static const struct option options[] = {{"grid", 0, NULL, GRID}, {0}};
  bool grid = false;
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS; grid = true)
    if (option != GRID)
      return EXIT_BAD_INPUT;
  if (optind == argc)
    return complain("'check' needs at least one file; see 'myriad check --help'");
  int status = EXIT_DONE;
  for (int i = optind; i < argc; i++)
    if (check_file(argv[i], grid) != EXIT_DONE)
      status = EXIT_BAD_INPUT;
  return status;
}

const command check_command = {
    "check", "Validate brains, scenes and maps",
    "Usage: myriad check FILE... [--grid]\n\n"
    "Validates each brain (JSON or cooked), scene or map. A scene's brains and map are checked\n"
    "with it. An error gives the file, line and column, and the status is then 2. A brain also\n"
    "gets warnings, which leave the status at 0: of unreachable states, goals that no action\n"
    "serves, and unused facts. A Tiled map with no walls gets one that names the layers and\n"
    "properties that look like them.\n\n"
    "  --grid  print a map's or a scene's terrain instead, as a Moving AI map of '.' and '@'\n\n"
    "Examples:\n"
    "  myriad check guard.brain.json town.scene.json\n"
    "  myriad check crowd --grid > town.map\n",
    check};

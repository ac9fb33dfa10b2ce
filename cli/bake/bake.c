#include "base/maths.h"
#include "cli/bake/mesh.h"
#include "cli/cli.h"
#include "scene/files.h"
#include "view/ground.h"

#include <stdlib.h>
#include <string.h>

enum { CELL_SIZE = 256, BODY_HEIGHT, STEP_HEIGHT, MAX_SLOPE, NAVMESH, MATERIALS };

typedef struct bake_request {
  myr_bake_def def;
  const char *target, *materials[MYR_MAX_MATERIALS + 1];
} bake_request;

/* Numbered as a scene numbers them, so ground and wall keep their places. */
static bool parse_materials(char *list, const char **names) {
  uint32_t count = MYR_WALL + 1;
  for (char *name = strtok(list, ","); name; name = strtok(NULL, ",")) {
    name += strspn(name, " ");
    if (strcmp(name, names[MYR_GROUND]) == 0 || strcmp(name, names[MYR_WALL]) == 0)
      continue;
    if (count == MYR_MAX_MATERIALS)
      return !complain("--materials has more than the limit of %d", MYR_MAX_MATERIALS);
    names[count++] = name;
  }
  names[count] = NULL;
  return true;
}

static bool take_bake_option(int option, bake_request *request) {
  myr_bake_def *def = &request->def;
  float degrees = 0;
  switch (option) {
  case 'o': request->target = optarg; return true;
  case CELL_SIZE: return parse_amount("--cell-size", optarg, 0.01, 1000, &def->cell_size);
  case BODY_HEIGHT: return parse_amount("--body-height", optarg, 0.1, 1000, &def->body_height);
  case STEP_HEIGHT: return parse_amount("--step-height", optarg, 0, 1000, &def->step_height);
  case MAX_SLOPE:
    if (!parse_amount("--max-slope-degrees", optarg, 0, 75, &degrees))
      return false;
    def->max_slope = degrees / 180 * MYR_PI;
    return true;
  case NAVMESH: return def->is_navmesh = true;
  case MATERIALS: return parse_materials(optarg, request->materials);
  default: return false;
  }
}

static bool write_level(const myr_level *level, const char *path) {
  size_t size = myr_level_save(level, NULL, 0);
  void *bytes = malloc(size);
  if (!bytes)
    return !complain("out of memory for the level's file");
  myr_level_save(level, bytes, size);
  bool is_written = write_output(path, bytes, size);
  free(bytes);
  return is_written;
}

/* A name that no face has is no error, since a scene may use it only in edits. */
static void describe_materials(const myr_level *level, const char *const *names) {
  for (uint32_t i = MYR_WALL + 1; names[i]; i++) {
    printf("Material  %.1f square metres of ", myr_view_material_area(level, (myr_material)i));
    print_plain_text(stdout, names[i]);
    putchar('\n');
  }
}

static int describe_level(const myr_level *level, const char *const *materials) {
  myr_level_info info;
  myr_error error;
  if (myr_level_inspect(level, &info, sizeof info, &error) != MYR_OK)
    return report_error(&error);
  printf("Grid      %u by %u cells of %g m\n", info.width, info.depth, info.cell_size);
  printf("Bounds    x %.2f to %.2f, y %.2f to %.2f, z %.2f to %.2f\n", info.low.x, info.high.x,
         info.low.y, info.high.y, info.low.z, info.high.z);
  printf("Walkable  %.1f square metres in %u island%s; the largest has %.1f\n", info.walkable_area,
         info.islands, info.islands == 1 ? "" : "s", info.largest_island);
  printf("Floors    at most %u in a column\n", info.most_floors);
  describe_materials(level, materials);
  return EXIT_DONE;
}

static int bake(int argc, char **argv) {
  static const struct option options[] = {{"output", 1, NULL, 'o'},
                                          {"cell-size", 1, NULL, CELL_SIZE},
                                          {"body-height", 1, NULL, BODY_HEIGHT},
                                          {"step-height", 1, NULL, STEP_HEIGHT},
                                          {"max-slope-degrees", 1, NULL, MAX_SLOPE},
                                          {"navmesh", 0, NULL, NAVMESH},
                                          {"materials", 1, NULL, MATERIALS},
                                          {0}};
  bake_request request = {.materials = {"ground", "wall"}};
  myr_bake_def_init(&request.def, sizeof request.def);
  for (int option; (option = next_option(argc, argv, ":o:", options)) != NO_MORE_OPTIONS;)
    if (!take_bake_option(option, &request))
      return EXIT_BAD_INPUT;
  const char *source = only_argument(argc, argv, "a mesh file");
  if (!source)
    return EXIT_BAD_INPUT;
  if (request.target && !myr_has_level_ending(request.target))
    return complain("a scene knows a level by its name, so '%s' must end in .level",
                    request.target);

  myr_error error;
  myr_level *level;
  if (bake_mesh_file(NULL, source, &request.def, request.materials, &level, &error) != MYR_OK)
    return report_error(&error);
  int status = !request.target || write_level(level, request.target)
                   ? describe_level(level, request.materials)
                   : EXIT_BAD_INPUT;
  myr_level_destroy(level);
  return status;
}

const command bake_command = {
    "bake", "Bake a mesh into a level to walk on",
    "Usage: myriad bake MESH [-o FILE] [OPTIONS]\n\n"
    "Bakes an OBJ, glTF, GLB or FBX file into a level, and says how much of it is walkable, in\n"
    "how many islands. The mesh must be in metres, with Y up. One level serves any radius.\n\n"
    "  -o, --output FILE      the .level file to write; without it, nothing is written\n"
    "  --cell-size M          the width of a cell (default 0.25)\n"
    "  --body-height M        the headroom that a floor needs (default 1.8)\n"
    "  --step-height M        the highest step that is walked (default 0.4)\n"
    "  --max-slope-degrees D  the steepest floor (default 45)\n"
    "  --navmesh              the triangles are a finished navmesh\n"
    "  --materials A,B        the scene's own materials, in its order; a face whose material has\n"
    "                         one of these names gets it\n\n"
    "Example:\n"
    "  myriad bake castle.glb -o castle.level --cell-size 0.2\n",
    bake};

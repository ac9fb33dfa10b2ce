/* A conversation with the inspector, one request a line: "/PATH?QUERY" is a GET, and any other line
 * is posted as an action. An input that starts with a blank line looks at a recording instead.
 *
 * The linker's --wrap replaces the server, so no socket is opened, and the clock, so runs repeat.
 */
#include "mutate.h"
#include "worlds.h"

#include "inspect/inspector.h"

enum { MOST_REQUESTS = 16, POLLS_A_REQUEST = 2 };

static myr_exchange *waiting;
static double clock_seconds;
static myr_scene *scene;
static bool may_have_saved; /* over one of the folder's brains */

myr_status start(uint32_t port, myr_server **server,
                 myr_error *e) __asm__("__wrap_myr_server_start");
myr_exchange *take(myr_server *server) __asm__("__wrap_myr_server_take");
void give_back(myr_server *server, myr_exchange *exchange) __asm__("__wrap_myr_server_give_back");
double wall_seconds(void) __asm__("__wrap_myr_wall_seconds");

const unsigned char myr_page[] = "";
const size_t myr_page_size = 0;

myr_status start(uint32_t port, myr_server **server, myr_error *e) {
  (void)port, (void)e;
  *server = NULL;
  return MYR_OK;
}

myr_exchange *take(myr_server *server) {
  myr_exchange *exchange = waiting;
  (void)server;
  waiting = NULL;
  return exchange;
}

double wall_seconds(void) {
  return clock_seconds += 0.001;
}

static void require_json(const char *text, size_t size) {
  myr_arena arena = myr_arena_make(NULL);
  myr_source source = {
      .name = "answer", .text = myr_arena_text(&arena, text, size), .length = size};
  myr_json *root;
  myr_error error = {0};
  require_ok(myr_json_parse(&arena, &source, &root, &error), &error);
  myr_arena_free(&arena);
}

void give_back(myr_server *server, myr_exchange *exchange) {
  const myr_buffer *answer = &exchange->answer;
  uint32_t head_size;
  (void)server;
  if (!exchange->is_binary && exchange->status != 204) {
    require_json(answer->bytes, answer->size);
  } else if (exchange->is_binary && strcmp(exchange->path, "/api/terrain") != 0 &&
             strcmp(exchange->path, "/api/level") != 0) {
    memcpy(&head_size, answer->bytes, sizeof head_size);
    require_json(answer->bytes + sizeof head_size, head_size);
  }
}

static myr_status open_other(void *context, const char *name, uint32_t count, myr_world **world,
                             myr_error *error) {
  myr_scene *opened = open_scene(in_folder(name).text, small_world_def(), error);
  (void)context, (void)count;
  if (!opened)
    return MYR_INVALID;
  myr_scene_destroy(scene);
  scene = opened;
  *world = myr_scene_world(scene);
  return MYR_OK;
}

static void ask(myr_inspector *inspector, char *line) {
  char *mark = *line == '/' ? strchr(line, '?') : NULL;
  myr_exchange exchange = {.is_post = *line != '/',
                           .path = *line == '/' ? line : "/api/action",
                           .query = mark ? mark + 1 : "",
                           .body = myr_buffer_make(NULL),
                           .answer = myr_buffer_make(NULL)};
  if (mark)
    *mark = 0;
  if (exchange.is_post)
    myr_buffer_add_text(&exchange.body, line);
  may_have_saved |= strstr(line, "save") || strstr(line, "\\u");
  waiting = &exchange;
  for (uint32_t i = 0; i < POLLS_A_REQUEST; i++)
    if (myr_inspector_poll(inspector))
      myr_scene_step(scene, NULL);
  REQUIRE(!waiting);
  myr_buffer_free(&exchange.body);
  myr_buffer_free(&exchange.answer);
}

static void run(const uint8_t *bytes, size_t size) {
  static const char *const scenes[] = {"birds.scene.json", "siege.scene.json", "arena.scene.json",
                                       "yard.scene.json", NULL};
  char *lines = strndup((const char *)bytes, size), *rest = NULL;
  myr_world_def world_def = small_world_def();
  myr_inspector_def def;
  myr_inspector *inspector;
  myr_error error = {0};
  clock_seconds = 1;
  myr_inspector_def_init(&def, sizeof def);
  def.history_bytes = 1 << 20;
  if (*lines == '\n') {
    require_ok(myr_replay_open(in_folder("recording").text, &world_def, &def.replay, &error),
               &error);
  } else {
    scene = open_seed_scene("diggers.scene.json", world_def, 1);
    def.world = myr_scene_world(scene);
    def.scenes = scenes;
    def.open_scene = open_other;
  }
  require_ok(myr_inspector_create(&def, &inspector, &error), &error);
  char *line = strtok_r(lines, "\n", &rest);
  for (uint32_t i = 0; line && i < MOST_REQUESTS; i++, line = strtok_r(NULL, "\n", &rest))
    ask(inspector, line);
  myr_inspector_destroy(inspector);
  myr_replay_destroy(def.replay);
  myr_scene_destroy(scene);
  scene = NULL;
  free(lines);
  if (may_have_saved)
    fill_folder();
  may_have_saved = false;
}

static void prepare(void) {
  file_path path = in_folder("recording");
  myr_scene *recorded = open_seed_scene("diggers.scene.json", small_world_def(), 0);
  myr_recorder_def def = {.size = sizeof def, .path = path.text, .keyframe_interval = 6};
  myr_recorder *recorder;
  myr_error error = {0};
  require_ok(myr_recorder_open(myr_scene_world(recorded), &def, &recorder, &error), &error);
  run_scene(recorded, 15);
  require_ok(myr_recorder_close(recorder, &error), &error);
  myr_scene_destroy(recorded);
}

static void make_seeds(void) {
  add_file_seeds("*.requests");
}

const fuzz_target target = {
    .prepare = prepare, .make_seeds = make_seeds, .run = run, .mutate = mutate_text};

/* Brains from JSON, cooked files and the builder, and what bad ones are told. */
#include "support.h"

static myr_status check_bytes(const void *bytes, size_t size, myr_error *error) {
  myr_brain *brain;
  myr_program *program = NULL;
  myr_status status = myr_brain_load(bytes, size, "b.json", NULL, &brain, error);
  if (status == MYR_OK)
    status = myr_brain_check(brain, NULL, &program, error);
  myr_program_destroy(program);
  myr_brain_destroy(brain);
  return status;
}

static void expect_error(const char *text, const char *message) {
  myr_error error;
  if (check_bytes(text, strlen(text), &error) !=
      (strstr(message, "newer") ? MYR_TOO_NEW : MYR_INVALID))
    fail_msg("accepted: %.200s", text);
  assert_contains(error.message, message);
}

#define ROOT "`root`: {`type`: `idle`}"
#define MACHINE(body) "{`root`: {`type`: `machine`, " body "}}"
#define GUARD(text) MACHINE("`states`: {`a`: {`transitions`: [{`to`: `a`, `when`: `" text "`}]}}")

TEST(errors_give_the_place_the_cause_and_a_suggestion) {
  const char *const cases[][2] = {
      {"", "b.json:1:1: the file is empty"},
      {"{\n  `rot`: {}\n}",
       "b.json:2:3: unknown key 'rot'; did you mean 'root'?\n    \"rot\": {}\n    ^"},
      {"{" ROOT ",\r\n" ROOT "}", "b.json:2:1: the key 'root' is repeated"},
      {"{`description`: `é€` " ROOT "}", "b.json:1:22: expected ',' or '}'"},
      {"{'root': 1}", "straight double quotes"},
      {"{/* " ROOT "}", "b.json:1:2: this comment is never closed"},
      {"{" ROOT "} x", "after the end"},
      {"{`version`: 2, `future`: 1}", "needs a newer Myriad"},
      {"{`parameters`: {`p`: 1e999}, " ROOT "}", "too large"},
      {"{`parameters`: {`p`: 1}, `facts`: {`p`: 1}, " ROOT "}",
       "already declared under 'parameters'"},
      {"{`facts`: {`my fact`: 1}, " ROOT "}", "could not be used in an expression"},
      {"{`conditions`: {`a`: `b`, `b`: `!a`}, " ROOT "}", "depends on itself"},
      {"[]", "the document must be an object, not a list"},
      {"{}", "needs the key 'root'"},
      {"{`root`: {`type`: `patrl`}}", "1:19: unknown node type 'patrl'; did you mean 'patrol'?"},
      {"{`root`: {`type`: `patrol`, `raduis`: 3}}", "did you mean 'radius'?"},
      {"{`root`: {`type`: `patrol`, `radius`: -3}}", "cannot be negative"},
      {"{`root`: {`type`: `wait`}}", "'wait' needs the key 'seconds'"},
      {"{`root`: {`type`: `move_to`, `route`: `drect`}}", "did you mean 'direct'?"},
      {"{`root`: {`type`: `move_to`, `point`: [1]}}", "[x, z], [x, y, z] or a point's name"},
      {"{`tasks`: {`zap`: {`power`: 1}}, `root`: {`type`: `zap`, `powr`: 2}}",
       "did you mean 'power'?"},
      {MACHINE("`states`: {}"), "from 1 to"},
      {MACHINE("`start`: `patorl`, `states`: {`patrol`: {}}"), "did you mean 'patrol'?"},
      {MACHINE("`states`: {`a`: {`transitions`: [{`to`: `a`}]}}"), "needs 'when', 'on' or both"},
      {MACHINE("`states`: {`a`: {`transitions`: [{`to`: `a`, `on`: `suceeded`}]}}"),
       "did you mean 'succeeded'?"},
      {GUARD("1 < target_sen"), "1:88: unknown name 'target_sen'; did you mean 'target_seen'?"},
      {GUARD("state_time = 1"), "did you mean '=='?"},
      {GUARD("1 < state_time < 2"), "cannot be chained"},
      {GUARD("not target_seen"), "write '!'"},
      {GUARD("min(1)"), "'min' takes 2 values"},
      {GUARD("(1 + "), "the expression ends"},
      {GUARD("target_seen and true"), "write '&&'"},
      {"{`facts`: {`spot`: [1, 2]}, `root`: {`type`: `wait`, `seconds`: `spot`}}",
       "a number is needed"},
  };
  for (size_t i = 0; i < COUNT_OF(cases); i++)
    expect_error(json(cases[i][0]), cases[i][1]);
}

TEST(limits_are_refused_by_name) {
  char *text = malloc(1 << 22), *out;
  memset(text, '[', 100000);
  text[100000] = 0;
  expect_error(text, "limit of 256 levels");
  out = text + sprintf(text, "{\"conditions\": {\"c\": \"");
  memset(out, '(', 100000);
  sprintf(out + 100000, "\"}}");
  expect_error(text, "limit of 64 levels");
  out = text + sprintf(text, "{\"facts\": {\"c0\": 1}, \"conditions\": {");
  for (int i = 1; i < 60; i++) /* each doubles the one before */
    out += sprintf(out, "\"c%d\": \"c%d + c%d\",", i, i - 1, i - 1);
  sprintf(out, "}}");
  expect_error(text, "limit of 8192 terms");
  out = text + sprintf(text, "{\"root\": {\"type\": \"machine\", \"states\": {");
  for (int i = 0; i < 70000; i++)
    out += sprintf(out, "\"s%d\": {},", i);
  sprintf(out, "}}}");
  expect_error(text, "from 1 to 65534 states");
  free(text);
}

typedef struct cooked {
  unsigned char bytes[2048];
  size_t size;
} cooked;

static cooked cook_bytes(const void *bytes, size_t size) {
  cooked out = {0};
  myr_brain *brain;
  myr_error error;
  if (myr_brain_load(bytes, size, "b.json", NULL, &brain, &error) != MYR_OK)
    fail_msg("%s", error.message);
  out.size = myr_brain_cook(brain, out.bytes, sizeof out.bytes);
  myr_brain_destroy(brain);
  return out;
}

TEST(files_as_people_save_them_load_as_clean_ones_do) {
  const char *clean = "{\"root\": {\"type\": \"idle\", \"name\": \"caf\xc3\xa9\"}}";
  const char *const forms[] = {
      "\xef\xbb\xbf// note\r{\"root\": /* é */ {\"type\": \"idle\",\r\n\t\"name\": "
      "\"caf\\u00e9\",},}\r\n\x1a",
      "\xef\xbb\xbf// caf\xe9\n{\"$schema\": \"x\", /* \x93quoted\x94 */ \"root\": {\"type\": "
      "\"idle\", \"name\": \"caf\xc3\xa9\"}} // \xc3",
      "{\"root\":\xc2\xa0{\"type\": \"idle\", \"name\": \"caf\xc3\xa9\"}} // no line end"};
  cooked wanted = cook_bytes(clean, strlen(clean)), got;
  for (size_t i = 0; i < COUNT_OF(forms); i++) {
    got = cook_bytes(forms[i], strlen(forms[i]));
    assert_memory_equal(&got, &wanted, sizeof got);
  }
  const char *latin = "{\"root\": {\"type\": \"idle\", \"name\": \"caf\xe9\"}}\r\n";
  for (int big = 0; big < 2; big++) {
    unsigned char wide[128] = {big ? 0xfe : 0xff, big ? 0xff : 0xfe};
    for (size_t i = 0; latin[i]; i++)
      wide[2 + i * 2 + big] = latin[i];
    got = cook_bytes(wide, 2 + strlen(latin) * 2);
    assert_memory_equal(&got, &wanted, sizeof got);
  }
}

static myr_brain *build_crowd_brain(void) {
  myr_builder *b = myr_builder_create(NULL);
  myr_brain *brain;
  myr_node root = myr_builder_node(b, "machine"), patrol = myr_builder_node(b, "patrol");
  myr_node go = myr_builder_node(b, "move_to"), wait = myr_builder_node(b, "wait");
  myr_builder_parameter(b, "search_seconds", 4);
  myr_builder_set_number(b, patrol, "radius", 15);
  myr_builder_set_text(b, go, "point", "noise");
  myr_builder_set_number(b, go, "within", 2);
  myr_builder_set_text(b, wait, "seconds", "search_seconds");
  myr_builder_state(b, root, "patrol", patrol);
  myr_builder_state(b, root, "investigate", go);
  myr_builder_state(b, root, "search", wait);
  myr_builder_state(b, root, "flee", myr_builder_node(b, "flee"));
  myr_builder_transition(b, root, NULL, "flee", "target_seen", MYR_RUNNING);
  myr_builder_transition(b, root, "patrol", "investigate", "noise_heard", MYR_RUNNING);
  myr_builder_transition(b, root, "investigate", "search", NULL, MYR_SUCCEEDED);
  myr_builder_transition(b, root, "investigate", "patrol", NULL, MYR_FAILED);
  myr_builder_transition(b, root, "search", "investigate", "noise_heard", MYR_RUNNING);
  myr_builder_transition(b, root, "search", "patrol", NULL, MYR_SUCCEEDED);
  myr_builder_transition(b, root, "flee", "patrol", "target_age > 2", MYR_RUNNING);
  assert_ok(myr_builder_finish(b, root, &brain, NULL));
  myr_builder_destroy(b);
  return brain;
}

static uint64_t hash_after_a_run(myr_brain *brain) {
  myr_world *world = make_world(world_def(), open_ground(40, 40, 1));
  myr_population_def def = swarm_def(200);
  myr_population_id crowd;
  myr_population_info info;
  def.brain = brain;
  add_marker(world, "player", at(5, 5));
  assert_ok(myr_world_add_population(world, &def, &crowd));
  myr_brain_destroy(brain);
  run_ticks(world, 30);
  assert_ok(myr_world_post_noise(world, (myr_noise){at(28, 28), 1, 1}));
  run_ticks(world, 240);
  assert_true(count_in_state(world, crowd, "search") && count_in_state(world, crowd, "flee"));
  assert_ok(myr_population_inspect(world, crowd, &info, sizeof info));
  assert_between(myr_program_state_size(info.program), 1, 28);
  uint64_t hash = myr_world_hash(world);
  myr_world_destroy(world);
  return hash;
}

static cooked cook_crowd_brain(void) {
  cooked out;
  myr_brain *brain;
  assert_ok(myr_brain_load_file(SAMPLES "/crowd/crowd.brain.json", NULL, &brain, NULL));
  out.size = myr_brain_cook(brain, out.bytes, sizeof out.bytes);
  myr_brain_destroy(brain);
  return out;
}

TEST(json_cooked_and_built_brains_behave_alike_in_28_bytes) {
  cooked file = cook_crowd_brain();
  myr_brain *written, *loaded;
  assert_ok(myr_brain_load_file(SAMPLES "/crowd/crowd.brain.json", NULL, &written, NULL));
  assert_ok(myr_brain_load(file.bytes, file.size, "cooked", NULL, &loaded, NULL));
  uint64_t hash = hash_after_a_run(written);
  assert_int_equal(hash_after_a_run(loaded), hash);
  assert_int_equal(hash_after_a_run(build_crowd_brain()), hash);
}

TEST(every_cut_or_damaged_cooked_brain_is_refused) {
  cooked file = cook_crowd_brain();
  for (size_t i = 0; i < file.size; i++) {
    assert_int_equal(check_bytes(file.bytes, i, NULL), MYR_INVALID);
    file.bytes[i] ^= 0x10;
    bool is_version = i >= 8 && i < 12;
    assert_int_equal(check_bytes(file.bytes, file.size, NULL),
                     is_version ? MYR_TOO_NEW : MYR_INVALID);
    file.bytes[i] ^= 0x10;
  }
  assert_ok(check_bytes(file.bytes, file.size, NULL));
}

TEST(mutated_json_loads_or_gets_an_error_with_a_line) {
  char text[2048], mutant[2048];
  FILE *file = fopen(SAMPLES "/crowd/crowd.brain.json", "rb");
  size_t size = fread(text, 1, sizeof text, file);
  fclose(file);
  uint32_t loaded = 0;
  for (uint64_t round = 0, seed = 4; round < 3000; round++) {
    myr_error error;
    memcpy(mutant, text, size);
    for (uint32_t edits = 1 + round % 3; edits; edits--)
      mutant[next_random(&seed) % size] =
          (char)(round % 4 ? text[next_random(&seed) % size] : (int)(next_random(&seed) % 256));
    myr_status status = check_bytes(mutant, round % 50 ? size : next_random(&seed) % size, &error);
    assert_true(status == MYR_OK || (status == MYR_INVALID && error.line && error.column));
    loaded += status == MYR_OK;
  }
  assert_between(loaded, 20, 1500);
}

TEST(the_builder_reports_its_first_mistake) {
  const char *const causes[] = {"used twice", "inside itself", "not yet a state", "finite",
                                "did you mean 'a1'? (at root.any[0].to)"};
  for (size_t i = 0; i < COUNT_OF(causes); i++) {
    myr_builder *b = myr_builder_create(NULL);
    myr_brain *brain;
    myr_error error;
    myr_node root = myr_builder_node(b, "machine"), idle = myr_builder_node(b, "idle");
    myr_builder_state(b, root, "a1", idle);
    myr_builder_state(b, root, "other",
                      i == 0   ? idle
                      : i == 1 ? root
                               : myr_builder_node(b, "idle"));
    myr_builder_transition(b, root, i == 2 ? "nowhere" : NULL, "a2", "true", MYR_RUNNING);
    myr_builder_parameter(b, "p", i == 3 ? NAN : 1);
    assert_int_equal(myr_builder_finish(b, root, &brain, &error), MYR_INVALID);
    assert_null(brain);
    assert_contains(error.message, causes[i]);
    myr_builder_destroy(b);
  }
}

RUN_TESTS(T(errors_give_the_place_the_cause_and_a_suggestion), T(limits_are_refused_by_name),
          T(files_as_people_save_them_load_as_clean_ones_do),
          T(json_cooked_and_built_brains_behave_alike_in_28_bytes),
          T(every_cut_or_damaged_cooked_brain_is_refused),
          T(mutated_json_loads_or_gets_an_error_with_a_line),
          T(the_builder_reports_its_first_mistake))

/* Files that are made to do harm, one for each kind of fault that docs/fuzzing.md's methods found.
 * Those that once stalled a reader are large enough that it would not finish. */
#include "support.h"

#include "base/hash.h"
#include "replay/recording.h"

#include <unistd.h>

static char folder[] = "hostile-XXXXXX";
static myr_buffer text;

/* Adds to `text`, with backticks for double quotes. */
MYR_PRINTF(1, 2) static void add(const char *format, ...) {
  char piece[1024];
  va_list arguments;
  va_start(arguments, format);
  assert_in_range(vsnprintf(piece, sizeof piece, format, arguments), 0, sizeof piece - 1);
  va_end(arguments);
  myr_buffer_add_text(&text, json(piece));
}

static void repeat(const char *piece, uint32_t times) {
  for (; times; times--)
    myr_buffer_add_text(&text, piece);
}

/* Empties `text` into the file. */
static void write_out(const char *name) {
  FILE *file = fopen(name, "wb");
  assert_true(file && fwrite(text.bytes, text.size, 1, file) == 1 && fclose(file) == 0);
  text.size = 0;
}

static int enter_folder(void **state) {
  text = myr_buffer_make(NULL);
  return !mkdtemp(folder) || chdir(folder) != 0;
}

static int leave_folder(void **state) {
  const char *const names[] = {"input", "map.tmx"};
  for (size_t i = 0; i < COUNT_OF(names); i++)
    remove(names[i]);
  myr_buffer_free(&text);
  return chdir("..") != 0 || rmdir(folder) != 0;
}

/* ---- Brains ---- */

/* Completes a brain that has been written as far as its subtree "s0", which it uses 4,096 times. */
static myr_status load_doubled(myr_error *error) {
  enum { LEVELS = 12 };
  myr_brain *brain;
  for (int i = 0; i < LEVELS; i++)
    add(", `s%d`: {`root`: {`type`: `sequence`, `children`: [{`type`: `subtree`, `use`: `s%d`},"
        "{`type`: `subtree`, `use`: `s%d`}]}}",
        i + 1, i, i);
  add("}, `root`: {`type`: `subtree`, `use`: `s%d`}}", LEVELS);
  myr_status status = myr_brain_load(text.bytes, text.size, "b.json", NULL, &brain, error);
  myr_brain_destroy(brain);
  text.size = 0;
  return status;
}

TEST(subtrees_cannot_multiply_what_is_not_a_node) {
  myr_error error;
  add("{`subtrees`: {`s0`: {`root`: {`type`: `htn`, `network`: {`a`: {`methods`: [{`steps`: [");
  repeat("\"b\",", 20000);
  add("]}]}, `b`: {}}}}");
  assert_int_equal(load_doubled(&error), MYR_INVALID);
  assert_contains(error.message, "subtrees pass the limit of 2000000 values");
}

TEST(subtrees_cannot_multiply_a_long_expression) {
  myr_error error;
  add("{`subtrees`: {`s0`: {`root`: {`type`: `condition`, `when`: `1");
  repeat(" ", 1 << 20);
  add("`}}");
  assert_int_equal(load_doubled(&error), MYR_INVALID);
  assert_contains(error.message, "expressions and texts pass the limit of 64 MiB");
}

TEST(nodes_cannot_multiply_a_long_default_text) {
  const myr_argument_spec line = {.name = "line", .type = MYR_ARGUMENT_TEXT, .text = ""};
  const myr_task_def say = {sizeof say, "say", .arguments = &line, .argument_count = 1};
  myr_brain *brain;
  myr_program *program;
  myr_error error;
  add("{`tasks`: {`say`: {`line`: `");
  repeat("a", 1 << 20);
  add("`}}, `root`: {`type`: `sequence`, `children`: [");
  repeat("{\"type\": \"say\"},", 100);
  add("]}}");
  assert_ok(myr_brain_load(text.bytes, text.size, "b.json", NULL, &brain, &error));
  text.size = 0;
  myr_program_def def = {sizeof def, .tasks = &say, .task_count = 1};
  assert_int_equal(myr_program_bind(brain, &def, &program, &error), MYR_INVALID);
  assert_contains(error.message, "expressions and texts pass the limit of 64 MiB");
  myr_brain_destroy(brain);
}

TEST(finding_an_outer_subtree_compares_no_spellings) {
  add("{`subtrees`: {`%060d`: {`root`: {`type`: `idle`}}, `s0`: {`subtrees`: {", 0);
  for (int i = 1; i < 4000; i++)
    add("`%060d`: {`root`: {`type`: `idle`}},", i);
  add("}, `root`: {`type`: `subtree`, `use`: `%060d`}}", 0);
  assert_ok(load_doubled(NULL));
}

/* ---- Scenes ---- */

TEST(a_map_full_of_other_scenes_populations_opens) {
  myr_scene *scene;
  add("<map orientation=`orthogonal` width=`2` height=`2` tilewidth=`8` "
      "tileheight=`8`><objectgroup>");
  for (int i = 0; i < 20000; i++)
    add("<object type=`spawn`><properties><property name=`population` value=`%s`/>"
        "</properties></object>",
        "the name of a population that some other scene has, and this does not");
  add("</objectgroup></map>");
  write_out("map.tmx");
  add("{`map`: {`file`: `map.tmx`}, `populations`: [");
  for (int i = 0; i < 500; i++)
    add("{`name`: `%060d`},", i);
  add("]}");
  write_out("input");
  assert_ok(myr_scene_open(&(myr_scene_def){sizeof(myr_scene_def), "input"}, &scene, NULL));
  myr_scene_destroy(scene);
}

/* ---- Recordings ---- */

/* Gives a replay of an empty world, whose first tick is the journal in `text`. */
static myr_replay *replay_journal(void) {
  myr_world *world = make_world(world_def(), NULL);
  myr_recorder *recorder;
  myr_replay *replay;
  myr_recorder_def def = {sizeof def, "input", 600};
  assert_ok(myr_recorder_open(world, &def, &recorder, NULL));
  assert_ok(myr_recorder_close(recorder, NULL));
  myr_world_destroy(world);

  /* The start of a zstd frame that has one block, stored as it is. */
  uint32_t block = (uint32_t)text.size << 3 | 1;
  const uint8_t frame[] = {0x28, 0xb5, 0x2f, 0xfd, 0, 0x38, block, block >> 8, block >> 16};
  myr_chunk_header chunk = {1, text.size, sizeof frame + text.size, MYR_CHUNK_TICKS};
  chunk.checksum = myr_crc32(&chunk, offsetof(myr_chunk_header, checksum));
  FILE *file = fopen("input", "r+b");
  myr_chunk_header keyframe;
  assert_true(file && fseek(file, sizeof(myr_recording_header), SEEK_SET) == 0 &&
              fread(&keyframe, sizeof keyframe, 1, file) == 1 &&
              fseek(file, (long)keyframe.stored_size, SEEK_CUR) == 0 &&
              fwrite(&chunk, sizeof chunk, 1, file) == 1 &&
              fwrite(frame, sizeof frame, 1, file) == 1 &&
              fwrite(text.bytes, text.size, 1, file) == 1 && fclose(file) == 0);
  text.size = 0;
  assert_ok(myr_replay_open("input", NULL, &replay, NULL));
  return replay;
}

static void add_record(uint32_t type, uint32_t index, uint64_t id, const void *data, size_t size) {
  myr_buffer_add(&text, &(myr_record_header){type, index, id, size}, sizeof(myr_record_header));
  myr_buffer_add(&text, data, size);
}

TEST(one_recorded_tick_runs_only_one) {
  myr_error error;
  for (int i = 0; i < 1000; i++)
    add_record(MYR_INPUT_RUN, MYR_STAGE_COMMANDS, MYR_STAGE_PUBLISH, &(double){DT}, sizeof(double));
  myr_replay *replay = replay_journal();
  assert_int_equal(myr_replay_step(replay, &error), MYR_DIVERGED);
  assert_contains(error.message, "the recorded steps do not make up one tick");
  assert_int_equal(myr_world_tick_count(myr_replay_world(replay)), 1);
  myr_replay_destroy(replay);
}

TEST(a_tick_takes_no_more_inputs_after_one_is_refused) {
  myr_error error;
  add_record(MYR_INPUT_BUDGET, MYR_WORK_RAYS, 5, "", 0);
  add_record(MYR_INPUT_BRAIN, 0, 0, "", 1);
  add_record(MYR_INPUT_BUDGET, MYR_WORK_RAYS, 6, "", 0);
  myr_replay *replay = replay_journal();
  assert_int_equal(myr_replay_step(replay, &error), MYR_DIVERGED);
  assert_contains(error.message, "the world refused a recorded input");
  assert_int_equal(myr_world_budget(myr_replay_world(replay), MYR_WORK_RAYS), 5);
  myr_replay_destroy(replay);
}

static void write_chunk_header(FILE *file, myr_chunk_header chunk) {
  chunk.checksum = myr_crc32(&chunk, offsetof(myr_chunk_header, checksum));
  assert_int_equal(fwrite(&chunk, sizeof chunk, 1, file), 1);
}

TEST(checking_a_recording_skips_unknown_chunks_and_stops_at_its_last_good_one) {
  add_record(MYR_INPUT_BUDGET, MYR_WORK_RAYS, 5, "", 0);
  myr_replay *replay = replay_journal();
  size_t size = replay->recording.indexed_size, ticks_at = replay->next_chunk;
  myr_replay_destroy(replay);
  char *bytes = malloc(size);
  FILE *file = fopen("input", "r+b");
  assert_int_equal(fread(bytes, size, 1, file), 1);
  assert_int_equal(fseek(file, (long)ticks_at, SEEK_SET), 0);
  write_chunk_header(file, (myr_chunk_header){.type = 99});
  assert_int_equal(fwrite(bytes + ticks_at, size - ticks_at, 1, file), 1);
  write_chunk_header(file, (myr_chunk_header){2, 1, 1ULL << 61, MYR_CHUNK_TICKS});
  fclose(file);
  free(bytes);
  assert_ok(myr_replay_open("input", NULL, &replay, NULL));
  assert_ok(myr_recording_check(&replay->recording, NULL));
  myr_replay_destroy(replay);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      T(subtrees_cannot_multiply_what_is_not_a_node),
      T(subtrees_cannot_multiply_a_long_expression),
      T(nodes_cannot_multiply_a_long_default_text),
      T(finding_an_outer_subtree_compares_no_spellings),
      T(a_map_full_of_other_scenes_populations_opens),
      T(one_recorded_tick_runs_only_one),
      T(checking_a_recording_skips_unknown_chunks_and_stops_at_its_last_good_one),
      T(a_tick_takes_no_more_inputs_after_one_is_refused)};
  return cmocka_run_group_tests(tests, enter_folder, leave_folder) != 0;
}

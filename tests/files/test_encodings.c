/* Text is UTF-8, or UTF-16 by its BOM, in every kind of file. */
#include "support.h"

#include "base/source.h"
#include "myriad/recording.h"

#define FIXTURES SAMPLES "/../tests/fixtures/v1"

static const char *written(const char *name, const char *text) {
  FILE *file = fopen(name, "wb");
  fputs(json(text), file);
  fclose(file);
  return name;
}

static myr_status open_as_brain(const char *text, myr_error *error) {
  myr_brain *brain;
  myr_status status = myr_brain_load_file(written("bytes.brain.json", text), NULL, &brain, error);
  myr_brain_destroy(brain);
  return status;
}

static myr_status open_as_scene(const char *text, myr_error *error) {
  myr_scene *scene;
  myr_scene_def def = {sizeof def, written("bytes.scene.json", text)};
  myr_status status = myr_scene_open(&def, &scene, error);
  myr_scene_destroy(scene);
  return status;
}

static myr_status open_as_map(const char *text, myr_error *error) {
  myr_terrain *terrain;
  myr_status status = myr_terrain_load_file(written("bytes.map", text), NULL, &terrain, error);
  myr_terrain_destroy(terrain);
  return status;
}

#define TMX(inside)                                                                                \
  "<map orientation=`orthogonal` width=`1` height=`1` tilewidth=`8` tileheight=`8`>\n" inside      \
  "<layer name=`a` width=`1` height=`1`><data encoding=`csv`>0</data></layer></map>"

/* A line of 0 is for a file that must open. */
static const struct sample {
  myr_status (*open)(const char *text, myr_error *error);
  const char *text;
  uint32_t line, column;
} samples[] = {
    {open_as_brain, "/* \xff */ {`root`: {`type`: `idle`, `name`: `\\`\\\\`}} // \xe9"},
    {open_as_brain, "// \xe9\r{`root`: {`type`: `idle`, `name`: `\xd0\xb6\xe9`}}", 2, 37},
    {open_as_brain, "{`description`: `\\` // \xe9`, `root`: {`type`: `idle`}}", 1, 24},
    {open_as_brain, "/* \xe9 */\xa0{`root`: {`type`: `idle`}}", 1, 8},
    {open_as_brain, "{`description`: `\x83\x5c`, `root`: {`type`: `idle`}}", 1, 18},
    {open_as_scene, "{`map`: {`size`: [4, 4]}, // \x93\n`populations`: []}"},
    {open_as_scene, "{`map`: {`size`: [4, 4]},\n`description`: `\xed\xa0\x80`}", 2, 17},
    {open_as_map, TMX("<!-- caf\xe9 -->")},
    {open_as_map, TMX("<!-- \xe9 --><group name=`// \xe9`/>"), 2, 27},
    {open_as_map, TMX("<a><![CDATA[<!-- \xe9 -->]]></a>"), 2, 18},
    {open_as_map, "type // \xe9\nheight 1\nwidth 1\nmap\n.\n", 1, 9}};

TEST(a_bad_byte_is_an_error_at_its_place_unless_it_is_in_a_comment) {
  for (const struct sample *s = samples; s < samples + COUNT_OF(samples); s++) {
    myr_error error = {0};
    if (s->open(s->text, &error) != (s->line ? MYR_INVALID : MYR_OK))
      fail_msg("sample %d: %s", (int)(s - samples), error.message);
    if (!s->line)
      continue;
    assert_contains(error.message, "save the file as UTF-8");
    assert_int_equal(error.line, s->line);
    assert_int_equal(error.column, s->column);
    assert_true(myr_utf8_is_valid((const unsigned char *)error.message, strlen(error.message)));
  }
}

static void assert_refused(const char *bytes, size_t size, const char *message) {
  myr_brain *brain;
  myr_error error;
  assert_int_equal(myr_brain_load(bytes, size, "b", NULL, &brain, &error), MYR_INVALID);
  assert_contains(error.message, message);
}

TEST(utf_16_needs_its_mark_and_whole_characters) {
  assert_refused("{\0}\0", 4, "UTF-16 with no BOM, save it as UTF-8");
  assert_refused("\0{\0}", 4, "UTF-16 with no BOM, save it as UTF-8");
  assert_refused("\xff\xfe[\0\"\0\x3d\xd8\"\0]\0", 12, "b:1:3: this byte is not UTF-8");
  assert_refused("\xfe\xff\0{\0}\0", 7, "b:1:3: this byte is not UTF-8");
}

static void assert_in_the_cafe(myr_world *world) {
  myr_population_id id = myr_world_find_population(world, "guests");
  assert_int_equal(count_in_state(world, id, "caf\xc3\xa9"), 2);
}

/* Release 1.0.0 read their brain as Windows-1252, in which its one state is "caf\xe9". */
TEST(a_save_and_a_recording_of_a_brain_that_was_not_utf_8_open) {
  myr_scene *scene;
  myr_scene_def def = {sizeof def, FIXTURES "/cafe.scene.json"};
  assert_ok(myr_scene_open(&def, &scene, NULL));
  assert_ok(
      myr_world_load_file(myr_scene_world(scene), FIXTURES "/cafe.save", MYR_LOAD_EXACT, NULL));
  assert_int_equal(myr_world_tick_count(myr_scene_world(scene)), 30);
  assert_in_the_cafe(myr_scene_world(scene));
  myr_scene_destroy(scene);

  myr_replay *replay;
  assert_ok(myr_replay_open(FIXTURES "/cafe.rec", NULL, &replay, NULL));
  assert_ok(myr_replay_seek(replay, 30, NULL));
  assert_in_the_cafe(myr_replay_world(replay));
  myr_replay_destroy(replay);
}

RUN_TESTS(T(a_bad_byte_is_an_error_at_its_place_unless_it_is_in_a_comment),
          T(utf_16_needs_its_mark_and_whole_characters),
          T(a_save_and_a_recording_of_a_brain_that_was_not_utf_8_open))

#include "tiled_maps.h"

#include "scene/scene.h"

#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>
#include <zstd.h>

void write_bytes(const char *name, const char *bytes, size_t size) {
  FILE *file = fopen(name, "wb");
  assert_non_null(file);
  fwrite(bytes, 1, size, file);
  fclose(file);
}

void write_file(const char *name, const char *text) {
  write_bytes(name, json(text), strlen(text));
}

const char *format(const char *pattern, ...) {
  static char buffers[4][8192];
  static uint32_t next;
  char *buffer = buffers[next++ % COUNT_OF(buffers)];
  va_list arguments;
  va_start(arguments, pattern);
  assert_in_range(vsnprintf(buffer, sizeof *buffers, pattern, arguments), 0, sizeof *buffers - 1);
  va_end(arguments);
  return buffer;
}

void write_repeated(const char *name, const char *start, const char *middle, uint32_t times,
                    const char *end) {
  FILE *file = fopen(name, "wb");
  assert_non_null(file);
  fputs(json(start), file);
  for (middle = json(middle); times; times--)
    fputs(middle, file);
  fputs(json(end), file);
  fclose(file);
}

myr_status open_scene(myr_scene_def def, myr_scene **scene, myr_error *error) {
  def.size = sizeof def;
  def.path = "s.json";
  return myr_scene_open(&def, scene, error);
}

void write_scene(const char *map_keys, const char *other_keys) {
  write_file("s.json", format("{`map`: {`file`: `m`, %s},\n"
                              "`materials`: {`mud`: {}, `rock`: {`solid`: true}}, %s}",
                              *map_keys ? map_keys : "`cell_size`: 1", other_keys));
}

myr_scene *scene_with(myr_scene_def def) {
  myr_scene *scene;
  myr_error error;
  if (open_scene(def, &scene, &error) != MYR_OK)
    fail_msg("%s", error.message);
  return scene;
}

void assert_refused(const char *message) {
  myr_scene *scene;
  myr_error error;
  if (open_scene((myr_scene_def){0}, &scene, &error) != MYR_INVALID)
    fail_msg("not refused with: %s", message);
  assert_contains(error.message, message);
}

void assert_warned(const char *message) {
  myr_scene *scene = scene_with((myr_scene_def){.allow_missing_tasks = true});
  bool is_found = false;
  for (uint32_t i = 0; i < scene->warning_count; i++)
    is_found |= !message || strstr(scene->warnings[i], message);
  if (is_found != (message != NULL))
    fail_msg("wanted %s, and the first warning is %s", message ? message : "none",
             scene->warning_count ? scene->warnings[0] : "missing");
  myr_scene_destroy(scene);
}

void assert_cells(const myr_terrain *terrain, const char *wanted) {
  char cells[256] = "", *at = cells;
  assert_true((myr_terrain_width(terrain) + 1) * myr_terrain_depth(terrain) < sizeof cells);
  for (uint32_t row = 0; row < myr_terrain_depth(terrain); row++, *at++ = '/')
    for (uint32_t column = 0; column < myr_terrain_width(terrain); column++)
      *at++ = ".@mr"[myr_terrain_cell(terrain, column, row)];
  assert_string_equal(cells, wanted);
}

void assert_grid(const char *map, const char *map_keys, const char *wanted) {
  write_file("m", map);
  write_scene(map_keys, "");
  myr_scene *scene = scene_with((myr_scene_def){0});
  assert_cells(myr_world_terrain(myr_scene_world(scene)), wanted);
  myr_scene_destroy(scene);
}

static const char *base64(const unsigned char *bytes, size_t size) {
  static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
  static char text[4096];
  size_t length = 0;
  assert_true(size < 3000);
  for (size_t bit = 0; bit < size * 8; bit += 6) {
    uint32_t pair = bytes[bit / 8] << 8 | (bit / 8 + 1 < size ? bytes[bit / 8 + 1] : 0);
    text[length++] = digits[pair >> (10 - bit % 8) & 63];
  }
  while (length % 4)
    text[length++] = '=';
  text[length] = 0;
  return text;
}

const char *const compressions[] = {"", "zlib", "gzip", "zstd"};

const char *pack(const char *compression, const void *bytes, size_t size, size_t cut) {
  unsigned char packed[3000];
  if (!*compression)
    return base64(bytes, size - cut);
  if (strcmp(compression, "zstd") == 0)
    return base64(packed, ZSTD_compress(packed, sizeof packed, bytes, size, 1) - cut);
  z_stream stream = {
      .next_in = (Bytef *)bytes, .avail_in = size, .next_out = packed, .avail_out = sizeof packed};
  assert_int_equal(deflateInit2(&stream, 9, Z_DEFLATED, *compression == 'g' ? 31 : 15, 8, 0), Z_OK);
  assert_int_equal(deflate(&stream, Z_FINISH), Z_STREAM_END);
  deflateEnd(&stream);
  return base64(packed, stream.total_out - cut);
}

const unsigned char gids[] = {3, 0, 0, 0x80, 0, 0, 0, 0,    2, 0, 0, 0x40,
                              1, 0, 0, 0,    3, 0, 0, 0x20, 2, 0, 0, 0x10};

const char *packed_map(const char *compression, const void *bytes, size_t size, size_t cut) {
  return format(MAP(TILESET DATA("encoding=`base64` compression=`%s`", "\n  %s\n ")), compression,
                pack(compression, bytes, size, cut));
}

void write_cast(void) {
  write_file("m", CAST);
  write_file("sub/guard.tx", "<template><object name=`guard` type=`actor`>" SET(
                                 "brain", "guard.json") "</object></template>");
  write_file("sub/guard.json", "{`root`: {`type`: `move_to`, `point`: [13, 23], `within`: 0.1}}");
  write_file("go.json", go_to_goal);
  write_scene(SCALED, "`actors`: [{`name`: `listed`}, {`name`: `fixed`, `position`: [1, 2]}],"
                      "`populations`: [{`name`: `p`, `count`: 1, `brain`: `go.json`},"
                      "{`name`: `q`, `count`: 1, `spawn`: [14, 22, 16, 24], `goal`: `tile`}]");
}

char data_folder[2048];
static char folder[] = "/tmp/myriad-tiled-XXXXXX";

int enter_folder(void **state) {
  const char *data = getenv("MYRIAD_TEST_DATA");
  if (data && *data && (chdir(data) != 0 || !getcwd(data_folder, sizeof data_folder)))
    return 1;
  return !mkdtemp(folder) || chdir(folder) != 0 || mkdir("sub", 0700) != 0;
}

int remove_folder(void **state) {
  static const char *const files[] = {"m",         "m.json",          "s.json",    "other",
                                      "old.json",  "go.json",         "bad.tsx",   "bad.dtd",
                                      "big.tsx",   "sub/o.tx",        "sub/o.tj",  "sub/guard.tx",
                                      "sub/t.tsx", "sub/t.tsj",       "sub/o.tsx", "sub/guard.json",
                                      "sub/m",     "p.tiled-project", "sub"};
  for (size_t i = 0; i < COUNT_OF(files); i++)
    remove(files[i]);
  return chdir("/") != 0 || rmdir(folder) != 0;
}

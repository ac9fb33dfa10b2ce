/* A .level file. A checksum of 0 is worked out again. */
#include "levels.h"
#include "mutate.h"

#include "base/hash.h"

enum { CHECKSUM_AT = 12, CHECKED_FROM = 16, HEADER_SIZE = 72 };

/* Between the corners of a box a little larger than the level. */
static void cast_through(const myr_level *level, const myr_level_info *info) {
  myr_vec3 corners[8];
  float margin = info->cell_size;
  for (uint32_t i = 0; i < 8; i++)
    corners[i] = (myr_vec3){i & 1 ? info->high.x + margin : info->low.x,
                            i & 2 ? info->high.y + margin : info->low.y,
                            i & 4 ? info->high.z : info->low.z - margin};
  for (uint32_t i = 0; i < 16; i++) {
    myr_sweep sweep = {corners[i % 8], corners[i % 8 ^ (i < 8 ? 7 : 2)], margin * (float)(i % 3)};
    myr_level_line_is_clear(level, sweep.from, sweep.to);
    float fraction = myr_level_sweep(level, sweep).fraction;
    REQUIRE(fraction >= 0 && fraction <= 1);
  }
}

static void use_level(const myr_level *level) {
  myr_level_info info;
  myr_level *changed;
  myr_error error = {0};
  myr_bake_def def = def_of_mesh(&yard_mesh);
  require_sound_level(level);
  if (accepted(myr_level_inspect(level, &info, sizeof info, &error), &error))
    cast_through(level, &info);
  if (accepted(myr_level_rebake(level, (myr_area){-9, -9, -4, -4}, &def, &changed, &error), &error))
    require_sound_level(changed);
  myr_level_destroy(changed);
}

static void run(const uint8_t *bytes, size_t size) {
  uint8_t *copy = malloc(size + !size);
  myr_level *level;
  myr_error error = {0};
  REQUIRE(copy);
  memcpy(copy, bytes, size);
  if (size >= CHECKED_FROM && memcmp(copy + CHECKSUM_AT, &(uint32_t){0}, sizeof(uint32_t)) == 0)
    memcpy(copy + CHECKSUM_AT, &(uint32_t){myr_crc32(copy + CHECKED_FROM, size - CHECKED_FROM)},
           sizeof(uint32_t));
  myr_status status = myr_level_load(copy, size, &bounded, &level, &error);
  free(copy);
  if (accepted(status, &error))
    use_level(level);
  myr_level_destroy(level);
}

/* The size stays the same, since any other is refused at once. */
static void mutate(draft *input) {
  if (input->size <= HEADER_SIZE)
    return;
  if (one_in(3))
    mutate_item(input->bytes + CHECKED_FROM, HEADER_SIZE - CHECKED_FROM, sizeof(uint32_t));
  else
    mutate_item(input->bytes + HEADER_SIZE, input->size - HEADER_SIZE, sizeof(uint16_t));
}

static void make_seeds(void) {
  for (uint32_t i = 0; i < 4; i++) {
    myr_bake_def def = def_of_mesh(&yard_mesh);
    myr_level *level;
    myr_error error = {0};
    def.is_navmesh = i & 1;
    def.cell_size = i & 2 ? 1 : 0.5F;
    require_ok(myr_level_bake(&def, &level, &error), &error);
    myr_buffer file = file_of_level(level);
    memset(file.bytes + CHECKSUM_AT, 0, sizeof(uint32_t));
    add_seed(file.bytes, file.size);
    myr_buffer_free(&file);
    myr_level_destroy(level);
  }
}

const fuzz_target target = {.make_seeds = make_seeds, .run = run, .mutate = mutate};

/* A terrain's table of materials. */
#include "base/reader.h"
#include "ground/terrain.h"

#include <string.h>

static const myr_material_def plain = {.size = sizeof plain, .cost = 1, .speed = 1};

void myr_material_def_init(myr_material_def *def, size_t size) {
  myr_sized_write(def, size, &plain, sizeof plain);
}

static myr_status check_material(const myr_terrain *terrain, myr_material index, uint32_t count,
                                 myr_error *error) {
  const myr_material_def *m = &terrain->materials[index];
  if (!m->name || !*m->name || strlen(m->name) > MYR_MAX_NAME)
    return myr_fail(error, MYR_INVALID, "material %u needs a name of 1 to %d bytes", index,
                    MYR_MAX_NAME);
  if (index <= MYR_WALL &&
      (strcmp(m->name, index ? "wall" : "ground") != 0 || m->solid != (index == MYR_WALL)))
    return myr_fail(error, MYR_INVALID,
                    "the first material must be 'ground', which is open, and the second 'wall', "
                    "which is solid");
  if (index == MYR_GROUND && m->unforeseen)
    return myr_fail(error, MYR_INVALID, "'ground' cannot be unforeseen");
  if (m->letter && (m->letter <= ' ' || m->letter > '~'))
    return myr_fail(error, MYR_INVALID, "the letter of '%s' must be printable ASCII", m->name);
  for (const myr_material_def *earlier = terrain->materials; earlier < m; earlier++)
    if (strcmp(earlier->name, m->name) == 0 || (m->letter && earlier->letter == m->letter))
      return myr_fail(error, MYR_INVALID,
                      "the materials '%s' and '%s' have the same name or letter", earlier->name,
                      m->name);
  MYR_TRY(myr_check_range(m->cost, 1, MYR_MAX_COST, "a material's cost", error));
  MYR_TRY(myr_check_range(m->speed, 0.05F, 10, "a material's speed", error));
  MYR_TRY(myr_check_range(m->danger, 0, 1, "a material's danger", error));
  MYR_TRY(myr_check_range(m->hit_points, 0, 1e9, "a material's hit_points", error));
  return myr_check_range(m->breaks_into, 0, count - 1, "a material's breaks_into", error);
}

myr_status myr_take_materials(myr_terrain *terrain, const myr_material_def *materials,
                              uint32_t count, myr_error *error) {
  myr_material_def usual[] = {plain, plain};
  usual[MYR_GROUND].name = "ground";
  usual[MYR_WALL].name = "wall";
  usual[MYR_WALL].solid = true;
  count = materials ? count : MYR_COUNT_OF(usual);
  materials = materials ? materials : usual;
  MYR_TRY(myr_check_range(count, 2, MYR_MAX_MATERIALS, "material_count", error));
  terrain->materials = MYR_TAKE(&terrain->arena, myr_material_def, MYR_COVERED + 1);
  terrain->material_names = MYR_TAKE(&terrain->arena, const char *, count + 1);
  bool breaks = false;
  for (uint32_t i = 0; i < count && !terrain->arena.failed; i++) {
    myr_material_def *m = &terrain->materials[i];
    *m = plain;
    MYR_TRY(myr_sized_read(m, sizeof *m, (const char *)materials + (size_t)i * materials->size,
                           "myr_material_def", error));
    MYR_TRY(check_material(terrain, i, count, error));
    m->size = sizeof *m;
    m->name = terrain->material_names[i] = myr_arena_string(&terrain->arena, m->name);
    terrain->has_costs |= !m->solid && m->cost != 1;
    terrain->top_speed = myr_max(terrain->top_speed, m->speed);
    terrain->has_speeds |= !m->solid && m->speed != 1;
    terrain->has_danger |= m->danger > 0;
    breaks |= m->hit_points > 0;
  }
  terrain->material_count = count;
  if (terrain->materials)
    terrain->materials[MYR_COVERED] = usual[MYR_WALL];
  terrain->damage = breaks ? MYR_TAKE(&terrain->arena, uint16_t, myr_cell_count(terrain)) : NULL;
  return terrain->arena.failed ? myr_fail_memory(error, "a terrain") : MYR_OK;
}

uint8_t myr_foreseen_material(const myr_terrain *terrain, uint8_t material) {
  for (uint32_t steps = 0; terrain->materials[material].unforeseen; steps++)
    material = steps < terrain->material_count ? (uint8_t)terrain->materials[material].breaks_into
                                               : (uint8_t)MYR_GROUND; /* they break in a circle */
  return material;
}

const myr_material_def *myr_terrain_material(const myr_terrain *terrain, myr_material material) {
  return material < terrain->material_count ? &terrain->materials[material] : NULL;
}

myr_material myr_terrain_find_material(const myr_terrain *terrain, const char *name) {
  for (uint32_t i = 0; name && i < terrain->material_count; i++)
    if (strcmp(terrain->materials[i].name, name) == 0)
      return i;
  return MYR_NONE;
}

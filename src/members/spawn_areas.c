/* Finding room for a new member in its population's spawn areas. */
#include "members/world.h"

enum { AREA_ATTEMPTS = 1024 };

static bool find_room_in(const myr_population *p, myr_box box, float radius, uint64_t random,
                         myr_vec3 *position) {
  return p->find_place ? p->find_place(p, box, radius, random, position)
                       : myr_ground_random_point(p->world->ground, box, radius, random, position);
}

/* The part of an area that is on the map, and its square metres. A point or a line counts as one
 * body wide. */
static float clip_spawn_area(const myr_population *p, uint32_t index, float radius, myr_box *box) {
  *box = myr_spawn_box(&p->def, index);
  myr_area area = myr_box_area(*box);
  if (!p->find_place && p->world->terrain &&
      !myr_narrow_to(&area, myr_terrain_bounds(p->world->terrain)))
    return 0;
  *box = (myr_box){{area.x0, box->low.y, area.z0}, {area.x1, box->high.y, area.z1}};
  return (area.x1 > area.x0 ? area.x1 - area.x0 : 2 * radius) *
         (area.z1 > area.z0 ? area.z1 - area.z0 : 2 * radius);
}

static bool is_in_earlier_area(const myr_population *p, uint32_t index, myr_vec3 at) {
  bool has_heights = p->find_place || myr_ground_has_floors(p->world->ground);
  for (const myr_spawn_area *s = p->def.spawn_areas; s < p->def.spawn_areas + index; s++)
    if (at.x >= s->area.x0 && at.x <= s->area.x1 && at.z >= s->area.z0 && at.z <= s->area.z1 &&
        (!has_heights || (at.y >= s->low && at.y <= s->high)))
      return true;
  return false;
}

/* Points are drawn evenly over all the areas until one is open. So the shares follow the ground as
 * it is now, and nothing has to be counted again after an edit. */
bool myr_find_spawn_place(const myr_population *p, float radius, uint64_t random,
                          myr_vec3 *position) {
  uint32_t count = myr_spawn_box_count(&p->def);
  if (count == 1)
    return find_room_in(p, myr_spawn_box(&p->def, 0), radius, random, position);
  float ends[MYR_MAX_SPAWN_AREAS], total = 0;
  myr_box box;
  for (uint32_t i = 0; i < count; i++)
    ends[i] = total += clip_spawn_area(p, i, radius, &box);
  for (uint32_t attempt = 0; total > 0 && attempt < AREA_ATTEMPTS; attempt++) {
    uint64_t draw = myr_mix(random, attempt);
    float share = myr_unit(myr_mix(draw, 1)) * total;
    uint32_t i = 0;
    while (i + 1 < count && ends[i] <= share)
      i++;
    clip_spawn_area(p, i, radius, &box);
    bool fits = p->find_place ? p->find_place(p, box, radius, draw, position)
                              : myr_ground_try_point(p->world->ground, box, radius, draw, position);
    if (fits && !is_in_earlier_area(p, i, *position))
      return true;
  }
  for (uint32_t i = 0, first = myr_pick(random, count); i < count; i++)
    if (find_room_in(p, myr_spawn_box(&p->def, (first + i) % count), radius, random, position))
      return true;
  return false;
}

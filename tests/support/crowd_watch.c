#include "crowd_watch.h"

typedef struct disc {
  float x, y, z, radius;
} disc;

static int by_x(const void *a, const void *b) {
  float gap = ((const disc *)a)->x - ((const disc *)b)->x;
  return (gap > 0) - (gap < 0);
}

float deepest_overlap(myr_world *world, const myr_population_id *populations, uint32_t count) {
  static disc discs[8192];
  uint32_t found = 0;
  float widest = 0, deepest = 0;
  for (uint32_t i = 0; i < count; i++) {
    const myr_members *m = myr_population_members(world, populations[i]);
    assert_true(found + m->count <= COUNT_OF(discs));
    for (uint32_t row = 0; row < m->count; row++) {
      discs[found++] = (disc){m->x[row], m->y[row], m->z[row], m->radius[row]};
      widest = fmaxf(widest, m->radius[row]);
    }
  }
  qsort(discs, found, sizeof *discs, by_x);
  for (const disc *a = discs; a < discs + found; a++)
    for (const disc *b = a + 1; b < discs + found && b->x - a->x < widest * 2; b++)
      if (fabsf(a->y - b->y) < 1.5F && fabsf(a->z - b->z) < widest * 2)
        deepest = fmaxf(deepest, (a->radius + b->radius - hypotf(a->x - b->x, a->z - b->z)) /
                                     fminf(a->radius, b->radius));
  return deepest;
}

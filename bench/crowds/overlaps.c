#include "bench/crowds/overlaps.h"

#include <math.h>
#include <stdlib.h>

#define FLOORS_APART 1.5F /* metres */

typedef struct overlapper {
  myr_vec3 at;
  float depth; /* metres */
} overlapper;

static int compare_along_x(const void *a, const void *b) {
  float first = ((const overlapper *)a)->at.x, second = ((const overlapper *)b)->at.x;
  return (first > second) - (first < second);
}

static void look_for_overlaps(crowd_watch *watch, int step) {
  overlaps *seen = (overlaps *)watch;
  if (step % 5 || (float)step * seen->dt < 1)
    return;
  overlapper *bodies = malloc((size_t)seen->count * sizeof *bodies);
  if (!bodies)
    return;
  overlapper *end = bodies + seen->count;
  for (int i = 0; i < seen->count; i++)
    bodies[i] = (overlapper){watch->places[i], 0};
  qsort(bodies, (size_t)seen->count, sizeof *bodies, compare_along_x);
  for (overlapper *a = bodies; a < end; a++) {
    for (overlapper *b = a + 1; b < end && b->at.x - a->at.x < seen->radius * 2; b++) {
      if (fabsf(b->at.z - a->at.z) > seen->radius * 2 || fabsf(b->at.y - a->at.y) > FLOORS_APART)
        continue;
      float depth = seen->radius * 2 - hypotf(b->at.x - a->at.x, b->at.z - a->at.z);
      a->depth = fmaxf(a->depth, depth);
      b->depth = fmaxf(b->depth, depth);
    }
    seen->total += a->depth / seen->radius;
    seen->deepest = fmax(seen->deepest, a->depth / seen->radius);
  }
  seen->looks++;
  free(bodies);
}

overlaps watch_overlaps(myr_vec3 *places, int count, float radius, float dt) {
  return (overlaps){{places, look_for_overlaps}, count, radius, dt, 0, 0, 0};
}

void report_overlaps(bench_run *run, const char *title, const overlaps *seen) {
  report_figure(run, row_name(title, "mean overlap"), seen->total / seen->looks / seen->count * 100,
                "% of a radius");
  report_figure(run, row_name(title, "deepest overlap"), seen->deepest * 100, "% of a radius");
}

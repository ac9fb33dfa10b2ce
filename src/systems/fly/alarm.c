/* Alarm in a flock. A noise startles those who hear it at once. Each then calls, once, and startles
 * its neighbours a little less, so the alarm goes out in a wave and dies away. */
#include "base/simd.h"
#include "space/cell_sort.h"
#include "systems/fly/fly.h"
#include "systems/think/think.h"

#include <string.h>

enum { REACTION = MYR_TIME_UNITS_PER_SECOND / 10 /* between one ring of the wave and the next */ };
#define PASSED_ON 0.8F
#define FAINTEST 0.25F   /* a call that is weaker than this is not made */
#define NOTICEABLE 0.15F /* above the alarm that the hearer already has */
#define REMEMBERED 30.0F /* seconds for which the source is kept */

static void startle(const myr_population *p, uint32_t row, myr_vec3 source, float strength) {
  myr_flyers_of(p)->alarms[row] = (myr_alarm){source, strength, 0, true};
  myr_decide_soon(p, row, 0);
}

void myr_startle_by_noise(void *population, uint32_t row, const myr_heard *heard) {
  startle(population, row, heard->noise.position, 1);
}

typedef struct alarm_wave {
  const myr_population *p;
  myr_cell_grid grid;
  uint32_t *rows, *buckets, *order, *start;
  uint32_t *in_earshot; /* a bit a bucket: it or a neighbour has a caller */
  float strongest;      /* of the calls */
} alarm_wave;

/* One of the nine cells round a bucket. */
static uint32_t bucket_near(myr_cell_grid grid, uint32_t bucket, uint32_t cell) {
  return (bucket + (cell / 3 - 1) * grid.pitch + cell % 3 - 1) & grid.mask;
}

static void mark_earshot(const alarm_wave *w, uint32_t caller_count) {
  memset(w->in_earshot, 0, (w->grid.mask + 1) / 8);
  for (uint32_t i = 0; i < caller_count; i++)
    for (uint32_t cell = 0; cell < 9; cell++) {
      uint32_t bucket = bucket_near(w->grid, w->buckets[i], cell);
      w->in_earshot[bucket / 32] |= 1U << bucket % 32;
    }
}

static void listen_to_callers(const alarm_wave *w, uint32_t row, uint32_t own_bucket) {
  const myr_population *p = w->p;
  const myr_alarm *alarms = myr_flyers_of(p)->alarms, *loudest = NULL;
  float least = (myr_alarm_level(&alarms[row]) + NOTICEABLE) / PASSED_ON,
        range = p->def.alarm_range;
  for (uint32_t cell = 0; least < w->strongest && cell < 9; cell++) {
    uint32_t bucket = bucket_near(w->grid, own_bucket, cell);
    for (uint32_t i = w->start[bucket]; least < w->strongest && i < w->start[bucket + 1]; i++) {
      uint32_t caller = w->rows[w->order[i]];
      if (alarms[caller].strength <= least ||
          myr_distance3_squared(myr_position(p, row), myr_position(p, caller)) > range * range)
        continue;
      loudest = &alarms[caller];
      least = loudest->strength;
    }
  }
  if (loudest)
    startle(p, row, loudest->source, loudest->strength * PASSED_ON);
}

/* Returns how many are calling. */
static uint32_t age_alarms(alarm_wave *w, float seconds) {
  uint32_t count = 0;
  for (uint32_t row = 0; row < myr_live(w->p); row++) {
    myr_alarm *alarm = &myr_flyers_of(w->p)->alarms[row];
    if (alarm->strength == 0)
      continue;
    if (alarm->is_calling && alarm->strength * PASSED_ON >= FAINTEST) {
      w->rows[count++] = row;
      w->strongest = myr_max(w->strongest, alarm->strength);
    }
    alarm->is_calling = false;
    alarm->age += seconds;
    if (alarm->age > REMEMBERED)
      *alarm = (myr_alarm){0};
  }
  return count;
}

static void pass_on(const myr_population *p, float seconds) {
  size_t capacity = p->def.capacity;
  alarm_wave w = {p,
                  .rows = myr_flyers_of(p)->callers,
                  myr_flyers_of(p)->callers + capacity,
                  myr_flyers_of(p)->callers + capacity * 2,
                  myr_flyers_of(p)->callers + capacity * 3,
                  myr_flyers_of(p)->earshot,
                  0};
  uint32_t count = age_alarms(&w, seconds);
  myr_area a;
  if (!count || p->def.alarm_range == 0)
    return;
  myr_find_bounds(p->world->def.simd, p->x, myr_live(p), &a.x0, &a.x1);
  myr_find_bounds(p->world->def.simd, p->z, myr_live(p), &a.z0, &a.z1);
  w.grid = myr_cell_grid_make(myr_live(p), myr_max(p->def.alarm_range, 0.001F),
                              myr_max(myr_max(-a.x0, a.x1), myr_max(-a.z0, a.z1)));
  for (uint32_t i = 0; i < count; i++)
    w.buckets[i] = myr_bucket_of(w.grid, p->x[w.rows[i]], p->z[w.rows[i]]);
  myr_cell_sort_clear(w.grid, w.start);
  myr_cell_sort_count(w.grid, w.buckets, count, w.start);
  myr_cell_sort_place(w.buckets, count, 0, w.start, w.order);
  mark_earshot(&w, count);
  for (uint32_t row = 0; row < myr_live(p); row++) {
    uint32_t bucket = myr_bucket_of(w.grid, p->x[row], p->z[row]);
    if (w.in_earshot[bucket / 32] >> bucket % 32 & 1)
      listen_to_callers(&w, row, bucket);
  }
}

void myr_spread_alarm(myr_population *p) {
  if (p->state.paused)
    return;
  myr_perchers_of(p)->turns.since_wave += p->world->dt;
  if (myr_perchers_of(p)->turns.since_wave >= REACTION) {
    pass_on(p, myr_seconds(myr_perchers_of(p)->turns.since_wave));
    myr_perchers_of(p)->turns.since_wave = 0;
  }
}

static void raise_alarm(const myr_task_batch *batch) {
  const myr_flyers *all = myr_flyers_of(batch->host);
  for (uint32_t i = 0; i < batch->count; i++) {
    const myr_place *from = &batch->arguments[0].places[i];
    batch->results[i] = from->known ? MYR_SUCCEEDED : MYR_FAILED;
    if (!from->known)
      continue;
    all->alarms[batch->rows[i]] = (myr_alarm){from->position, 1, 0, true};
    all->own[batch->rows[i]].orders |= MYR_ORDER_DECIDE;
  }
}

static const myr_argument_spec alarm_argument = {
    .name = "from", .type = MYR_ARGUMENT_POINT, .text = "target"};

const myr_builtin_task myr_raise_alarm_task = {
    .def = {.name = "raise_alarm",
            .start = raise_alarm,
            .arguments = &alarm_argument,
            .argument_count = 1,
            .needs = MYR_CAPABILITY_FLIGHT,
            .thread_safe = true},
    .help = {"Startles the flyers round it, who pass the alarm on.",
             {{.text = "What they are to fear."}}}};

static float read_alarm(const myr_population *p, uint32_t row) {
  return myr_alarm_level(&myr_flyers_of(p)->alarms[row]);
}

static myr_place read_alarm_source(const myr_population *p, uint32_t row) {
  const myr_flyers *all = myr_flyers_of(p);
  return all->alarms[row].strength > 0
             ? (myr_place){.position = all->alarms[row].source, .known = true}
             : (myr_place){0};
}

const myr_builtin_fact myr_alarm_facts[] = {
    {{"alarm", MYR_FACT_NUMBER, 0}, .number = read_alarm},
    {{"alarm_source", MYR_FACT_POINT, 0}, .place = read_alarm_source},
    {.spec = {0}}};

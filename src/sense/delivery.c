/* Delivering many noises to many hearers.
 *
 * The noises are ranked, loudest and then newest first, and taken in bands of like loudness. The
 * hearers are taken in classes of like range. For each band and class, the noises are listed by
 * rank in a grid whose cells are as wide as their reach. A hearer then reads the one list of its
 * own cell, and stops at the first noise that it hears. */
#include "base/error.h"
#include "base/jobs.h"
#include "sense/inbox.h"

#include <string.h>

enum {
  FEW_HEARERS = 16, /* who each read the whole inbox sooner than a grid is built */
  HEARERS_A_JOB = 4096
};
#define SPREAD 3.0F /* the most that loudness varies in a band, or range in a class, as a ratio */

typedef struct delivery {
  myr_inbox *inbox;
  const myr_hearers *hearers;
  myr_courier courier;
  float least_range, most_range; /* of the class, which has the ranges above the least */
  float loudest;                 /* in the band */
  float cells_per_metre;
  uint32_t side;
} delivery;

void myr_hearers_init(myr_hearers *hearers, size_t size) {
  myr_sized_write(hearers, size, &(myr_hearers){.categories = MYR_ALL_CATEGORIES}, sizeof *hearers);
}

static float loudness_aged(const myr_inbox *inbox, uint32_t age) {
  return myr_noise_aged(inbox, age)->noise.loudness;
}

/* The bits of a positive float rise with it. */
static uint32_t rank_digit(const myr_inbox *inbox, uint32_t age, uint32_t shift) {
  uint32_t bits;
  memcpy(&bits, &myr_noise_aged(inbox, age)->noise.loudness, sizeof bits);
  return ~bits >> shift & 255;
}

/* A radix sort, which is stable, so that of equals the newest stays first. */
static void sort_by_loudness(const myr_inbox *inbox, uint32_t count) {
  for (uint32_t shift = 0; shift < 32; shift += 8) {
    uint32_t starts[257] = {0};
    for (uint32_t i = 0; i < count; i++)
      starts[rank_digit(inbox, inbox->ranked[i], shift) + 1]++;
    if (starts[rank_digit(inbox, inbox->ranked[0], shift) + 1] == count)
      continue;
    for (uint32_t digit = 0; digit < 256; digit++)
      starts[digit + 1] += starts[digit];
    for (uint32_t i = 0; i < count; i++)
      inbox->listed[starts[rank_digit(inbox, inbox->ranked[i], shift)]++] = inbox->ranked[i];
    memcpy(inbox->ranked, inbox->listed, count * sizeof *inbox->ranked);
  }
}

/* A cursor is ahead of the inbox if its hearer is to miss noises that are still to be posted. */
static uint32_t count_unread(uint32_t sequence, uint32_t cursor) {
  uint32_t unread = sequence - cursor;
  return unread <= INT32_MAX ? unread : 0;
}

static uint32_t unread_by(const delivery *d, size_t row) {
  if (d->hearers->cursors)
    return count_unread(d->inbox->state.sequence, d->hearers->cursors[row]);
  float missed = myr_clamp(-d->courier.loudness[row], 0, (float)d->courier.unread);
  return d->courier.unread - myr_min_u32((uint32_t)missed, d->courier.unread);
}

/* Ranks the noises that some hearer has not read and might hear, and returns how many. */
static uint32_t rank_noises(const delivery *d) {
  const myr_inbox *inbox = d->inbox;
  const myr_hearers *hearers = d->hearers;
  uint32_t unread = d->courier.unread, count = 0;
  for (size_t row = 0, end = hearers->cursors ? hearers->count : 0; row < end; row++)
    unread = myr_max_u32(unread, count_unread(inbox->state.sequence, hearers->cursors[row]));
  for (uint32_t age = 0; age < myr_min_u32(unread, inbox->state.count); age++) {
    const myr_noise *noise = &myr_noise_aged(inbox, age)->noise;
    if (noise->categories & hearers->categories && noise->loudness > 0)
      inbox->ranked[count++] = (uint16_t)age;
  }
  if (count > 1)
    sort_by_loudness(inbox, count);
  return count;
}

/* The grid wraps round, so its size does not depend on the map's. */
static uint32_t bucket_at(const delivery *d, myr_vec3 at, uint32_t cells_x, uint32_t cells_z) {
  uint32_t x = (uint32_t)myr_floor(at.x * d->cells_per_metre) + cells_x;
  uint32_t z = (uint32_t)myr_floor(at.z * d->cells_per_metre) + cells_z;
  return (z & (d->side - 1)) * d->side + (x & (d->side - 1));
}

static void buckets_round(const delivery *d, myr_vec3 at, uint32_t buckets[MYR_CELLS_A_NOISE]) {
  for (uint32_t cell = 0; cell < MYR_CELLS_A_NOISE; cell++)
    buckets[cell] = bucket_at(d, at, cell % 3 - 1, cell / 3 - 1);
}

static void take_in(myr_noise_bounds *box, myr_vec3 at) {
  *box = (myr_noise_bounds){
      {myr_min(box->low.x, at.x), myr_min(box->low.y, at.y), myr_min(box->low.z, at.z)},
      {myr_max(box->high.x, at.x), myr_max(box->high.y, at.y), myr_max(box->high.z, at.z)}};
}

/* Afterwards bucket b is listed from starts[b] up to starts[b + 1]. */
static void list_band(delivery *d, const uint16_t *band, uint32_t count) {
  const myr_inbox *inbox = d->inbox;
  uint32_t *starts = inbox->starts, buckets[MYR_CELLS_A_NOISE];
  /* A quarter of a metre is more than any coordinate is out by when it is scaled. */
  d->cells_per_metre = 1 / (d->most_range * d->loudest * 1.001F + 0.25F);
  d->side = myr_noise_grid_side(count);
  memset(starts, 0, (d->side * d->side + 2) * sizeof *starts);
  for (uint32_t i = 0; i < count; i++) {
    myr_vec3 at = myr_noise_aged(inbox, band[i])->noise.position;
    buckets_round(d, at, buckets);
    for (uint32_t cell = 0; cell < MYR_CELLS_A_NOISE; cell++)
      if (starts[buckets[cell] + 2]++)
        take_in(&inbox->bounds[buckets[cell]], at);
      else
        inbox->bounds[buckets[cell]] = (myr_noise_bounds){at, at};
  }
  for (uint32_t bucket = 0; bucket < d->side * d->side; bucket++)
    starts[bucket + 2] += starts[bucket + 1];
  for (uint32_t i = 0; i < count; i++) {
    buckets_round(d, myr_noise_aged(inbox, band[i])->noise.position, buckets);
    for (uint32_t cell = 0; cell < MYR_CELLS_A_NOISE; cell++)
      inbox->listed[starts[buckets[cell] + 1]++] = band[i];
  }
}

static void receive(const delivery *d, uint32_t row, const myr_heard *heard) {
  myr_heard *kept = d->hearers->loudest;
  if (kept && !(kept[row].noise.loudness > heard->noise.loudness))
    kept[row] = *heard;
  if (d->hearers->cursors) /* so that quieter bands pass it by */
    d->hearers->cursors[row] = d->inbox->state.sequence;
  if (d->courier.tell)
    d->courier.tell(d->courier.context, row, heard);
}

static bool may_reach(const myr_noise_bounds *box, myr_vec3 at, float reach) {
  myr_vec3 nearest = {myr_clamp(at.x, box->low.x, box->high.x),
                      myr_clamp(at.y, box->low.y, box->high.y),
                      myr_clamp(at.z, box->low.z, box->high.z)};
  return myr_distance3_squared(at, nearest) <= reach * reach;
}

static void read_bucket(const delivery *d, uint32_t row, uint32_t bucket) {
  const myr_inbox *inbox = d->inbox;
  const myr_hearers *h = d->hearers;
  myr_vec3 at = {h->x[row], h->y[row], h->z[row]};
  float range = h->range[row];
  if (!(range > d->least_range && range <= d->most_range) ||
      !may_reach(&inbox->bounds[bucket], at, range * d->loudest))
    return;
  uint32_t unread = unread_by(d, row);
  float least = !unread                ? INFINITY
                : d->courier.tells_all ? 0
                : h->loudest           ? h->loudest[row].noise.loudness
                                       : d->courier.loudness[row];
  for (uint32_t i = inbox->starts[bucket]; i < inbox->starts[bucket + 1]; i++) {
    const myr_heard *heard = myr_noise_aged(inbox, inbox->listed[i]);
    if (heard->noise.loudness < least)
      return;
    if (myr_noise_reaches(&heard->noise, at, range) && inbox->listed[i] < unread &&
        (!d->courier.accepts || d->courier.accepts(d->courier.context, row, heard))) {
      receive(d, row, heard);
      return;
    }
  }
}

static void deliver_band(void *data, uint32_t begin, uint32_t end) {
  enum { RUN = 256 };
  const delivery d = *(const delivery *)data;
  const float *x = d.hearers->x, *z = d.hearers->z;
  const uint32_t *starts = d.inbox->starts;
  uint32_t buckets[RUN];
  for (size_t first = begin; first < end; first += RUN) {
    size_t count = myr_min_u32(end - (uint32_t)first, RUN);
    for (size_t i = 0; i < count; i++) /* apart from the rest, so that it is vectorised */
      buckets[i] = bucket_at(&d, (myr_vec3){x[first + i], 0, z[first + i]}, 0, 0);
    for (size_t i = 0; i < count; i++)
      if (starts[buckets[i]] != starts[buckets[i] + 1])
        read_bucket(&d, (uint32_t)(first + i), buckets[i]);
  }
}

static void deliver_to_class(delivery *d, uint32_t count) {
  const uint16_t *ranked = d->inbox->ranked;
  for (uint32_t first = 0, end = 0; first < count; first = end) {
    d->loudest = loudness_aged(d->inbox, ranked[first]);
    while (end < count && loudness_aged(d->inbox, ranked[end]) * SPREAD >= d->loudest)
      end++;
    list_band(d, ranked + first, end - first);
    myr_parallel_for(d->courier.jobs, d->hearers->count, HEARERS_A_JOB, deliver_band, d);
  }
}

/* The greatest range that is at most `limit`, or 0. It compares bits, which is vectorised. */
static float greatest_range(const myr_hearers *hearers, float limit) {
  int32_t most = 0, ceiling;
  memcpy(&ceiling, &limit, sizeof ceiling);
  for (size_t row = 0; row < hearers->count; row++) {
    int32_t bits;
    memcpy(&bits, &hearers->range[row], sizeof bits);
    most = myr_max_i32(most, bits & -(int32_t)(bits <= ceiling));
  }
  memcpy(&limit, &most, sizeof limit);
  return limit;
}

static void deliver_to_few(const delivery *d) {
  const myr_hearers *h = d->hearers;
  for (uint32_t row = 0; row < h->count; row++) {
    uint32_t sequence = d->inbox->state.sequence, cursor = sequence - unread_by(d, row);
    if (cursor == sequence)
      continue;
    const myr_heard *heard =
        myr_inbox_listen(d->inbox, &cursor, (myr_vec3){h->x[row], h->y[row], h->z[row]},
                         h->range[row], h->categories);
    if (heard)
      receive(d, row, heard);
  }
}

void myr_inbox_deliver_by(myr_inbox *inbox, const myr_hearers *hearers, myr_courier courier) {
  delivery d = {inbox, hearers, courier, .least_range = INFINITY};
  bool are_few = hearers->count <= FEW_HEARERS && !courier.accepts;
  if (are_few)
    deliver_to_few(&d);
  uint32_t count = are_few ? 0 : rank_noises(&d), sequence = inbox->state.sequence;
  while (count && (d.most_range = greatest_range(hearers, d.least_range)) > 0) {
    d.least_range = myr_min(d.most_range / SPREAD, FLT_MAX);
    deliver_to_class(&d, count);
  }
  uint32_t *cursors = hearers->cursors;
  for (size_t row = 0, end = cursors ? hearers->count : 0; row < end; row++)
    cursors[row] += count_unread(sequence, cursors[row]);
}

void myr_inbox_deliver(myr_inbox *inbox, const myr_hearers *hearers) {
  myr_hearers h = {0};
  if (myr_sized_read(&h, sizeof h, hearers, "myr_hearers", NULL) == MYR_OK && h.x && h.y && h.z &&
      h.range && h.cursors && h.loudest)
    myr_inbox_deliver_by(inbox, &h, (myr_courier){0});
}

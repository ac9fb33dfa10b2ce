/* A ring of noises, numbered in sequence. A listener keeps only the number that it has read to. */
#include "base/arena.h"
#include "base/error.h"
#include "sense/sense.h"

typedef struct inbox_state {
  uint64_t overwrites;
  uint32_t sequence; /* of the next noise */
  uint32_t count;    /* of unexpired noises, which are the newest */
} inbox_state;

struct myr_inbox {
  myr_arena arena;
  uint32_t capacity, ring_mask;
  myr_time lifetime;
  myr_heard *ring;
  inbox_state state;
};

void myr_inbox_def_init(myr_inbox_def *def, size_t size) {
  myr_sized_write(def, size, &(myr_inbox_def){.capacity = 64, .lifetime = 2}, sizeof *def);
}

myr_status myr_inbox_create(const myr_inbox_def *def, myr_inbox **inbox, myr_error *error) {
  *inbox = NULL;
  myr_inbox_def full;
  myr_inbox_def_init(&full, sizeof full);
  MYR_TRY(myr_sized_read(&full, sizeof full, def, "myr_inbox_def", error));
  MYR_TRY(myr_check_range(full.capacity, 1, 65536, "the inbox's capacity", error));
  MYR_TRY(myr_check_range(full.lifetime, 0, 10000, "a noise's lifetime", error));
  myr_inbox *made = MYR_NEW(&full.allocator, myr_inbox);
  if (made) {
    made->capacity = full.capacity;
    made->ring_mask = myr_power_of_two(full.capacity) - 1;
    made->lifetime = myr_time_from_seconds(full.lifetime);
    made->ring = MYR_TAKE(&made->arena, myr_heard, made->ring_mask + 1);
  }
  if (!made || made->arena.failed) {
    myr_inbox_destroy(made);
    return myr_fail_memory(error, "an inbox");
  }
  *inbox = made;
  return MYR_OK;
}

void myr_inbox_destroy(myr_inbox *inbox) {
  if (inbox)
    myr_arena_free(&inbox->arena);
}

/* 1 is the newest. */
static myr_heard *from_newest(const myr_inbox *inbox, uint32_t back) {
  return &inbox->ring[(inbox->state.sequence - back) & inbox->ring_mask];
}

void myr_inbox_expire(myr_inbox *inbox, myr_time now) {
  while (inbox->state.count && now - from_newest(inbox, inbox->state.count)->time > inbox->lifetime)
    inbox->state.count--;
}

myr_status myr_check_noise(myr_noise noise, myr_error *error) {
  if (!myr_is_position(noise.position))
    return myr_fail(error, MYR_INVALID, "a noise's position must be finite, within %.0f m of zero",
                    (double)MYR_MAX_COORDINATE);
  if (!noise.categories)
    return myr_fail(error, MYR_INVALID, "nobody could hear a noise with no categories");
  return myr_check_range(noise.loudness, 0, 1e6, "a noise's loudness", error);
}

myr_status myr_inbox_post(myr_inbox *inbox, myr_noise noise, myr_time now, myr_error *error) {
  MYR_TRY(myr_check_noise(noise, error));
  myr_inbox_expire(inbox, now);
  if (inbox->state.count == inbox->capacity)
    inbox->state.overwrites++;
  else
    inbox->state.count++;
  inbox->state.sequence++;
  *from_newest(inbox, 1) = (myr_heard){noise, now};
  return MYR_OK;
}

uint32_t myr_inbox_sequence(const myr_inbox *inbox) {
  return inbox->state.sequence;
}

uint64_t myr_inbox_overwrites(const myr_inbox *inbox) {
  return inbox->state.overwrites;
}

const myr_heard *myr_inbox_listen(const myr_inbox *inbox, uint32_t *cursor, myr_vec3 position,
                                  float range, uint32_t categories) {
  uint32_t unread = myr_min_u32(inbox->state.sequence - *cursor, inbox->state.count);
  *cursor = inbox->state.sequence;
  for (uint32_t back = 1; back <= unread; back++) {
    const myr_heard *heard = from_newest(inbox, back);
    float reach = range * heard->noise.loudness;
    if ((heard->noise.categories & categories) && reach > 0 &&
        myr_distance3_squared(position, heard->noise.position) <= reach * reach)
      return heard;
  }
  return NULL;
}

const myr_heard *myr_inbox_noise(const myr_inbox *inbox, uint32_t nth) {
  return nth < inbox->state.count ? from_newest(inbox, nth + 1) : NULL;
}

void myr_inbox_visit(const myr_inbox *inbox, myr_visitor *visitor) {
  const myr_field state[] = {MYR_BYTES(inbox_state, overwrites),
                             MYR_BYTES(inbox_state, sequence),
                             MYR_WHOLE(inbox_state, count, (float)inbox->capacity),
                             {0}};
  static const myr_field heard[] = {MYR_PLACE(myr_heard, noise.position),
                                    MYR_FINITE(myr_heard, noise.loudness),
                                    MYR_BYTES(myr_heard, noise.categories),
                                    MYR_BYTES(myr_heard, time),
                                    {0}};
  MYR_VISIT(visitor, "inbox", MYR_PART_NOISES, state, &inbox->state);
  visitor->visit(
      visitor, &(myr_state_array){"noises", MYR_PART_NOISES, heard, inbox->ring,
                                  sizeof *inbox->ring, inbox->state.count, inbox->ring_mask + 1,
                                  (inbox->state.sequence - inbox->state.count) & inbox->ring_mask});
}

/* A ring of noises, numbered in sequence. A listener keeps only the number that it has read to. */
#include "sense/inbox.h"
#include "base/error.h"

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
    size_t side = myr_noise_grid_side(full.capacity);
    made->ranked = MYR_TAKE(&made->arena, uint16_t, full.capacity);
    made->listed = MYR_TAKE(&made->arena, uint16_t, (size_t)full.capacity * MYR_CELLS_A_NOISE);
    made->starts = MYR_TAKE(&made->arena, uint32_t, side * side + 2);
    made->bounds = MYR_TAKE(&made->arena, myr_noise_bounds, side * side);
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

void myr_inbox_expire(myr_inbox *inbox, myr_time now) {
  while (inbox->state.count &&
         now - myr_noise_aged(inbox, inbox->state.count - 1)->time > inbox->lifetime)
    inbox->state.count--;
}

void myr_inbox_trim(myr_inbox *inbox, uint32_t count) {
  inbox->state.count = myr_min_u32(inbox->state.count, count);
}

void myr_inbox_empty(myr_inbox *inbox) {
  inbox->state = (myr_inbox_state){0};
}

myr_status myr_check_noise(myr_noise noise, myr_error *error) {
  if (!myr_is_position(noise.position))
    return myr_fail(error, MYR_INVALID, "a noise's position must be finite, within %.0f m of zero",
                    (double)MYR_MAX_COORDINATE);
  if (!noise.categories)
    return myr_fail(error, MYR_INVALID, "nobody could hear a noise with no categories");
  return myr_check_range(noise.loudness, 0, 1e6, "a noise's loudness", error);
}

void myr_inbox_add(myr_inbox *inbox, myr_heard heard) {
  if (inbox->state.count == inbox->capacity)
    inbox->state.overwrites++;
  else
    inbox->state.count++;
  inbox->state.sequence++;
  *myr_noise_aged(inbox, 0) = heard;
}

myr_status myr_inbox_post(myr_inbox *inbox, myr_noise noise, myr_time now, myr_error *error) {
  MYR_TRY(myr_check_noise(noise, error));
  myr_inbox_expire(inbox, now);
  myr_inbox_add(inbox, (myr_heard){noise, now});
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
  const myr_heard *loudest = NULL;
  for (uint32_t age = 0; age < unread; age++) {
    const myr_heard *heard = myr_noise_aged(inbox, age);
    if ((!loudest || heard->noise.loudness > loudest->noise.loudness) &&
        heard->noise.categories & categories && myr_noise_reaches(&heard->noise, position, range))
      loudest = heard;
  }
  return loudest;
}

const myr_heard *myr_inbox_noise(const myr_inbox *inbox, uint32_t nth) {
  return nth < inbox->state.count ? myr_noise_aged(inbox, nth) : NULL;
}

static const myr_field heard_fields[] = {MYR_PLACE(myr_heard, noise.position),
                                         MYR_FINITE(myr_heard, noise.loudness),
                                         MYR_BYTES(myr_heard, noise.categories),
                                         MYR_BYTES(myr_heard, time),
                                         {0}};

void myr_inbox_visit(const myr_inbox *inbox, myr_visitor *visitor) {
  const myr_field state[] = {MYR_BYTES(myr_inbox_state, overwrites),
                             MYR_BYTES(myr_inbox_state, sequence),
                             MYR_WHOLE(myr_inbox_state, count, (float)inbox->capacity),
                             {0}};
  MYR_VISIT(visitor, "inbox", MYR_PART_NOISES, state, &inbox->state);
  visitor->visit(
      visitor, &(myr_state_array){"noises", MYR_PART_NOISES, heard_fields, inbox->ring,
                                  sizeof *inbox->ring, inbox->state.count, inbox->ring_mask + 1,
                                  (inbox->state.sequence - inbox->state.count) & inbox->ring_mask});
}

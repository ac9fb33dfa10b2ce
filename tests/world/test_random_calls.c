/* Seeded random use of a world, held to what must always be true. */
#include "session.h"

static uint64_t play(uint64_t seed, myr_simd simd) {
  session s;
  begin_session(&s, seed, simd);
  for (uint32_t tick = 1; tick <= 1500; tick++) {
    play_tick(&s);
    if (tick % 400 == 0)
      replace_population(&s, tick % 3);
  }
  assert_true(myr_world_stats(s.world)->total_work[MYR_WORK_ROUTES] > 0);
  uint64_t hash = myr_world_hash(s.world);
  end_session(&s);
  return hash;
}

TEST(any_sequence_of_calls_keeps_the_world_sound_and_repeatable) {
  for (uint64_t seed = 1; seed <= SEEDS(12); seed++)
    assert_int_equal(play(seed, MYR_SIMD_AUTO), play(seed, MYR_SIMD_SCALAR));
}

RUN_TESTS(T(any_sequence_of_calls_keeps_the_world_sound_and_repeatable))

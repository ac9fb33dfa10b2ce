/* Five guests and four seats, with no world. */
#include "myriad.h"
#include <stdio.h>

enum { GUESTS = 5, SEATS = 4, SCANS_A_TICK = 3 };

static int fail(const myr_error *error) {
  fprintf(stderr, "%s\n", error->message);
  return 1;
}

int main(void) {
  myr_error error;
  myr_perches *seats;
  myr_perches_def def;
  myr_perches_def_init(&def, sizeof def);
  if (myr_perches_create(&def, &seats, &error) != MYR_OK)
    return fail(&error);
  for (uint32_t i = 0; i < SEATS; i++) {
    myr_perch seat = {{(float)i, 0, 5}, {0, 1, 0}, .max_radius = 0.5F, .exclusion = 0.4F};
    if (myr_perches_set(seats, i, &seat, &error) != MYR_OK)
      return fail(&error);
  }

  myr_perch_wish wish;
  myr_perch_wish_init(&wish, sizeof wish);
  myr_perch_search search = {0};
  uint32_t guest = 1, seated = 0; /* a holder's id is never 0 */
  for (myr_time now = 0; guest <= GUESTS; now += MYR_TIME_UNITS_PER_SECOND / 60) {
    uint32_t scans = SCANS_A_TICK;
    myr_perches_update(seats, now);
    myr_status status = myr_perches_search(seats, &search, &wish, (myr_vec3){(float)guest, 0, 0},
                                           (myr_vec3){0, 0, 0}, &scans, &error);
    if (status == MYR_PENDING) /* the scans ran out, and it goes on at the next tick */
      continue;
    if (status != MYR_OK)
      return fail(&error);
    uint32_t seat = myr_perches_claim_best(seats, &search, guest, now);
    /* A game would walk there first, calling myr_perches_report on the way. */
    if (myr_perches_advance(seats, seat, guest, MYR_LEASE_OCCUPIED) == MYR_OK) {
      printf("Guest %u takes seat %u\n", guest, seat);
      seated++;
    }
    search = (myr_perch_search){0};
    guest++;
  }
  myr_perches_destroy(seats);
  return seated == SEATS ? 0 : 1;
}

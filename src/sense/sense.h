/* What the world needs of the senses beyond their public calls. */
#ifndef MYR_SENSE_SENSE_H
#define MYR_SENSE_SENSE_H

#include "base/state_array.h"
#include "myriad/schedule.h"
#include "myriad/sense.h"

/* For a struct with a member `admission`. */
#define MYR_ADMISSION_FIELDS(type)                                                                 \
  MYR_BYTES(type, admission.cursor), MYR_BYTES(type, admission.scanned),                           \
      MYR_BYTES(type, admission.now), MYR_BYTES(type, admission.dt),                               \
      MYR_BYTES(type, admission.worst_lateness)

const myr_admission *myr_sight_admission(const myr_sight *sight);
/* Goes through the rays that were taken and not answered. `*nth` starts at 0. */
bool myr_sight_next_open_ray(const myr_sight *sight, uint32_t *nth, myr_sight_ray *ray);
void myr_sight_visit(const myr_sight *sight, myr_visitor *visitor);
/* Whether rays that came from a file make up whole looks. */
bool myr_sight_is_sound(const myr_sight *sight);

/* Merges the targets visible at `time`, nearest first, into one observer's memory. */
void myr_memory_update(myr_sighting *memory, uint32_t capacity, const myr_sighting *visible,
                       uint32_t visible_count, myr_time time, myr_time lifetime);

myr_status myr_check_noise(myr_noise noise, myr_error *error);
/* The unexpired noises, from 0 for the newest; NULL past the last. */
const myr_heard *myr_inbox_noise(const myr_inbox *inbox, uint32_t nth);
void myr_inbox_visit(const myr_inbox *inbox, myr_visitor *visitor);

#endif

/* What the world needs of the senses beyond their public calls. */
#ifndef MYR_SENSE_SENSE_H
#define MYR_SENSE_SENSE_H

#include "base/hash.h"
#include "myriad/schedule.h"
#include "myriad/sense.h"

const myr_admission *myr_sight_admission(const myr_sight *sight);
void myr_sight_visit(const myr_sight *sight, const myr_visitor *visitor);

/* Merges the targets visible at `time`, nearest first, into one observer's memory. */
void myr_memory_update(myr_sighting *memory, uint32_t capacity, const myr_sighting *visible,
                       uint32_t visible_count, myr_time time, myr_time lifetime);

myr_status myr_check_noise(myr_noise noise, myr_error *error);
void myr_inbox_visit(const myr_inbox *inbox, const myr_visitor *visitor);

#endif

/* The times that a mind keeps. The host's clock has 32 bits and wraps after a lap of 20.7 hours,
 * so a mind adds 12 bits that count laps. They are relative to the lap that the mind is in, and
 * run/laps.c moves them back whenever the clock has wrapped. So they never overflow, and all minds
 * that are up to date agree on what the present is. */
#ifndef MYR_BRAIN_MOMENT_H
#define MYR_BRAIN_MOMENT_H

#include "myriad/base.h"

#include <string.h>

/* A myr_time, with its lap in the bits above. */
typedef uint64_t myr_instant;

enum {
  MYR_OLDEST_LAP = 1, /* the past stops here, 4.8 years ago. Lap 0 is left for marks. */
  MYR_THIS_LAP = 2048,
  MYR_LAP_OF_NEVER = 4095
};

/* A timer of more seconds than this, 4.7 years, never ends. */
#define MYR_LONGEST_TIMER 150000000.0F

/* An instant as it is stored, and a tag of 4 bits that is its owner's to use. */
typedef struct myr_moment {
  uint16_t time[2];
  uint16_t top; /* the lap, and below it the tag */
} myr_moment;

enum { MYR_TAG_BITS = 4, MYR_TAG_MASK = (1 << MYR_TAG_BITS) - 1 };

static inline myr_instant myr_instant_in(uint32_t lap, myr_time time) {
  return (myr_instant)lap << 32 | time;
}

static inline myr_time myr_time_of(const myr_moment *moment) {
  myr_time time;
  memcpy(&time, moment->time, sizeof time);
  return time;
}

static inline myr_instant myr_instant_of(const myr_moment *moment) {
  return myr_instant_in((uint32_t)moment->top >> MYR_TAG_BITS, myr_time_of(moment));
}

static inline uint32_t myr_tag_of(const myr_moment *moment) {
  return moment->top & MYR_TAG_MASK;
}

static inline void myr_set_tag(myr_moment *moment, uint32_t tag) {
  moment->top = (uint16_t)((moment->top & ~(uint32_t)MYR_TAG_MASK) | tag);
}

static inline void myr_set_moment(myr_moment *moment, myr_instant instant, uint32_t tag) {
  myr_time time = (myr_time)instant;
  memcpy(moment->time, &time, sizeof time);
  moment->top = (uint16_t)(instant >> 32 << MYR_TAG_BITS | tag);
}

static inline bool myr_has_come(myr_instant now, const myr_moment *moment) {
  return now >= myr_instant_of(moment);
}

/* Negative for a moment that is yet to come. */
static inline double myr_seconds_since(myr_instant now, const myr_moment *moment) {
  return (double)((int64_t)now - (int64_t)myr_instant_of(moment)) / MYR_TIME_UNITS_PER_SECOND;
}

#endif

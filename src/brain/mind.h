/* The bytes of a member's state. Zeros are a fresh mind. */
#ifndef MYR_BRAIN_MIND_H
#define MYR_BRAIN_MIND_H

#include "brain/moment.h"
#include "myriad/program.h"

/* Saves hold minds as their bytes. So this rises, and migrate_mind.c learns the old form, whenever
 * anything in this file changes its bytes. Version 1 had a bare myr_time for each myr_moment. */
enum { MYR_MIND_VERSION = 2 };

/* Where things are: myr_mind, the nodes' bytes, their timers, then these. 0 is absent. */
typedef struct myr_mind_offsets {
  uint32_t version;
  uint32_t clock_offset;                         /* when the root was entered, for state_time */
  uint32_t target_offset;                        /* see myr_mind_target */
  uint32_t tracks_offset, track_count;           /* the first track is in myr_mind */
  uint32_t task_memory_offset, task_memory_size; /* of each track */
  uint32_t locals_offset, parameter_capacity;
  uint32_t history_offset, older_records; /* the latest record is in myr_mind */
  uint32_t state_size;
} myr_mind_offsets;

typedef enum myr_phase {
  MYR_PHASE_CHOSEN, /* by a decision, and not yet started */
  MYR_PHASE_RUNNING,
  MYR_PHASE_SUCCEEDED,
  MYR_PHASE_FAILED
} myr_phase;

/* A watch byte is an index into myr_program.watches, and two flags. */
enum { MYR_ALWAYS_AWAKE = 0, MYR_MAX_WATCHES = 64, MYR_ROOT_RUNS = 64, MYR_HAS_DECIDED = 128 };

/* Room for one running task. Nodes are stored plus one. */
typedef struct myr_track {
  uint16_t chosen;  /* the task that the brain wants */
  uint16_t started; /* the task that is owed a finish or a cancel */
  uint8_t phase;    /* of the chosen task */
  uint8_t watch;    /* in the first track alone, for the whole mind */
} myr_track;

typedef struct myr_mind {
  myr_moment record_time; /* its tag is the phase of the clock when the mind last followed it */
  uint16_t record; /* plus one: a transition, or a node counted on from the last transition */
  myr_track first;
} myr_mind;

typedef struct myr_stored_record {
  myr_moment time;
  uint16_t record;
} myr_stored_record;

typedef struct myr_local_slot {
  uint32_t parameter; /* plus one; 0 is free */
  float value;
} myr_local_slot;

/* ---- Nodes' own bytes, which mean something only while the node runs. A sequence, a selector and
 * a `random` have their running child in a uint16_t. `wait` and `timeout` have their end. A
 * parallel has each child's result in a byte. ---- */

enum { MYR_NOT_ENTERED = MYR_FAILED + 1 }; /* a parallel's child that a reload has added */

typedef struct myr_machine_state {
  myr_moment entered; /* its tag is the result of its child */
  uint16_t current;
} myr_machine_state;

typedef struct myr_loop_state {
  uint32_t rounds;    /* finished */
  uint32_t is_inside; /* 0 between rounds */
} myr_loop_state;

/* With per-target options, the target follows in 8 bytes. */
typedef struct myr_utility_state {
  myr_moment committed_until;
  uint16_t option; /* 0 if none runs */
} myr_utility_state;

/* `max_steps` nodes follow, of 2 bytes each, and then an htn's choices of method, of 1. */
typedef struct myr_plan_state {
  uint16_t goal; /* 0 for an htn */
  uint8_t length, at;
  uint16_t choice_count;
} myr_plan_state;

enum { MYR_STALE_CHOICES = 0xffff }; /* as the count: a reload has changed the network */

/* ---- A timer is the myr_moment at which it ends, unless its `top` is one of these. ---- */

enum {
  MYR_TIMER_OFF,
  MYR_TIMER_HELD /* it starts when its node stops running */
};

static inline bool myr_timer_has_ended(myr_instant now, const myr_moment *timer) {
  return (timer->top > MYR_TIMER_HELD) & myr_has_come(now, timer);
}

/* What a `plan` keeps as its timer. */
typedef struct myr_plan_memo {
  myr_moment timer;
  uint16_t unused;
  uint32_t situation;       /* a hash of what the searches started from */
  uint32_t failed_goals[2]; /* a bit each */
} myr_plan_memo;

enum { MYR_NARROW_PASS = 1, MYR_WIDE_PASS };

/* What an `htn` keeps as its timer, if its search can outlast a decision. */
typedef struct myr_network_memo {
  myr_moment timer;
  uint8_t pass;   /* 0 if no search is under way */
  uint8_t rounds; /* decisions that it has waited */
  uint8_t has_rival, was_cut_short, is_found, unused;
  uint8_t cursor[];
} myr_network_memo;

/* A mind keeps the sixteenth of a lap in which it last saw the clock: that is its phase. */
enum { MYR_CLOCK_PHASE_SHIFT = 32 - MYR_TAG_BITS };

static inline uint32_t myr_phase_of_clock(myr_time now) {
  return now >> MYR_CLOCK_PHASE_SHIFT;
}

/* `now` as the mind counts laps. That is right from 77 minutes before it last followed the clock
 * to 18 hours after. */
static inline myr_instant myr_mind_now(const myr_mind *mind, myr_time now) {
  myr_instant earliest = myr_instant_in(MYR_THIS_LAP, 0) - (1U << MYR_CLOCK_PHASE_SHIFT) +
                         (myr_tag_of(&mind->record_time) << MYR_CLOCK_PHASE_SHIFT);
  return earliest + (myr_time)(now - (myr_time)earliest);
}

/* The seconds from one of a mind's moments to `now`. */
static inline double myr_mind_age(const myr_mind *mind, const myr_moment *moment, myr_time now) {
  return myr_seconds_since(myr_mind_now(mind, now), moment);
}

static inline void *myr_mind_bytes(const myr_mind *mind, uint32_t offset) {
  return (char *)mind + offset;
}

static inline uint32_t myr_track_offset(const myr_mind_offsets *offsets, uint32_t track) {
  return track ? offsets->tracks_offset + (track - 1) * (uint32_t)sizeof(myr_track)
               : (uint32_t)offsetof(myr_mind, first);
}

static inline uint32_t myr_task_memory_offset(const myr_mind_offsets *offsets, uint32_t track) {
  return offsets->task_memory_offset + track * offsets->task_memory_size;
}

static inline bool myr_has_decided(const myr_mind *mind) {
  return mind->first.watch & MYR_HAS_DECIDED;
}

static inline myr_result myr_phase_result(uint8_t phase) {
  return phase <= MYR_PHASE_RUNNING ? MYR_RUNNING : (myr_result)(phase - MYR_PHASE_RUNNING);
}

static inline void myr_finish_track(myr_mind *mind, myr_track *track, myr_result result) {
  if (track->phase == MYR_PHASE_RUNNING)
    track->started = 0;
  track->phase = result == MYR_SUCCEEDED ? MYR_PHASE_SUCCEEDED : MYR_PHASE_FAILED;
  mind->first.watch &= MYR_ROOT_RUNS | MYR_HAS_DECIDED;
}

#endif

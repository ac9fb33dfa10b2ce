/* Places, and the members who use them. Places are shared, so the `use` task only leaves orders in
 * its own row, which the route stage carries out.
 *
 * A member chooses a place and walks to it, holding nothing. It joins the queue when it is near,
 * and a free slot goes to whoever has queued longest among those who are within a few steps. */
#ifndef MYR_SYSTEMS_PLACE_PLACE_H
#define MYR_SYSTEMS_PLACE_PLACE_H

#include "lease/places.h"
#include "lease/standing.h"
#include "route/pathfinder.h"
#include "systems/list.h"

/* Bits of a member's orders, as they are carried out. */
enum {
  MYR_USE_LEAVE = 1,
  MYR_USE_BEGIN = 2,
  MYR_USE_SHUN = 4,     /* it cannot get there */
  MYR_USE_STEP_OUT = 8, /* the game has moved it */
  MYR_USE_ARRIVE = 16,
  MYR_USE_REVIEW = 32,
  MYR_USE_CHOOSE = 64 /* this one waits for the budget */
};

/* Bits of myr_user.flags. */
enum {
  MYR_USER_WALKS = 1,     /* its task has yet to bring it to its spot */
  MYR_USER_HAS_POINT = 2, /* it wants the place that is nearest to its `point` */
  MYR_USER_WILL_OWN = 4,
  MYR_USER_STANDS_BY = 8, /* it is queued, with no spot in the line */
  MYR_USER_SUMMONED = 16  /* it is queued, and is making for a free slot from further off */
};

typedef enum myr_use_failure {
  MYR_USE_NO_FAILURE,
  MYR_USE_NO_SUCH_PLACE,
  MYR_USE_ALL_TAKEN,
  MYR_USE_NO_WAY
} myr_use_failure;

/* Plain data, with no padding. */
typedef struct myr_user {
  uint64_t kind, name; /* the keys that it wants; 0 is any */
  myr_vec3 point, spot;
  myr_time since;      /* it joined the queue, began its use or failed, by the world's clock */
  myr_time review_due; /* when it next looks for a better place */
  uint32_t shunned;    /* a place, plus one, that it could not get to */
  uint32_t position;   /* in the queue, from 0; with a lease, among its place's slots */
  uint8_t flags, failure;
  uint8_t setbacks, switches; /* walks that failed, and queues that it left for a better */
  uint32_t unused;
} myr_user;

/* The columns are NULL in a world that has no room for places. */
typedef struct myr_users {
  uint8_t *phases, *orders;
  uint32_t *places; /* plus one */
  myr_user *own;
  uint32_t cursor; /* the row whose turn it is to choose */
} myr_users;

enum { MYR_PLACE_SURVEYS = 16, MYR_MOST_SURVEYED = 256 };

/* The places of a kind that one chooser could get to. It is of no use if it is full. */
typedef struct myr_place_survey {
  const myr_population *population;
  uint64_t kind;
  myr_vec3 from;
  float radius;
  uint32_t keys;
  uint32_t count, numbers[MYR_MOST_SURVEYED];
} myr_place_survey;

typedef struct myr_placing {
  myr_arena arena;
  myr_places places;
  myr_pathfinder *finder; /* to measure ways; it holds nothing between calls */
  bool has_changes;       /* some place may have */
  /* While members choose: how many places of each category nobody wants or owns, or MYR_NONE. */
  uint32_t idle[MYR_CATEGORY_COUNT];
  uint32_t survey_count; /* made while they choose; the latest are kept */
  myr_place_survey *surveys;
} myr_placing;

static inline myr_placing *myr_placing_of(const myr_world *world) {
  return world->system_states[MYR_SYSTEM_place];
}

static inline myr_places *myr_places_of(const myr_world *world) {
  return &myr_placing_of(world)->places;
}

static inline myr_users *myr_users_of(const myr_population *p) {
  return p->system_states[MYR_SYSTEM_place];
}

static inline uint32_t *myr_load_in(myr_place_load *load, uint32_t phase) {
  return phase == MYR_USE_COMING   ? &load->coming
         : phase == MYR_USE_QUEUED ? &load->queued
         : phase == MYR_USE_CALLED ? &load->called
                                   : &load->users;
}

/* For one that is called or using. */
static inline uint32_t myr_slot_of_user(const myr_population *p, uint32_t row) {
  const myr_users *all = myr_users_of(p);
  return myr_places_of(p->world)->states[all->places[row] - 1].first_slot + all->own[row].position;
}

static inline bool myr_has_slot(const myr_population *p, uint32_t row) {
  return myr_users_of(p)->phases[row] >= MYR_USE_CALLED &&
         myr_holds(&myr_places_of(p->world)->leases, myr_slot_of_user(p, row), p->ids[row]);
}

/* A place whose owner is gone is anybody's. */
static inline bool myr_is_owned(const myr_world *world, const myr_place_summary *place) {
  return place->owner && myr_row_of(world, place->owner) != MYR_SLOT_FREE;
}

static inline bool myr_may_use(const myr_population *p, uint32_t row,
                               const myr_place_summary *place) {
  const myr_user *own = &myr_users_of(p)->own[row];
  return place->capacity && (!own->kind || own->kind == place->kind) &&
         (!own->name || own->name == place->name) &&
         (place->owner == p->ids[row] || !myr_is_owned(p->world, place));
}

static inline void myr_stir_place(const myr_world *world, uint32_t number) {
  myr_places_of(world)->states[number].changes |= MYR_PLACE_STIRRED;
  myr_placing_of(world)->has_changes = true;
}

/* members.c */
/* Ends its use and its lease if it is past those, and keeps the loads right. `number` is MYR_NONE
 * for the phases that have no place. */
void myr_set_use(myr_population *p, uint32_t row, myr_use_phase phase, uint32_t number);
void myr_send_to_spot(const myr_population *p, uint32_t row, myr_vec3 spot, bool at_once);
void myr_choose_again(myr_population *p, uint32_t row);
void myr_fail_use(myr_population *p, uint32_t row, myr_use_failure failure);
/* The place with no rivals. Its centre is its position as given, if no open ground is near. */
myr_stand myr_stand_of(const myr_world *world, uint32_t number, float radius);
/* Whether a member is only a few steps from it, or from its users. */
bool myr_is_at_hand(const myr_stand *stand, myr_vec3 position);
myr_journey myr_journey_to_place(const myr_population *p, uint32_t row, uint32_t number);
bool myr_can_reach_place(const myr_population *p, uint32_t row, uint32_t number);
void myr_tend_users(myr_population *p);

/* choose.c */
void myr_serve_choices(myr_world *world);

/* queues.c */
size_t myr_queue_scratch_size(const myr_world *world);
/* Brings all who want a place that has changed up to date. */
void myr_serve_queues(myr_world *world);

/* edits.c */
/* For a journal: the checks of the public calls, and then the change. */
myr_status myr_edit_place(myr_world *world, uint32_t number, const myr_place_record *record);
void myr_drop_lost_places(myr_patch *patch);
void myr_take_patched_places(myr_world *world, myr_patch *patch);

/* task.c */
extern const myr_builtin_task myr_use_task;

#endif

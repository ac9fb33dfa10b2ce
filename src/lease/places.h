/* Keeping places. Each has a run of slots, one for each user, and indexes find it by its kind and
 * position, by its name and by its owner. */
#ifndef MYR_LEASE_PLACES_H
#define MYR_LEASE_PLACES_H

#include "lease/leases.h"
#include "myriad/place.h"
#include "space/spatial_hash.h"

/* A place as it was defined. Plain data, with no padding. Recordings hold its bytes. */
typedef struct myr_place_record {
  uint64_t owner; /* an id, or 0 */
  myr_vec3 position;
  float facing;
  uint32_t has_facing;
  uint32_t capacity; /* 0 where there is no place */
  char kind[MYR_MAX_PLACE_TEXT + 1], name[MYR_MAX_PLACE_TEXT + 1];
} myr_place_record;

/* How a place is doing. Plain data, with no padding. */
typedef struct myr_place_state {
  uint32_t first_slot;
  float turn_seconds;      /* the running mean of a use, or 0 before the first has ended */
  myr_time last_call;      /* when it last let somebody in */
  float reach;             /* metres within which those who come join its queue, if it has one */
  uint32_t ground_version; /* that its queue was laid out on */
  uint16_t changes;        /* MYR_PLACE_ bits that its members have yet to hear of */
  uint16_t is_games;       /* it was last set or removed by the game, and not by a scene */
} myr_place_state;

enum { MYR_PLACE_STIRRED = 1, MYR_PLACE_EDITED = 2 };

/* What choosing reads of a place, in one cache line. */
typedef struct myr_place_summary {
  uint64_t kind, name; /* keys */
  uint64_t owner;
  myr_vec3 position;
  uint32_t capacity;
  myr_place_load load; /* its user keeps this */
} myr_place_summary;

typedef struct myr_places {
  uint32_t capacity;
  myr_place_record *records;
  myr_place_state *states;
  myr_leases leases;
  /* The rest is worked out from those. */
  myr_place_summary *summaries;
  uint32_t top;         /* no place has this number, or a higher one */
  uint32_t open_slots;  /* the sum of the capacities */
  uint32_t first_gap;   /* no slot below it is closed */
  uint32_t *slot_place; /* of each slot that is open */
  bool has_heights;     /* otherwise the index is flat */
  bool is_stale;        /* the indexes are */
  myr_spatial_hash *hash;
  uint32_t *table, table_mask, table_count; /* numbers plus one, by name or by owner and kind */
} myr_places;

/* Of a kind or a name. Only an empty one gives 0. */
static inline uint64_t myr_place_key(const char *text) {
  return *text ? myr_key(MYR_FIRST_KEY, text) | 1 : 0;
}

/* Kinds share the categories of the spatial hash. */
static inline uint32_t myr_kind_category(uint64_t kind) {
  return (uint32_t)(kind >> 32) % MYR_CATEGORY_COUNT;
}

/* With no owner, `kind` is a name instead. */
static inline uint64_t myr_owner_key(uint64_t owner, uint64_t kind) {
  return myr_mix(owner, kind);
}

/* Running out of memory is left in the arena. The caller destroys `hash`. */
void myr_reserve_places(myr_places *places, myr_arena *arena, uint32_t capacity, myr_time patience);
myr_status myr_check_place(const myr_place_record *record, myr_error *error);
/* It must have passed that check, and there must be slots for it. A capacity of 0 removes it. Its
 * leases last as far as its new capacity goes, unless its kind has changed. */
void myr_put_place(myr_places *places, uint32_t number, const myr_place_record *record);
void myr_give_place(myr_places *places, uint32_t number, uint64_t owner);
/* Moves the open slots to the start. */
void myr_pack_slots(myr_places *places);

/* The two queries need the indexes to be up to date. */
void myr_index_places(myr_places *places);
/* Goes through the places that may have this key, and gives MYR_NONE at the end.
 * `*probes` starts at 0. No result may depend on their order, and one may come twice. */
uint32_t myr_next_keyed_place(const myr_places *places, uint64_t key, uint32_t *probes);
/* Calls `found` with the index of a shape in `hash`, whose id is a place's number. */
static inline void myr_each_place_near(const myr_places *places, myr_vec3 centre, float reach,
                                       uint32_t categories, void (*found)(void *, uint32_t, float),
                                       void *context) {
  centre.y = places->has_heights ? centre.y : 0;
  myr_spatial_hash_probe(places->hash,
                         &(myr_probe){{.centre = centre}, reach, categories, found, context});
}

void myr_visit_places(const myr_places *places, myr_visitor *visitor);
bool myr_places_are_sound(const myr_places *places);
/* After a visitor has overwritten them. It leaves every load at zero. */
void myr_settle_places(myr_places *places);

#endif

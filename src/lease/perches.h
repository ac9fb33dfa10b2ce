#ifndef MYR_LEASE_PERCHES_H
#define MYR_LEASE_PERCHES_H

#include "base/vec3.h"
#include "lease/leases.h"
#include "space/cell_scan.h"
#include "space/spatial_hash.h"

/* What is worked out from a perch. */
typedef struct myr_perch_cache {
  myr_vec3 indexed; /* where the index has it; very far off if it has not */
  float angle;
  myr_vec2 facing;
  bool is_stray;
} myr_perch_cache;

typedef struct myr_indexed_perch {
  myr_vec3 position;
  uint32_t number;
} myr_indexed_perch;

/* A spatial hash: columns of cells on the ground, so that a query reads a few long runs. */
typedef struct myr_perch_index {
  float extent;
  myr_cell_grid grid;
  uint32_t *start, count;
  myr_indexed_perch *perches;
  bool is_stale;
} myr_perch_index;

struct myr_perches {
  myr_arena arena;
  uint32_t capacity;
  myr_perch *perches;
  myr_leases leases; /* a slot for each */
  myr_perch_cache *caches;
  /* Those that were added or moved since all were indexed are strays. They have a small index of
   * their own, so that the large one is made again only when that is full. */
  myr_perch_index all, strays;
  uint32_t *stray_numbers, stray_count, stray_capacity;
  uint32_t *buckets, *order; /* for making either */
  float cell_size;
  float widest; /* no exclusion is wider */
  bool has_moved;
};

static inline myr_vec3 myr_facing_of(const myr_perches *perches, uint32_t number) {
  return (myr_vec3){perches->caches[number].facing.x, 0, perches->caches[number].facing.z};
}

#define MYR_STANCE_RADII 1.4F

static inline myr_vec3 myr_stance_on(const myr_perch *perch, float radius) {
  return myr_along3(perch->position, perch->normal, radius * MYR_STANCE_RADII);
}

/* perches.c */
myr_status myr_check_perch(const myr_perch *perch, myr_error *error);
/* It must have passed that check, or be NULL. */
void myr_put_perch(myr_perches *perches, uint32_t number, const myr_perch *perch);
void myr_index_perches(myr_perches *perches);
/* Calls `found` for each perch within `reach`, in an order that no result may depend on. */
typedef void myr_perch_fn(void *context, uint32_t number, float distance);
void myr_each_perch_near(const myr_perches *perches, myr_vec3 centre, float reach,
                         myr_perch_fn *found, void *context);
void myr_perches_visit(const myr_perches *perches, myr_visitor *visitor);
bool myr_perches_are_sound(const myr_perches *perches);
/* After a visitor has overwritten them. */
void myr_perches_settle(myr_perches *perches);

/* perch_leases.c */
typedef struct myr_surroundings {
  uint32_t company; /* others held within reach */
  bool is_excluded;
} myr_surroundings;

myr_surroundings myr_look_round_perch(const myr_perches *perches, uint32_t number, float reach);
/* Brings the index up to date, and parts the held perches that moves have brought together. */
void myr_finish_perch_edits(myr_perches *perches);

#define MYR_MAX_PERCH_WEIGHT 1000.0F

static inline bool myr_has_wanted_tag(const myr_perch_wish *wish, const myr_perch *perch) {
  return !wish->tags || perch->tags & wish->tags;
}

static inline bool myr_search_has_more(const myr_perch_search *search) {
  return !search->rounds || search->count == MYR_PERCH_CANDIDATES;
}

/* search.c. All must be finite. Returns whether it is finished. */
bool myr_search_on(const myr_perches *perches, myr_perch_search *search, const myr_perch_wish *wish,
                   myr_vec3 position, myr_vec3 velocity, uint32_t *scans);
extern const myr_field myr_search_fields[], myr_wish_fields[];

#endif

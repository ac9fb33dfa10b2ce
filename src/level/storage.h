/* Making a level's arrays, for the baker and the reader. */
#ifndef MYR_LEVEL_STORAGE_H
#define MYR_LEVEL_STORAGE_H

#include "base/error.h"
#include "level/level.h"

enum { MYR_HIGHEST = MYR_NO_SURFACE - 1 }; /* in height units */

static inline myr_columns myr_columns_shared(myr_columns a, myr_columns b) {
  return (myr_columns){myr_max_i32(a.x0, b.x0), myr_max_i32(a.z0, b.z0), myr_min_i32(a.x1, b.x1),
                       myr_min_i32(a.z1, b.z1)};
}
static inline bool myr_columns_are_empty(myr_columns c) {
  return c.x0 >= c.x1 || c.z0 >= c.z1;
}

/* Whether a terrain can have so many. */
bool myr_columns_fit(myr_columns columns);
myr_status myr_check_level_settings(const myr_level *level, myr_error *error);
/* Sets `columns` and `base`, and the fields that follow from them. */
void myr_place_level(myr_level *level, myr_columns columns, int32_t base);

/* Whether a floor of either column is joined to two of the other, which no level may have. */
bool myr_are_joined_badly(const myr_level *level, uint32_t a, uint32_t b);

/* A level with the settings and the place of `like`, and zeroed arrays; or NULL. */
myr_level *myr_new_level(const myr_level *like, uint32_t surfaces, uint32_t solids,
                         const myr_allocator *allocator);

/* Works out the digest and the blocks. `old` may be NULL, or a level that differs only in
 * `changed`. */
void myr_seal_level(myr_level *level, const myr_level *old, myr_columns changed);

#endif

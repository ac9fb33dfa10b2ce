/* Calls that take or give whole arrays, for games that change thousands of members in a tick, and
 * for languages in which each call to C has a price. */
#ifndef MYRIAD_ARRAYS_H
#define MYRIAD_ARRAYS_H

#include "myriad/population.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Commands ----
 *
 * Each call queues what the single call in commands.h would for each item in turn. If any item is
 * refused, none is queued, and the world's error gives that item's index and the cause.
 *
 * Between ticks the queue grows to hold them, which may allocate, and they take none of the world's
 * `command_capacity`. During a tick they must fit in that, or the call gives MYR_FULL. */

/* `positions` may be NULL, to spawn them as the definition says. `subjects` gets their ids, and may
 * be NULL. Gives MYR_FULL unless the population has room for all. */
MYR_API myr_status myr_population_spawn_many(myr_world *world, myr_population_id population,
                                             const myr_vec3 *positions, uint32_t count,
                                             myr_subject *subjects);

MYR_API myr_status myr_members_retire(myr_world *world, const myr_subject *subjects,
                                      uint32_t count);

/* One goal for each member. One whose x is NaN takes that member's goal away, and a NULL array
 * takes them all away. */
MYR_API myr_status myr_members_set_goals(myr_world *world, const myr_subject *subjects,
                                         uint32_t count, const myr_vec3 *goals);

MYR_API myr_status myr_members_push(myr_world *world, const myr_subject *subjects, uint32_t count,
                                    const myr_vec3 *velocities);

/* ---- Facts by id ---- */

/* Stands for a fact's name. So it is good in any population or world, and after any reload or load,
 * as long as the brain declares a fact of that name. All zeros means none. */
typedef struct myr_fact_id {
  uint32_t key_low, key_high, hint;
} myr_fact_id;

/* For a fact that the brain declares. `type` may be NULL. */
MYR_API myr_status myr_population_find_fact(myr_world *world, myr_population_id population,
                                            const char *name, myr_fact_id *fact,
                                            myr_fact_type *type);

/* A command, as above. `values` has a float, a myr_vec3 or a myr_subject for each member, as `type`
 * says, and that must be the fact's type. A point whose x is NaN unsets the fact. */
MYR_API myr_status myr_members_set_facts(myr_world *world, const myr_subject *subjects,
                                         uint32_t count, myr_fact_id fact, myr_fact_type type,
                                         const void *values);

/* Reads them as they are now. If any member is gone, has not spawned yet or lacks the fact, it
 * fails and writes nothing. */
MYR_API myr_status myr_members_get_facts(myr_world *world, const myr_subject *subjects,
                                         uint32_t count, myr_fact_id fact, myr_fact_type type,
                                         void *values);

/* ---- Events ---- */

MYR_API uint32_t myr_world_event_count(const myr_world *world);

/* Writes up to `capacity` of the last tick's events, from the index `first` on, and returns how
 * many. `size` is sizeof *events. See myr_world_event. */
MYR_API uint32_t myr_world_events(const myr_world *world, uint32_t first, myr_event *events,
                                  uint32_t capacity, size_t size);

/* ---- Columns ---- */

typedef struct myr_column_info {
  uint32_t size;
  myr_column_type type;
  const char *name;
  void *data;       /* row r is `r * stride` bytes on */
  uint32_t stride;  /* the size of one row */
  uint32_t count;   /* of live rows */
  bool is_writable; /* it is the game's, or a declared fact's */
} myr_column_info;

/* Finds a column of the game's, a declared fact, or else a built-in column. Those are the arrays of
 * myr_members, by the same names. */
MYR_API myr_status myr_population_find_column(myr_world *world, myr_population_id population,
                                              const char *name, myr_column_info *info, size_t size);

/* Goes through those columns in that order, from 0. False past the last, or for a stale id. */
MYR_API bool myr_population_column_at(myr_world *world, myr_population_id population, uint32_t nth,
                                      myr_column_info *info, size_t size);

/* Writes who is in each of the first `capacity` rows, and returns how many. */
MYR_API uint32_t myr_population_subjects(myr_world *world, myr_population_id population,
                                         myr_subject *subjects, uint32_t capacity);

/* A counter that changes whenever rows may have moved or a column may have been freed: with each
 * stage of a tick, a restore, a load, a new brain, and a population that is added or removed. A
 * view of a column is good while the counter has the value that it had when the view was made. The
 * pointer lasts as long as the world, so that check needs no call. */
MYR_API const uint32_t *myr_world_epoch(const myr_world *world);

/* ---- Transforms, for drawing instances ---- */

typedef enum myr_transform_layout {
  MYR_TRANSFORM_4X4, /* 16 floats, column by column, so the position is at 12, 13 and 14 */
  MYR_TRANSFORM_3X4, /* 12 floats, row by row, so the position is at 3, 7 and 11 */
  MYR_TRANSFORM_POSITION_QUATERNION /* 7 floats: x, y and z, then x, y, z and w; it has no scale */
} myr_transform_layout;

typedef struct myr_transform_def {
  uint32_t size;
  myr_transform_layout layout; /* default MYR_TRANSFORM_4X4 */
  /* Bytes from one instance to the next, a multiple of 4. What lies between is left alone. The
   * default, MYR_AUTOMATIC, leaves no gap. */
  uint32_t stride;
  myr_vec3 scale;        /* along the model's own axes; default 1 */
  bool scales_by_radius; /* multiplies that by each member's radius */
  /* The way that the model faces, in radians from +x towards +z; by default +z. Its top is +y. */
  float model_heading;
  /* For frames between ticks: each is drawn this share of its last tick's motion behind where it
   * is, from 0 to 1; default 0. A walker's height, and the way that anybody faces, do not lag. */
  float lag;
} myr_transform_def;

MYR_API void myr_transform_def_init(myr_transform_def *def, size_t size);

/* Writes a transform for each of the first `capacity` rows, on the world's jobs, and sets `count`
 * to how many. A walker turns to its `heading`, and a flyer to its attitude. Gives MYR_PARTIAL if
 * there are more rows. `def` may be NULL, for the defaults. */
MYR_API myr_status myr_population_transforms(myr_world *world, myr_population_id population,
                                             const myr_transform_def *def, float *instances,
                                             uint32_t capacity, uint32_t *count);

#ifdef __cplusplus
}
#endif
#endif

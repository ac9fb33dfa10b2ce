/* Perching and flying in a world. */
#ifndef MYR_WORLD_FLIGHT_H
#define MYR_WORLD_FLIGHT_H

#include "myriad/flight.h"
#include "space/obstacles.h"
#include "world/world.h"

#include <string.h>

static inline bool myr_has_open_sky(const myr_world *world) {
  return !world->obstacles && !world->def.request_sweeps;
}

/* Moves a cursor on to the next row that has `value`, going round. False if none has. */
static inline bool myr_next_row_with(const uint8_t *column, int value, uint32_t count,
                                     uint32_t *cursor) {
  uint32_t from = myr_min_u32(*cursor, count);
  const uint8_t *found = memchr(column + from, value, count - from);
  found = found ? found : memchr(column, value, from);
  *cursor = found ? (uint32_t)(found - column) : from;
  return found != NULL;
}

/* scenery.c */
myr_status myr_reserve_scenery(myr_world *world, myr_error *error);
bool myr_scenery_command_is_sound(const myr_world *world, const myr_command *command);
/* A round of these ends with myr_finish_scenery. */
void myr_apply_scenery(myr_world *world, const myr_command *command);
void myr_finish_scenery(myr_world *world);

/* flight_storage.c */
myr_status myr_check_flight_def(const myr_population_def *def, myr_error *error);
myr_status myr_check_flight_brain(const myr_population *p, const myr_program *program,
                                  myr_error *error);
void myr_add_percher_columns(myr_population *p);
void myr_visit_percher_turns(const myr_population *p, myr_visitor *visitor);
bool myr_perchers_are_sound(const myr_population *p);
bool myr_holders_are_sound(const myr_world *world);

/* perching.c */
/* In the route stage: carries out the tasks' orders, and shares out the scans and the sweeps. */
void myr_serve_perchers(myr_world *world);
/* In the collide stage: moves those who fly, and brings the leases up to date. */
void myr_move_perchers(myr_world *world);
/* Frees whatever it holds, and leaves it roaming. */
void myr_drop_perch(myr_population *p, uint32_t row);
/* The same, and its task fails. */
void myr_abort_perching(myr_population *p, uint32_t row, myr_perch_failure failure);
/* Gives up a perch whose approach is blocked. */
void myr_note_blocked(myr_population *p, uint32_t row);
/* It knocks one off its perch or its curve. */
void myr_push_flyer(myr_population *p, uint32_t row, myr_vec3 velocity);
/* Brings its next decision forward to at most `delay` from now. */
void myr_decide_soon(const myr_population *p, uint32_t row, myr_time delay);

/* sweeping.c */
void myr_serve_sweeps(myr_world *world);
/* It stays where it is until it has swept the way ahead. */
void myr_void_corridor(const myr_population *p, uint32_t row, uint32_t narrowness);
/* Those whose way leads through any of these sweep it again. */
void myr_void_sweeps_in(const myr_population *p, const myr_box *boxes, uint32_t count);

/* spawn_point.c. False if every place that it tried is inside an obstacle. */
bool myr_find_place_in_the_air(const myr_population *p, float radius, uint64_t random,
                               myr_vec3 *position);

/* flying.c */
void myr_start_flyer(const myr_population *p, uint32_t row);
void myr_fly(myr_population *p);

/* alarm.c. Before the members are admitted to decide. */
void myr_spread_alarm(myr_population *p);

#endif

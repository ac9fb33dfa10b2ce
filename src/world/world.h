/* The world puts the systems in order. This is what save/ and view/ need of it. */
#ifndef MYR_WORLD_WORLD_H
#define MYR_WORLD_WORLD_H

#include "members/world.h"

/* world.c. With a `map`, the terrain is made from that. */
myr_status myr_create_world_on(const myr_world_def *def, myr_terrain_def *map, myr_world **world,
                               myr_error *error);

/* levels.c */
/* A terrain, and all that a world has reserved to suit its size. */
typedef struct myr_ground_room {
  myr_former_ground ground;
  myr_event_sheet *broken_cells;
  void *system_states[MYR_MAX_SYSTEMS]; /* of those that have `remake` */
} myr_ground_room;

/* Puts a world that is on a level on another, as that was baked and with no field or search.
 * `former` starts as zeros, and gets what it had. Whatever the status, end the change: that cannot
 * fail, and unless it `is_kept` the world is as it was. */
myr_status myr_begin_level_change(myr_world *world, const myr_level *level,
                                  myr_ground_room *former);
void myr_end_level_change(myr_world *world, myr_ground_room *former, bool is_kept);
/* The last steps of any patch. */
void myr_adapt_world(myr_world *world, myr_patch *patch);
/* Has the members find their floors and their ways again. `former` may be the world's own. */
void myr_adapt_to_ground(myr_world *world, const myr_terrain *former);

/* populations.c */
void myr_population_free(myr_population *p);
myr_status myr_reserve_slots(myr_world *world, uint32_t count);
/* Moves the populations to other indices, and changes no id that their state holds. There must be
 * room for `count` slots. */
void myr_replace_slots(myr_world *world, const myr_population_slot *slots, uint32_t count);
/* Adds it, with no member, at an index that is free. */
myr_status myr_add_population_at(myr_world *world, const myr_population_def *def, bool is_actor,
                                 uint32_t index);

/* inspect.c */
uint64_t myr_reserved_bytes(const myr_population *p);

/* game.c. Checks a game, and fills in what an older caller's lacks. */
myr_status myr_read_game_table(myr_game *full, const myr_game *given, myr_error *error);

/* tick.c */
myr_status myr_reserve_plans(myr_world *world, myr_error *error);
/* Lists what each stage has to run, after a population has come or gone. */
void myr_plan_stages(myr_world *world);
myr_status myr_run_stages(myr_world *world, myr_stage first, myr_stage last, double dt);

/* budgets.c. The first follows the tick's spawns, and the second ends the tick. */
void myr_choose_automatic_budgets(myr_world *world);
void myr_note_usual_work(myr_world *world);

/* commands.c */
void myr_list_command_kinds(myr_world *world);
void myr_apply_commands(myr_world *world);
/* Whether a command that came from a file can safely be applied. A spawn's slot is not checked. */
bool myr_command_is_sound(const myr_world *world, const myr_command *command);

/* state.c. Walks all that later ticks depend on, but the map itself. */
void myr_visit_world(const myr_world *world, myr_visitor *visitor);
/* Brings caches up to date, after a visitor has overwritten the state. */
void myr_settle_world(myr_world *world);
extern const myr_field myr_command_fields[];

/* state_hash.c. Gives the world's hash, and tells `report`, if not NULL, of each section's parts.
 */
typedef void myr_part_report(void *context, uint32_t section,
                             const uint64_t hashes[MYR_PART_COUNT]);
uint64_t myr_hash_parts(const myr_world *world, const myr_jobs *jobs, myr_part_report *report,
                        void *context);

#endif

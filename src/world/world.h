#ifndef MYR_WORLD_WORLD_H
#define MYR_WORLD_WORLD_H

#include "base/side_trace.h"
#include "ground/storage.h"
#include "myriad/commands.h"
#include "myriad/crowd.h"
#include "myriad/game.h"
#include "myriad/route.h"
#include "world/command.h"
#include "world/listeners.h"
#include "world/population.h"

/* An event as it is stored. Its names are looked up when the game reads it. */
typedef struct myr_stored_event {
  uint64_t id;
  uint32_t detail;       /* a transition, a node, a cell's index or the low half of the id bumped;
                            MYR_NONE if none */
  uint16_t type, result; /* for a cell, its material */
} myr_stored_event;

typedef struct myr_event_list {
  myr_arena arena;
  myr_stored_event *items;
  uint32_t count, capacity;
  uint32_t lifecycle_count; /* these have room of their own, beyond the definition's capacity */
  uint32_t widest_budget;   /* for those, ever; a restore may bring it back */
} myr_event_list;

/* A place for a population. Generations carry on from one tenant to the next. */
typedef struct myr_population_slot {
  myr_population *population;
  uint32_t generation, first_member_generation;
} myr_population_slot;

/* Everything about a world but its arrays. Plain data, with no padding. */
typedef struct myr_world_state {
  uint64_t tick;
  uint64_t elapsed;  /* time units */
  uint64_t searcher; /* the id whose route is being searched, or 0 */
  double carried;    /* the part of a time unit that earlier steps left over */
  myr_time now;
  uint32_t search_order;
  uint32_t binding_serial;
  uint32_t command_count;
  uint32_t turns[MYR_WORK_SLOTS];
  uint32_t pack_sizes[MYR_PACK_SIZES];
} myr_world_state;

typedef struct myr_foci {
  uint32_t in_use; /* a bit each */
  myr_vec3 points[MYR_MAX_FOCI];
} myr_foci;

enum { MYR_MINDS_A_JOB = 512, MYR_JOBS_A_WAVE = 20 };

struct myr_world {
  myr_arena arena;
  myr_allocator host_allocator;
  myr_world_def def; /* its allocator counts, and passes on to the host's */
  uint32_t tag;      /* in every id of this world, and in no hash */
  myr_world_state state;
  myr_foci foci;
  myr_stats stats;
  myr_error error;

  myr_stage next_stage;
  double given_dt; /* this tick's, as the host gave it */
  myr_time dt;
  bool in_callback, in_parallel;

  myr_terrain *terrain; /* NULL on the open plane */
  myr_ground ground;
  myr_bits open_before;  /* while `may_have_buried`: the terrain's, before this round of edits */
  myr_cell_range walled; /* likewise: holds every cell that may have become solid */
  bool may_have_buried;
  myr_pathfinder *pathfinder;
  myr_flow_pool flows;
  myr_inbox *inbox;
  myr_crowd *crowd;
  myr_steerer *steerer;
  myr_spatial_hash *targets;
  uint32_t seen_categories;

  uint32_t new_solid_count;
  myr_obstacles *obstacles; /* NULL, as `perches` is, where the capacity is 0 */
  myr_perches *perches;
  myr_box new_solids[16]; /* round the obstacles set in this round of commands */

  myr_population_slot *slots;
  uint32_t slot_count, slot_capacity;
  myr_population **populations; /* those that exist, in order of index */
  myr_bodies *bodies;           /* one for each of those */
  uint32_t population_count;

  uint32_t population_changes; /* counts populations added and destroyed */

  myr_game game; /* its name is NULL for none */
  void *game_state;
  myr_command *commands;
  myr_event_list events;
  myr_report *reports; /* for one wave of jobs */
  uint32_t report_capacity;

  myr_subject watched;
  myr_trace trace, last_change;
  myr_walk_status walk_at_change;
  myr_perch_failure perch_at_change;
  uint32_t side_trace_count;
  myr_side_trace *side_traces; /* the tool's, lent for one tick */

  myr_listener *listeners;
  myr_listener *dependents; /* these hear only that the world is destroyed */
  myr_replayer *replayer;
  bool is_headless;  /* none of its callbacks is called */
  bool game_has_run; /* in this stage, while journaled */
};

/* NULL if there is none. The index may come from a file or a page, so it is any number. */
static inline myr_population *myr_population_at(const myr_world *world, double index) {
  return index >= 0 && index < world->slot_count ? world->slots[(uint32_t)index].population : NULL;
}

static inline bool myr_is_journaled(const myr_world *world) {
  return world->listeners || world->replayer;
}

static inline bool myr_is_mid_tick(const myr_world *world) {
  return world->next_stage != MYR_STAGE_COMMANDS || world->in_callback;
}

/* What is left of a budget in this tick. */
static inline uint32_t myr_budget_left(const myr_world *world, myr_work work) {
  uint32_t cap = world->def.budgets[work];
  return cap - myr_min_u32(world->stats.work[work], cap);
}

/* ids.c. Those that give a status explain a failure in the world's error. */
myr_subject myr_subject_of(const myr_world *world, uint64_t id);
uint64_t myr_id_of(myr_subject subject);
myr_population *myr_population_of(const myr_world *world, uint64_t id);
/* The row, MYR_SLOT_PENDING, or MYR_SLOT_FREE for an id that is stale. */
uint32_t myr_row_of(const myr_world *world, uint64_t id);
/* The same for any subject, even another world's. */
uint32_t myr_row_of_subject(const myr_world *world, myr_subject subject);
myr_status myr_refuse_in_parallel(const myr_world *world);
myr_status myr_get_population(myr_world *world, myr_population_id id, myr_population **population);
myr_status myr_get_member(myr_world *world, myr_subject subject, myr_population **population,
                          uint32_t *row);

/* events.c */
/* Makes room for all the spawns and retirements that this budget, or any earlier one, would allow.
 */
myr_status myr_fit_events(myr_world *world, uint32_t lifecycle_budget);
void myr_add_event(myr_population *p, myr_event_type type, uint32_t row, uint32_t detail,
                   myr_result result);
/* `digger` is an id, or 0. */
void myr_add_cell_event(myr_world *world, uint64_t digger, myr_cell cell, myr_material material);
void myr_report_events(myr_population *p, const myr_report *reports, uint32_t count);
/* Before a program is freed: drops whatever points into it. */
void myr_forget_program(myr_population *p);

/* populations.c */
void myr_population_free(myr_population *p);
myr_status myr_reserve_slots(myr_world *world, uint32_t count);
/* Adds it, with no member, at an index that is free. */
myr_status myr_add_population_at(myr_world *world, const myr_population_def *def, bool is_actor,
                                 uint32_t index);

/* needs.c. Takes MYR_NEEDS_ bits. What has been reserved stays so. */
uint32_t myr_needs_of(const myr_population *p, const myr_program *program);
myr_status myr_reserve_needs(myr_population *p, uint32_t needs, myr_error *error);
myr_status myr_reserve_flows(myr_world *world, myr_error *error);

/* game.c. Checks a game, and fills in what an older caller's lacks. */
myr_status myr_read_game_table(myr_game *full, const myr_game *given, myr_error *error);

/* tick.c */
myr_status myr_run_stages(myr_world *world, myr_stage first, myr_stage last, double dt);
/* `what` is a few words such as "a world cannot be saved". */
myr_status myr_refuse_mid_tick(myr_world *world, const char *what);

/* commands.c */
myr_status myr_enqueue(myr_world *world, myr_command command);

/* state.c. Walks all that later ticks depend on, but the terrain's cells. */
void myr_visit_world(const myr_world *world, myr_visitor *visitor);
/* Brings caches up to date, after a visitor has overwritten the state. */
void myr_settle_world(myr_world *world);
extern const myr_field myr_command_fields[];

/* state_hash.c. Gives the world's hash, and tells `report`, if not NULL, of each section's parts.
 */
typedef void myr_part_report(void *context, uint32_t section,
                             const uint64_t hashes[MYR_PART_COUNT]);
uint64_t myr_hash_parts(const myr_world *world, myr_part_report *report, void *context);

/* lifecycle.c */
uint32_t myr_take_slot(myr_population *p);
void myr_free_slot(myr_population *p, uint32_t slot);
/* False if there is no open ground for it. `placement` may be NULL. */
bool myr_spawn(myr_population *p, uint32_t slot, const myr_placement *placement);
void myr_face(myr_population *p, uint32_t row, float angle);
void myr_schedule_first_decision(myr_population *p, uint32_t row);
void myr_mark_retiring(myr_population *p, uint32_t row, bool keep_size);
void myr_run_lifecycle(myr_world *world);

/* ground.c. A round of edits ends with myr_finish_edits. */
void myr_apply_edit(myr_world *world, const myr_command *command);
void myr_hit_cell(myr_world *world, uint64_t digger, myr_cell cell, float amount);
void myr_finish_edits(myr_world *world);
/* Those who are pressing on a wall that their field leads through. */
void myr_dig(myr_population *p);
/* Those whose `dig` task has just acted. */
void myr_deal_blows(myr_population *p);
void myr_move_member(myr_population *p, uint32_t row, myr_vec3 to);

/* area_query.c */
bool myr_has_any_within(const float *x, const float *z, size_t count, myr_vec2 low, myr_vec2 high);

/* tiers.c */
void myr_apply_focus(myr_world *world, const myr_command *command);
void myr_sort_into_tiers(myr_world *world);
/* The think interval of each myr_tier, before jitter. */
void myr_tier_intervals(const myr_population *p, myr_time intervals[MYR_TIER_FAR + 1]);

/* leaders.c. Gives each admitted member a leader, if it has none and one is ahead. */
void myr_sense_leaders(myr_population *p);
/* MYR_NONE if it has none, or that one is gone. */
uint32_t myr_leader_row(const myr_population *p, uint32_t row);

/* steering.c */
/* Turns the wishes of the members that run a steer task into what its behaviours ask for. */
void myr_steer_members(myr_population *p);
/* Fills a block with one member, as that would. False if it is not steering. It changes no result.
 */
bool myr_block_of_member(myr_population *p, uint32_t row, myr_steer_block *block,
                         const myr_bound_node **node);

/* The stages, in the stage_ files. */
void myr_stage_commands(myr_world *world);
void myr_stage_index(myr_world *world);
void myr_stage_sense(myr_world *world);
void myr_stage_think(myr_world *world);
void myr_stage_act(myr_world *world);
void myr_stage_route(myr_world *world);
void myr_serve_flows(myr_world *world); /* the second half of that stage */
void myr_build_flows(void *world);
void myr_stage_steer(myr_world *world);
void myr_stage_collide(myr_world *world);
myr_ray_request myr_ray_request_of(const myr_world *world, const myr_sight_ray *ray);
myr_route_request myr_route_request_of(const myr_population *p, uint32_t row);

/* What random values are drawn for. */
enum {
  MYR_DRAW_POSITION = 1,
  MYR_DRAW_FACING,
  MYR_DRAW_RADIUS,
  MYR_DRAW_SPEED,
  MYR_DRAW_SIGHT,
  MYR_DRAW_HEARING,
  MYR_DRAW_DUE,
  MYR_DRAW_TURN
};

static inline uint64_t myr_draw(const myr_world *world, uint64_t id, uint64_t purpose) {
  return myr_random(world->def.seed, id, world->state.tick, purpose);
}

#endif

/* Populations and actors: making them, and reading what their members are doing.
 *
 * An actor is a population of one that brains can refer to by name. It runs the same executor as a
 * swarm, with more storage by default. */
#ifndef MYRIAD_POPULATION_H
#define MYRIAD_POPULATION_H

#include "myriad/program.h"
#include "myriad/schedule.h"
#include "myriad/world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Bits for `category`, `sees` and `hears`. The other 30 are the game's. */
enum { MYR_CATEGORY_ACTOR = 1, MYR_CATEGORY_MEMBER = 2 };

enum { MYR_MAX_CAPACITY = 1 << 22, MYR_MAX_WORLD_CAPACITY = 16000000 /* of all populations */ };

typedef enum myr_column_type {
  MYR_COLUMN_FLOAT,
  MYR_COLUMN_INT32,
  MYR_COLUMN_POINT,   /* myr_vec3 */
  MYR_COLUMN_SUBJECT, /* myr_subject */
  MYR_COLUMN_BYTES    /* plain data with no padding and no pointers, since it is hashed */
} myr_column_type;

/* A column named after one of the brain's facts holds that fact; the other facts get columns
 * anyway. A float column named after a parameter overrides it wherever it is not NaN. */
typedef struct myr_column_spec {
  const char *name;
  myr_column_type type;
  uint32_t byte_size; /* for MYR_COLUMN_BYTES; at most 4,096 */
  /* What a new member gets. NULL means the fact's initial value, NaN for a parameter, or zeros. */
  const void *initial;
} myr_column_spec;

enum { MYR_MAX_SPAWN_AREAS = 1024 };

typedef struct myr_spawn_area {
  myr_area area;
  float low, high; /* the heights of the floors, or of the air, that it takes in */
} myr_spawn_area;

/* A number that each member draws when it spawns: one of `choices`, or else from low to high. */
typedef struct myr_trait {
  float low, high;
  const float *choices;
  uint32_t choice_count;
} myr_trait;

/* What members start with in a number that their brain declares. */
typedef struct myr_starting_fact {
  const char *name;
  myr_trait value;
} myr_starting_fact;

typedef struct myr_placement {
  myr_vec3 position, goal;
  bool has_goal;
  bool has_facing; /* otherwise it faces a random way */
  float facing;    /* radians, from +x towards +z */
} myr_placement;

typedef enum myr_avoidance {
  MYR_AVOID_NONE,
  MYR_AVOID_CONTACT,
  MYR_AVOID_ANTICIPATE
} myr_avoidance;

/* Everything that it points to is copied. The first default is a swarm's, the second an actor's. */
typedef struct myr_population_def {
  uint32_t size;
  const char *name; /* unique in the world */

  /* Who and where: */
  uint32_t capacity; /* the most members; MYR_AUTOMATIC, for `count` or 1,024 if more; always 1 */
  uint32_t count;    /* the size to grow to; 0 */
  myr_area spawn;    /* by default all open ground, or else 100 m square round zero */
  const myr_placement *placements; /* where slots 0, 1, ... spawn instead */
  uint32_t placement_count;
  myr_vec3 goal; /* of members whose placement has none */
  bool has_goal;
  const myr_column_spec *columns; /* the game's own data for each member */
  uint32_t column_count;
  uint32_t events; /* myr_event_type bits to report: all but MYR_EVENT_BUMPED_BODY; all */

  /* Thinking: */
  const myr_brain *brain; /* may be NULL */
  const myr_task_def *tasks;
  uint32_t task_count;
  bool allow_missing_tasks;         /* for checking tools: see myr_program_def */
  float think_interval;             /* 0.2 s, jittered by 20% either way; 0 is every tick */
  uint32_t capabilities;            /* 0; MYR_CAPABILITY_ACTOR */
  uint32_t parameter_capacity;      /* see myr_program_def; 0; 16 */
  uint32_t history_capacity;        /* likewise; 0; 16 */
  myr_tier_limits tiers;            /* with myr_world_set_focus; 25, 60 and 2 m */
  float mid_slowdown, far_slowdown; /* multiply the think interval in those tiers; 2 and 4 */

  /* Sensing: */
  myr_trait sight;           /* 10 m */
  myr_trait hearing;         /* 10 m */
  uint32_t category;         /* one bit: MYR_CATEGORY_MEMBER; MYR_CATEGORY_ACTOR */
  uint32_t sees;             /* categories: MYR_CATEGORY_ACTOR; 0 makes it blind, at no cost */
  uint32_t hears;            /* every category of noise */
  float field_of_view;       /* the whole angle; a full circle */
  uint32_t memory_capacity;  /* 1 sighting; 8 */
  float memory_seconds;      /* 10 */
  uint32_t ray_capacity;     /* rays that the host may leave unanswered at once; 1,024; 64 */
  bool has_own_sight_budget; /* the next two are its caps a tick, outside the world's budgets */
  uint32_t perception_budget, ray_budget;
  float feeler;       /* how far ahead of its body it feels walls and hazards; 1 m */
  float leader_range; /* how near a mate ahead must be to be its `leader`; 0, for no leaders */

  /* Its body: */
  myr_trait radius;        /* 0.3 m */
  myr_trait speed;         /* 1.4 m/s */
  myr_avoidance avoidance; /* MYR_AVOID_CONTACT */
  int32_t priority;        /* for who meets whom and who gives way, see myr_bodies; 0 */
  float mass;              /* kg; 0, for one in proportion to the radius */
  uint32_t layers;         /* 1 */
  /* The game owns the positions: it reads the wanted velocity and calls
   * myr_population_set_positions. Walls and other bodies never move these members. */
  bool host_moves;

  /* Finding its way: */
  /* Routes in use at once. By default one for each member, and none until a brain needs them. */
  uint32_t route_capacity;
  uint32_t route_points; /* corners kept of a route, after which it is planned on; 12 */
  float dig_rate;        /* hit points a second, on a field whose way is through a wall; 0 */
  /* Its paths go straight through the materials that are `unforeseen`, which still stop it. */
  bool ignores_unforeseen;

  /* Perching and flying: */
  bool takes_perches; /* walkers may use the `perch` task, for seats and cover */
  /* It moves in three dimensions among the world's obstacles, and takes perches. It ignores the
   * terrain's walls and `avoidance`. */
  bool flies;
  myr_vec3 flight_low, flight_high; /* endless, but for a height from 2 to 30 m */
  float alarm_range;                /* at which one flyer startles another; 6 m */

  /* On a level, they spawn only on floors from one height to the other; by default on any. */
  float spawn_low, spawn_high;
  uint32_t keys;   /* bits, for links and doors, that each member starts with; 0 */
  uint32_t unused; /* padding */

  /* Limits on how a walker's wanted velocity changes. A push is not limited. */
  float acceleration; /* m/s^2, for braking and swerving too; 0, for no limit */
  float turn_rate;    /* radians a second; 0, for no limit */

  /* myr_members_set_body may change its members one by one. That takes 25 bytes for each. */
  bool changes_bodies;
  float largest_radius; /* that it or `set_body` may give; 0, for the largest that they can draw */

  uint32_t allies; /* categories that its members' `tell` reaches, besides their own */

  /* These replace the brain's initial values. Its first brain must declare them all. */
  uint32_t fact_count;
  const myr_starting_fact *facts;

  /* If there are any, they replace `spawn` and its heights. Each gets members in proportion to its
   * open ground, and ground that is in two counts once. */
  const myr_spawn_area *spawn_areas;
  size_t spawn_area_count;
} myr_population_def;

MYR_API void myr_population_def_init(myr_population_def *def, size_t size);
MYR_API void myr_actor_def_init(myr_population_def *def, size_t size);

/* Reserves all that the population will need. Its members spawn as ticks run. Add the actors that
 * its brain names first. Not allowed during a tick. */
MYR_API myr_status myr_world_add_population(myr_world *world, const myr_population_def *def,
                                            myr_population_id *population);

/* The actor exists at once, and no event announces it. `actor` may be NULL. */
MYR_API myr_status myr_world_add_actor(myr_world *world, const myr_population_def *def,
                                       myr_vec3 position, myr_subject *actor);

/* Cancels its members' tasks and frees it at once, with no events. Not allowed during a tick. It
 * needs memory only to keep its events of the last tick that were beyond `event_capacity`. */
MYR_API myr_status myr_world_remove_population(myr_world *world, myr_population_id population);

/* Checks a brain against the built-in facts and tasks, with no world, and gives the result to look
 * at; the caller destroys it. Missing tasks and points are allowed. */
MYR_API myr_status myr_brain_check(const myr_brain *brain, const myr_allocator *allocator,
                                   myr_program **program, myr_error *error);

/* ---- Finding things. Each gives all zeros for none. ---- */

/* Populations and actors, in order of index. */
MYR_API myr_population_id myr_world_population(const myr_world *world, uint32_t nth);
MYR_API myr_population_id myr_world_find_population(const myr_world *world, const char *name);
MYR_API myr_population_id myr_member_population(const myr_world *world, myr_subject subject);
/* Whoever lives in a slot now. An actor is in slot 0. */
MYR_API myr_subject myr_population_subject(const myr_world *world, myr_population_id population,
                                           uint32_t slot);

typedef struct myr_area_query {
  uint32_t size;
  myr_vec3 centre;
  float radius; /* to the edge of a body: over the ground, or through the air on a level or the
                   host's navmesh */
  myr_population_id population; /* all zeros for every one */
  uint32_t categories;          /* default all */
  bool needs_sight;             /* leaves out those that a wall hides from the centre */
  bool nearest_first;           /* otherwise they come in order of population and row */
} myr_area_query;

typedef struct myr_found {
  myr_subject subject;
  uint32_t row;
  float distance; /* between the centres, over the ground */
} myr_found;

MYR_API void myr_area_query_init(myr_area_query *query, size_t size);

/* Writes up to `capacity` of those who are in a circle now, and sets `count` to how many it wrote.
 * Gives MYR_PARTIAL if there may be more. It changes nothing, so any task may call it. */
MYR_API myr_status myr_world_find_near(const myr_world *world, const myr_area_query *query,
                                       myr_found *found, uint32_t capacity, uint32_t *count,
                                       myr_error *error);

/* The same for those whose centres are in the box between two opposite corners, as when a player
 * drags a selection. They come in order of population and row, with their distances from its
 * middle. Heights count only for flyers, and on a level or the host's navmesh. */
MYR_API myr_status myr_world_find_in_box(const myr_world *world, myr_vec3 from, myr_vec3 to,
                                         uint32_t categories, myr_found *found, uint32_t capacity,
                                         uint32_t *count, myr_error *error);

/* ---- Reading a population ---- */

typedef struct myr_population_info {
  uint32_t size;
  const char *name;
  bool is_actor, is_paused, is_enabled;
  uint32_t live, requested, capacity;
  const myr_program *program; /* NULL with no brain; lasts until the brain is replaced */
  const void *minds;          /* row r's state is at r * myr_program_state_size */
  uint64_t reserved_bytes;
} myr_population_info;

MYR_API myr_status myr_population_inspect(myr_world *world, myr_population_id population,
                                          myr_population_info *info, size_t size);

/* NULL for a stale id. */
MYR_API const myr_members *myr_population_members(myr_world *world, myr_population_id population);

/* Writes what each of the first `capacity` rows is doing, as a number for myr_program_label, and
 * returns how many. Under a root machine, that is the state's place in the brain. With no brain it
 * writes zeros. */
MYR_API uint32_t myr_population_labels(myr_world *world, myr_population_id population,
                                       uint32_t *labels, uint32_t capacity);

typedef enum myr_surround_phase {
  MYR_SURROUND_NONE, /* it is in no `surround` node */
  MYR_SURROUND_COMING,
  MYR_SURROUND_WAITING,
  MYR_SURROUND_CLOSING, /* from here on it has a spot */
  MYR_SURROUND_THERE,
  MYR_SURROUND_LEAVING /* its turn is over, and its `do` stops at its next decision */
} myr_surround_phase;

typedef struct myr_spot {
  myr_subject subject; /* whom it surrounds */
  myr_surround_phase phase;
  myr_vec3 position; /* of its spot, or of its place in a ring, or else its own */
  float seconds;     /* that it has waited, or has had its spot */
} myr_spot;

/* Writes where each of the first `capacity` rows stands in a `surround`, and returns how many. */
MYR_API uint32_t myr_population_spots(myr_world *world, myr_population_id population,
                                      myr_spot *spots, uint32_t capacity);

/* The column of the game or the declared fact with this name, to read or write by row. NULL, with
 * the cause in myr_world_error, if there is none of that `type`. A fact's own column lasts until
 * the brain is replaced. */
MYR_API void *myr_population_column(myr_world *world, myr_population_id population,
                                    const char *name, myr_column_type type);

/* Read and write one declared number of `count` members, who may be of several populations. They
 * work at once, as the columns do, and a value is kept within the fact's `range`. If any member is
 * gone, has not spawned yet or lacks the fact, they fail and change nothing. */
MYR_API myr_status myr_world_read_facts(myr_world *world, const myr_subject *subjects,
                                        uint32_t count, const char *name, float *values);
MYR_API myr_status myr_world_write_facts(myr_world *world, const myr_subject *subjects,
                                         uint32_t count, const char *name, const float *values);

/* Sets the positions of all `count` live members of a population with `host_moves`, by row, at
 * once. Not allowed in a callback. */
MYR_API myr_status myr_population_set_positions(myr_world *world, myr_population_id population,
                                                const myr_vec3 *positions, uint32_t count);

/* ---- Reading one member ---- */

typedef struct myr_member_info {
  uint32_t size;
  uint32_t row;
  myr_vec3 position, velocity, home, goal;
  bool has_goal;
  const char *state; /* its label (program.h), or "" with no brain */
  const void *mind;  /* for the myr_mind_ functions, or NULL; lasts until the next tick */
  myr_time now;      /* its population's clock, which stops during a pause */
  myr_walk_status walk;
  myr_vec3 destination; /* of its latest walk */
  myr_perch_failure perch_failure;
  float alarm;     /* from 0 to 1 */
  uint32_t unused; /* padding */
  uint32_t keys;
  uint32_t link, door; /* that it is crossing, or MYR_NONE */
  float link_progress; /* from 0 to 1 */
  float heading, gait; /* see myr_members */
} myr_member_info;

/* Its row in its population's columns until the next tick, or MYR_NONE if it is not alive. */
MYR_API uint32_t myr_member_row(const myr_world *world, myr_subject subject);

/* Gives MYR_PENDING for a member that is still waiting to spawn. */
MYR_API myr_status myr_member_inspect(myr_world *world, myr_subject subject, myr_member_info *info,
                                      size_t size);

/* What a member is to others. It starts as its population's definition says. */
typedef struct myr_member_body {
  uint32_t size;
  bool holds; /* it stands and gives no way, as in the task `hold`, whatever its brain does */
  int32_t priority;
  float mass, radius;
  uint32_t layers;      /* with none, it is in nobody's way */
  uint32_t category;    /* one bit */
  uint32_t sees, hears; /* categories */
} myr_member_body;

/* Gives MYR_PENDING for a member that is still waiting to spawn. */
MYR_API myr_status myr_member_get_body(myr_world *world, myr_subject subject, myr_member_body *body,
                                       size_t size);

typedef struct myr_memory {
  myr_subject subject;
  myr_vec3 position; /* where it was last seen */
  float age;
  bool visible; /* at the latest look */
} myr_memory;

/* Writes up to `capacity` of what a member remembers, its target first, and returns how many. */
MYR_API uint32_t myr_member_memory(myr_world *world, myr_subject subject, myr_memory *memories,
                                   uint32_t capacity);

/* ---- Asking why ---- */

/* Traces one member's decisions from now on, or nobody's. It changes no result. */
MYR_API myr_status myr_world_watch(myr_world *world, myr_subject subject);

/* The watched member's latest decision. */
MYR_API const myr_trace *myr_world_trace(const myr_world *world);

/* Says why the watched member last changed state, or else why it has not. Returns the length
 * needed, as snprintf does. */
MYR_API size_t myr_world_explain(const myr_world *world, char *text, size_t capacity);

/* Says why a member is standing still, or gives "" for one that is moving or gone. Returns the
 * length needed, as snprintf does. */
MYR_API size_t myr_member_explain_stillness(const myr_world *world, myr_subject subject, char *text,
                                            size_t capacity);

#ifdef __cplusplus
}
#endif
#endif

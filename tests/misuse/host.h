/* The game that misuses a world. */
#ifndef TESTS_MISUSE_HOST_H
#define TESTS_MISUSE_HOST_H

#include "misuse.h"

enum { KEPT_IDS = 8, LATE_REQUESTS = 4, BRAINS = 7, MOST_MEMBERS = 12 };

typedef struct host {
  myr_world *world;
  myr_world_def def;
  myr_brain *brains[BRAINS];
  myr_subject subjects[KEPT_IDS], foreigner;
  myr_population_id populations[KEPT_IDS], foreign_population;
  myr_snapshot *snapshots[2];
  saved_game saved;
  myr_ray_request rays[LATE_REQUESTS];
  myr_route_request routes[LATE_REQUESTS];
  myr_sweep_request sweeps[LATE_REQUESTS];
  myr_stage next_stage;
  double dt;
  uint32_t depth;    /* of callbacks */
  bool is_in_a_task; /* that says it is thread-safe, where a refusal has no message */
  bool is_ending;    /* the world is being destroyed, and its snapshots have let go of it */
} host;

extern host game;

/* ---- world_checks.c ---- */

/* A failure must leave the hash as it was, and myr_world_error must name its cause. */
#define ON_WORLD(function, ...)                                                                    \
  (before_world_call(), after_world_call(#function, function(__VA_ARGS__)))

void before_world_call(void);
myr_status after_world_call(const char *function, myr_status status);
/* Nothing is NaN, and since the last check no walker has entered or crossed a wall, or left its
 * floor. */
void check_tick(void);
/* These excuse a walker, or all, for what the command or the jump in time may do. */
void excuse_teleport(myr_subject subject);
void excuse_edit(void);
void forget_positions(void);

/* ---- world_calls.c ---- */

myr_subject any_subject(void);
myr_population_id any_population(void);
void make_any_call(void);
void answer_ray(myr_ray_request ray);
void answer_route(myr_route_request route);
void answer_sweep(myr_sweep_request sweep);

/* ---- world_points.c ---- */

/* The layers last until the next call. */
void add_any_influence(myr_world_def *def);
void use_influence_and_points(myr_world *world);

/* ---- world_arrays.c ---- */

void use_arrays(myr_world *world);

/* ---- groups.c ---- */

void command_a_group(myr_world *w);

/* ---- places.c ---- */

void use_places(myr_world *world);

/* ---- world_reads.c ---- */

void read_anything(void);

/* ---- world_cast.c ---- */

void load_host_brains(void);
void add_any_population(void);
void give_host_tasks(void *context, myr_population_def *def);
/* What every callback does: now and then, any call at all. */
void call_back(void);
myr_game host_rules(void);

#endif

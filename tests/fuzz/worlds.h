/* Small worlds, and the use that whatever has loaded must then stand. */
#ifndef FUZZ_WORLDS_H
#define FUZZ_WORLDS_H

#include "harness.h"

/* With the bounded allocator, and capacities that are quick to clear. */
myr_world_def small_world_def(void);
/* The same, with a host whose physics answers some requests and forgets the others. */
myr_world_def hosted_world_def(void);

/* A game's task, which walks its members about and soon finishes. */
myr_task_def errand(const char *name);

/* With the samples' games, and the task "work". NULL if the scene is refused. */
myr_scene *open_scene(const char *path, myr_world_def world, myr_error *error);
/* One of the folder's, after `ticks`. "yard.scene.json" has some of everything. */
myr_scene *open_seed_scene(const char *name, myr_world_def world, uint32_t ticks);
/* The same for a scene on a level, with a link, a door and an obstacle. */
myr_scene *open_level_scene(myr_world_def world, uint32_t ticks);
/* Gives a world on a level one that lacks the ramp. */
void change_level(myr_world *world);
/* A few commands of the game's, which vary with the tick. */
void give_commands(myr_world *world);

/* One of the members, who varies with the tick; or nobody. */
myr_subject somebody(myr_world *world);
/* Reads the events and one member's reasons, and watches another. Gives how many are alive. */
uint32_t look_at(myr_world *world);
/* Each takes fewer ticks where there are many members. */
void run_world(myr_world *world, uint32_t ticks);
void run_scene(myr_scene *scene, uint32_t ticks);

/* A world that has run must give a save that loads, with the same hash. */
void check_saving(myr_world *world);

#endif

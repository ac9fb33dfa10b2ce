/* Changing a running world.
 *
 * A command is checked at once and applied at the start of the next tick, in the order given, so
 * commands are safe in any callback but a thread-safe task's. Each gives MYR_FULL when the queue is
 * full and MYR_STALE for an id that is gone. */
#ifndef MYRIAD_COMMANDS_H
#define MYRIAD_COMMANDS_H

#include "myriad/population.h"

#ifdef __cplusplus
extern "C" {
#endif

/* ---- Populations ---- */

/* Members spawn, or retire from the highest slot down, as fast as the lifecycle budget allows. */
MYR_API myr_status myr_population_resize(myr_world *world, myr_population_id population,
                                         uint32_t count);

/* Stops its clock, its decisions and its movement. Spawns and retirements go on. */
MYR_API myr_status myr_population_pause(myr_world *world, myr_population_id population,
                                        bool paused);

/* Disabling retires every member. Enabling grows it back to its requested size. */
MYR_API myr_status myr_population_enable(myr_world *world, myr_population_id population,
                                         bool enabled);

/* Sets a parameter's shared value, which then outlives reloads. NaN goes back to the brain's
 * default. */
MYR_API myr_status myr_population_set_parameter(myr_world *world, myr_population_id population,
                                                const char *name, float value);

/* Reloads or replaces the brain. It is bound now, which allocates; if that fails, the old one runs
 * on.
 *
 * When the command applies, a member stays in each node whose path and type are in the new brain
 * too, and its task runs on. From the first that is not, it starts afresh and its task is
 * cancelled. Facts, overrides, history and the shared parameters that the game has set carry over
 * by name. A population with no brain gets it at once, outside a tick. */
MYR_API myr_status myr_population_set_brain(myr_world *world, myr_population_id population,
                                            const myr_brain *brain);

/* Adds a member, and one to the requested size. The id is good for further commands at once; the
 * member appears when the lifecycle budget allows. A NULL `placement` spawns it as the definition
 * says. Gives MYR_FULL at capacity. `subject` may be NULL. */
MYR_API myr_status myr_population_spawn(myr_world *world, myr_population_id population,
                                        const myr_placement *placement, myr_subject *subject);

typedef enum myr_wave_shape {
  MYR_WAVE_USUAL, /* where its population spawns */
  MYR_WAVE_BOX,   /* with the corners `from` and `to` */
  MYR_WAVE_LINE,  /* between `from` and `to`, such as along an edge of the map */
  MYR_WAVE_RING   /* at `radius` from `from` */
} myr_wave_shape;

typedef struct myr_wave {
  uint32_t size;
  uint32_t count;
  myr_wave_shape shape;
  myr_vec3 from, to; /* on a level, a line or a ring lies on the floors nearest to their heights */
  float radius;
  float width; /* of a line or a ring, which runs down its middle; default 2 m */
  /* Categories. Nobody appears within the `sight` of one of those, unless a wall is between. */
  uint32_t hidden_from;
} myr_wave;

MYR_API void myr_wave_init(myr_wave *wave, size_t size);

/* Adds members at random open places, and as many to the requested size. They appear as the
 * lifecycle budget allows, and wait while no place is open or hidden. The wave ends early if the
 * population reaches its capacity or is disabled, which counts as a dropped command. */
MYR_API myr_status myr_population_spawn_wave(myr_world *world, myr_population_id population,
                                             const myr_wave *wave);

/* ---- Members and actors ---- */

/* Cancels its task, retires it, and takes one from the requested size. */
MYR_API myr_status myr_member_retire(myr_world *world, myr_subject subject);

/* Retires it and keeps the requested size, so a fresh member takes its slot. */
MYR_API myr_status myr_member_respawn(myr_world *world, myr_subject subject);

/* A position in a wall is an error, unless the host moves this population. */
MYR_API myr_status myr_member_teleport(myr_world *world, myr_subject subject, myr_vec3 position);

/* Adds a velocity that fades away. In the open it moves the member a quarter of a metre for each
 * metre a second. A flyer just has it added to its own, and leaves its perch. */
MYR_API myr_status myr_member_push(myr_world *world, myr_subject subject, myr_vec3 velocity);

/* Bits, for the fields of a myr_member_body. */
enum {
  MYR_BODY_HOLDS = 1,
  MYR_BODY_PRIORITY = 2,
  MYR_BODY_MASS = 4,
  MYR_BODY_RADIUS = 8,
  MYR_BODY_LAYERS = 16,
  MYR_BODY_CATEGORY = 32,
  MYR_BODY_SEES = 64,
  MYR_BODY_HEARS = 128
};

/* Gives each of `count` members those `fields` of `body`, and leaves their others as they are.
 * Their populations need `changes_bodies`. Each takes a place in the queue, and a failure changes
 * none of them. Whoever can no longer see a member forgets it at once. */
MYR_API myr_status myr_members_set_body(myr_world *world, const myr_subject *subjects,
                                        uint32_t count, uint32_t fields,
                                        const myr_member_body *body);

/* NULL takes the goal away. If the world uses malloc, a large population's first goal for one
 * member may allocate, here or as it is spawned, but never from a callback. */
MYR_API myr_status myr_member_set_goal(myr_world *world, myr_subject subject, const myr_vec3 *goal);

/* Radians, from +x towards +z. It holds until the member next walks. */
MYR_API myr_status myr_member_face(myr_world *world, myr_subject subject, float angle);

MYR_API myr_status myr_member_set_speed(myr_world *world, myr_subject subject, float speed);
MYR_API myr_status myr_member_set_senses(myr_world *world, myr_subject subject, float sight,
                                         float hearing);

/* For facts that the brain declares. To set many, use myr_world_write_facts instead. */
MYR_API myr_status myr_member_set_fact(myr_world *world, myr_subject subject, const char *name,
                                       float value);
/* NULL unsets it. */
MYR_API myr_status myr_member_set_point_fact(myr_world *world, myr_subject subject,
                                             const char *name, const myr_vec3 *point);
MYR_API myr_status myr_member_set_subject_fact(myr_world *world, myr_subject subject,
                                               const char *name, myr_subject value);

/* Overrides a parameter: in its column if it has one, and otherwise in a local slot, which is an
 * error when all `parameter_capacity` are taken. NaN inherits the shared value again. */
MYR_API myr_status myr_member_set_parameter(myr_world *world, myr_subject subject, const char *name,
                                            float value);

/* `path` is "state" or "outer/inner". The member's next decision is brought forward to that tick.
 */
MYR_API myr_status myr_member_force_state(myr_world *world, myr_subject subject, const char *path);

/* ---- The world ---- */

/* At its next decision, each member in range receives the loudest noise since its last. Any number
 * can be posted, so this never gives MYR_FULL. It may allocate for thousands of them, but never
 * during a tick. */
MYR_API myr_status myr_world_post_noise(myr_world *world, myr_noise noise);

typedef struct myr_blast {
  myr_vec3 centre;
  float radius;        /* to the edge of a body, as in myr_area_query */
  float speed;         /* at the centre, falling evenly to 0 at `radius`; a negative one pulls */
  uint32_t categories; /* of those whom it moves, or MYR_ALL_CATEGORIES */
} myr_blast;

/* Pushes everybody in range away from the centre, as myr_member_push does, with one command. A body
 * of over 70 kg gets less in proportion to its mass, and one that a wall hides gets nothing. */
MYR_API myr_status myr_world_blast(myr_world *world, myr_blast blast);

enum { MYR_MAX_FOCI = 8 };

/* Puts a camera or a player where detail is wanted, or with NULL takes it away. Members far from
 * every focus think less often. With none, everybody is near. */
MYR_API myr_status myr_world_set_focus(myr_world *world, uint32_t focus, const myr_vec3 *position);

/* A member that this buries is moved to the nearest ground that is still open, within 64 cells and
 * through no older wall. If there is none it stays, and MYR_EVENT_TRAPPED says so. */
MYR_API myr_status myr_world_fill(myr_world *world, myr_area area, myr_material material);

/* See myr_terrain_damage. Each cell that breaks gives MYR_EVENT_CELL_BROKEN. */
MYR_API myr_status myr_world_damage(myr_world *world, myr_area area, float amount);
/* On a level, those two reach every floor in the area. These reach only the floors in a box. */
MYR_API myr_status myr_world_fill_box(myr_world *world, myr_vec3 low, myr_vec3 high,
                                      myr_material material);
MYR_API myr_status myr_world_damage_box(myr_world *world, myr_vec3 low, myr_vec3 high,
                                        float amount);

/* Ground that routes avoid, such as a turret's field of fire. It takes in the cells that
 * myr_world_fill_box would, so on a flat map its heights do not matter. */
typedef struct myr_cost_zone {
  myr_vec3 low, high;
  /* What a metre in it adds to the material's cost, from 0 to MYR_MAX_COST. Zones that overlap add
   * up, and no metre costs more than MYR_MAX_COST in all. */
  float cost;
  uint32_t categories; /* of the populations that heed it, or MYR_ALL_CATEGORIES */
} myr_cost_zone;

/* Sets or moves the zone with a number below the world's `cost_zone_capacity`, or with NULL removes
 * it. The world needs a terrain. The first call allocates, for the fields that lead round zones. */
MYR_API myr_status myr_world_set_cost_zone(myr_world *world, uint32_t number,
                                           const myr_cost_zone *zone);
/* As the latest tick had it. False if there is none of that number. */
MYR_API bool myr_world_cost_zone(const myr_world *world, uint32_t number, myr_cost_zone *zone);

/* Whoever stands in a door that shuts is moved out, as for a fill. */
MYR_API myr_status myr_world_open_door(myr_world *world, uint32_t door, bool open);
/* Those who are on a link that closes finish crossing it. */
MYR_API myr_status myr_world_open_link(myr_world *world, uint32_t link, bool open);
/* Replaces the keys that a member holds. */
MYR_API myr_status myr_member_set_keys(myr_world *world, myr_subject subject, uint32_t keys);

#ifdef __cplusplus
}
#endif
#endif

/* Groups: one order for many members, who keep a formation on the way.
 *
 * A group has a number below the world's `group_capacity`. A member of any population can be in
 * one group, and has a slot in its formation while its brain runs `keep_formation`.
 *
 * The calls that change groups are commands, and apply at the start of the next tick. They take any
 * number of members, and do not count towards `command_capacity`. One that fails queues nothing. */
#ifndef MYRIAD_GROUP_H
#define MYRIAD_GROUP_H

#include "myriad/population.h"

#ifdef __cplusplus
extern "C" {
#endif

enum { MYR_MAX_GROUPS = 4096, MYR_MAX_OFFSETS = 256, MYR_MAX_RECRUITED = 32 };

typedef enum myr_formation {
  MYR_FORMATION_BLOCK,  /* by default a square */
  MYR_FORMATION_LINE,   /* by default one rank */
  MYR_FORMATION_COLUMN, /* by default two files */
  MYR_FORMATION_WEDGE,  /* each rank has one more than the last, up to `width` */
  MYR_FORMATION_RING,   /* it faces outwards when it stands */
  MYR_FORMATION_OFFSETS
} myr_formation;

/* Metres from the group's position. */
typedef struct myr_offset {
  float right, ahead;
} myr_offset;

typedef struct myr_group_shape {
  uint32_t size;
  myr_formation formation; /* MYR_FORMATION_BLOCK */
  uint32_t width;          /* members abreast; MYR_AUTOMATIC */
  float spacing; /* between neighbours' centres; 1 m, and more where the usual body needs it */
  /* For MYR_FORMATION_OFFSETS. They are copied. With more members, the pattern repeats behind. */
  const myr_offset *offsets;
  uint32_t offset_count;
  uint32_t unused; /* padding */
} myr_group_shape;

MYR_API void myr_group_shape_init(myr_group_shape *shape, size_t size);

typedef struct myr_group_order {
  uint32_t size;
  myr_vec3 position;            /* for the middle of the formation; an open place nearby will do */
  bool has_facing;              /* otherwise it ends up facing the way that it came */
  float facing;                 /* radians, from +x towards +z */
  const myr_group_shape *shape; /* NULL keeps the one that it has */
} myr_group_order;

MYR_API void myr_group_order_init(myr_group_order *order, size_t size);

/* Makes a selection into a group, and gives that the order. They leave the groups that they were
 * in. A selection that is exactly one group keeps its number. Any other takes a number that is not
 * in use, which is free again once the group is empty; MYR_FULL if there is none. Subjects that
 * have retired are passed over, and MYR_STALE means that all have. `group` may be NULL. */
MYR_API myr_status myr_world_order(myr_world *world, const myr_subject *subjects, uint32_t count,
                                   const myr_group_order *order, uint32_t *group);

/* ---- Groups whose numbers the game chooses ---- */

/* Gives a group its shape, and keeps its number from myr_world_order even while it is empty. */
MYR_API myr_status myr_group_set_shape(myr_world *world, uint32_t group,
                                       const myr_group_shape *shape);
/* Subjects that have retired are passed over. */
MYR_API myr_status myr_group_join(myr_world *world, uint32_t group, const myr_subject *subjects,
                                  uint32_t count);
MYR_API myr_status myr_group_leave(myr_world *world, const myr_subject *subjects, uint32_t count);
/* Fills the group up to `count`, or MYR_UNLIMITED, from those of a population who are in none. From
 * then on, its new members join while the group has fewer. Each call adds a population or an actor,
 * up to MYR_MAX_RECRUITED, and the latest `count` is for all of them together. With 0 it forgets
 * them. */
MYR_API myr_status myr_group_recruit(myr_world *world, uint32_t group, myr_population_id population,
                                     uint32_t count);
/* The name by which a brain's `tell` can address it. The group is then kept, even while it is
 * empty, and has the name until it is disbanded. Of groups that share one, the lowest is told. */
MYR_API myr_status myr_group_set_name(myr_world *world, uint32_t group, const char *name);
MYR_API myr_status myr_group_move(myr_world *world, uint32_t group, const myr_group_order *order);
/* It forms up where it is. */
MYR_API myr_status myr_group_halt(myr_world *world, uint32_t group);
/* Everybody leaves, and its number is free. */
MYR_API myr_status myr_group_disband(myr_world *world, uint32_t group);

/* ---- Reading groups, as the latest tick left them ---- */

typedef enum myr_group_status {
  MYR_GROUP_UNFORMED, /* nobody has kept its formation yet, so it has no position */
  MYR_GROUP_STANDING, /* it has no order, has been halted, or has arrived with its members */
  MYR_GROUP_PLANNING, /* it waits for a route, or for somebody to keep its formation */
  MYR_GROUP_MARCHING, /* also while it waits for members who are away or held up */
  MYR_GROUP_BLOCKED   /* no route leads to its goal; it tries again when the ground changes */
} myr_group_status;

typedef struct myr_group_info {
  uint32_t size;
  myr_group_status status;
  myr_formation formation;
  uint32_t count;       /* of its members */
  uint32_t slot_count;  /* of those who keep its formation */
  uint32_t stragglers;  /* of those, how many have been far from their slots for 8 s */
  uint32_t narrowed_to; /* the files that it has room for, or 0 while it has its own shape */
  float speed;          /* m/s */
  myr_vec3 position;    /* the middle of its formation */
  myr_vec3 forward;     /* a level unit vector */
  myr_vec3 goal;        /* of its latest order */
  uint32_t unused;      /* padding */
} myr_group_info;

/* False if that number is not in use. `size` is sizeof *info. */
MYR_API bool myr_group_get(const myr_world *world, uint32_t group, myr_group_info *info,
                           size_t size);
/* Writes up to `capacity` of its members, in order of population and row, and returns how many it
 * has. */
MYR_API uint32_t myr_group_members(const myr_world *world, uint32_t group, myr_subject *subjects,
                                   uint32_t capacity);
/* MYR_NONE if it is in none, or is gone. */
MYR_API uint32_t myr_member_group(const myr_world *world, myr_subject subject);
/* Where it should stand. False if it has no slot now. */
MYR_API bool myr_member_slot(const myr_world *world, myr_subject subject, myr_vec3 *position);

#ifdef __cplusplus
}
#endif
#endif

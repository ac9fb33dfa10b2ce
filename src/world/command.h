/* A command as it waits in the queue. */
#ifndef MYR_WORLD_COMMAND_H
#define MYR_WORLD_COMMAND_H

#include "brain/program.h"

/* Saves and recordings store these numbers, so a new one goes at the end. */
typedef enum myr_command_type {
  MYR_COMMAND_NOISE,
  MYR_COMMAND_FILL,
  MYR_COMMAND_RESIZE,
  MYR_COMMAND_PAUSE,
  MYR_COMMAND_ENABLE,
  MYR_COMMAND_SHARED_PARAMETER,
  MYR_COMMAND_BRAIN,
  MYR_COMMAND_SPAWN,
  MYR_COMMAND_RETIRE,
  MYR_COMMAND_RESPAWN,
  MYR_COMMAND_TELEPORT,
  MYR_COMMAND_PUSH,
  MYR_COMMAND_GOAL,
  MYR_COMMAND_FACE,
  MYR_COMMAND_SPEED,
  MYR_COMMAND_SENSES,
  MYR_COMMAND_FACT,
  MYR_COMMAND_PARAMETER,
  MYR_COMMAND_FORCE,
  MYR_COMMAND_DAMAGE,
  MYR_COMMAND_FOCUS,
  MYR_COMMAND_OBSTACLE,
  MYR_COMMAND_PERCH,
  MYR_COMMAND_TYPES
} myr_command_type;

/* Plain data with no padding and no world tag, so it can be hashed and recorded. */
typedef struct myr_command {
  uint64_t id;    /* of the member; for a population, its index and generation with slot 0 */
  uint64_t other; /* the id that a subject fact is set to; whether a spawn has been counted */
  uint32_t type;
  uint32_t serial; /* of the binding that `index` refers to; 0 if it refers to none, and MYR_NONE if
                      that is gone */
  uint32_t index;  /* a fact, parameter, state, count, flag, material or set of categories */
  float value;
  myr_vec3 point, second_point;
} myr_command;

static inline myr_area myr_area_of(const myr_command *c) {
  return (myr_area){c->point.x, c->point.z, c->second_point.x, c->second_point.z};
}

typedef enum myr_command_scope {
  MYR_FOR_WORLD,
  MYR_FOR_POPULATION,
  MYR_FOR_MEMBER
} myr_command_scope;

static inline myr_command_scope myr_scope_of(const myr_command *c) {
  switch (c->type) {
  case MYR_COMMAND_NOISE:
  case MYR_COMMAND_OBSTACLE:
  case MYR_COMMAND_PERCH:
  case MYR_COMMAND_FOCUS:
  case MYR_COMMAND_DAMAGE:
  case MYR_COMMAND_FILL: return MYR_FOR_WORLD;
  case MYR_COMMAND_RESIZE:
  case MYR_COMMAND_PAUSE:
  case MYR_COMMAND_ENABLE:
  case MYR_COMMAND_SHARED_PARAMETER:
  case MYR_COMMAND_BRAIN: return MYR_FOR_POPULATION;
  default: return MYR_FOR_MEMBER;
  }
}

/* What its index refers to in a brain, or MYR_ENTRY_KINDS if it needs none. */
static inline myr_entry_kind myr_kind_named_by(const myr_command *c) {
  switch (c->type) {
  case MYR_COMMAND_FACT: return MYR_ENTRY_FACT;
  case MYR_COMMAND_FORCE: return MYR_ENTRY_STATE;
  case MYR_COMMAND_PARAMETER:
  case MYR_COMMAND_SHARED_PARAMETER: return MYR_ENTRY_PARAMETER;
  default: return MYR_ENTRY_KINDS;
  }
}

#endif

/* Spawning and retiring members, within the lifecycle budget. */
#ifndef MYR_SYSTEMS_LIFECYCLE_LIFECYCLE_H
#define MYR_SYSTEMS_LIFECYCLE_LIFECYCLE_H

#include "systems/list.h"

void myr_mark_retiring(myr_population *p, uint32_t row, bool keep_size);

extern const myr_command_kind myr_lifecycle_commands[];

/* waves.c */
myr_status myr_check_wave_for(const myr_population *p, myr_wave wave, myr_error *error);
/* It comes after the tick's retirements, since events take a slot to be left before it is taken. */
void myr_spawn_waves(myr_world *world);
myr_fate myr_apply_wave(myr_order *order);
bool myr_is_wave_sound(const myr_world *world, const myr_command *command);
/* The members of its waves who wait because all their open ground is in sight. */
uint32_t myr_count_watched_spawns(const myr_population *p);

#endif

/* What other systems share with the one for bodies. */
#ifndef MYR_SYSTEMS_BODY_BODY_H
#define MYR_SYSTEMS_BODY_BODY_H

#include "systems/list.h"

extern const myr_command_kind myr_body_commands[];

/* What every distance in a brain means. To a subject, or for a flyer, it is through the air. A
 * walker takes a mere point to be on the ground: on a level's nearest floor, or at its own height
 * on a flat map. */
float myr_distance_to(const myr_population *p, uint32_t row, const myr_place *place);

/* task.c */
extern const myr_builtin_task myr_set_body_task;
void myr_apply_body_errands(myr_world *world);

/* changes.c. A failure of the first is left in the arena. */
myr_own_bodies myr_add_body_columns(const myr_population_def *def, myr_arena *arena,
                                    myr_column_table *table);
/* The population must have the columns for those `fields`. */
void myr_change_body(myr_population *p, uint32_t row, uint32_t fields, const myr_member_body *body);
myr_status myr_add_own_bodies(myr_population *p, myr_error *error);
const char *myr_find_own_body_flaw(const myr_population *p, uint8_t *seen);
void myr_patch_own_bodies(myr_population *p, const myr_population *next);
myr_fate myr_apply_body_change(myr_order *order);
bool myr_is_body_change_sound(const myr_world *world, const myr_command *command);

/* blast.c */
myr_fate myr_apply_blast(myr_order *order);
bool myr_is_blast_sound(const myr_world *world, const myr_command *command);

/* patching.c */
void myr_patch_traits(myr_population *p, const myr_population *next, myr_patch *patch);
void myr_free_buried_by_patch(myr_world *world, myr_patch *patch);

#endif

/* Reading populations for the report, the dump and the picture. */
#include "cli/run/run.h"

bool get_group(myr_world *world, uint32_t nth, group *out) {
  myr_population_id id = myr_world_population(world, nth);
  out->members = myr_population_members(world, id);
  return myr_population_inspect(world, id, &out->info, sizeof out->info) == MYR_OK;
}

uint32_t label_of(const group *g, uint32_t row) {
  const myr_program *program = g->info.program;
  if (!program)
    return 0;
  return myr_mind_label(program, (const char *)g->info.minds +
                                     (size_t)row * myr_program_state_size(program));
}

const char *label_name(const group *g, uint32_t label) {
  if (!g->info.program)
    return label ? NULL : "";
  return myr_program_label(g->info.program, label);
}

const uint32_t *count_labels(const group *g) {
  static uint32_t counts[MAX_LABELS];
  for (uint32_t label = 0; label_name(g, label); label++)
    counts[label] = 0;
  for (uint32_t row = 0; row < g->info.live; row++)
    counts[label_of(g, row)]++;
  return counts;
}

uint32_t count_walks(const group *g, myr_walk_status status) {
  uint32_t count = 0;
  myr_member_info member;
  for (uint32_t row = 0; row < g->info.live; row++)
    count += myr_member_inspect(g->members->world, myr_members_subject(g->members, row), &member,
                                sizeof member) == MYR_OK &&
             member.walk == status;
  return count;
}

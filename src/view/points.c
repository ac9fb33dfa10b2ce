#include "view/points.h"

#include "systems/pick/pick.h"

enum { WIDEST_SHOWN = 64 }; /* lattice steps from the centre */

bool myr_view_has_points(const myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    if (myr_pickers_of(world->populations[i]))
      return true;
  return false;
}

static const myr_bound_node *pick_node_shown(const myr_population *p, uint32_t row) {
  const myr_program *program = p->binding->program;
  const myr_mind *mind = myr_mind_at(program, &p->binding->minds, row);
  for (uint32_t track = 0; track <= program->mind.track_count; track++) {
    uint32_t node = track < program->mind.track_count ? myr_track_at(program, mind, track)->started
                                                      : myr_pickers_of(p)->leases[row].node;
    if (node && node <= program->node_count && myr_is_pick_node(&program->nodes[node - 1]))
      return &program->nodes[node - 1];
  }
  return NULL;
}

/* Each is tried alone, so that none is passed over for a better. Returns the best score. */
static float add_candidates(myr_point_search *search, myr_point_judge *judge, float ceiling,
                            myr_buffer *out) {
  float best = 0;
  while (search->phase <= MYR_POINT_COARSE) {
    myr_vec3 points[MYR_MOST_FLOORS_TRIED];
    uint32_t count = myr_next_points(search, judge->population, judge->row, points);
    for (uint32_t i = 0; i < count; i++) {
      search->score = 0;
      myr_try_point(search, judge, points[i]);
      best = myr_max(best, search->score);
      if (search->score > 0 && points[i].y <= ceiling)
        myr_buffer_add(out, &(myr_square){points[i], search->score}, sizeof(myr_square));
    }
  }
  return best;
}

float myr_view_candidates(const myr_world *world, myr_subject member, const myr_square_query *query,
                          myr_buffer *out) {
  uint32_t row = myr_row_of_subject(world, member);
  const myr_population *p =
      row < MYR_SLOT_PENDING ? world->slots[member.population].population : NULL;
  const myr_bound_node *node = p && myr_pickers_of(p) ? pick_node_shown(p, row) : NULL;
  if (!node)
    return 0;
  float spacing = myr_ground_lattice(world->ground, p->radius[row]).spacing;
  myr_point_judge judge = myr_judge_for_node(p, row, node);
  myr_point_search search = myr_search_for_node(p, row, node);
  search.radius = myr_min(search.radius, spacing * WIDEST_SHOWN);
  judge.is_rough = true;
  myr_index_points(world);
  size_t first = out->size;
  float best = add_candidates(&search, &judge, query->ceiling, out);
  for (size_t at = first; !out->failed && at < out->size; at += sizeof(myr_square))
    ((myr_square *)(void *)(out->bytes + at))->value /= best;
  return spacing;
}

/* Influence layers and picked points. */
#include "host.h"

enum { LAYERS = 2, FEW = 3 };

void add_any_influence(myr_world_def *def) {
  static myr_influence_def layers[LAYERS * 2]; /* a wrong size must not lead beyond these */
  for (uint32_t i = 0; i < LAYERS; i++) {
    CALL(myr_influence_def_init, &layers[i], sizeof *layers);
    layers[i].name = any_name(i ? "scent" : "danger");
    layers[i].from = below(4);
    layers[i].radius = any_float(1, 9);
    layers[i].fade_seconds = any_float(0, 2);
    layers[i].capacity = any_whole(256, 900);
  }
  layers[below(LAYERS)].size = any_item_size(sizeof *layers);
  def->influence = OR_NULL(layers);
  def->influence_count = is_bad_turn() ? UINT32_MAX : below(LAYERS + 1);
}

static float any_score(void *context, myr_subject member, myr_vec3 candidate) {
  EXPECT(is_finite3(candidate));
  return any_float(-1, 1);
}

static float any_score_by_pointer(void *context, const myr_subject *member,
                                  const myr_vec3 *candidate) {
  return any_score(context, *member, *candidate);
}

static void use_points(myr_world *w, const myr_vec3 *points, uint32_t count) {
  const myr_subject members[FEW] = {any_subject(), any_subject(), any_subject()};
  myr_place found[FEW] = {0};
  myr_point_query query;
  CALL(myr_point_query_init, &query, sizeof query);
  query.size = any_size(sizeof query);
  query.radius = is_bad_turn() ? NAN : good_float(0, 3); /* a wide one is only slow */
  query.climb = any_float(0, 3);
  query.around = one_in(2) ? points : NULL;
  query.threats = OR_NULL(points);
  query.threat_count = below(2);
  query.score = one_in(2) ? any_score : NULL;
  query.score_by_pointer = one_in(4) ? any_score_by_pointer : NULL;
  if (one_in(4))
    ON_WORLD(myr_world_release_points, w, OR_NULL(members), count);
  else if (ON_WORLD(myr_world_pick_points, w, OR_NULL(&query), OR_NULL(members), count,
                    OR_NULL(found)) == MYR_OK)
    EXPECT(!count || is_finite3(found->position));
  EXPECT(is_finite3(CALL(myr_member_picked_point, w, members[0]).position));
}

void use_influence_and_points(myr_world *w) {
  const myr_vec3 points[FEW] = {any_position(), any_position(), any_position()};
  float numbers[FEW] = {any_float(0, 9), 1, 2};
  uint32_t count = below(FEW + 1);
  uint32_t layer =
      one_in(2) ? any_whole(0, 1) : CALL(myr_world_find_influence, w, any_name("scent"));
  myr_cost_zone zone = {points[0], any_far_corner(points[0]), numbers[0], MYR_ALL_CATEGORIES};
  switch (below(5)) {
  case 0:
    ON_WORLD(myr_world_add_influence, w, layer, OR_NULL(points), OR_NULL(numbers), count);
    break;
  case 1: ON_WORLD(myr_world_set_influence_cost, w, any_whole(0, 3), layer, OR_NULL(&zone)); break;
  case 2:
    if (TRY(myr_world_sample_influence, w, layer, OR_NULL(points), count, OR_NULL(numbers)) ==
        MYR_OK)
      EXPECT(!count || (numbers[0] >= 0 && isfinite(numbers[0])));
    break;
  default: use_points(w, points, count);
  }
}

#include "crowd/nearby.h"

typedef struct nearby_query {
  const myr_crowd_pass *pass;
  const myr_body *own;
  myr_vec3 at;
  float reach;
  myr_body_visitor *visit;
  void *context;
} nearby_query;

static bool visit_span(const nearby_query *s, myr_span span) {
  const myr_crowd *crowd = s->pass->crowd;
  for (uint32_t i = span.first; i < span.end; i++) {
    myr_vec2 at = {crowd->x[i], crowd->z[i]}, apart = myr_sub2(at, myr_flat(s->at));
    float radius = fabsf(crowd->radius[i]), reach = s->reach + radius;
    if (myr_dot2(apart, apart) > reach * reach ||
        (s->pass->storey > 0 && fabsf(crowd->y[i] - s->at.y) > s->pass->storey))
      continue;
    uint32_t id = crowd->ids[i];
    myr_body other = {myr_group_of(s->pass, id), id >> MYR_BODY_ROW_BITS, myr_row_of_body(id), at,
                      radius};
    if (myr_layers_in(other.group, other.row) & myr_layers_in(s->own->group, s->own->row) &&
        (other.group != s->own->group || other.row != s->own->row) && !s->visit(s->context, &other))
      return false;
  }
  return true;
}

bool myr_visit_bodies(const myr_crowd_pass *pass, const myr_body *own, myr_vec3 at, float reach,
                      myr_body_visitor *visit, void *context) {
  const myr_sorted_points *index = &pass->index;
  nearby_query s = {pass, own, at, reach, visit, context};
  float far = reach + pass->cell_radius;
  myr_candidates window = {.last = {0, index->count}};
  if (far * 2 * index->grid.cells_per_metre + 2 < (float)index->grid.pitch) {
    myr_cell_grid g = index->grid;
    window = (myr_candidates){myr_bucket_of(g, at.x - far, at.z - far),
                              myr_cell_number(at.x + far, g.slices_per_metre) -
                                  myr_cell_number(at.x - far, g.slices_per_metre) + 1,
                              myr_cell_number(at.z + far, g.cells_per_metre) -
                                  myr_cell_number(at.z - far, g.cells_per_metre) + 1,
                              .last = {index->in_cells, index->count}};
  }
  for (myr_span run; myr_next_run(index, &window, &run);)
    if (!visit_span(&s, run))
      return false;
  return true;
}

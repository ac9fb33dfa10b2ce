#include "crowd/nearby.h"

enum { VISITS_AT_ONCE = 16 };

typedef struct nearby_query {
  const myr_crowd_pass *pass;
  const myr_body *own;
  myr_vec3 at;
  float reach;
  uint32_t layers;
  myr_body_visitor *visit;
  void *context;
} nearby_query;

static bool visit_body(const nearby_query *s, uint32_t sorted) {
  const myr_crowd *crowd = s->pass->crowd;
  if (s->pass->storey > 0 && fabsf(crowd->y[sorted] - s->at.y) > s->pass->storey)
    return true;
  uint32_t id = crowd->ids[sorted];
  myr_body other = {myr_group_of(s->pass, id),
                    id >> MYR_BODY_ROW_BITS,
                    myr_row_of_body(id),
                    {crowd->x[sorted], crowd->z[sorted]},
                    fabsf(crowd->radius[sorted])};
  return !(myr_layers_in(other.group, other.row) & s->layers) ||
         (other.group == s->own->group && other.row == s->own->row) || s->visit(s->context, &other);
}

/* Adds those in reach to a list, with no branch to mispredict. Returns its new length. */
static uint32_t list_in_reach(const nearby_query *s, myr_span run, uint32_t *restrict list,
                              uint32_t count) {
  const myr_crowd *crowd = s->pass->crowd;
  for (uint32_t i = run.first; i < run.end; i++) {
    myr_vec2 apart = {crowd->x[i] - s->at.x, crowd->z[i] - s->at.z};
    float reach = s->reach + fabsf(crowd->radius[i]);
    list[count] = i;
    count += myr_dot2(apart, apart) <= reach * reach;
  }
  return count;
}

bool myr_visit_bodies(const myr_crowd_pass *pass, const myr_body *own, myr_vec3 at, float reach,
                      myr_body_visitor *visit, void *context) {
  const myr_sorted_points *index = &pass->index;
  nearby_query s = {pass, own, at, reach, myr_layers_in(own->group, own->row), visit, context};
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
  uint32_t list[VISITS_AT_ONCE + MYR_LONGEST_RUN];
  for (bool has_more = true; has_more;) {
    uint32_t count = 0;
    for (myr_span run; count < VISITS_AT_ONCE && (has_more = myr_next_run(index, &window, &run));)
      count = list_in_reach(&s, run, list, count);
    for (uint32_t i = 0; i < count; i++)
      /* NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage): `count` are set */
      if (!visit_body(&s, list[i]))
        return false;
  }
  return true;
}

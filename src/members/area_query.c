/* Finding who is in a circle or a box. */
#include "members/world.h"

myr_area myr_area_round(const myr_population *p, myr_vec3 centre, float radius) {
  /* A loaded member may be wider than its definition now makes them. */
  float reach = radius * 1.001F + myr_max(myr_radii_of(&p->def).most * 2, 0.5F);
  return (myr_area){centre.x - reach, centre.z - reach, centre.x + reach, centre.z + reach};
}

/* A body stands as high as a storey, so a blast at its chest is no further than one at its feet. */
float myr_distance_to_member(const myr_population *p, uint32_t row, myr_vec3 point) {
  myr_ground ground = p->world->ground;
  myr_vec3 at = myr_position(p, row);
  at.y = myr_clamp(point.y, at.y, at.y + (p->def.flies ? 0 : myr_ground_storey(ground)));
  return myr_ground_distance(ground, point, at);
}

void myr_area_query_init(myr_area_query *query, size_t size) {
  myr_sized_write(query, size, &(myr_area_query){.categories = MYR_ALL_CATEGORIES}, sizeof *query);
}

typedef struct finding {
  myr_area_query query;
  myr_vec3 viewpoint; /* where one would stand to look from the centre */
  myr_found *found;
  uint32_t capacity, count;
  bool is_partial;
} finding;

/* Of two at one distance, the one that a scan would meet first is the nearer. */
static bool is_found_nearer(const myr_found *a, const myr_found *b) {
  if (a->distance != b->distance)
    return a->distance < b->distance;
  return a->subject.population != b->subject.population
             ? a->subject.population < b->subject.population
             : a->row < b->row;
}

/* For `nearest_first`, the results are a heap with the furthest on top until all are in. */
static void push_found(myr_found *heap, uint32_t at, myr_found found) {
  for (; at && is_found_nearer(&heap[(at - 1) / 2], &found); at = (at - 1) / 2)
    heap[at] = heap[(at - 1) / 2];
  heap[at] = found;
}

static void replace_furthest(myr_found *heap, uint32_t count, myr_found found) {
  size_t at = 0;
  for (size_t child; (child = at * 2 + 1) < count; at = child) {
    child += child + 1 < count && is_found_nearer(&heap[child], &heap[child + 1]);
    if (is_found_nearer(&heap[child], &found))
      break;
    heap[at] = heap[child];
  }
  heap[at] = found;
}

static void sort_found(myr_found *heap, uint32_t count) {
  while (count > 1) {
    myr_found last = heap[--count];
    heap[count] = heap[0];
    replace_furthest(heap, count, last);
  }
}

static void consider_row(void *context, myr_population *p, uint32_t row) {
  finding *f = context;
  myr_ground ground = p->world->ground;
  myr_vec3 at = myr_position(p, row);
  float distance = myr_distance_to_member(p, row, f->query.centre);
  if (distance > f->query.radius + p->radius[row])
    return;
  bool is_full = f->count == f->capacity;
  f->is_partial |= is_full;
  if ((is_full && !(f->query.nearest_first && f->count && distance < f->found[0].distance)) ||
      (f->query.needs_sight && !myr_ground_can_see(ground, f->viewpoint, at)))
    return;
  myr_found found = {myr_subject_of(p->world, p->ids[row]), row, distance};
  if (is_full)
    replace_furthest(f->found, f->count, found);
  else if (f->query.nearest_first)
    push_found(f->found, f->count++, found);
  else
    f->found[f->count++] = found;
}

myr_status myr_world_find_near(const myr_world *world, const myr_area_query *query,
                               myr_found *found, uint32_t capacity, uint32_t *count,
                               myr_error *error) {
  finding f = {
      .query.categories = MYR_ALL_CATEGORIES, .found = found, .capacity = found ? capacity : 0};
  *count = 0;
  MYR_TRY(myr_sized_read(&f.query, sizeof f.query, query, "myr_area_query", error));
  MYR_TRY(myr_check_position(f.query.centre, "the centre", error));
  MYR_TRY(myr_check_range(f.query.radius, 0, MYR_MAX_COORDINATE * 4, "the radius", error));
  myr_population_id only = f.query.population;
  const myr_population *wanted = myr_population_at(world, only.index);
  if (only.generation && (!wanted || only.world != world->tag ||
                          wanted->members.population.generation != only.generation))
    return myr_fail(error, MYR_STALE, "the query's population is gone, or is another world's");
  uint64_t mode = myr_float_mode_enter();
  f.viewpoint = myr_ground_viewpoint(world->ground, f.query.centre);
  for (uint32_t i = 0; i < world->population_count; i++) {
    myr_population *p = world->populations[i];
    if (!only.generation || p->members.population.index == only.index)
      myr_visit_area(p, myr_area_round(p, f.query.centre, f.query.radius), f.query.categories,
                     consider_row, &f);
  }
  if (found && f.query.nearest_first)
    sort_found(found, f.count);
  myr_float_mode_leave(mode);
  *count = f.count;
  return f.is_partial ? MYR_PARTIAL : MYR_OK;
}

typedef struct selection {
  myr_box box;
  myr_found *found;
  uint32_t capacity, count; /* the second includes those that did not fit */
} selection;

static void select_row(void *context, myr_population *p, uint32_t row) {
  selection *s = context;
  if ((p->def.flies || myr_ground_has_heights(p->world->ground)) &&
      (p->y[row] < s->box.low.y || p->y[row] > s->box.high.y))
    return;
  if (s->count < s->capacity)
    s->found[s->count] =
        (myr_found){myr_subject_of(p->world, p->ids[row]), row,
                    myr_distance_to_member(p, row, myr_mix3(s->box.low, s->box.high, 0.5F))};
  s->count++;
}

myr_status myr_world_find_in_box(const myr_world *world, myr_vec3 from, myr_vec3 to,
                                 uint32_t categories, myr_found *found, uint32_t capacity,
                                 uint32_t *count, myr_error *error) {
  *count = 0;
  MYR_TRY(myr_check_position(from, "a corner of the box", error));
  MYR_TRY(myr_check_position(to, "a corner of the box", error));
  selection s = {myr_box_between(from, to), found, found ? capacity : 0, 0};
  uint64_t mode = myr_float_mode_enter();
  for (uint32_t i = 0; i < world->population_count; i++)
    myr_visit_area(world->populations[i], myr_box_area(s.box), categories, select_row, &s);
  myr_float_mode_leave(mode);
  *count = myr_min_u32(s.count, s.capacity);
  return s.count > s.capacity ? MYR_PARTIAL : MYR_OK;
}

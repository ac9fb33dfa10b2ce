#include "sense/look.h"
#include "ground/screen.h"
#include "space/spatial_hash.h"

/* A search that keeps the best few of what it is offered. */
typedef struct gathering {
  myr_outward_search search;
  const myr_look *look;
  myr_find *found;
  uint32_t count, capacity;
  myr_find after; /* only what comes after this, in the search's own order, is wanted */
  myr_ground ground;
  uint32_t rays_left;
  bool ran_out;
  myr_shadows *shadows;
} gathering;

static bool sees_all_round(const myr_look *look) {
  return look->from.facing.x == 0 && look->from.facing.z == 0;
}

bool myr_look_faces(const myr_look *look, myr_vec3 point) {
  float dx = point.x - look->from.eye.x, dz = point.z - look->from.eye.z;
  return sees_all_round(look) || dx * look->from.facing.x + dz * look->from.facing.z >=
                                     look->optics.half_angle.x * myr_length(dx, dz);
}

static bool is_in_view(const myr_look *look, const myr_find *find) {
  return find->id && find->id != look->from.observer && myr_look_faces(look, find->position);
}

/* Shadows are large, so only their head is set. */
static myr_shadows *start_shadows(const myr_look *look, myr_shadows *shadows) {
  shadows->eye = myr_flat(look->from.eye);
  shadows->added = 0;
  if (!sees_all_round(look))
    myr_add_blind_side(shadows, look->from.facing, look->optics.half_angle);
  return shadows;
}

static bool has_lower_id(const myr_find *a, const myr_find *b) {
  return a->id != b->id ? a->id < b->id : a->part < b->part;
}

static bool is_nearer(const myr_find *a, const myr_find *b) {
  return a->distance != b->distance ? a->distance < b->distance : has_lower_id(a, b);
}

typedef bool find_order(const myr_find *a, const myr_find *b);

static MYR_FORCE_INLINE void keep_in_order(myr_find *list, uint32_t *count, uint32_t capacity,
                                           const myr_find *find, find_order *is_before) {
  if (*count == capacity && !is_before(find, &list[capacity - 1]))
    return;
  *count += *count < capacity;
  uint32_t at = *count - 1;
  for (; at && is_before(find, &list[at - 1]); at--)
    list[at] = list[at - 1];
  list[at] = *find;
}

void myr_keep_nearest_find(myr_find *list, uint32_t *count, uint32_t capacity,
                           const myr_find *find) {
  keep_in_order(list, count, capacity, find, is_nearer);
}

static void keep_and_narrow(gathering *g, const myr_find *find) {
  keep_in_order(g->found, &g->count, g->capacity, find, is_nearer);
  if (g->count == g->capacity)
    g->search.reach = g->found[g->count - 1].distance;
}

static void offer_nearest(myr_outward_search *search, const myr_find *find) {
  gathering *g = (gathering *)search;
  if (find->distance > g->after.distance && is_in_view(g->look, find))
    keep_and_narrow(g, find);
}

static void offer_by_id(myr_outward_search *search, const myr_find *find) {
  gathering *g = (gathering *)search;
  if (has_lower_id(&g->after, find) && is_in_view(g->look, find))
    keep_in_order(g->found, &g->count, g->capacity, find, has_lower_id);
}

static bool is_unobstructed(gathering *g, const myr_find *find) {
  myr_vec2 eye = g->shadows->eye, target = myr_flat(find->position), screen[2];
  if (!g->rays_left) {
    g->ran_out = true;
    g->search.reach = 0;
    return false;
  }
  g->rays_left--;
  if (myr_ground_can_see(g->ground, g->look->from.eye, find->position))
    return true;
  if (myr_ground_find_screen(g->ground, eye, target, screen))
    myr_add_shadow(g->shadows, screen);
  return false;
}

static void offer_visible(myr_outward_search *search, const myr_find *find) {
  gathering *g = (gathering *)search;
  if (is_nearer(&g->after, find) && is_in_view(g->look, find) && is_unobstructed(g, find))
    keep_and_narrow(g, find);
}

static uint32_t gather(gathering *g, float reach,
                       void (*offer)(myr_outward_search *, const myr_find *)) {
  const myr_look *look = g->look;
  g->search =
      (myr_outward_search){look->from.eye, reach, look->optics.categories, offer, g->shadows};
  if (look->targets.tree)
    myr_point_tree_search(look->targets.tree, &g->search);
  else
    myr_spatial_hash_search(look->targets.hash, &g->search);
  return g->count;
}

uint32_t myr_look_nearest(const myr_look *look, float beyond, myr_find *found, uint32_t capacity) {
  myr_shadows shadows;
  gathering g = {.look = look,
                 .found = found,
                 .capacity = capacity,
                 .after.distance = beyond,
                 .shadows = start_shadows(look, &shadows)};
  return gather(&g, look->from.range, offer_nearest);
}

uint32_t myr_look_by_id(const myr_look *look, float reach, const myr_find *after, myr_find *found,
                        uint32_t capacity) {
  myr_shadows shadows;
  gathering g = {.look = look,
                 .found = found,
                 .capacity = capacity,
                 .after = *after,
                 .shadows = start_shadows(look, &shadows)};
  return gather(&g, reach, offer_by_id);
}

/* The nearest are usually visible, so they are tried alone first. If one is not, a second search
 * casts a ray to each target that would improve on what it has, and is in no known shadow. */
uint32_t myr_look_visible(const myr_look *look, myr_ground ground, myr_find *found,
                          uint32_t capacity, uint32_t *rays_left) {
  myr_shadows shadows;
  gathering g = {.look = look,
                 .found = found,
                 .capacity = capacity,
                 .after.distance = -1,
                 .ground = ground,
                 .rays_left = *rays_left,
                 .shadows = start_shadows(look, &shadows)};
  uint32_t nearest = gather(&g, look->from.range, offer_nearest);
  g.count = 0;
  for (uint32_t i = 0; i < nearest; i++) {
    g.after = found[i];
    if (!myr_is_in_shadow(&shadows, found[i].position, found[i].position) &&
        is_unobstructed(&g, &g.after))
      found[g.count++] = g.after;
  }
  if (nearest == capacity && g.count < capacity && !g.ran_out &&
      (myr_ground_has_floors(ground) || myr_ground_is_open(ground, shadows.eye)))
    gather(&g, look->from.range, offer_visible);
  *rays_left = g.rays_left;
  return g.ran_out ? MYR_NONE : g.count;
}

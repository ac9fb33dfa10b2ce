/* `nearby(POPULATION, METRES)`, from a tree of each population that is counted. */
#include "systems/ask/ask.h"

#include <string.h>

myr_status myr_bind_nearby(myr_population *p, myr_binding *b, myr_fact_binding *call,
                           myr_error *error) {
  myr_world *world = p->world;
  call->actor = call->word; /* so that it follows a population that goes, and is added again */
  myr_binding_link(b);
  if (!call->named && !b->may_lack_actors)
    return myr_reject_population(world, "counts", call->word, error);
  if (!myr_list_asked(world, &myr_asking_of(world)->populations, call->word))
    return myr_fail_memory(error, "what brains ask about other members");
  return myr_fit_asked(world, error);
}

void myr_reserve_nearby(myr_population *p) {
  myr_asked *asked = myr_asked_of(p);
  const myr_asked_name *name = myr_asking_of(p->world)->populations;
  while (name && strcmp(name->text, p->def.name) != 0)
    name = name->next;
  if (!name || asked->tree)
    return;
  asked->tree =
      myr_point_tree_create(&p->world->def.allocator, asked->capacity, p->world->stats.simd);
  p->arena.failed |= !asked->tree;
  p->other_bytes += asked->tree ? asked->tree->arena.reserved : 0;
}

static bool is_noticed(const myr_population *p, uint32_t row) {
  return MYR_OWN(p, row, category) != 0;
}

static void plant(const myr_population *p) {
  myr_asked *asked = myr_asked_of(p);
  if (asked->is_counted)
    return;
  asked->is_counted = true;
  myr_point_tree_clear(asked->tree);
  for (uint32_t first = 0, end; first < myr_live(p); first = end + 1) {
    for (end = p->own.category ? first : myr_live(p); end < myr_live(p) && is_noticed(p, end);)
      end++;
    if (end > first)
      myr_point_tree_add(asked->tree, p->ids + first, p->x + first, p->y + first, p->z + first,
                         end - first);
  }
  myr_point_tree_plant(asked->tree, 1);
  myr_point_tree_build(asked->tree, &p->world->def.jobs);
}

void myr_index_nearby(myr_world *world) {
  if (!myr_asking_of(world)->populations)
    return;
  for (uint32_t i = 0; i < world->population_count; i++)
    myr_asked_of(world->populations[i])->is_counted = false;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_binding *b = world->populations[i]->binding;
    for (uint32_t k = 0; b && k < b->program->fact_count; k++)
      if (b->facts[k].named && b->facts[k].word)
        plant(b->facts[k].named);
  }
}

/* The greatest square whose root is within `metres`, so that `distance(p) <= metres` agrees. */
static float greatest_square(float metres) {
  float square = myr_min(metres * metres, FLT_MAX / 2);
  uint32_t bits;
  memcpy(&bits, &square, sizeof bits);
  for (bits += 4;; bits--) { /* the bits of a positive float rise with it */
    memcpy(&square, &bits, sizeof square);
    if (sqrtf(square) <= metres)
      return square;
  }
}

float myr_read_nearby(const myr_fact_binding *call, uint32_t row, const myr_place *points,
                      float metres) {
  (void)points;
  const myr_population *p = call->population, *counted = call->named;
  if (!counted || !(metres >= 0))
    return 0;
  myr_vec3 centre = myr_position(p, row);
  float limit = greatest_square(metres);
  uint32_t count = 0;
  if (myr_asking_of(p->world)->is_indexed)
    count = myr_point_tree_count(myr_asked_of(counted)->tree, centre, limit);
  else
    for (uint32_t other = 0; other < myr_live(counted); other++)
      count += is_noticed(counted, other) &&
               myr_distance3_squared(centre, myr_position(counted, other)) <= limit;
  return (float)(count - (counted == p && count && is_noticed(p, row)));
}

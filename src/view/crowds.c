#include "view/crowds.h"

#include "systems/influence/influence.h"
#include "systems/surround/surround.h"
#include "systems/yield/yield.h"
#include "view/floors.h"

#include <string.h>

/* Metres. Over less ground than this, one body more or less would swamp the density. */
#define COUNTED_WIDTH 3.0F

enum { PROBES = 6 }; /* each way, to find how much of some ground is open */

typedef struct lattice {
  myr_vec2 corner;
  float width; /* of a square */
  int32_t columns, rows;
} lattice;

/* Its width is `unit` times a power of two, and it lines up with the map's corner, so that squares
 * hold still while the view pans. It has a square to spare on every side. */
static lattice lay_lattice(const myr_terrain *terrain, const myr_square_query *query, float unit) {
  const float far = MYR_MAX_COORDINATE;
  myr_area asked = query->area,
           map = terrain ? myr_terrain_bounds(terrain) : (myr_area){-far, -far, far, far};
  if (!(asked.x0 < asked.x1 && asked.z0 < asked.z1 && query->spacing > 0))
    return (lattice){0};
  myr_area a = {myr_max(asked.x0, map.x0), myr_max(asked.z0, map.z0), myr_min(asked.x1, map.x1),
                myr_min(asked.z1, map.z1)};
  if (a.x0 >= a.x1 || a.z0 >= a.z1)
    return (lattice){0};
  myr_vec2 origin = terrain ? (myr_vec2){map.x0, map.z0} : (myr_vec2){0, 0},
           size = {a.x1 - a.x0, a.z1 - a.z0};
  float width = unit;
  while (
      width < myr_max(size.x, size.z) &&
      (width < query->spacing || (size.x / width + 4) * (size.z / width + 4) > (float)query->most))
    width *= 2;
  return (lattice){{origin.x + (float)(myr_floor((a.x0 - origin.x) / width) - 1) * width,
                    origin.z + (float)(myr_floor((a.z0 - origin.z) / width) - 1) * width},
                   width,
                   (int32_t)(size.x / width) + 4,
                   (int32_t)(size.z / width) + 4};
}

typedef float square_reader(const void *context, int32_t column, int32_t row, myr_vec3 middle);

static void add_squares(myr_buffer *out, const myr_terrain *terrain, const myr_square_query *query,
                        const lattice *l, square_reader *value_at, const void *context) {
  for (int32_t row = 1; row < l->rows - 1; row++)
    for (int32_t column = 1; column < l->columns - 1; column++) {
      myr_square square = {{l->corner.x + ((float)column + 0.5F) * l->width, FLT_MAX,
                            l->corner.z + ((float)row + 0.5F) * l->width},
                           0};
      while (myr_drop_to_floor(terrain, query->ceiling, &square.middle)) {
        square.value = value_at(context, column, row, square.middle);
        if (square.value > 0)
          myr_buffer_add(out, &square, sizeof square);
        if (query->only_top)
          break;
      }
    }
}

typedef struct listed_body {
  float y;
  uint32_t next; /* in its square, plus one; 0 at the end */
} listed_body;

typedef struct head_count {
  myr_ground ground;
  lattice lattice;
  int32_t reach;   /* the squares each way that count towards one */
  uint32_t *first; /* by square: a body, plus one */
  listed_body *bodies;
} head_count;

static void list_bodies(const myr_world *world, head_count *c) {
  const lattice *l = &c->lattice;
  uint32_t count = 0;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_population *p = world->populations[i];
    for (uint32_t row = 0, live = p->def.flies ? 0 : myr_live(p); row < live; row++) {
      float x = (p->x[row] - l->corner.x) / l->width, z = (p->z[row] - l->corner.z) / l->width;
      if (!(x >= 0 && x < (float)l->columns && z >= 0 && z < (float)l->rows))
        continue;
      uint32_t *first = &c->first[(int32_t)z * l->columns + (int32_t)x];
      c->bodies[count++] = (listed_body){p->y[row], *first};
      *first = count;
    }
  }
}

static float open_area(myr_ground ground, myr_vec3 middle, float width) {
  uint32_t open = 0;
  float step = width / PROBES, first = (step - width) / 2;
  for (int32_t row = 0; row < PROBES; row++)
    for (int32_t column = 0; column < PROBES; column++)
      open += myr_ground_is_open(myr_ground_at(ground, middle.y),
                                 (myr_vec2){middle.x + first + (float)column * step,
                                            middle.z + first + (float)row * step});
  return (float)open * step * step;
}

static float density_at(const void *context, int32_t column, int32_t row, myr_vec3 middle) {
  const head_count *c = context;
  float storey = myr_ground_has_floors(c->ground) ? myr_ground_storey(c->ground) : FLT_MAX;
  uint32_t count = 0;
  if (c->reach && !myr_ground_is_open(myr_ground_at(c->ground, middle.y), myr_flat(middle)))
    return 0;
  for (int32_t z = row - c->reach; z <= row + c->reach; z++)
    for (int32_t x = column - c->reach; x <= column + c->reach; x++)
      for (uint32_t i = c->first[z * c->lattice.columns + x]; i; i = c->bodies[i - 1].next)
        count += fabsf(c->bodies[i - 1].y - middle.y) <= storey;
  float area =
      count ? open_area(c->ground, middle, c->lattice.width * (float)(c->reach * 2 + 1)) : 0;
  return area > 0 ? (float)count / area : 0;
}

float myr_view_density(const myr_world *world, const myr_square_query *query, myr_buffer *out) {
  const myr_terrain *terrain = myr_world_terrain(world);
  head_count c = {world->ground, lay_lattice(terrain, query, COUNTED_WIDTH / 3), 0, NULL, NULL};
  size_t squares = (size_t)c.lattice.columns * (size_t)c.lattice.rows, bodies = 0;
  if (!squares)
    return 0;
  for (uint32_t i = 0; i < world->population_count; i++)
    bodies += myr_live(world->populations[i]);
  myr_buffer scratch = myr_buffer_make(&world->def.allocator);
  c.reach = c.lattice.width < COUNTED_WIDTH;
  c.first = myr_buffer_extend(&scratch, squares * sizeof *c.first + bodies * sizeof *c.bodies);
  if (c.first) {
    memset(c.first, 0, squares * sizeof *c.first);
    c.bodies = (listed_body *)(c.first + squares);
    list_bodies(world, &c);
    add_squares(out, terrain, query, &c.lattice, density_at, &c);
  }
  out->failed |= scratch.failed;
  myr_buffer_free(&scratch);
  return c.lattice.width;
}

static float toll_at(const void *flow, int32_t column, int32_t row, myr_vec3 middle) {
  (void)column;
  (void)row;
  myr_tolls tolls = myr_tolls_under(flow, middle);
  return tolls.crowd + tolls.zones;
}

float myr_view_tolls(const myr_world *world, uint32_t slot, const myr_square_query *query,
                     myr_buffer *out) {
  const myr_flow *flow = myr_flow_in(&myr_routing_of(world)->flows, slot);
  if (!flow)
    return 0;
  lattice l = lay_lattice(flow->terrain, query, myr_ground_grain(world->ground));
  add_squares(out, flow->terrain, query, &l, toll_at, flow);
  return l.width;
}

typedef struct shown_layer {
  const myr_influence *layer;
  myr_ground ground;
} shown_layer;

static float influence_in_square(const void *context, int32_t column, int32_t row,
                                 myr_vec3 middle) {
  const shown_layer *shown = context;
  (void)column;
  (void)row;
  return myr_influence_at(shown->layer, shown->ground, middle);
}

float myr_view_influence(const myr_world *world, uint32_t layer, const myr_square_query *query,
                         myr_buffer *out) {
  if (layer >= world->def.influence_count)
    return 0;
  shown_layer shown = {&myr_influences_of(world)->layers[layer], world->ground};
  lattice l = lay_lattice(world->terrain, query, myr_min(shown.layer->radius / 8, 1));
  add_squares(out, world->terrain, query, &l, influence_in_square, &shown);
  return l.width;
}

bool myr_view_turn(const myr_world *world, uint32_t nth, myr_turn_view *view) {
  const myr_yielding *all = myr_yielding_of(world);
  if (nth >= all->turn_count)
    return false;
  const myr_turn *turn = &all->turns[nth];
  *view = (myr_turn_view){.points = turn->gap.points,
                          .point_count = turn->gap.last + 1,
                          .width = turn->gap.width,
                          .entry = turn->entry,
                          .is_clearing = turn->is_clearing};
  bool is_in_use = turn->inside || turn->coming[turn->entry];
  for (uint32_t mouth = 0; mouth < 2; mouth++)
    view->mouths[mouth] = (myr_mouth_view){turn->gap.mouths[mouth].outward, turn->coming[mouth],
                                           mouth == turn->entry ? turn->is_clearing : is_in_use};
  return true;
}

bool myr_view_has_spots(const myr_world *world) {
  return myr_surrounding_of(world)->capacity;
}

static bool has_place_by_quarry(const myr_population *p, uint32_t row) {
  const myr_surrounders *all = myr_surrounders_of(p);
  return all->leases.states[row] != MYR_LEASE_FREE || all->own[row].stance >= MYR_STANCE_IN_RING;
}

bool myr_view_next_spot(const myr_world *world, myr_area area, uint32_t *population, uint32_t *row,
                        myr_spot_view *view) {
  for (; *population < world->population_count; ++*population, *row = 0) {
    const myr_population *p = world->populations[*population];
    while (myr_surrounders_of(p) && *row < myr_live(p)) {
      uint32_t at = (*row)++;
      if (!has_place_by_quarry(p, at) || p->x[at] < area.x0 || p->x[at] > area.x1 ||
          p->z[at] < area.z0 || p->z[at] > area.z1)
        continue;
      *view = (myr_spot_view){myr_describe_spot(p, at), myr_position(p, at), p->radius[at]};
      if (view->spot.phase != MYR_SURROUND_NONE)
        return true;
    }
  }
  return false;
}

/* Bringing each layer up to date four times a second. A large pass is spread over that time. */
#include "systems/influence/influence.h"
#include "systems/zone/zone.h"

enum { PASS_PERIOD = MYR_TIME_UNITS_PER_SECOND / 4, LEAST_PASS_WORK = 16384 /* a tick */ };

/* It goes by slots, since rows move between ticks. Returns the work done. */
static uint32_t gather_member(const myr_world *world, uint32_t number) {
  myr_influence *layer = &myr_influences_of(world)->layers[number];
  myr_influence_state *s = &layer->state;
  const myr_population *p = myr_population_at(world, s->population);
  uint32_t from = world->def.influence[number].from;
  if (!p || !(p->own.category || p->def.category & from) || s->cursor >= p->state.slot_top) {
    s->cursor = 0;
    if (++s->population >= world->slot_count)
      s->phase = MYR_INFLUENCE_SPREAD;
    return 0;
  }
  uint32_t row = p->row_of[s->cursor++];
  if (row < MYR_SLOT_PENDING && MYR_OWN(p, row, category) & from) {
    myr_vec3 at = myr_position(p, row);
    at.y = myr_heeds_walls(&p->def) ? at.y : myr_ground_nearest_height(world->ground, at);
    myr_influence_gather(layer, world->ground, at);
  }
  return 1;
}

static void end_pass(myr_world *world, uint32_t number) {
  myr_influence_state *s = &myr_influences_of(world)->layers[number].state;
  if (s->has_changed)
    myr_note_new_influence(world, number);
  s->last_work = s->work;
  s->work = s->has_changed = 0;
}

static uint32_t serve_layer(void *context, uint32_t number, uint32_t allowance) {
  myr_world *world = context;
  myr_influences *all = myr_influences_of(world);
  myr_influence *layer = &all->layers[number];
  myr_influence_state *s = &layer->state;
  uint64_t done = s->owed;
  allowance = myr_min_u32(allowance, all->allowances[number]);
  while (done < allowance && s->phase != MYR_INFLUENCE_IDLE) {
    uint32_t work = s->phase == MYR_INFLUENCE_GATHER
                        ? gather_member(world, number)
                        : myr_influence_advance(layer, world->ground, world->state.now);
    done += work;
    s->work += work;
    if (s->phase == MYR_INFLUENCE_IDLE)
      end_pass(world, number);
  }
  uint32_t charged = done < allowance ? (uint32_t)done : allowance;
  s->owed = (uint32_t)(done - charged);
  all->allowances[number] -= charged;
  return charged;
}

void myr_advance_influences(myr_world *world) {
  myr_influences *all = myr_influences_of(world);
  uint32_t count = world->def.influence_count;
  if (!count)
    return;
  for (uint32_t i = 0; i < count; i++) {
    myr_influence_state *s = &all->layers[i].state;
    s->until_pass -= myr_min_u32(s->until_pass, world->dt);
    if (s->phase == MYR_INFLUENCE_IDLE && !s->until_pass) {
      myr_influence_begin_pass(&all->layers[i]);
      s->until_pass = PASS_PERIOD;
    }
    float pace = (float)myr_max_u32(s->last_work, s->work) * (float)world->dt / PASS_PERIOD;
    all->allowances[i] = (uint32_t)myr_min(pace, 1e9F) + LEAST_PASS_WORK;
  }
  world->tick.spent[MYR_WORK_INFLUENCE] +=
      myr_share(myr_budget_left(world, MYR_WORK_INFLUENCE), count,
                &world->state.turns[MYR_WORK_INFLUENCE], serve_layer, world);
}

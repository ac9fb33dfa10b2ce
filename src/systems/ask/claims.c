/* `claims(p)`. The counts are made afresh at the start of each tick, so none can leak. A brain that
 * chooses by them also changes them after each decision, or all who decide together would agree. */
#include "systems/ask/ask.h"

#include <string.h>

/* NULL for one who is gone. */
static uint32_t *claims_on(const myr_world *world, uint64_t id) {
  if (!id || myr_row_of(world, id) >= MYR_SLOT_PENDING)
    return NULL;
  return &myr_asked_of(myr_population_of(world, id))->claims[myr_slot_of(id)];
}

static void add_claims(const myr_world *world, myr_claims_made made, int32_t change) {
  uint32_t *chosen = claims_on(world, made.chosen);
  uint32_t *claimed = made.claimed == made.chosen ? NULL : claims_on(world, made.claimed);
  if (chosen)
    *chosen += (uint32_t)change;
  if (claimed)
    *claimed += (uint32_t)change;
}

static myr_claims_made *made_by(const myr_population *p, uint32_t row) {
  return &myr_asked_of(p)->made[myr_slot_of(p->ids[row])];
}

static uint64_t running_choice(const myr_binding *b, uint32_t row) {
  return myr_mind_target(b->program, myr_mind_at(b->program, &b->minds, row));
}

/* An option that has ended starts again only at the next decision, and a rival must not take its
 * place meanwhile. So a brain that chooses by claims has this column of the choices just ended. */
static uint64_t *ended_choices(const myr_binding *b) {
  return b->system_states[MYR_SYSTEM_ask];
}

static uint64_t choice_of(const myr_population *p, uint32_t row) {
  const myr_binding *b = p->binding;
  if (!b || !b->program->mind.target_offset)
    return 0;
  uint64_t running = running_choice(b, row);
  return running || !ended_choices(b) ? running : ended_choices(b)[row];
}

static void find_claims_made(void *data, uint32_t begin, uint32_t end) {
  const myr_population *p = data;
  for (uint32_t row = begin; row < end; row++)
    *made_by(p, row) = (myr_claims_made){choice_of(p, row), 0};
  MYR_EACH_HOOK_OF (system, p, claim_of)
    for (uint32_t row = begin; row < end; row++) {
      uint64_t claimed = system->claim_of(p, row);
      if (claimed)
        made_by(p, row)->claimed = claimed;
    }
}

static void count_claims_by(myr_population *p) {
  enum { CLAIMERS_A_JOB = 4096 };
  myr_parallel_for(&p->world->def.jobs, myr_live(p), CLAIMERS_A_JOB, find_claims_made, p);
  const myr_asked *asked = myr_asked_of(p);
  for (uint32_t slot = 0; slot < asked->capacity; slot++)
    add_claims(p->world, asked->made[slot], 1);
}

void myr_count_claims(myr_world *world) {
  if (!myr_asking_of(world)->counts_claims)
    return;
  for (uint32_t i = 0; i < world->population_count; i++) {
    const myr_asked *asked = myr_asked_of(world->populations[i]);
    memset(asked->claims, 0, asked->capacity * sizeof *asked->claims);
    memset(asked->made, 0, asked->capacity * sizeof *asked->made);
  }
  for (uint32_t i = 0; i < world->population_count; i++)
    count_claims_by(world->populations[i]);
}

void myr_drop_claims(myr_population *p, uint32_t row) {
  if (!myr_asking_of(p->world)->counts_claims)
    return;
  add_claims(p->world, *made_by(p, row), -1);
  *made_by(p, row) = (myr_claims_made){0};
  myr_asked_of(p)->claims[myr_slot_of(p->ids[row])] = 0;
}

static bool recount_choice(const myr_population *p, uint32_t row, bool is_in_turn) {
  myr_claims_made *made = made_by(p, row);
  uint64_t *stored = &ended_choices(p->binding)[row], running = running_choice(p->binding, row);
  uint64_t ended = *stored || running ? 0 : made->chosen, chosen = running ? running : ended;
  if (chosen != made->chosen) {
    if (!is_in_turn)
      return false;
    add_claims(p->world, *made, -1);
    made->chosen = chosen;
    add_claims(p->world, *made, 1);
  }
  *stored = ended;
  return true;
}

void myr_reserve_claims(myr_population *p) {
  myr_asked *asked = myr_asked_of(p);
  if (!myr_asking_of(p->world)->counts_claims || asked->claims)
    return;
  asked->made = asked->made ? asked->made : MYR_TAKE(&p->arena, myr_claims_made, asked->capacity);
  asked->claims = asked->made ? MYR_TAKE(&p->arena, uint32_t, asked->capacity) : NULL;
}

static myr_status choose_in_turn(const myr_population *p, myr_binding *b, myr_error *error) {
  myr_column column = {.name = "ended_choice",
                       .type = MYR_COLUMN_BYTES,
                       .stride = sizeof(uint64_t),
                       .part = MYR_PART_SENSES,
                       .fields = myr_ids};
  b->after_decision = recount_choice;
  b->earlier_minds = myr_arena_take(&b->arena, myr_min_u32(p->def.capacity, MYR_MINDS_A_WAVE),
                                    b->program->mind.state_size);
  b->system_states[MYR_SYSTEM_ask] = myr_add_column(&b->arena, &b->table, column, p->def.capacity);
  return ended_choices(b) && b->earlier_minds ? MYR_OK
                                              : myr_fail_memory(error, "a brain's targets");
}

myr_status myr_bind_claims(myr_population *p, myr_binding *b, myr_fact_binding *call,
                           myr_error *error) {
  (void)call;
  myr_asking *asking = myr_asking_of(p->world);
  if (b->program->mind.target_offset && !b->after_decision)
    MYR_TRY(choose_in_turn(p, b, error));
  if (asking->counts_claims)
    return MYR_OK;
  asking->counts_claims = true;
  myr_status status = myr_fit_asked(p->world, error);
  asking->counts_claims = status == MYR_OK;
  return status;
}

float myr_read_claims(const myr_population *p, uint32_t row, const myr_place *a,
                      const myr_place *b) {
  (void)b;
  if (myr_row_of_subject(p->world, a->subject) >= MYR_SLOT_PENDING)
    return 0;
  uint64_t id = myr_id_of(a->subject);
  const myr_claims_made *own = made_by(p, row);
  return (float)(*claims_on(p->world, id) - (own->chosen == id || own->claimed == id));
}

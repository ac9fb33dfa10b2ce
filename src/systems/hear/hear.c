#include "systems/hear/hear.h"

#include "sense/sense.h"
#include "systems/body/body.h"
#include "systems/think/think.h"

static myr_status create_inbox(myr_world *world, myr_error *error) {
  const myr_world_def *def = &world->def;
  myr_hearing *hearing = world->system_states[MYR_SYSTEM_hear];
  myr_inbox_def inbox = {sizeof inbox, def->allocator, def->inbox_capacity, def->noise_lifetime};
  return myr_inbox_create(&inbox, &hearing->inbox, error);
}

static void destroy_inbox(myr_world *world) {
  myr_inbox_destroy(myr_inbox_of(world));
}

static void visit_inbox(const myr_world *world, myr_visitor *visitor) {
  myr_inbox_visit(myr_inbox_of(world), visitor);
}

static myr_status add_hearers(myr_population *p, myr_error *error) {
  (void)error;
  MYR_ADD_COLUMN(p, myr_hearers_of(p)->noise, "noise", SENSES, myr_point_fields);
  MYR_ADD_COLUMN(p, myr_hearers_of(p)->heard_sequence, "heard_sequence", SENSES, myr_any_bytes);
  return MYR_OK;
}

static void start_hearer(myr_population *p, uint32_t row, const myr_placement *placement) {
  (void)placement;
  myr_hearers_of(p)->noise[row] = myr_unset_point();
}

static void skip_earlier_noises(myr_population *p, uint32_t row) {
  myr_hearers_of(p)->heard_sequence[row] = myr_inbox_sequence(myr_inbox_of(p->world));
}

myr_status myr_world_post_noise(myr_world *world, myr_noise noise) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_check_noise(noise, &world->error));
  return myr_enqueue(world, (myr_command){.type = MYR_COMMAND_NOISE,
                                          .index = noise.categories,
                                          .value = noise.loudness,
                                          .point = noise.position});
}

static myr_fate apply_noise(myr_order *o) {
  const myr_command *c = &o->command;
  myr_inbox *inbox = myr_inbox_of(o->world);
  uint64_t before = myr_inbox_overwrites(inbox);
  myr_inbox_post(inbox, (myr_noise){c->point, c->value, c->index}, o->world->state.now, NULL);
  o->world->stats.inbox_overwrites += myr_inbox_overwrites(inbox) - before;
  return MYR_APPLIED;
}

static bool has_noise(const myr_world *world, const myr_command *c) {
  (void)world;
  return myr_check_noise((myr_noise){c->point, c->value, c->index}, NULL) == MYR_OK;
}

static void expire_noises(myr_world *world) {
  myr_inbox_expire(myr_inbox_of(world), world->state.now);
}

static void listen(myr_population *p) {
  myr_world *world = p->world;
  const myr_thinkers *thinkers = myr_thinkers_of(p);
  const myr_hearers *all = myr_hearers_of(p);
  uint32_t sequence = myr_inbox_sequence(myr_inbox_of(world));
  for (uint32_t i = 0; i < thinkers->admitted_count; i++) {
    uint32_t row = thinkers->admitted[i];
    p->flags[row] &= (uint8_t)~MYR_HEARD_NOISE;
    if (all->heard_sequence[row] == sequence)
      continue;
    const myr_heard *heard = myr_inbox_listen(myr_inbox_of(world), &all->heard_sequence[row],
                                              myr_position(p, row), p->hearing[row], p->def.hears);
    if (!heard)
      continue;
    p->flags[row] |= MYR_HEARD_NOISE;
    all->noise[row] = heard->noise.position;
    world->stats.noises_heard++;
    myr_note_worst(&world->stats.worst_noise_delay, world->state.now - heard->time);
  }
}

/* Those who are about to decide. */
static void let_listen(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    listen(world->populations[i]);
}

static float read_noise_heard(const myr_population *p, uint32_t row) {
  return myr_truth((p->flags[row] & MYR_HEARD_NOISE) != 0);
}

static void read_noise(const myr_population *p, const uint32_t *rows, uint32_t count, void *out) {
  myr_read_point_column(myr_hearers_of(p)->noise, rows, count, out);
}

static const myr_builtin_fact hear_facts[] = {
    {{"noise_heard", MYR_FACT_NUMBER, 0}, .number = read_noise_heard},
    {{"noise", MYR_FACT_POINT, 0}, .batch = read_noise, .is_reserved = true},
    {.spec = {0}}};

static const myr_command_kind hear_commands[] = {
    {MYR_COMMAND_NOISE, MYR_FOR_WORLD, apply_noise, .is_sound = has_noise}, {0}};

const myr_system myr_hear_system = {
    .facts = hear_facts,
    .commands = hear_commands,
    .stages =
        {[MYR_STAGE_COMMANDS] = {.begin = expire_noises}, [MYR_STAGE_SENSE] = {.end = let_listen}},
    .world_size = sizeof(myr_hearing),
    .create = create_inbox,
    .destroy = destroy_inbox,
    .population_size = sizeof(myr_hearers),
    .add = add_hearers,
    .spawned = start_hearer,
    .woken = skip_earlier_noises,
    .visit_world = visit_inbox};

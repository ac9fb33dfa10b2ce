#include "systems/hear/hear.h"

#include "base/jobs.h"
#include "systems/think/think.h"

static myr_status create_inbox(myr_world *world, myr_error *error) {
  const myr_world_def *def = &world->def;
  myr_hearing *hearing = myr_hearing_of(world);
  MYR_TRY(myr_check_range(def->inbox_capacity, 1, 65536, "the inbox's capacity", error));
  hearing->capacity = myr_max_u32(def->inbox_capacity, myr_spare_command_room(world));
  myr_inbox_def inbox = {sizeof inbox, def->allocator, hearing->capacity, def->noise_lifetime};
  return myr_inbox_create(&inbox, &hearing->inbox, error);
}

static void destroy_inbox(myr_world *world) {
  myr_inbox_destroy(myr_inbox_of(world));
}

static void visit_inbox(const myr_world *world, myr_visitor *visitor) {
  myr_inbox_visit(myr_inbox_of(world), visitor);
  MYR_VISIT(visitor, "noises_delivered", MYR_PART_NOISES, myr_any_bytes,
            &myr_hearing_of(world)->delivered);
}

static myr_status add_ears(myr_population *p, myr_error *error) {
  (void)error;
  myr_ears *ears = myr_ears_of(p);
  MYR_ADD_COLUMN(p, ears->noise, "noise", SENSES, myr_point_fields);
  MYR_ADD_COLUMN(p, ears->loudness, "noise_loudness", SENSES, myr_finite_floats);
  MYR_ADD_COLUMN(p, ears->noise_stamp, "noise_stamp", SENSES, myr_any_bytes);
  if (p->def.flies)
    ears->cursors = MYR_TAKE(&p->arena, uint32_t, p->def.capacity);
  return MYR_OK;
}

static void start_hearer(myr_population *p, uint32_t row, const myr_placement *placement) {
  (void)placement;
  myr_ears_of(p)->noise[row] = myr_unset_point();
}

static uint32_t count_undelivered(const myr_hearing *hearing) {
  return myr_inbox_sequence(hearing->inbox) - hearing->delivered;
}

static void skip_earlier_noises(myr_population *p, uint32_t row) {
  const myr_hearing *hearing = myr_hearing_of(p->world);
  myr_ears *ears = myr_ears_of(p);
  uint32_t earlier = count_undelivered(hearing) + hearing->held;
  if (ears->loudness[row] > 0) /* no decision has received it, and none will */
    ears->noise[row] = myr_unset_point();
  ears->loudness[row] = earlier ? -(float)earlier : 0; /* GCC takes 0 - x for -x, which gives -0 */
  if (earlier)
    ears->may_have_newcomers = true;
}

static void suspect_newcomers(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    myr_ears_of(world->populations[i])->may_have_newcomers = true;
}

myr_status myr_world_post_noise(myr_world *world, myr_noise noise) {
  MYR_TRY(myr_refuse_in_parallel(world));
  MYR_TRY(myr_check_noise(noise, &world->error));
  return myr_enqueue(world, (myr_command){.type = MYR_COMMAND_NOISE,
                                          .index = noise.categories,
                                          .value = noise.loudness,
                                          .point = noise.position});
}

static void note_noise(void *population, uint32_t row, const myr_heard *heard) {
  const myr_population *p = population;
  const myr_ears *ears = myr_ears_of(p);
  if (heard->noise.loudness >= ears->loudness[row]) {
    ears->noise[row] = heard->noise.position;
    ears->loudness[row] = heard->noise.loudness;
    ears->noise_stamp[row] = myr_noise_stamp(heard->time);
  }
  if (ears->react)
    ears->react(population, row, heard);
}

static bool listens_for(void *population, uint32_t row, const myr_heard *heard) {
  return ((const myr_population *)population)->own.hears[row] & heard->noise.categories;
}

static void deliver_to(myr_population *p, const myr_jobs *jobs) {
  const myr_hearing *hearing = myr_hearing_of(p->world);
  const myr_ears *ears = myr_ears_of(p);
  myr_hearers hearers = {
      sizeof hearers, myr_live(p), p->x,
      p->y,           p->z,        p->hearing,
      ears->cursors,  NULL,        p->own.hears ? MYR_ALL_CATEGORIES : p->def.hears};
  if (!hearers.categories || !(p->binding || ears->react))
    return;
  for (uint32_t row = 0; ears->cursors && row < hearers.count; row++)
    ears->cursors[row] = hearing->delivered + (uint32_t)myr_clamp(-ears->loudness[row], 0, 1e9F);
  myr_inbox_deliver_by(hearing->inbox, &hearers,
                       (myr_courier){jobs, note_noise, p, ears->react != NULL,
                                     p->own.hears ? listens_for : NULL, ears->loudness,
                                     count_undelivered(hearing)});
}

static void count_off_missed(const myr_population *p, uint32_t delivered) {
  myr_ears *ears = myr_ears_of(p);
  bool has_more = false;
  for (uint32_t row = 0; ears->may_have_newcomers && row < myr_live(p); row++)
    if (ears->loudness[row] < 0) {
      ears->loudness[row] = myr_min(ears->loudness[row] + (float)delivered, 0);
      has_more |= ears->loudness[row] < 0;
    }
  ears->may_have_newcomers = has_more;
}

static void deliver(myr_world *world, const myr_jobs *jobs) {
  myr_hearing *hearing = myr_hearing_of(world);
  for (uint32_t i = 0; i < world->population_count; i++) {
    deliver_to(world->populations[i], jobs);
    count_off_missed(world->populations[i], count_undelivered(hearing));
  }
  hearing->delivered = myr_inbox_sequence(hearing->inbox);
}

static void sound_noises(myr_world *world) {
  const myr_hearing *hearing = myr_hearing_of(world);
  if (hearing->held)
    myr_apply_spare_commands(world, hearing->held);
  if (count_undelivered(hearing))
    deliver(world, &world->def.jobs);
  myr_inbox_trim(hearing->inbox, world->def.inbox_capacity);
  myr_inbox_expire(hearing->inbox, world->state.now);
}

/* What does not fit the inbox waits until the tick's other commands have put everybody in place. */
static myr_fate apply_noise(myr_order *o) {
  const myr_command *c = &o->command;
  myr_hearing *hearing = myr_hearing_of(o->world);
  bool is_full = count_undelivered(hearing) >= hearing->capacity;
  if (!o->cannot_wait && (is_full || hearing->held)) {
    hearing->held++;
    return MYR_WAITS;
  }
  hearing->held -= hearing->held > 0;
  if (is_full) {
    uint64_t mode = myr_float_mode_enter();
    deliver(o->world, NULL);
    myr_float_mode_leave(mode);
  }
  myr_inbox_add(hearing->inbox, (myr_heard){{c->point, c->value, c->index}, o->world->state.now});
  return MYR_APPLIED;
}

static bool has_noise(const myr_world *world, const myr_command *c) {
  (void)world;
  return myr_check_noise((myr_noise){c->point, c->value, c->index}, NULL) == MYR_OK;
}

/* It came after the member's last decision. Of the times since then that have its stamp, this takes
 * the earliest. */
static myr_time delay_of_noise(const myr_population *p, uint32_t row) {
  const myr_time lap = MYR_TIME_A_STAMP << 16,
                 waited = p->state.now - myr_thinkers_of(p)->served[row];
  uint16_t stamps =
      (uint16_t)(myr_noise_stamp(p->world->state.now) - myr_ears_of(p)->noise_stamp[row]);
  myr_time delay = (myr_time)stamps * MYR_TIME_A_STAMP;
  return delay + (myr_max_u32(waited, delay) - delay) / lap * lap;
}

enum { LEAST_LISTENERS_A_JOB = 1024, LISTENING_JOBS = 32 };

typedef struct listening {
  const myr_population *population;
  uint32_t job_size, heard[LISTENING_JOBS];
  myr_time worst_delay[LISTENING_JOBS];
} listening;

static void listen_range(void *data, uint32_t begin, uint32_t end) {
  listening *jobs = data;
  const myr_population *p = jobs->population;
  const uint32_t *admitted = myr_thinkers_of(p)->admitted;
  const myr_ears *all = myr_ears_of(p);
  uint32_t heard = 0, worst_delay = 0;
  for (uint32_t i = begin; i < end; i++) {
    uint32_t row = admitted[i];
    if (p->flags[row] & MYR_HEARD_NOISE)
      p->flags[row] &= (uint8_t)~MYR_HEARD_NOISE;
    if (all->loudness[row] <= 0)
      continue;
    p->flags[row] |= MYR_HEARD_NOISE;
    all->loudness[row] = 0;
    heard++;
    worst_delay = myr_max_u32(worst_delay, delay_of_noise(p, row));
  }
  jobs->heard[begin / jobs->job_size] = heard;
  jobs->worst_delay[begin / jobs->job_size] = worst_delay;
}

static void listen(myr_population *p) {
  myr_world *world = p->world;
  uint32_t count = myr_thinkers_of(p)->admitted_count;
  listening jobs = {.population = p,
                    .job_size = myr_max_u32(count / LISTENING_JOBS + 1, LEAST_LISTENERS_A_JOB)};
  myr_parallel_for(&world->def.jobs, count, jobs.job_size, listen_range, &jobs);
  for (uint32_t job = 0; job * jobs.job_size < count; job++) {
    world->stats.noises_heard += jobs.heard[job];
    myr_note_worst(&world->stats.worst_noise_delay, jobs.worst_delay[job]);
  }
}

/* Those who are about to decide. */
static void let_listen(myr_world *world) {
  for (uint32_t i = 0; i < world->population_count; i++)
    listen(world->populations[i]);
}

/* Those still to be delivered may be more than the patched inbox holds. */
static void fit_inbox(myr_patch *patch) {
  uint32_t capacity = myr_hearing_of(patch->model)->capacity;
  if (count_undelivered(myr_hearing_of(patch->old)) > capacity)
    deliver(patch->old, NULL);
  myr_inbox_trim(myr_inbox_of(patch->old), capacity);
}

static float read_noise_heard(const myr_population *p, uint32_t row) {
  return myr_truth((p->flags[row] & MYR_HEARD_NOISE) != 0);
}

static void read_noise(const myr_population *p, const uint32_t *rows, uint32_t count, void *out) {
  myr_place *places = out;
  for (uint32_t i = 0; i < count; i++) {
    places[i].position = myr_ears_of(p)->noise[rows[i]];
    places[i].known = !isnan(places[i].position.x);
  }
}

static const myr_builtin_fact hear_facts[] = {
    {{"noise_heard", MYR_FACT_NUMBER, 0}, .number = read_noise_heard},
    {{"noise", MYR_FACT_POINT, 0}, .batch = read_noise, .is_reserved = true},
    {.spec = {0}}};

static const myr_command_kind hear_commands[] = {
    {MYR_COMMAND_NOISE, MYR_FOR_WORLD, apply_noise, .is_sound = has_noise, .has_spare_room = true},
    {0}};

const myr_system myr_hear_system = {
    .facts = hear_facts,
    .commands = hear_commands,
    .stages = {[MYR_STAGE_SENSE] = {.begin = sound_noises, .end = let_listen}},
    .world_size = sizeof(myr_hearing),
    .create = create_inbox,
    .destroy = destroy_inbox,
    .population_size = sizeof(myr_ears),
    .add = add_ears,
    .spawned = start_hearer,
    .woken = skip_earlier_noises,
    .visit_world = visit_inbox,
    .settle = suspect_newcomers,
    .patch_world = fit_inbox};

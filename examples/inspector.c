/* A game with its own loop, task, column and state, and the inspector attached. It prints the
 * page's address, and runs until Ctrl+C. Link myriad::inspect. */
#define _POSIX_C_SOURCE 200809L /* NOLINT(bugprone-reserved-identifier): for nanosleep */

#include <myriad/inspect.h>

#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#define DT (1.0 / 60)

static const char brain_text[] =
    "{\n"
    "  \"parameters\": {\"full_load\": 3},\n"
    "  \"facts\": {\"ore\": 0},\n"
    "  \"tasks\": [\"dig\"],\n"
    "  \"root\": {\"type\": \"machine\", \"states\": {\n"
    "    \"go\": {\"do\": {\"type\": \"move_to\", \"point\": [0, 0], \"within\": 6},\n"
    "      \"transitions\": [{\"on\": \"succeeded\", \"to\": \"dig\"}]},\n"
    "    \"dig\": {\"do\": {\"type\": \"dig\"},\n"
    "      \"transitions\": [{\"when\": \"ore >= full_load\", \"to\": \"carry\"}]},\n"
    "    \"carry\": {\"do\": {\"type\": \"move_to\", \"point\": \"home\"},\n"
    "      \"transitions\": [{\"on\": \"succeeded\", \"to\": \"go\"}]}}}\n"
    "}\n";

/* It is kept in the world, so that it goes back in time with it. */
typedef struct game_state {
  uint32_t deliveries;
} game_state;

static volatile sig_atomic_t is_interrupted;

static void interrupt(int signal_number) {
  is_interrupted = signal_number;
}

static void dig(const myr_task_batch *batch) {
  float *ore = batch->columns[0];
  for (uint32_t i = 0; i < batch->count; i++)
    ore[batch->rows[i]] += batch->dt[i];
}

static myr_status make_world(myr_world **world, myr_population_id *miners, myr_error *error) {
  myr_world_def world_def;
  myr_population_def def;
  myr_brain *brain = NULL;
  myr_world_def_init(&world_def, sizeof world_def);
  world_def.game_state_size = sizeof(game_state);
  /* With myr_brain_load_file instead, the page could save the brain, and would watch its file. */
  myr_status status = myr_brain_load(brain_text, strlen(brain_text), "miner", NULL, &brain, error);
  if (status == MYR_OK)
    status = myr_world_create(&world_def, world, error);
  myr_population_def_init(&def, sizeof def);
  def.name = "miners";
  def.brain = brain;
  def.count = 200;
  def.speed = (myr_trait){.low = 3, .high = 5};
  def.tasks = &(myr_task_def){.size = sizeof(myr_task_def), .name = "dig", .step = dig};
  def.columns = &(myr_column_spec){.name = "ore", .type = MYR_COLUMN_FLOAT};
  def.task_count = def.column_count = 1;
  if (status == MYR_OK && (status = myr_world_add_population(*world, &def, miners)) != MYR_OK)
    *error = *myr_world_error(*world);
  myr_brain_destroy(brain);
  return status;
}

static void run_tick(myr_world *world, myr_population_id miners) {
  game_state *game = myr_world_game_state(world);
  float *ore = myr_population_column(world, miners, "ore", MYR_COLUMN_FLOAT);
  myr_event event;
  myr_member_info miner;
  myr_world_step(world, DT);
  for (uint32_t i = 0; myr_world_event(world, i, &event, sizeof event); i++)
    if (event.type == MYR_EVENT_STATE_CHANGED && strcmp(event.name, "go") == 0 &&
        myr_member_inspect(world, event.subject, &miner, sizeof miner) == MYR_OK) {
      ore[miner.row] = 0;
      game->deliveries++;
    }
}

int main(void) {
  myr_error error;
  myr_world *world = NULL;
  myr_population_id miners;
  myr_inspector *inspector = NULL;
  myr_inspector_def def;
  myr_inspector_def_init(&def, sizeof def);
  def.title = "The mine";
  myr_status status = make_world(&world, &miners, &error);
  def.world = world;
  if (status != MYR_OK || myr_inspector_create(&def, &inspector, &error) != MYR_OK) {
    fprintf(stderr, "%s\n", error.message);
    myr_world_destroy(world);
    return 1;
  }
  signal(SIGINT, interrupt);
  puts(myr_inspector_url(inspector));
  fflush(stdout);

  for (double owed = 0; !is_interrupted;) {
    owed += myr_inspector_speed(inspector); /* ticks */
    while (myr_inspector_poll(inspector) && owed >= 1) {
      run_tick(world, miners);
      owed--;
    }
    owed = owed < 1 ? owed : 0; /* a pause is not made up for */
    nanosleep(&(struct timespec){.tv_nsec = (long)(DT * 1e9)}, NULL); /* a game would draw here */
  }
  printf("%u deliveries\n", ((game_state *)myr_world_game_state(world))->deliveries);
  myr_inspector_destroy(inspector);
  myr_world_destroy(world);
  return 0;
}

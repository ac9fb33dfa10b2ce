/* Sense, think and act as systems over plain arrays, with no Myriad world. Villagers think a few
 * times a second and act on every tick. Their action is a value, so changing it moves no data. */
#include "myriad.h"
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { COUNT = 600, TICK_RATE = 60, SECONDS = 20 };
enum { NEAR_PERIOD = TICK_RATE / 5, FAR_PERIOD = TICK_RATE / 2 }; /* ticks between decisions */
enum { NEAR = 20, FAR = 60, ALARM = 6 };                          /* metres from the player */

static const char *const text =
    "{\"facts\": {\"hunger\": 0, \"player_distance\": 100},"
    " \"tasks\": [\"run\", \"eat\", \"work\"],"
    " \"root\": {\"type\": \"selector\", \"reactive\": true, \"children\": ["
    "   {\"type\": \"guard\", \"when\": \"player_distance < 6\", \"do\": {\"type\": \"run\"}},"
    "   {\"type\": \"selector\", \"children\": ["
    "     {\"type\": \"sequence\", \"children\": ["
    "       {\"type\": \"condition\", \"when\": \"hunger > 0.8\"}, {\"type\": \"eat\"}]},"
    "     {\"type\": \"guard\", \"when\": \"hunger <= 0.8\", \"do\": {\"type\": \"work\"}}]}]}}";

/* The components. An entity's id is its row. The player stands at zero. */
static float x[COUNT], z[COUNT], hunger[COUNT], player_distance[COUNT];
static uint32_t next_think[COUNT]; /* a tick */
static uint32_t action[COUNT];     /* a task of the program, or MYR_NONE */
static uint32_t decisions[COUNT], meals[COUNT];

static myr_program *program;
static myr_minds minds; /* its states are one more component */
static uint32_t run_task, eat_task, work_task;

static void *mind_of(uint32_t id) {
  return (char *)minds.states + (size_t)id * myr_program_state_size(program);
}

static uint32_t think_period(float distance) {
  float farness = fminf(fmaxf((distance - NEAR) / (FAR - NEAR), 0), 1);
  return NEAR_PERIOD + (uint32_t)(farness * (FAR_PERIOD - NEAR_PERIOD));
}

/* Picks those whose turn it is, and brings only their facts up to date. */
static myr_rows sense(uint32_t tick, uint32_t *due) {
  uint32_t count = 0;
  for (uint32_t id = 0; id < COUNT; id++) {
    if (next_think[id] != tick)
      continue;
    player_distance[id] = sqrtf(x[id] * x[id] + z[id] * z[id]);
    next_think[id] += think_period(player_distance[id]);
    due[count++] = id;
  }
  return (myr_rows){.rows = due, .count = count};
}

/* Reads facts, and writes only minds and actions, so slices of `due` could go to many threads. */
static void think(myr_rows *due, myr_time now) {
  static const float no_time[COUNT];
  myr_program_decide(program, &minds, due, now, NULL);
  myr_program_act(program, &minds, due, no_time, now, NULL); /* marks what they chose as started */
  for (uint32_t i = 0; i < due->count; i++) {
    uint32_t id = due->rows[i];
    myr_running_task running;
    action[id] = myr_mind_tasks(program, mind_of(id), &running, 1) ? running.task : MYR_NONE;
    decisions[id]++;
  }
}

/* One way to act: go through everybody, and branch on the value. */
static void act_run_and_work(float dt) {
  for (uint32_t id = 0; id < COUNT; id++) {
    if (action[id] == run_task) {
      float step = 3 * dt / sqrtf(x[id] * x[id] + z[id] * z[id]);
      x[id] += x[id] * step;
      z[id] += z[id] * step;
    } else if (action[id] == work_task) {
      hunger[id] += 0.1F * dt;
    }
  }
}

/* Another: ask for all who are doing one thing. */
static void act_eat(float dt) {
  uint32_t eaters[COUNT];
  uint32_t count = myr_program_members_doing(program, minds.states, &(myr_rows){.count = COUNT},
                                             eat_task, eaters);
  for (uint32_t i = 0; i < count; i++) {
    uint32_t id = eaters[i];
    hunger[id] = fmaxf(hunger[id] - 0.5F * dt, 0);
    if (hunger[id] == 0 && myr_mind_finish_task(program, mind_of(id), 0, MYR_SUCCEEDED)) {
      action[id] = MYR_NONE;
      meals[id]++;
    }
  }
}

static myr_status bind_brain(myr_error *error) {
  /* They have no callbacks, because the systems do the work. */
  const myr_task_def tasks[] = {{.size = sizeof *tasks, .name = "run"},
                                {.size = sizeof *tasks, .name = "eat"},
                                {.size = sizeof *tasks, .name = "work"}};
  myr_brain *brain;
  myr_program_def def;
  myr_program_def_init(&def, sizeof def);
  def.tasks = tasks;
  def.task_count = sizeof tasks / sizeof *tasks;
  myr_status status = myr_brain_load(text, strlen(text), "villager", NULL, &brain, error);
  if (status != MYR_OK)
    return status;
  status = myr_program_bind(brain, &def, &program, error);
  myr_brain_destroy(brain);
  return status;
}

static void spawn_villagers(void) {
  for (uint32_t id = 0; id < COUNT; id++) { /* in a spiral, from 1 m out to 76 m */
    float distance = 1 + (float)id / 8;
    x[id] = distance * cosf((float)id);
    z[id] = distance * sinf((float)id);
    hunger[id] = (float)(id % 7) / 10;
    action[id] = MYR_NONE;
    next_think[id] = id % think_period(distance); /* staggered, so no tick has them all */
  }
}

static bool report(uint32_t busiest) {
  uint32_t fed = 0, clear = 0, nearest = decisions[0], farthest = decisions[COUNT - 1];
  for (uint32_t id = 0; id < COUNT; id++) {
    fed += meals[id] > 0;
    clear += x[id] * x[id] + z[id] * z[id] >= ALARM * ALARM;
  }
  printf("Of %d villagers, %u have eaten and %u are clear of the player.\n", COUNT, fed, clear);
  printf("The nearest thought at %g Hz and the farthest at %g Hz; at most %u in one tick.\n",
         (double)nearest / SECONDS, (double)farthest / SECONDS, busiest);
  return fed == COUNT && clear == COUNT && nearest == 5 * SECONDS && farthest == 2 * SECONDS &&
         busiest < COUNT / 8;
}

int main(void) {
  myr_error error;
  if (bind_brain(&error) != MYR_OK)
    return puts(error.message), 1;
  run_task = myr_program_find_task(program, "run");
  eat_task = myr_program_find_task(program, "eat");
  work_task = myr_program_find_task(program, "work");
  static const myr_fact_source facts[] = {/* in the brain's order */
                                          {.data = hunger, .stride = sizeof(float)},
                                          {.data = player_distance, .stride = sizeof(float)}};
  myr_minds_init(&minds, sizeof minds);
  minds.facts = facts;
  minds.states = calloc(COUNT, myr_program_state_size(program));
  if (!minds.states)
    return puts("out of memory"), 1;
  spawn_villagers();

  uint32_t due[COUNT], busiest = 0;
  for (uint32_t tick = 0; tick < SECONDS * TICK_RATE; tick++) {
    myr_rows thinkers = sense(tick, due);
    think(&thinkers, tick * (MYR_TIME_UNITS_PER_SECOND / TICK_RATE));
    act_run_and_work(1.0F / TICK_RATE);
    act_eat(1.0F / TICK_RATE);
    busiest = thinkers.count > busiest ? thinkers.count : busiest;
  }
  free(minds.states);
  myr_program_destroy(program);
  return !report(busiest);
}

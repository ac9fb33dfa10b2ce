/* A horde chases the mouse round walls, in an SDL2 window with its own loop. The left button scares
 * those nearby, and the right one builds a wall. It prints the address of its inspector. Link
 * myriad::inspect and SDL2.
 *
 * With a number of ticks as its argument, it runs those at full speed and fails if nobody bit. */
#include <myriad/inspect.h>

#include <SDL.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { WIDTH = 120, DEPTH = 68, PIXELS_A_METRE = 10, ENEMIES = 3000 };
#define DT (1.0 / 60)

static const char brain_text[] =
    "{\n"
    "  \"parameters\": {\"reach\": 2.5},\n"
    "  \"root\": {\"type\": \"machine\",\n"
    "    \"any\": [{\"when\": \"noise_heard\", \"to\": \"scatter\"}],\n"
    "    \"states\": {\n"
    "      \"chase\": {\n"
    "        \"do\": {\"type\": \"move_to\", \"point\": \"player\", \"route\": \"field\"},\n"
    "        \"transitions\": [\n"
    "          {\"when\": \"distance(player) < reach && sees(player)\", \"to\": \"bite\"},\n"
    "          {\"on\": \"succeeded\", \"to\": \"chase\"},\n"
    "          {\"on\": \"failed\", \"to\": \"chase\"}]},\n"
    "      \"bite\": {\"do\": {\"type\": \"bite\", \"seconds\": 0.5},\n"
    "        \"transitions\": [{\"on\": \"succeeded\", \"to\": \"chase\"}]},\n"
    "      \"scatter\": {\"do\": {\"type\": \"flee\", \"from\": \"noise\"},\n"
    "        \"transitions\": [{\"when\": \"state_time > 2\", \"to\": \"chase\"}]}}}\n"
    "}\n";

/* In the order of the brain's states. */
static const SDL_Color state_colours[] = {
    {120, 200, 110, 255}, {240, 70, 60, 255}, {250, 210, 90, 255}};

/* Kept in the world, so that it goes back with the inspector's timeline. */
typedef struct score {
  uint32_t bites;
} score;

typedef struct game {
  myr_world *world;
  myr_population_id horde;
  myr_subject player;
  myr_vec3 mouse;
} game;

/* The game's own task: it winds up for `seconds`, and then counts. */
static void bite(const myr_task_batch *batch) {
  score *total = myr_world_game_state(myr_task_members(batch)->world);
  for (uint32_t i = 0; i < batch->count; i++) {
    float *wound_up = batch->memory[i];
    *wound_up += batch->dt[i];
    if (*wound_up >= batch->arguments[0].numbers[i]) {
      total->bites++;
      batch->results[i] = MYR_SUCCEEDED;
    }
  }
}

static myr_status make_world(game *g, myr_error *error) {
  static const myr_area walls[] = {{34, 10, 36, 28},  {34, 40, 36, 58}, {54, 24, 56, 44},
                                   {76, 14, 104, 16}, {76, 16, 78, 44}, {88, 48, 108, 50}};
  myr_terrain *terrain;
  myr_terrain_def ground;
  myr_terrain_def_init(&ground, sizeof ground);
  ground.width = WIDTH;
  ground.depth = DEPTH;
  myr_status status = myr_terrain_create(&ground, &terrain, error);
  for (size_t i = 0; status == MYR_OK && i < SDL_arraysize(walls); i++)
    status = myr_terrain_fill(terrain, walls[i], MYR_WALL, error);

  myr_world_def def;
  myr_world_def_init(&def, sizeof def);
  def.terrain = terrain;
  def.game_state_size = sizeof(score);
  if (status == MYR_OK)
    status = myr_world_create(&def, &g->world, error);
  myr_terrain_destroy(terrain);
  return status;
}

static myr_status add_cast(game *g, const myr_brain *brain) {
  myr_population_def def;
  myr_actor_def_init(&def, sizeof def);
  def.name = "player";
  def.host_moves = true;
  def.radius = (myr_trait){.low = 1, .high = 1};
  myr_status status = myr_world_add_actor(g->world, &def, g->mouse, &g->player);

  const myr_argument_spec seconds = {.name = "seconds", .type = MYR_ARGUMENT_AMOUNT};
  const myr_task_def task = {.size = sizeof task,
                             .name = "bite",
                             .step = bite,
                             .arguments = &seconds,
                             .argument_count = 1,
                             .memory_size = sizeof(float)};
  myr_population_def_init(&def, sizeof def);
  def.name = "horde";
  def.brain = brain;
  def.count = ENEMIES;
  def.spawn = (myr_area){1, 1, 29, DEPTH - 1};
  def.speed = (myr_trait){.low = 5, .high = 8};
  def.tasks = &task;
  def.task_count = 1;
  return status == MYR_OK ? myr_world_add_population(g->world, &def, &g->horde) : status;
}

static myr_status start_game(game *g, myr_error *error) {
  myr_brain *brain;
  myr_status status = myr_brain_load(brain_text, strlen(brain_text), "enemy", NULL, &brain, error);
  if (status == MYR_OK)
    status = make_world(g, error);
  if (status == MYR_OK && (status = add_cast(g, brain)) != MYR_OK)
    *error = *myr_world_error(g->world);
  myr_brain_destroy(brain);
  return status;
}

static myr_vec3 in_metres(int x, int y) {
  return (myr_vec3){(float)x / PIXELS_A_METRE, 0, (float)y / PIXELS_A_METRE};
}

/* Returns false once the window is closed. */
static bool read_input(game *g) {
  for (SDL_Event event; SDL_PollEvent(&event);) {
    if (event.type == SDL_QUIT)
      return false;
    if (event.type == SDL_MOUSEMOTION)
      g->mouse = in_metres(event.motion.x, event.motion.y);
    if (event.type != SDL_MOUSEBUTTONDOWN)
      continue;
    myr_vec3 at = in_metres(event.button.x, event.button.y);
    if (event.button.button == SDL_BUTTON_LEFT)
      myr_world_post_noise(g->world, (myr_noise){at, 1.5F, MYR_ALL_CATEGORIES});
    if (event.button.button == SDL_BUTTON_RIGHT)
      myr_world_fill(g->world, (myr_area){at.x - 1, at.z - 1, at.x + 1, at.z + 1}, MYR_WALL);
  }
  return true;
}

static void run_tick(game *g) {
  myr_vec3 open; /* the mouse may be over a wall, where nobody could reach it */
  if (myr_terrain_nearest_open(myr_world_terrain(g->world), g->mouse, 0, 8, &open, NULL) == MYR_OK)
    myr_member_teleport(g->world, g->player, open);
  myr_world_step(g->world, DT);
}

static void draw_square(SDL_Renderer *renderer, float x, float z, float radius, SDL_Color colour) {
  SDL_SetRenderDrawColor(renderer, colour.r, colour.g, colour.b, colour.a);
  SDL_RenderFillRectF(renderer,
                      &(SDL_FRect){(x - radius) * PIXELS_A_METRE, (z - radius) * PIXELS_A_METRE,
                                   2 * radius * PIXELS_A_METRE, 2 * radius * PIXELS_A_METRE});
}

static void draw(const game *g, SDL_Renderer *renderer) {
  SDL_SetRenderDrawColor(renderer, 24, 26, 30, 255);
  SDL_RenderClear(renderer);
  for (int row = 0; row < DEPTH; row++)
    for (int column = 0; column < WIDTH; column++)
      if (myr_terrain_cell(myr_world_terrain(g->world), column, row) == MYR_WALL)
        draw_square(renderer, (float)column + 0.5F, (float)row + 0.5F, 0.5F,
                    (SDL_Color){110, 115, 130, 255});

  static uint32_t states[ENEMIES];
  const myr_members *horde = myr_population_members(g->world, g->horde);
  uint32_t count = myr_population_labels(g->world, g->horde, states, ENEMIES);
  for (uint32_t row = 0; row < count; row++) /* the inspector may add states */
    draw_square(renderer, horde->x[row], horde->z[row], 0.2F,
                state_colours[states[row] % SDL_arraysize(state_colours)]);

  myr_member_info player;
  if (myr_member_inspect(g->world, g->player, &player, sizeof player) == MYR_OK)
    draw_square(renderer, player.position.x, player.position.z, 0.7F,
                (SDL_Color){255, 255, 255, 255});
  SDL_RenderPresent(renderer);
}

static void play(game *g, myr_inspector *inspector, SDL_Renderer *renderer, uint64_t last_tick) {
  double owed = 0; /* seconds that the world is behind */
  uint64_t before = SDL_GetTicks64();
  while (read_input(g) && (!last_tick || myr_world_tick_count(g->world) < last_tick)) {
    uint64_t now = SDL_GetTicks64();
    double passed = last_tick ? 1 : SDL_min((double)(now - before) / 1000, 0.1);
    before = now;
    for (owed += passed * myr_inspector_speed(inspector);
         myr_inspector_poll(inspector) && owed >= DT; owed -= DT)
      run_tick(g);
    owed = owed < DT ? owed : 0; /* a pause is not made up for */
    draw(g, renderer);
    SDL_Delay(1); /* where there is no vertical sync */
  }
}

int main(int argc, char **argv) {
  uint64_t last_tick = argc > 1 ? strtoull(argv[1], NULL, 10) : 0;
  game g = {.mouse = {92, 0, 32}};
  myr_error error;
  myr_inspector *inspector = NULL;
  myr_inspector_def def;
  myr_inspector_def_init(&def, sizeof def);
  myr_status status = start_game(&g, &error);
  def.world = g.world;
  def.title = "The horde";
  if (status == MYR_OK)
    status = myr_inspector_create(&def, &inspector, &error);

  SDL_Window *window = NULL;
  SDL_Renderer *renderer = NULL;
  uint32_t bites = 0;
  SDL_SetHint(SDL_HINT_RENDER_VSYNC, "1");
  if (status != MYR_OK) {
    fprintf(stderr, "%s\n", error.message);
  } else if (SDL_Init(SDL_INIT_VIDEO) != 0 ||
             SDL_CreateWindowAndRenderer(WIDTH * PIXELS_A_METRE, DEPTH * PIXELS_A_METRE, 0, &window,
                                         &renderer) != 0) {
    fprintf(stderr, "%s\n", SDL_GetError());
  } else {
    SDL_SetWindowTitle(window, def.title);
    puts(myr_inspector_url(inspector));
    fflush(stdout);
    play(&g, inspector, renderer, last_tick);
    bites = ((const score *)myr_world_game_state(g.world))->bites;
    printf("%u bites\n", bites);
    SDL_DestroyRenderer(renderer);
    SDL_DestroyWindow(window);
  }
  SDL_Quit();
  myr_inspector_destroy(inspector);
  myr_world_destroy(g.world);
  return !window || (last_tick && !bites);
}

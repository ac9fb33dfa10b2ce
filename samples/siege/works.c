/* Walls, gates, turrets and napalm. Each is a material, so the enemies treat it as any other
 * ground, and the game state lists only those that do something in time. */
#include "samples/siege/rules.h"

#define RELOAD_SECONDS 0.7F
#define FIRE_SECONDS 15.0F
#define GATE_REACH 3 /* cells from the player, within which gates stand open */

static const weapon turret_gun = {.range = 11, .splash = 1.5F, .damage = 7};

static myr_vec3 middle_of(const siege_site *site) {
  return (myr_vec3){site->x, 0, site->z};
}

/* The cell that is so many across and down from the one under `point`. */
static myr_vec3 cell_near(const myr_terrain *terrain, myr_vec3 point, int across, int down) {
  myr_area map = myr_terrain_bounds(terrain);
  float size = myr_terrain_cell_size(terrain);
  int column = (int)((point.x - map.x0) / size) + across,
      row = (int)((point.z - map.z0) / size) + down;
  return (myr_vec3){map.x0 + ((float)column + 0.5F) * size, 0, map.z0 + ((float)row + 0.5F) * size};
}

static bool set_cell(myr_world *world, myr_vec3 cell, myr_material material) {
  float half = myr_terrain_cell_size(myr_world_terrain(world)) / 4;
  return myr_world_fill(world, square_round(cell, half), material) == MYR_OK;
}

/* A loaded game may hold any count. */
static uint32_t at_most(uint32_t count, uint32_t most) {
  return count < most ? count : most;
}

static void add_turret(siege_state *state, myr_vec3 cell) {
  uint32_t count = state->turret_count++; /* they reload in turn, so that no tick has them all */
  state->turrets[count] =
      (siege_site){cell.x, cell.z, RELOAD_SECONDS * (1 + (float)(count % 8) / 8)};
}

void siege_find_turrets(myr_world *world) {
  const myr_terrain *terrain = myr_world_terrain(world);
  myr_area map = myr_terrain_bounds(terrain);
  myr_material turret = material_called(world, "turret");
  for (int row = 0; row < (int)myr_terrain_depth(terrain); row++)
    for (int column = 0; column < (int)myr_terrain_width(terrain); column++)
      if (myr_terrain_cell(terrain, column, row) == turret &&
          state_of(world)->turret_count < SIEGE_TURRETS)
        add_turret(state_of(world), cell_near(terrain, (myr_vec3){map.x0, 0, map.z0}, column, row));
}

static bool is_on_the_core(myr_world *world, myr_vec3 cell) {
  const myr_members *core = members_called(world, "core");
  return core && core->count && distance_between(cell, position_of(core, 0)) < core->radius[0] + 1;
}

/* Whether the control may change a cell of this material. */
static bool suits(myr_world *world, siege_control control, myr_material material) {
  const myr_material_def *def = myr_terrain_material(myr_world_terrain(world), material);
  if (control == SIEGE_DIG)
    return def->hit_points > 0;
  if (control == SIEGE_NAPALM)
    return material == MYR_GROUND;
  return !def->solid || (control != SIEGE_WALL && material == material_called(world, "barricade"));
}

void siege_build(myr_world *world, siege_control control, myr_vec3 point) {
  static const struct {
    const char *material;
    int first, last; /* cells from the point, both ways */
  } plans[] = {[SIEGE_DIG] = {"ground", -1, 1},
               [SIEGE_WALL] = {"barricade", -1, 1},
               [SIEGE_GATE] = {"gate", -1, 1},
               [SIEGE_TURRET] = {"turret", 0, 0},
               [SIEGE_NAPALM] = {"napalm", -2, 2}};
  const myr_terrain *terrain = myr_world_terrain(world);
  siege_state *state = state_of(world);
  myr_vec3 middle = cell_near(terrain, point, 0, 0);
  bool is_built = false;
  if ((control == SIEGE_TURRET && state->turret_count >= SIEGE_TURRETS) ||
      (control == SIEGE_NAPALM && state->fire_count >= SIEGE_FIRES))
    return;
  for (int down = plans[control].first; down <= plans[control].last; down++)
    for (int across = plans[control].first; across <= plans[control].last; across++) {
      myr_vec3 cell = cell_near(terrain, point, across, down);
      if (suits(world, control, myr_terrain_at(terrain, cell)) && !is_on_the_core(world, cell))
        is_built |= set_cell(world, cell, material_called(world, plans[control].material));
    }
  for (uint32_t i = 0; control == SIEGE_TURRET && i < state->turret_count; i++)
    is_built &= distance_between(middle_of(&state->turrets[i]), middle) > 0;
  if (is_built && control == SIEGE_TURRET)
    add_turret(state, middle);
  if (is_built && control == SIEGE_NAPALM)
    state->fires[state->fire_count++] = (siege_site){middle.x, middle.z, FIRE_SECONDS};
}

/* Each of these sees to a site whose time has come, and gives whether it stays on its list. */
typedef bool site_fn(myr_world *world, siege_site *site);

static bool fire_turret(myr_world *world, siege_site *site) {
  if (myr_terrain_at(myr_world_terrain(world), middle_of(site)) != material_called(world, "turret"))
    return false;
  siege_fire_at_nearest(world, middle_of(site), turret_gun, false); /* it fires over walls */
  site->seconds += RELOAD_SECONDS;
  return true;
}

static bool burn_out(myr_world *world, siege_site *site) {
  const myr_terrain *terrain = myr_world_terrain(world);
  myr_material napalm = material_called(world, "napalm");
  bool is_out = true;
  for (int down = -2; down <= 2; down++)
    for (int across = -2; across <= 2; across++) {
      myr_vec3 cell = cell_near(terrain, middle_of(site), across, down);
      is_out &= myr_terrain_at(terrain, cell) != napalm || set_cell(world, cell, MYR_GROUND);
    }
  return !is_out;
}

static bool is_near_player(myr_world *world, myr_vec3 cell) {
  const myr_members *player = members_called(world, "player");
  return player && player->count &&
         distance_between(cell, position_of(player, 0)) <=
             GATE_REACH * myr_terrain_cell_size(myr_world_terrain(world));
}

static bool shut_gate(myr_world *world, siege_site *site) {
  myr_vec3 cell = middle_of(site);
  if (myr_terrain_at(myr_world_terrain(world), cell) != material_called(world, "open_gate"))
    return false;
  return is_near_player(world, cell) || !set_cell(world, cell, material_called(world, "gate"));
}

static void open_gates(myr_world *world) {
  const myr_terrain *terrain = myr_world_terrain(world);
  const myr_members *player = members_called(world, "player");
  siege_state *state = state_of(world);
  myr_material gate = material_called(world, "gate");
  for (int down = -GATE_REACH; player && player->count && down <= GATE_REACH; down++)
    for (int across = -GATE_REACH; across <= GATE_REACH; across++) {
      myr_vec3 cell = cell_near(terrain, position_of(player, 0), across, down);
      if (myr_terrain_at(terrain, cell) == gate && state->open_gate_count < SIEGE_OPEN_GATES &&
          is_near_player(world, cell) && set_cell(world, cell, material_called(world, "open_gate")))
        state->open_gates[state->open_gate_count++] = (siege_site){cell.x, cell.z, 0.5F};
    }
}

static uint32_t run_sites(myr_world *world, siege_site *sites, uint32_t count, float dt,
                          site_fn *when_due) {
  uint32_t kept = 0;
  for (siege_site *site = sites; site < sites + count; site++) {
    site->seconds -= dt;
    if (site->seconds > 0 || when_due(world, site))
      sites[kept++] = *site;
  }
  return kept;
}

void siege_run_works(myr_world *world, float dt) {
  siege_state *s = state_of(world);
  s->turret_count =
      run_sites(world, s->turrets, at_most(s->turret_count, SIEGE_TURRETS), dt, fire_turret);
  s->fire_count = run_sites(world, s->fires, at_most(s->fire_count, SIEGE_FIRES), dt, burn_out);
  s->open_gate_count =
      run_sites(world, s->open_gates, at_most(s->open_gate_count, SIEGE_OPEN_GATES), dt, shut_gate);
  open_gates(world);
}

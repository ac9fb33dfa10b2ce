/* Walks to a point or to a material, by a path, by a field or straight. */
#include "systems/pick/pick.h"
#include "systems/walk/walk.h"

enum { POINT, WITHIN, ROUTE, PACK, MATERIAL, DIG };

void myr_step_walks(const myr_task_batch *batch, myr_walk_arguments a) {
  const myr_walkers *w = myr_walkers_of(batch->host);
  const myr_pickers *pickers = myr_pickers_of(batch->host);
  bool to_material = a.material && *a.material->text;
  for (uint32_t i = 0; i < batch->count; i++) {
    if (!myr_may_move(batch, i))
      continue;
    const myr_place *place = &a.point->places[i];
    bool packs =
        (to_material || !place->subject.generation) && (!a.pack || a.pack->numbers[i] != 0);
    myr_walk walk = {place->known ? place->position : (myr_vec3){NAN, 0, 0}, a.within->numbers[i],
                     a.flags | (packs ? MYR_WALK_FLAG_PACK : 0U) |
                         (to_material ? MYR_WALK_FLAG_TO_MATERIAL : 0U) |
                         (a.dig && a.dig->numbers[i] == 0 ? MYR_WALK_FLAG_NO_DIGGING : 0U),
                     to_material ? a.material->choice : 0};
    if (pickers && myr_is_exact_point(&pickers->leases[batch->rows[i]], walk.to)) {
      walk.within = myr_min(walk.within, MYR_PICK_ARRIVAL);
      walk.flags &= ~(uint32_t)MYR_WALK_FLAG_PACK;
    }
    batch->results[i] = myr_walk_step(w, batch->rows[i], &walk, batch->dt[i]);
  }
}

static const uint32_t route_flags[] = {0, MYR_WALK_FLAG_FIELD, MYR_WALK_FLAG_DIRECT};

static void step_move_to(const myr_task_batch *batch) {
  const myr_argument *a = batch->arguments;
  myr_step_walks(batch, (myr_walk_arguments){route_flags[a[ROUTE].choice], &a[POINT], &a[WITHIN],
                                             &a[PACK], &a[MATERIAL], &a[DIG]});
}

myr_status myr_reserve_paths(myr_population *p, myr_binding *b, myr_error *error) {
  MYR_TRY(myr_reserve_routes(p, b, error));
  /* A crowd that holds them up is passed by a field. */
  return myr_walkers_of(p)->touches_others && !p->world->ground.has_host_routes
             ? myr_reserve_flows(p, b, error)
             : MYR_OK;
}

static myr_status bind_move_to(myr_population *p, myr_binding *b, const myr_bound_node *node,
                               myr_error *error) {
  uint32_t flags = route_flags[node->arguments[ROUTE].choice];
  MYR_TRY(myr_bind_for_walkers(p, b, node, error));
  if (*node->arguments[MATERIAL].text || flags == MYR_WALK_FLAG_FIELD)
    return myr_reserve_flows(p, b, error);
  return flags ? MYR_OK : myr_reserve_paths(p, b, error);
}

static const char *const route_names[] = {"path", "field", "direct", NULL};
static const myr_argument_spec move_to_arguments[] = {
    {.name = "point", .type = MYR_ARGUMENT_POINT, .text = "goal"},
    {.name = "within", .type = MYR_ARGUMENT_AMOUNT, .number = 0.5F},
    {.name = "route", .type = MYR_ARGUMENT_TEXT, .text = "path", .choices = route_names},
    {.name = "pack", .type = MYR_ARGUMENT_NUMBER, .number = 1},
    {.name = "material", .type = MYR_ARGUMENT_TEXT, .choices = myr_material_marker},
    {.name = "dig", .type = MYR_ARGUMENT_NUMBER, .number = 1}};

const myr_builtin_task myr_move_to_task = {
    .def = {.name = "move_to",
            .step = step_move_to,
            .arguments = move_to_arguments,
            .argument_count = MYR_COUNT_OF(move_to_arguments),
            .thread_safe = true},
    .help = {"Walks to a point, and succeeds there. It fails if there is no way.",
             {{.text = "Where to go."},
              {.text = "How near counts as there, in metres."},
              {.text = "A path of its own, a field shared by all who go there, or straight at it."},
              {.text = "Whether meeting those who rest there also counts as arriving."},
              {.text = "Go to the nearest cell of this material instead, by a field."},
              {.text = "Whether a field may lead through walls that it can dig."}}},
    .bind = bind_move_to};

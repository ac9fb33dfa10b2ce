#include "base/text.h"
#include "base/vec3.h"
#include "cli/cli.h"

#include <inttypes.h>
#include <string.h>

typedef struct question {
  const char *path;
  char *member; /* "POP:SLOT", or an actor's name */
  uint64_t tick;
  bool has_tick, json;
} question;

static bool parse_options(int argc, char **argv, question *q) {
  enum { MEMBER = 256, TICK, JSON };
  static const struct option options[] = {
      {"member", 1, NULL, MEMBER}, {"tick", 1, NULL, TICK}, {"json", 0, NULL, JSON}, {0}};
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;) {
    if (option == BAD_OPTION ||
        (option == TICK && !parse_whole("--tick", optarg, 0, UINT64_MAX, &q->tick)))
      return false;
    q->member = option == MEMBER ? optarg : q->member;
    q->has_tick |= option == TICK;
    q->json |= option == JSON;
  }
  q->path = only_argument(argc, argv, "a recording");
  return q->path && (q->member || !complain("'why' needs --member POP:SLOT, such as crowd:17"));
}

static void complain_of_name(myr_world *world, const char *name) {
  myr_suggestion suggestion = myr_suggestion_make(name);
  myr_population_info info;
  for (uint32_t i = 0;
       myr_population_inspect(world, myr_world_population(world, i), &info, sizeof info) == MYR_OK;
       i++)
    myr_suggestion_offer(&suggestion, info.name);
  complain("the recording has no population or actor '%s'%s", name,
           myr_suggestion_hint(&suggestion));
}

/* Leaves just the population's name in `member`. Gives nobody, after a message, if there is none.
 */
static myr_subject find_member(myr_world *world, char *member) {
  char *colon = myr_world_find_population(world, member).generation ? NULL : strrchr(member, ':');
  myr_population_info info;
  uint64_t slot = 0;
  if (colon)
    *colon = 0;
  myr_population_id population = myr_world_find_population(world, member);
  if (myr_population_inspect(world, population, &info, sizeof info) != MYR_OK)
    complain_of_name(world, member);
  else if (!colon && !info.is_actor)
    complain("--member needs a slot, such as %s:0", member);
  else if (colon && !parse_whole("the slot", colon + 1, 0, info.capacity - 1, &slot))
    return (myr_subject){0};
  else if (!myr_population_subject(world, population, (uint32_t)slot).generation)
    complain("nobody is in slot %" PRIu64 " of '%s' at tick %" PRIu64 ", when it has %u members",
             slot, member, myr_world_tick_count(world), info.live);
  else
    return myr_population_subject(world, population, (uint32_t)slot);
  return (myr_subject){0};
}

typedef struct reason {
  uint64_t tick;
  char text[1 << 16];
} reason;

typedef struct findings {
  const char *population;
  myr_subject subject;
  uint64_t tick;
  myr_member_info member;
  reason decision, change;
  char stillness[512];
  bool flies;
  char perching[64], group[160];
} findings;

static void print_reason(const char *title, uint64_t tick, const char *text) {
  if (*text)
    printf("%s, at tick %" PRIu64 ": ", title, tick);
  else
    printf("%s: ", title);
  print_plain_text(stdout, *text ? text : "none in this recording");
  putchar('\n');
}

static void print_text(const findings *f) {
  print_plain_text(stdout, f->population);
  printf(":%u (generation %u) at tick %" PRIu64 " is at (%.1f, ", f->subject.slot,
         f->subject.generation, f->tick, f->member.position.x);
  if (f->flies)
    printf("%.1f, ", f->member.position.y);
  printf("%.1f)%s", f->member.position.z, f->member.mind ? ", in state " : ", and has no brain");
  print_plain_text(stdout, f->member.state);
  putchar('\n');
  if (!f->member.mind)
    return;
  print_reason("Latest decision", f->decision.tick, f->decision.text);
  if (!*f->change.text || f->change.tick != f->decision.tick)
    print_reason("Latest change of state", f->change.tick, f->change.text);
  if (*f->perching)
    printf("Perching: %s\n", f->perching);
  if (*f->group)
    printf("Group: %s\n", f->group);
  if (*f->stillness) {
    fputs("Standing still: ", stdout);
    print_plain_text(stdout, f->stillness);
    putchar('\n');
  }
}

static void put_reason(myr_json_writer *json, const char *key, uint64_t tick, const char *text) {
  if (!*text) {
    myr_put_text(json, key, NULL);
    return;
  }
  myr_put_object(json, key);
  myr_put_whole(json, "tick", tick);
  myr_put_text(json, "reason", text);
  myr_end_object(json);
}

static void print_json(const findings *f) {
  myr_buffer buffer = myr_buffer_make(NULL);
  myr_json_writer *json = &(myr_json_writer){.out = &buffer};
  myr_put_object(json, NULL);
  myr_put_text(json, "population", f->population);
  myr_put_whole(json, "slot", f->subject.slot);
  myr_put_whole(json, "generation", f->subject.generation);
  myr_put_whole(json, "tick", f->tick);
  myr_put_point(json, "position", f->member.position);
  myr_put_text(json, "state", f->member.state);
  put_reason(json, "decision", f->decision.tick, f->decision.text);
  put_reason(json, "change", f->change.tick, f->change.text);
  myr_put_text(json, "perching", *f->perching ? f->perching : NULL);
  myr_put_text(json, "group", *f->group ? f->group : NULL);
  myr_put_text(json, "stillness", *f->stillness ? f->stillness : NULL);
  myr_end_object(json);
  print_buffer(stdout, &buffer);
}

static bool explain(myr_replay *replay, myr_subject subject, myr_question asked, reason *out,
                    myr_error *error) {
  myr_status status =
      myr_replay_explain(replay, subject, asked, &out->tick, out->text, sizeof out->text, error);
  if (status == MYR_PARTIAL)
    memcpy(out->text + sizeof out->text - 4, "...", 4);
  return status == MYR_OK || status == MYR_PARTIAL;
}

static void describe_perching(const myr_members *m, findings *f) {
  static const char *const doings[] = {[MYR_PERCH_HEADING] = "heading for",
                                       [MYR_PERCH_LANDING] = "landing on",
                                       [MYR_PERCH_RESTING] = "resting on",
                                       [MYR_PERCH_LEAVING] = "leaving"};
  uint32_t phase = m->perch_phases ? m->perch_phases[f->member.row] : MYR_PERCH_ROAMING;
  myr_text text = myr_text_make(f->perching, sizeof f->perching);
  f->flies = m->vy != NULL;
  if (phase == MYR_PERCH_SEARCHING)
    myr_text_add(&text, "it is waiting for perches to be scored");
  else if (phase != MYR_PERCH_ROAMING)
    myr_text_add(&text, "it is %s perch %u", doings[phase], m->perches[f->member.row]);
}

static void describe_group(const myr_world *world, findings *f) {
  static const char *const doings[] = {[MYR_GROUP_UNFORMED] = "has not formed up",
                                       [MYR_GROUP_STANDING] = "is standing",
                                       [MYR_GROUP_PLANNING] = "is about to set off",
                                       [MYR_GROUP_MARCHING] = "is marching",
                                       [MYR_GROUP_BLOCKED] = "has no route to its goal"};
  uint32_t number = myr_member_group(world, f->subject);
  myr_text text = myr_text_make(f->group, sizeof f->group);
  myr_group_info group;
  myr_vec3 slot;
  if (!myr_group_get(world, number, &group, sizeof group))
    return;
  myr_text_add(&text, "its group of %u, number %u, %s", group.count, number, doings[group.status]);
  if (group.narrowed_to)
    myr_text_add(&text, ", narrowed to %u abreast", group.narrowed_to);
  if (myr_member_slot(world, f->subject, &slot))
    myr_text_add(&text, "; it is %.1f m from its slot",
                 (double)myr_distance3(slot, f->member.position));
  else
    myr_text_add(&text, "; it is not keeping the formation");
}

static int answer(myr_replay *replay, const question *q) {
  myr_error error;
  myr_replay_info info;
  myr_replay_inspect(replay, &info, sizeof info);
  if (q->has_tick && (q->tick < info.first_tick || q->tick > info.last_tick))
    return complain("--tick must be from %" PRIu64 " to %" PRIu64
                    " in this recording, not %" PRIu64,
                    info.first_tick, info.last_tick, q->tick);
  if (myr_replay_seek(replay, q->has_tick ? q->tick : info.last_tick, &error) != MYR_OK)
    return report_error(&error);
  findings f = {.population = q->member,
                .subject = find_member(myr_replay_world(replay), q->member)};
  if (!f.subject.generation)
    return EXIT_BAD_INPUT;
  if (!explain(replay, f.subject, MYR_LATEST_DECISION, &f.decision, &error) ||
      !explain(replay, f.subject, MYR_LATEST_CHANGE, &f.change, &error))
    return report_error(&error);
  myr_world *world = myr_replay_world(replay);
  f.tick = myr_world_tick_count(world);
  myr_member_inspect(world, f.subject, &f.member, sizeof f.member);
  myr_member_explain_stillness(world, f.subject, f.stillness, sizeof f.stillness);
  describe_perching(myr_population_members(world, myr_world_find_population(world, q->member)), &f);
  describe_group(world, &f);
  (q->json ? print_json : print_text)(&f);
  return EXIT_DONE;
}

static int why(int argc, char **argv) {
  question q = {0};
  myr_error error;
  myr_replay *replay;
  if (!parse_options(argc, argv, &q))
    return EXIT_BAD_INPUT;
  int status = myr_replay_open(q.path, NULL, &replay, &error) == MYR_OK ? answer(replay, &q)
                                                                        : report_error(&error);
  myr_replay_destroy(replay);
  return status;
}

const command why_command = {
    "why", "Explain what a member of a recording decided",
    "Usage: myriad why RECORDING --member POP:SLOT [--tick T] [--json]\n\n"
    "Explains a member's latest decision at or before a tick, and its latest change of state,\n"
    "with the values that decided them.\n\n"
    "  --member POP:SLOT  a population's name and a slot in it, or just an actor's name\n"
    "  --tick T           default: the last\n"
    "  --json             print one JSON object\n\n"
    "Example:\n"
    "  myriad why crowd.rec --member crowd:17 --tick 300\n",
    why};

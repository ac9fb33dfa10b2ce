/* Seeded misuse of every function of the core: see misuse/misuse.h. For a long run, or for one
 * seed, set MYRIAD_SEEDS to "FIRST COUNT". */
#include "misuse/misuse.h"

#include <ctype.h>

static void play_seeds(void (*play)(void), uint64_t count) {
  const char *chosen = getenv("MYRIAD_SEEDS");
  char *rest = NULL;
  uint64_t first = chosen ? strtoull(chosen, &rest, 10) : 1;
  count = chosen ? strtoull(rest, NULL, 10) : count;
  for (uint64_t seed = first; seed < first + count; seed++) {
    begin_seed(seed);
    play();
    end_seed();
  }
}

TEST(levels) {
  play_seeds(misuse_levels, SEEDS(200));
}

TEST(terrains_fields_and_paths) {
  play_seeds(misuse_ground, SEEDS(400));
}

TEST(crowds_and_steering) {
  play_seeds(misuse_bodies, SEEDS(400));
}

TEST(hashes_senses_and_schedules) {
  play_seeds(misuse_senses, SEEDS(400));
}

TEST(obstacles_perches_and_legs) {
  play_seeds(misuse_air, SEEDS(400));
}

TEST(builders_and_programs) {
  play_seeds(misuse_brains, SEEDS(800));
}

TEST(worlds) {
  play_seeds(misuse_world, SEEDS(160));
  play_seeds(misuse_failing, SEEDS(20));
}

static char *read_header(const char *name) {
  enum { LONGEST = 1 << 17 };
  char path[sizeof SAMPLES + 100], *text = calloc(LONGEST, 1);
  snprintf(path, sizeof path, "%s/../include/%s", SAMPLES, name);
  FILE *file = fopen(path, "rb");
  assert_non_null(file);
  assert_in_range(fread(text, 1, LONGEST, file), 1, LONGEST - 1);
  fclose(file);
  return text;
}

/* A function that only ever failed has had no more than its checks tested. */
static uint32_t check_functions_in(const char *header, uint32_t *missed) {
  char *text = read_header(header), name[100];
  uint32_t count = 0;
  for (const char *at = text; (at = strstr(at, "\nMYR_API ")); at++, count++) {
    const char *end = strchr(at, '('), *start = end;
    while (isalnum((unsigned char)start[-1]) || start[-1] == '_')
      start--;
    snprintf(name, sizeof name, "%.*s", (int)(end - start), start);
    call_count counted = count_calls(name);
    if (counted.calls > counted.failures)
      continue;
    print_error("%s was %s\n", name, counted.calls ? "always refused" : "never called");
    ++*missed;
  }
  free(text);
  return count;
}

TEST(those_called_every_function_of_the_core) {
  char *all = read_header("myriad/myriad.h"), header[64];
  uint32_t functions = 0, missed = 0;
  for (const char *at = all; (at = strstr(at, "\n#include ")); at++) {
    assert_int_equal(sscanf(at, " #include \"%63[^\"]", header), 1);
    functions += check_functions_in(header, &missed);
  }
  free(all);
  call_count total = count_calls(NULL);
  print_message("%llu calls of %u functions, and %llu refused\n", (unsigned long long)total.calls,
                functions, (unsigned long long)total.failures);
  assert_true(functions > 200);
  assert_int_equal(missed, 0);
}

RUN_TESTS(T(levels), T(terrains_fields_and_paths), T(crowds_and_steering),
          T(hashes_senses_and_schedules), T(obstacles_perches_and_legs), T(builders_and_programs),
          T(worlds), T(those_called_every_function_of_the_core))

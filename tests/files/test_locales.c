/* No text that Myriad writes or reads depends on the locale that a game has set. */
#include "minds.h"

#include "base/text.h"
#include "report/json_writer.h"

#include <float.h>
#include <locale.h>

/* A comma, a dotless i, and a decimal point of two bytes. */
static const char *const locales[] = {"de_DE.UTF-8", "tr_TR.UTF-8", "ps_AF"};

static void in_each_locale(void (*check)(void)) {
  bool lacks_one = false;
  check();
  for (size_t i = 0; i < COUNT_OF(locales); i++) {
    lacks_one |= !setlocale(LC_ALL, locales[i]);
    check();
  }
  setlocale(LC_ALL, "C");
  if (lacks_one)
    skip(); /* Debian has them in locales-all */
}

#define assert_as_in_c(...)                                                                        \
  do {                                                                                             \
    char wanted[512], got[512];                                                                    \
    myr_text text = myr_text_make(got, capacity);                                                  \
    myr_text_add(&text, __VA_ARGS__);                                                              \
    locale_t before = uselocale(plain);                                                            \
    int length = snprintf(wanted, capacity, __VA_ARGS__);                                          \
    uselocale(before);                                                                             \
    assert_string_equal(got, wanted);                                                              \
    assert_int_equal(text.length, length);                                                         \
  } while (0)

static void check_formats(void) {
  const double special[] = {0, -0.0, 0.25, 1e21, -1e-7, DBL_MAX, INFINITY, -INFINITY, NAN};
  locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
  uint64_t seed = 1;
  for (size_t i = 0; i < 300; i++) {
    double x = i < COUNT_OF(special) ? special[i]
                                     : random_between(&seed, -1, 1) * pow(10, (int)i % 24 - 9);
    size_t capacity = i % 3 ? 512 : 1 + next_random(&seed) % 40;
    int whole = (int)next_random(&seed), width = (int)(i % 25) - 12;
    assert_as_in_c("a, b = %g, %.9g; 1,5 %% %.2f", x, x, x);
    assert_as_in_c("%12.3g|%-12.3g|%+012.2e|%*.*g|%#.0e|% G", x, x, x, width, (int)i % 9, x, x, x);
    assert_as_in_c("%d %5u %-9x %08X %zu %lld %lu", whole, whole, whole, whole, i, whole * 99LL,
                   7UL);
    assert_as_in_c("%s|%.*s|%-6s|%*s|%c", "0,5", (int)i % 5, "a,b.c", "x", width, "y", ',');
  }
  freelocale(plain);
}

TEST(formats_give_what_they_give_in_the_c_locale) {
  in_each_locale(check_formats);
}

static void check_texts(void) {
  rig r;
  static myr_trace trace;
  char text[200];
  open_rig(&r,
           load_brain("{`facts`: {`a`: 0.25}, `root`: {`type`: `machine`, `states`: {`one`: {"
                      "`transitions`: [{`when`: `a < 0.5`, `to`: `two`}]}, `two`: {}}}}"),
           (myr_program_def){0});
  r.minds.trace = &trace;
  think(&r, 1, 1);
  myr_trace_describe(r.program, &trace, text, sizeof text);
  assert_contains(text, "a = 0.25");
  assert_string_equal(label_of(&r, 0), "two");
  close_rig(&r);

  myr_world *world;
  myr_error error;
  myr_world_def def = world_def();
  def.max_dt = 10.5F;
  assert_int_equal(myr_world_create(&def, &world, &error), MYR_INVALID);
  assert_contains(error.message, "from 0.001 to 10, not 10.5");

  myr_brain *brain;
  const char *bad = json("{`root`: {`type`: `cooldown`, `seconds`: -1.5, `do`: {`type`: `idle`}}}");
  assert_int_equal(myr_brain_load(bad, strlen(bad), "bad", NULL, &brain, &error), MYR_INVALID);
  assert_contains(error.message, "is -1.5");

  assert_int_not_equal(myr_brain_load_file("not there", NULL, &brain, &error), MYR_OK);
  assert_contains(error.message, "No such file or directory");

  myr_buffer out = myr_buffer_make(NULL);
  myr_put_number(&(myr_json_writer){&out}, NULL, -1234.5);
  assert_int_equal(out.size, strlen("-1234.5"));
  assert_memory_equal(out.bytes, "-1234.5", out.size);
  myr_buffer_free(&out);
}

TEST(explanations_errors_and_reports_have_a_full_stop) {
  in_each_locale(check_texts);
}

TEST(a_no_break_space_in_an_expression_is_a_space) {
  rig r;
  open_rig(&r,
           load_brain("{`facts`: {`a`: 2, `b\\u00a0c`: 3}, `root`: {`type`: `guard`, `do`: "
                      "{`type`: `idle`}, `when`:"
                      "`\\u00a0a\\u00a0 \\u00a0<\\u202f3\\u2007&& min\\u00a0(a\\u00a0, "
                      "b\\u00a0c\\u00a0) == 2\\u00a0`}}"),
           (myr_program_def){0});
  r.facts[1][1] = 1;
  think(&r, 2, 1);
  assert_true(myr_mind_is_in(r.program, mind_at(&r, 0), 1));
  assert_false(myr_mind_is_in(r.program, mind_at(&r, 1), 1));
  close_rig(&r);
}

static void check_capitals(void) {
  myr_terrain *terrain;
  FILE *file = fopen("capitals.map", "w");
  fputs("TYPE OCTILE\nHEIGHT 1\nWIDTH 2\nMAP\n.@\n", file);
  fclose(file);
  assert_ok(myr_terrain_load_file("capitals.map", NULL, &terrain, NULL));
  assert_false(is_solid_at(terrain, at(0.5F, 0.5F)));
  assert_true(is_solid_at(terrain, at(1.5F, 0.5F)));
  myr_terrain_destroy(terrain);
}

TEST(a_map_may_be_in_capitals) {
  in_each_locale(check_capitals);
}

RUN_TESTS(T(a_no_break_space_in_an_expression_is_a_space), T(a_map_may_be_in_capitals),
          T(formats_give_what_they_give_in_the_c_locale),
          T(explanations_errors_and_reports_have_a_full_stop))

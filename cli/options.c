/* Reading the command line, and saying what is wrong with it. */
#include "base/text.h"
#include "cli/cli.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

int complain(const char *format, ...) {
  char message[4096];
  myr_text text = myr_text_make(message, sizeof message);
  va_list arguments;
  va_start(arguments, format);
  myr_text_add_list(&text, format, arguments);
  va_end(arguments);
  fputs("myriad: ", stderr);
  print_plain_text(stderr, message);
  fputc('\n', stderr);
  return EXIT_BAD_INPUT;
}

int report_error(const myr_error *error) {
  fprintf(stderr, "%s\n", error->message);
  return EXIT_BAD_INPUT;
}

/* getopt_long takes any prefix that is unique, which a later option could make ambiguous. */
static bool is_written_out(const char *given, const char *name) {
  size_t length = strcspn(given + 2, "=");
  return length == strlen(name) && strncmp(given + 2, name, length) == 0;
}

int next_option(int argc, char **argv, const char *letters, const struct option *options) {
  int index = -1;
  opterr = 0;
  int option = getopt_long(argc, argv, letters, options, &index);
  if (option == NO_MORE_OPTIONS)
    return option;
  const char *given = argv[optind - 1];
  if (index >= 0 && options[index].has_arg && optarg == given)
    given = argv[optind - 2];
  if (option == ':') {
    complain("%s needs a value", given);
    return BAD_OPTION;
  }
  if (option != BAD_OPTION && (index < 0 || is_written_out(given, options[index].name)))
    return option;
  char name[64];
  if (option == BAD_OPTION && optopt > 0 && optopt < 128 && strncmp(given, "--", 2) != 0)
    snprintf(name, sizeof name, "-%c", optopt);
  else
    snprintf(name, sizeof name, "%.*s", (int)strcspn(given, "="), given);
  myr_suggestion suggestion = myr_suggestion_make(name + strspn(name, "-"));
  for (; options->name; options++)
    myr_suggestion_offer(&suggestion, options->name);
  if (suggestion.best && strcmp(suggestion.best, name + 2) == 0)
    complain("%s takes no value", name);
  else if (myr_suggestion_is_close(&suggestion))
    complain("unknown option '%s'; did you mean '--%s'?", name, suggestion.best);
  else
    complain("unknown option '%s'; see 'myriad %s --help'", name, argv[0]);
  return BAD_OPTION;
}

const char *only_argument(int argc, char **argv, const char *what) {
  if (optind == argc)
    complain("'%s' needs %s; see 'myriad %s --help'", argv[0], what, argv[0]);
  else if (optind + 1 < argc)
    complain("unexpected argument '%s': '%s' takes just %s", argv[optind + 1], argv[0], what);
  return optind + 1 == argc ? argv[optind] : NULL;
}

bool parse_whole(const char *option, const char *text, uint64_t low, uint64_t high,
                 uint64_t *value) {
  char *end;
  errno = 0;
  *value = strtoull(text, &end, 10);
  if (myr_is_digit(*text) && !*end && !errno && *value >= low && *value <= high)
    return true;
  complain("%s must be a whole number from %" PRIu64 " to %" PRIu64 ", not '%s'", option, low, high,
           text);
  return false;
}

bool parse_amount(const char *option, const char *text, double low, double high, float *value) {
  char *end;
  double number = strtod(text, &end);
  if (end == text || *end || !(number >= low && number <= high))
    return !complain("%s must be a number from %g to %g, not '%s'", option, low, high, text);
  *value = (float)number;
  return true;
}

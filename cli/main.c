#include "base/text.h"
#include "cli/cli.h"

#include <string.h>

static const command *const commands[] = {
    &new_command,  &play_command, &run_command,    &check_command, &think_command, &cook_command,
    &bake_command, &path_command, &replay_command, &why_command,   &arena_command, &bench_command};

static void print_overview(FILE *file) {
  fputs("Myriad gives every member of a game's swarm a brain.\n\n"
        "Usage: myriad COMMAND [OPTIONS]\n\nCommands:\n",
        file);
  for (size_t i = 0; i < COUNT_OF(commands); i++)
    fprintf(file, "  %-7s %s\n", commands[i]->name, commands[i]->summary);
  fputs("\nExamples:\n"
        "  myriad play crowd\n"
        "  myriad new meadow\n"
        "  myriad run crowd --picture crowd.png\n"
        "  myriad check guard.brain.json\n\n"
        "'myriad COMMAND --help' describes one command, and 'myriad --version' gives the version.\n"
        "Exit status: 0 done, 1 a check failed, 2 bad input or usage.\n",
        file);
}

static bool asks_for_help(int argc, char **argv) {
  for (int i = 1; i < argc && strcmp(argv[i], "--") != 0; i++)
    if (strcmp(argv[i], "--help") == 0 || strcmp(argv[i], "-h") == 0)
      return true;
  return false;
}

static int dispatch(int argc, char **argv) {
  bool is_help = argc > 1 && strcmp(argv[1], "help") == 0;
  if (argc < 2 || (argc == 2 && (is_help || asks_for_help(argc, argv)))) {
    print_overview(argc < 2 ? stderr : stdout);
    return argc < 2 ? EXIT_BAD_INPUT : EXIT_DONE;
  }
  if (strcmp(argv[1], "--version") == 0) {
    printf("myriad %s\n", myr_version());
    return EXIT_DONE;
  }
  myr_suggestion suggestion = myr_suggestion_make(argv[is_help ? 2 : 1]);
  for (size_t i = 0; i < COUNT_OF(commands); i++) {
    myr_suggestion_offer(&suggestion, commands[i]->name);
    if (strcmp(commands[i]->name, suggestion.wrong) != 0)
      continue;
    if (!is_help && !asks_for_help(argc, argv))
      return commands[i]->run(argc - 1, argv + 1);
    fputs(commands[i]->help, stdout);
    return EXIT_DONE;
  }
  return complain("unknown command '%s'%s", suggestion.wrong, myr_suggestion_hint(&suggestion));
}

int main(int argc, char **argv) {
  int status = dispatch(argc, argv);
  if (fflush(stdout) != 0 || ferror(stdout))
    return complain("cannot write to standard output");
  return status;
}

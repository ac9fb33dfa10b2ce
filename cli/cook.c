#include "cli/cli.h"

#include <stdlib.h>

static int write_cooked(const myr_brain *brain, const char *path) {
  size_t size = myr_brain_cook(brain, NULL, 0);
  void *bytes = malloc(size);
  if (!bytes)
    return complain("out of memory for the cooked brain");
  myr_brain_cook(brain, bytes, size);
  bool written = write_output(path, bytes, size);
  free(bytes);
  return written ? EXIT_DONE : EXIT_BAD_INPUT;
}

static int cook(int argc, char **argv) {
  static const struct option options[] = {{"output", 1, NULL, 'o'}, {0}};
  const char *target = NULL;
  for (int option; (option = next_option(argc, argv, ":o:", options)) != NO_MORE_OPTIONS;
       target = optarg)
    if (option != 'o')
      return EXIT_BAD_INPUT;
  const char *source = only_argument(argc, argv, "a brain file");
  if (!source)
    return EXIT_BAD_INPUT;
  if (!target)
    return complain("'cook' needs -o FILE, the file to write");
  if (is_same_file(source, target))
    return complain("'%s' is given twice, and would be overwritten", target);

  myr_error error;
  myr_brain *brain;
  myr_program *program = NULL;
  bool is_valid = myr_brain_load_file(source, NULL, &brain, &error) == MYR_OK &&
                  myr_brain_check(brain, NULL, &program, &error) == MYR_OK;
  int status = is_valid ? write_cooked(brain, target) : report_error(&error);
  myr_program_destroy(program);
  myr_brain_destroy(brain);
  return status;
}

const command cook_command = {
    "cook", "Write the binary form of a brain, for a shipped game",
    "Usage: myriad cook BRAIN -o FILE\n\n"
    "Checks a brain and writes its binary form, which loads wherever the JSON does and behaves\n"
    "the same. It has a checksum, and no comments or line numbers.\n\n"
    "  -o, --output FILE  the file to write\n\n"
    "Example:\n"
    "  myriad cook guard.brain.json -o guard.brain\n",
    cook};

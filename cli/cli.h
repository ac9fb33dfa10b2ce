/* What the subcommands share: options, messages and files. */
#ifndef MYRIAD_CLI_H
#define MYRIAD_CLI_H

#include "myriad/recording.h"
#include "myriad/scene.h"
#include "report/report.h"
#include "scene/output.h"

#include <getopt.h>
#include <stdio.h>

enum { EXIT_DONE = 0, EXIT_CHECK_FAILED = 1, EXIT_BAD_INPUT = 2 };

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

typedef struct command {
  const char *name, *summary, *help;
  int (*run)(int argc, char **argv);
} command;

extern const command run_command, check_command, cook_command, path_command, think_command,
    play_command, replay_command, why_command, arena_command, bench_command, new_command,
    bake_command;

/* ---- options.c ---- */

/* Prints "myriad: message" and returns EXIT_BAD_INPUT. */
int complain(const char *format, ...) __attribute__((format(printf, 1, 2)));
int report_error(const myr_error *error);

enum { NO_MORE_OPTIONS = -1, BAD_OPTION = '?' };

/* getopt_long, with a message that names the nearest option. `letters` are the short forms. */
int next_option(int argc, char **argv, const char *letters, const struct option *options);

/* Checks that exactly one argument follows the options, and returns it or else NULL. */
const char *only_argument(int argc, char **argv, const char *what);

bool parse_whole(const char *option, const char *text, uint64_t low, uint64_t high,
                 uint64_t *value);
bool parse_amount(const char *option, const char *text, double low, double high, float *value);

/* ---- own_files.c ---- */

/* The path of a file or folder such as "samples/crowd", which lasts until the next call of either.
 * If it is missing they give NULL, the first after a message. */
const char *find_own_file(const char *name);
const char *find_own_module(const char *name);

/* ---- samples.c ---- */

extern const char *const sample_names[]; /* ended by NULL */

/* If not, it says "'NAME' is OTHERWISE", and suggests one. */
bool is_sample(const char *name, const char *otherwise);

/* A sample's scene file, from find_own_file, or else `name` itself. NULL, after a message, for a
 * sample that is mistyped or missing. */
const char *find_scene(const char *name);

/* ---- output.c ---- */

/* As myr_output_open and myr_output_close, and both say what went wrong. */
bool open_output(myr_output *out, const char *path);
bool close_output(myr_output *out, bool keep);
bool write_output(const char *path, const void *bytes, size_t size);
bool is_same_file(const char *a, const char *b);

/* Frees the buffer too. */
void print_buffer(FILE *file, myr_buffer *buffer);

/* Names come from users' files, and stay text wherever they are written. */
void print_csv_text(FILE *file, const char *text);
void print_plain_text(FILE *file, const char *text);

/* ---- progress.c ---- */

/* Shown on a terminal only, and only once the work has taken a while. */
typedef struct progress {
  const char *unit;
  uint64_t total;
  double started, shown;
  bool is_terminal;
} progress;

progress start_progress(const char *unit, uint64_t total);
void show_progress(progress *bar, uint64_t done);
void end_progress(const progress *bar);

#endif

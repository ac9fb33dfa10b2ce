#include "cli/cli.h"
#include "scene/files.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LARGEST_FILE = 64 << 20 };

typedef struct project {
  const char *name, *from; /* of the starter or the sample, and its folder */
  const char *folder;
  struct dirent **files;
  int file_count;
} project;

static bool ends_with(const char *text, const char *ending) {
  size_t length = strlen(text), ending_length = strlen(ending);
  return length >= ending_length && strcmp(text + length - ending_length, ending) == 0;
}

/* A sample's rules are built into the command, so a copy of their source would change nothing. */
static int is_to_copy(const struct dirent *file) {
  return file->d_name[0] != '.' && !ends_with(file->d_name, ".c") && !ends_with(file->d_name, ".h");
}

/* The folder's length is checked at the start, so this always fits. */
static const char *join(char path[PATH_MAX], const char *folder, const char *name) {
  snprintf(path, PATH_MAX, "%s%s%s", folder, ends_with(folder, "/") ? "" : "/", name);
  return path;
}

static bool has_room(const project *p) {
  char path[PATH_MAX];
  struct stat status;
  if (stat(p->folder, &status) == 0 && !S_ISDIR(status.st_mode))
    return !complain("'%s' is a file, and 'new' needs a folder", p->folder);
  for (int i = 0; i < p->file_count; i++)
    if (lstat(join(path, p->folder, p->files[i]->d_name), &status) == 0)
      return !complain("'%s' already exists, so nothing was written", path);
  return true;
}

static bool make_folders(const char *folder) {
  char path[PATH_MAX];
  join(path, folder, "");
  for (char *slash = strchr(path + 1, '/'); slash; slash = strchr(slash + 1, '/')) {
    *slash = '\0';
    if (access(path, F_OK) != 0 && mkdir(path, 0777) != 0)
      return !complain("cannot make the folder '%s': %s", path, strerror(errno));
    *slash = '/';
  }
  return true;
}

static bool write_new_file(const char *path, const void *bytes, size_t size) {
  FILE *file = fopen(path, "wbx");
  bool is_written = file && fwrite(bytes, 1, size, file) == size;
  if (file && fclose(file) == 0 && is_written)
    return true;
  complain("cannot write '%s': %s", path, strerror(errno));
  if (file)
    remove(path);
  return false;
}

static bool copy_file(const project *p, const char *name) {
  char path[PATH_MAX];
  myr_arena arena = myr_arena_make(NULL);
  myr_error error;
  void *bytes;
  size_t size;
  bool is_copied = myr_read_file(&arena, join(path, p->from, name), LARGEST_FILE, &bytes, &size,
                                 &error) == MYR_OK
                       ? write_new_file(join(path, p->folder, name), bytes, size)
                       : !report_error(&error);
  myr_arena_free(&arena);
  return is_copied;
}

/* All or none, so that the same command can be tried again. */
static bool copy_files(const project *p) {
  char path[PATH_MAX];
  int copied = 0;
  while (copied < p->file_count && copy_file(p, p->files[copied]->d_name))
    copied++;
  for (int i = 0; copied < p->file_count && i < copied; i++)
    remove(join(path, p->folder, p->files[i]->d_name));
  return copied == p->file_count;
}

/* Quoted if it needs that to be pasted into a shell. */
static void print_argument(const char *path) {
  bool is_plain = true;
  for (const char *at = path; *at; at++)
    is_plain &=
        strchr("abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789/._-+", *at) != NULL;
  printf("%s%s", is_plain ? "" : "'", *path == '-' ? "./" : "");
  for (; *path; path++)
    *path == '\'' ? fputs("'\\''", stdout) : putchar(*path);
  fputs(is_plain ? "" : "'", stdout);
}

static void print_next_steps(const project *p) {
  static const char *const steps[][2] = {
      {"play", ""}, {"check", ""}, {"run", " --picture run.png"}};
  char path[PATH_MAX], scene[64];
  puts("Written:");
  for (int i = 0; i < p->file_count; i++) {
    fputs("  ", stdout);
    print_plain_text(stdout, join(path, p->folder, p->files[i]->d_name));
    putchar('\n');
  }
  puts("\nNext, play it, and edit a brain while it plays:");
  snprintf(scene, sizeof scene, "%s.scene.json", p->name);
  for (size_t i = 0; i < COUNT_OF(steps); i++) {
    printf("  myriad %s ", steps[i][0]);
    print_argument(join(path, p->folder, scene));
    puts(steps[i][1]);
  }
}

static int write_project(project *p) {
  p->file_count = scandir(p->from, &p->files, is_to_copy, alphasort);
  if (p->file_count < 0)
    return complain("cannot read the folder '%s': %s", p->from, strerror(errno));
  bool is_written = has_room(p) && make_folders(p->folder) && copy_files(p);
  if (is_written)
    print_next_steps(p);
  for (int i = 0; i < p->file_count; i++)
    free(p->files[i]);
  free((void *)p->files);
  return is_written ? EXIT_DONE : EXIT_BAD_INPUT;
}

static int start_project(int argc, char **argv) {
  enum { FROM = 256 };
  static const struct option options[] = {{"from", 1, NULL, FROM}, {0}};
  const char *sample = NULL;
  for (int option; (option = next_option(argc, argv, ":", options)) != NO_MORE_OPTIONS;
       sample = optarg)
    if (option != FROM || !is_sample(optarg, "not a sample"))
      return EXIT_BAD_INPUT;
  project p = {.name = sample ? sample : "meadow",
               .folder = only_argument(argc, argv, "a folder to write in")};
  if (!p.folder)
    return EXIT_BAD_INPUT;
  if (!*p.folder || strlen(p.folder) + NAME_MAX + 2 > PATH_MAX)
    return complain("the folder's name is %s", *p.folder ? "too long" : "empty");
  char source[64] = "starter";
  if (sample)
    snprintf(source, sizeof source, "samples/%s", sample);
  p.from = find_own_file(source);
  return p.from ? write_project(&p) : EXIT_BAD_INPUT;
}

const command new_command = {
    "new", "Start a scene and a brain of your own",
    "Usage: myriad new DIR [--from SAMPLE]\n\n"
    "Writes a small scene, its brains and its map into a folder, which it makes if needed. Their\n"
    "comments say what to try. If any of the files is already there, it writes nothing.\n\n"
    "  --from SAMPLE  copy a sample instead: crowd, horde, arena, siege, battle, market, birds,\n"
    "                 heist or keep\n\n"
    "Examples:\n"
    "  myriad new meadow && myriad play meadow/meadow.scene.json\n"
    "  myriad new duel --from arena\n",
    start_project};

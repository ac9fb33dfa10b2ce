#include "cli/cli.h"

#include <inttypes.h>
#include <unistd.h>

progress start_progress(const char *unit, uint64_t total) {
  return (progress){unit, total, myr_wall_seconds(), 0, isatty(STDERR_FILENO)};
}

void show_progress(progress *bar, uint64_t done) {
  double elapsed = bar->is_terminal ? myr_wall_seconds() - bar->started : 0;
  if (elapsed < 0.5 || elapsed - bar->shown < 0.2 || !done)
    return;
  bar->shown = elapsed;
  double share = (double)done / (double)bar->total;
  fprintf(stderr, "\r%" PRIu64 " of %" PRIu64 " %s (%.0f%%), about %.0f s left\033[K", done,
          bar->total, bar->unit, share * 100, elapsed / share - elapsed);
}

void end_progress(const progress *bar) {
  if (bar->shown > 0)
    fputs("\r\033[K", stderr);
}

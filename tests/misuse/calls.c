#include "misuse.h"

enum { PLACES = 4093, DEEPEST = 16 };

/* By the address of the name, which is quick. One function may so have several places. */
static call_count counts[PLACES];
static myr_error errors[DEEPEST];
static uint32_t open_errors;
static const char *latest_call = "";

static call_count *count_of(const char *function) {
  size_t place = (uintptr_t)function % PLACES;
  while (counts[place].function && counts[place].function != function)
    place = (place + 1) % PLACES;
  counts[place].function = latest_call = function;
  return &counts[place];
}

call_count count_calls(const char *function) {
  call_count total = {function};
  for (const call_count *c = counts; c < counts + PLACES; c++)
    if (c->function && (!function || strcmp(c->function, function) == 0)) {
      total.calls += c->calls;
      total.successes += c->successes;
      total.failures += c->failures;
    }
  return total;
}

void report_fault(const char *what, const char *file, int line) {
  print_error("seed %llu, after %s: not true: %s\n", current_seed(), latest_call, what);
  open_errors = 0;
  _fail(file, line);
}

bool is_failure(myr_status status) {
  return status < MYR_OK || status == MYR_FULL;
}

void note_call(const char *function) {
  count_of(function)->calls++;
}

myr_status note_status(const char *function, myr_status status) {
  call_count *count = count_of(function);
  count->calls++;
  ++*(is_failure(status) ? &count->failures : &count->successes);
  EXPECT(status >= MYR_SYSTEM_ERROR && status <= MYR_DIVERGED);
  return status;
}

myr_error *open_error(void) {
  EXPECT(open_errors < DEEPEST);
  myr_error *error = &errors[open_errors++];
  error->status = MYR_OK;
  error->message[0] = 0;
  return error;
}

myr_status close_error(const char *function, myr_status status) {
  const myr_error *error = &errors[--open_errors];
  note_status(function, status);
  if (is_failure(status))
    EXPECT(error->status == status && *error->message);
  else if (status == MYR_OK)
    EXPECT(error->status == MYR_OK);
  return status;
}

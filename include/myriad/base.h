/* What every module shares: statuses, errors, memory, ids, time, SIMD and jobs. These rules hold
 * in every header, unless a call says otherwise.
 *
 * Units. Metres, seconds and radians. Y is up, and walkers move on the XZ plane.
 *
 * Names. A call is myr_OBJECT_VERB. What _create, _open, _load or _bind makes is yours until its
 * _destroy or _close, which accept NULL. Every other pointer that a call returns is borrowed, and
 * lasts as long as its object.
 *
 * Ownership. What a call is given is copied or used during the call. A `context`, a callback, an
 * allocator and a job runner are kept, and must work for as long as the object lasts.
 *
 * Errors. A call that can fail returns a myr_status. The cause goes to its `myr_error *`, or if it
 * has none and takes a world, to myr_world_error. Values and ids are checked, in release builds
 * too. Pointers are not: an object, an array or a place for a result must be real. A call that
 * fails to make something sets its result to NULL.
 *
 * Threads. There is no global state. An object may be used by one thread at a time, but calls that
 * take it as const may overlap.
 *
 * Later releases. A struct that starts with `size` may grow at its end. Fill it with its _init
 * function, passing `sizeof` the struct, and then change what you need; zero is an ordinary value
 * in every field. If you copy one that the library lends, set the copy's `size` to its sizeof.
 * These, which only the library makes, may grow as well:
 *   myr_stats, myr_members, myr_task_batch, myr_heard, myr_fact_info, myr_parameter_info,
 *   myr_state_info, myr_transition_info, myr_node_info.
 * Every other struct is fixed. An enum is an int, and may gain values. */
#ifndef MYRIAD_BASE_H
#define MYRIAD_BASE_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* With Myriad as Windows DLLs, define MYR_SHARED. The CMake targets do that for you. To keep the
 * amalgamation out of a plugin's exports, compile it with -DMYR_API= -fvisibility=hidden. */
#ifndef MYR_API
#if defined(_WIN32) && defined(MYR_SHARED) && defined(MYR_BUILDING)
#define MYR_API __declspec(dllexport)
#elif defined(_WIN32) && defined(MYR_SHARED)
#define MYR_API __declspec(dllimport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define MYR_API __attribute__((visibility("default")))
#else
#define MYR_API
#endif
#endif

/* The version of these headers. */
#define MYR_VERSION_MAJOR 1
#define MYR_VERSION_MINOR 0
#define MYR_VERSION_PATCH 0

#ifdef __cplusplus
extern "C" {
#endif

/* An index that refers to nothing. */
#define MYR_NONE 0xffffffffu
/* A budget with no cap. */
#define MYR_UNLIMITED 0xffffffffu

/* The version of the library that is linked, as "MAJOR.MINOR.PATCH". */
MYR_API const char *myr_version(void);

/* Positive statuses are ordinary results. Negative ones are errors, which change nothing. */
typedef enum myr_status {
  MYR_OK = 0,
  MYR_PENDING = 1,        /* not finished yet: ask again */
  MYR_PARTIAL = 2,        /* the start of an answer that did not fit */
  MYR_UNREACHABLE = 3,    /* no route exists */
  MYR_FULL = 4,           /* a fixed capacity is used up, and nothing was added */
  MYR_ENDED = 5,          /* a recording has no more ticks */
  MYR_DIVERGED = 6,       /* a replay has left what was recorded */
  MYR_GAME_FAILED = 7,    /* the step was run, and the game's code called myr_world_fail */
  MYR_INVALID = -1,       /* a bad argument or bad input */
  MYR_STALE = -2,         /* an id whose owner is gone, or that belongs to another world */
  MYR_OUT_OF_MEMORY = -3, /* the allocator returned NULL */
  MYR_BUSY = -4,          /* not allowed at this point of a tick */
  /* The file that the call was given could not be read or written, or a port or a thread opened. A
   * missing file that another one names is MYR_INVALID. */
  MYR_SYSTEM_ERROR = -5,
  MYR_TOO_NEW = -6 /* the input is in the format of a later release */
} myr_status;

/* "stale id", "out of memory" and so on. Never NULL. */
MYR_API const char *myr_status_name(myr_status status);

/* Why a call failed. Every `myr_error *` argument may be NULL, and is written only on failure.
 * For a file the message reads "FILE:LINE:COLUMN: cause" and then shows the line. */
typedef struct myr_error {
  myr_status status;
  uint32_t line, column; /* from 1; 0 where the input has no lines */
  char message[2048];
} myr_error;

/* Where an object gets its memory. With both functions NULL, the C library supplies it.
 * `alignment` is a power of two, at most 64. */
typedef struct myr_allocator {
  void *(*allocate)(void *context, size_t size, size_t alignment);
  void (*release)(void *context, void *memory, size_t size);
  void *context;
} myr_allocator;

typedef struct myr_vec3 {
  float x, y, z;
} myr_vec3;

/* A rectangle on the ground, with x0 <= x1 and z0 <= z1. */
typedef struct myr_area {
  float x0, z0, x1, z1;
} myr_area;

/* One lifetime of an actor or a member. All zeros means nobody. */
typedef struct myr_subject {
  uint32_t world, population, slot, generation;
} myr_subject;

MYR_API bool myr_subject_equal(myr_subject a, myr_subject b);

/* Time in units of 1/57,600 s, which the usual tick rates divide. It wraps round after 20.7
 * hours. That is harmless: minds count the laps, and all else uses only short differences. */
typedef uint32_t myr_time;

enum { MYR_TIME_UNITS_PER_SECOND = 57600 };

/* Rounds to the nearest unit. Negative and NaN give 0; the most is just under 10.4 hours. */
MYR_API myr_time myr_time_from_seconds(double seconds);
MYR_API float myr_time_to_seconds(myr_time time);

/* Every instruction set gives the same bits. AUTO takes the widest that this CPU has. */
typedef enum myr_simd {
  MYR_SIMD_AUTO,
  MYR_SIMD_SCALAR,
  MYR_SIMD_SSE2,
  MYR_SIMD_AVX2,
  MYR_SIMD_NEON,
  MYR_SIMD_WASM
} myr_simd;

/* Whether this build and this CPU can run `simd`. */
MYR_API bool myr_simd_available(myr_simd simd);
/* "auto", "scalar", "sse2", "avx2", "neon" or "wasm"; NULL for any other value. */
MYR_API const char *myr_simd_name(myr_simd simd);

typedef void myr_job_fn(void *data, uint32_t index);

/* The host's job system. `run` calls `job(data, i)` once for each i below `count`, on any threads
 * and in any order, and returns when all are done. With `run` NULL, work stays on the caller. */
typedef struct myr_jobs {
  void (*run)(void *context, myr_job_fn *job, void *data, uint32_t count);
  void *context;
} myr_jobs;

/* A thread pool for hosts that have no job system. It serves one caller at a time. */
typedef struct myr_pool myr_pool;

/* `threads` counts the calling thread, and is from 1 to 256. `allocator` may be NULL. */
MYR_API myr_status myr_pool_create(uint32_t threads, const myr_allocator *allocator,
                                   myr_pool **pool, myr_error *error);
MYR_API void myr_pool_destroy(myr_pool *pool);
/* Valid until the pool is destroyed. */
MYR_API myr_jobs myr_pool_jobs(myr_pool *pool);

#ifdef __cplusplus
}
#endif
#endif

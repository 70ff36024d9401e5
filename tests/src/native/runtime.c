/* The two calls of the OpenMP runtime, in a form that ThreadSanitizer can see through. Link it with
   `--wrap=__tsan_atomic64_fetch_add`.

   The threads take turns at drawing chunks of one iteration, so neighbours always run on different
   threads. Turns pass through relaxed atomics, which order nothing for the sanitizer. */
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>

enum { THREADS = 3 };

static void (*work)(void *);
static void *record;
static atomic_int turn, finished[THREADS];
static _Thread_local int own = -1;

static void pass_turn(void) {
  for (int step = 1; step <= THREADS; step++) {
    int next = (own + step) % THREADS;
    if (!atomic_load_explicit(finished + next, memory_order_relaxed))
      return atomic_store_explicit(&turn, next, memory_order_relaxed);
  }
}

static void await_turn(void) {
  while (atomic_load_explicit(&turn, memory_order_relaxed) != own) sched_yield();
}

long __real___tsan_atomic64_fetch_add(volatile long *counter, long size, int order);

long __wrap___tsan_atomic64_fetch_add(volatile long *counter, long size, int order) {
  if (own >= 0) pass_turn(), await_turn();
  return __real___tsan_atomic64_fetch_add(counter, size, order);
}

static void *run(void *number) {
  own = (long)number;
  await_turn();
  work(record);
  atomic_store_explicit(finished + own, 1, memory_order_relaxed);
  pass_turn();
  own = -1;
  return 0;
}

void GOMP_parallel(void (*function)(void *), void *data, unsigned count, unsigned flags) {
  pthread_t threads[THREADS];
  work = function, record = data, turn = 0;
  for (long at = 0; at < THREADS; at++) finished[at] = 0;
  for (long at = 1; at < THREADS; at++) pthread_create(threads + at, 0, run, (void *)at);
  run(0);
  for (long at = 1; at < THREADS; at++) pthread_join(threads[at], 0);
}

int omp_get_num_threads(void) { return 1 << 20; }

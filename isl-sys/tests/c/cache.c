/* tuned/cache.c: blocks keep their contents, whichever thread and allocator they pass through. */
#include <pthread.h>

#include "check.h"

#define THREADS 4
#define SLOTS 500

struct work {
	unsigned seed;
	struct { unsigned char *bytes; size_t size; unsigned char mark; } slot[SLOTS];
};

static int holds(const unsigned char *bytes, size_t size, unsigned char mark)
{
	for (size_t i = 0; i < size; ++i)
		if (bytes[i] != mark)
			return 0;
	return 1;
}

/* In parentheses, "malloc" and "free" are the system's. */
static void *churn(void *argument)
{
	struct work *work = argument;

	for (int round = 0; round < 10000; ++round) {
		__typeof__(work->slot[0]) *slot = &work->slot[rand_r(&work->seed) % SLOTS];
		size_t size = 1 + rand_r(&work->seed) % (round % 2 ? 60 : 2200);

		CHECK(holds(slot->bytes, slot->size, slot->mark));
		switch (rand_r(&work->seed) % 4) {
		case 0:
			free(slot->bytes);
			slot->bytes = (malloc)(size);
			break;
		case 1:
			(free)(slot->bytes);
			slot->bytes = malloc(size);
			break;
		case 2:
			free(slot->bytes);
			slot->bytes = calloc(size, 1);
			CHECK(holds(slot->bytes, size, 0));
			break;
		default:
			slot->bytes = realloc(slot->bytes, size);
			CHECK(holds(slot->bytes, size < slot->size ? size : slot->size, slot->mark));
		}
		slot->size = size;
		slot->mark = round;
		memset(slot->bytes, slot->mark, size);
	}
	return NULL;
}

int main(void)
{
	static struct work work[THREADS];
	volatile size_t half = SIZE_MAX / 2 + 1;
	pthread_t thread[THREADS];

	CHECK(calloc(half, 2) == NULL);
	CHECK(malloc(2 * half - 1) == NULL);

	/* Each generation of threads inherits the blocks of one that has ended. */
	for (int generation = 0; generation < 3; ++generation) {
		for (int i = 0; i < THREADS; ++i) {
			work[i].seed = THREADS * generation + i;
			CHECK(pthread_create(&thread[i], NULL, churn, &work[i]) == 0);
		}
		for (int i = 0; i < THREADS; ++i)
			CHECK(pthread_join(thread[i], NULL) == 0);
	}
	for (int i = 0; i < THREADS; ++i)
		for (int k = 0; k < SLOTS; ++k)
			free(work[i].slot[k].bytes);
	return 0;
}

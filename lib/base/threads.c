#include "base/threads.h"

#include <pthread.h>

#include "base/memory.h"

/* Defaults range from too little for a deep profile (musl) to a strain on `ulimit -v`. */
enum { STACK_SIZE = 2 << 20 };

struct job {
	void (*work)(void *context);
	void *context;
};

static void *run_job(void *argument)
{
	const struct job *job = argument;

	job->work(job->context);
	return NULL;
}

void run_on_threads(size_t count, void (*work)(void *context), void *context)
{
	struct job job = { work, context };
	pthread_t *threads = allocate(count, sizeof(pthread_t));
	pthread_attr_t attributes;
	size_t started = 0;

	pthread_attr_init(&attributes);
	pthread_attr_setstacksize(&attributes, STACK_SIZE);
	while (started + 1 < count &&
	       pthread_create(&threads[started], &attributes, run_job, &job) == 0)
		started++;
	pthread_attr_destroy(&attributes);
	work(context);
	while (started)
		pthread_join(threads[--started], NULL);
	free((void *)threads);
}

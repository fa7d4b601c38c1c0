#include "base/threads.h"

#include <pthread.h>
#include <stdatomic.h>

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

struct tasks {
	void (*task)(size_t i, void *context);
	void *context;
	size_t count;
	atomic_size_t next;
};

static void do_tasks(void *context)
{
	struct tasks *tasks = context;

	for (size_t i; (i = tasks->next++) < tasks->count;)
		tasks->task(i, tasks->context);
}

void share_out(size_t count, unsigned threads, void (*task)(size_t i, void *context), void *context)
{
	struct tasks tasks = { task, context, count, 0 };

	run_on_threads(threads < count ? threads : count, do_tasks, &tasks);
}

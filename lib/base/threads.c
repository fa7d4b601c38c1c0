#include "base/threads.h"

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

size_t range_count(size_t items, unsigned threads)
{
	enum { FEWEST_ITEMS = 4096, RANGES_PER_THREAD = 4 };
	size_t most = threads > 1 ? (size_t)threads * RANGES_PER_THREAD : 1;

	return items / FEWEST_ITEMS < most ? items / FEWEST_ITEMS + 1 : most;
}

struct ranges {
	void (*task)(struct item_range range, void *context);
	void *context;
	size_t items, count;
};

static void do_range(size_t i, void *context)
{
	const struct ranges *ranges = context;
	size_t size = ranges->items / ranges->count;
	size_t end = i + 1 < ranges->count ? (i + 1) * size : ranges->items;

	ranges->task((struct item_range){ i, i * size, end }, ranges->context);
}

void share_ranges(size_t items, unsigned threads,
		  void (*task)(struct item_range range, void *context), void *context)
{
	struct ranges ranges = { task, context, items, range_count(items, threads) };

	if (ranges.count == 1)
		do_range(0, &ranges);
	else
		share_out(ranges.count, threads, do_range, &ranges);
}

void lock_eagerly(pthread_mutex_t *lock)
{
	enum { TRIES = 4096 };

	for (int i = 0; i < TRIES; i++)
		if (pthread_mutex_trylock(lock) == 0)
			return;
	pthread_mutex_lock(lock);
}

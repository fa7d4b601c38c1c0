/* Running one function on several threads. */
#ifndef BASE_THREADS_H
#define BASE_THREADS_H

#include <pthread.h>
#include <stddef.h>

/*
 * Call work(context) on up to `count` threads, the caller's among them, and wait for all.
 * Threads may fail to start, so the calls must share out the work among themselves.
 */
void run_on_threads(size_t count, void (*work)(void *context), void *context);

/* Call task(i, context) for each i below `count`, on up to `threads` threads. */
void share_out(size_t count, unsigned threads, void (*task)(size_t i, void *context),
	       void *context);

/* One of the consecutive ranges into which share_ranges divides its items. */
struct item_range {
	size_t number, first, end;
};

/* Call task(range, context) for each of range_count(items, threads) ranges: at least one. */
void share_ranges(size_t items, unsigned threads,
		  void (*task)(struct item_range range, void *context), void *context);
size_t range_count(size_t items, unsigned threads);

/* For a lock that is held for microseconds: going to sleep and waking would take longer. */
void lock_eagerly(pthread_mutex_t *lock);

/* Starting a thread takes longer than a job of few items. */
static inline unsigned threads_for(size_t items, unsigned threads)
{
	return items > 1000 ? threads : 1;
}

#endif

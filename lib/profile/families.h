/* The table of families, and the inside of a profile. Only lib/profile may include this. */
#ifndef PROFILE_FAMILIES_H
#define PROFILE_FAMILIES_H

#include <pthread.h>

#include "profile/accesses.h"
#include "profile/counters.h"
#include "profile/counters_walk.h"
#include "profile/heap.h"
#include "profile/kinds.h"
#include "profile/runs.h"
#include "profile/samples.h"

/*
 * One row for each family, in the order in which the lines of a name are printed: its constant,
 * the struct that stores it (zeroed when empty), and the prefix of these functions of the store:
 *
 *   _add     takes a record, whose weight has been applied
 *   _finish  puts everything in order, and returns whether a sum overflowed
 *   _have    says if the finished store has records under a name, or for NO_NAME without one
 *   _walk    gives those records, of which there is at least one, to a sink
 *   _free    leaves the store zeroed
 */
#define EACH_FAMILY(X)                                                                             \
	X(FAMILY_COUNTERS, counter_store, counters)                                                \
	X(FAMILY_SAMPLES, sample_store, samples)                                                   \
	X(FAMILY_RUNS, run_store, runs)                                                            \
	X(FAMILY_HEAP, heap_store, heap)                                                           \
	X(FAMILY_ACCESSES, access_store, accesses)

/*
 * `whole` guards all but the counts of functions. Those that come by name take `counts` for writing
 * as well. Those for slots take only that, for reading, with the stripe of their function, so that
 * runs are added side by side.
 */
struct profile_locks {
	pthread_mutex_t whole;
	pthread_rwlock_t counts;
	pthread_mutex_t stripes[64];
};

struct profile {
	bool sums_heap;
	const struct name_table *program_names;
	bool keeps_spellings, joined_spellings, is_finished;

	struct profile_locks *locks; /* guard the rest while adders are open */
	unsigned open_adders;
	unsigned families; /* a bit for each that has been added */
	bool overflowed, warned_of_overflow;
	struct kinds kinds;
	struct name_table names;
#define MEMBER(family, type, name) struct type name;
	EACH_FAMILY(MEMBER)
#undef MEMBER
};

#endif

/*
 * The profile: records added up, in any order and from any number of threads. Add, then
 * finish once, then read.
 */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include <pthread.h>

#include "base/input.h"
#include "profile/accesses.h"
#include "profile/counters.h"
#include "profile/heap.h"
#include "profile/kinds.h"
#include "profile/runs.h"
#include "profile/samples.h"

struct profile {
	pthread_mutex_t lock; /* guards the rest while records are being added */
	struct name_table names;
	struct counter_store counters;
	struct run_store runs;
	struct heap_store heap;
	struct access_store accesses;
	struct sample_store samples;
	struct kinds kinds;
	bool sums_heap; /* set by the owner: contexts with equal stacks become one */
};

void profile_init(struct profile *profile);

/* Forget the records, but not their kinds, and take new ones. */
void profile_reset(struct profile *profile);
void profile_free(struct profile *profile);

/* The caller holds the lock, if other threads are adding. */
void profile_add(struct profile *profile, const struct record *record,
		 const struct input_pos *place);

/* A sink that adds one input. It takes the lock when it first needs it, and keeps it. */
struct profile_adder {
	struct sink sink;
	struct profile *profile;
	const struct input *in; /* null for records that come from no file */
	size_t input;
	bool locked;
};

struct profile_adder profile_adder(struct profile *profile, const struct input *in, size_t input);

/* Take the lock now, in order to use the stores directly. Returns the place being read. */
struct input_pos adder_lock(struct profile_adder *adder);
void adder_unlock(struct profile_adder *adder);

/* Add the functions of an unfinished profile, but not their kinds. This takes the lock. */
void profile_add_counters(struct profile *profile, const struct profile *part);

/* Put everything in order. Fails if kinds were added that do not mix. */
int profile_finish(struct profile *profile, struct report *report);

/* A finished profile can be looked at through these. */
static inline const struct name_table *profile_names(const struct profile *profile)
{
	return &profile->names;
}

static inline const struct counter_store *profile_counters(const struct profile *profile)
{
	return &profile->counters;
}

static inline const struct run_store *profile_runs(const struct profile *profile)
{
	return &profile->runs;
}

static inline const struct heap_store *profile_heap(const struct profile *profile)
{
	return &profile->heap;
}

static inline const struct access_store *profile_accesses(const struct profile *profile)
{
	return &profile->accesses;
}

static inline const struct sample_store *profile_samples(const struct profile *profile)
{
	return &profile->samples;
}

static inline const struct kinds *profile_kinds(const struct profile *profile)
{
	return &profile->kinds;
}

static inline bool profile_has_samples(const struct profile *profile)
{
	return profile->samples.functions.count || profile->samples.symbols.keys.count;
}

static inline bool profile_has_heap(const struct profile *profile)
{
	return profile->heap.sites.count || profile->accesses.records.count;
}

/* Give every record of a finished profile to `sink`, in the order of sorted lines. */
int profile_walk(const struct profile *profile, unsigned threads, struct sink *sink,
		 struct report *report);

#endif

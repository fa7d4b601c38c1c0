/*
 * The sum: records added up, in any order and from any number of threads. Add through
 * profile/adder.h, finish once, then read. Nothing that is read can be changed.
 */
#ifndef PROFILE_PROFILE_H
#define PROFILE_PROFILE_H

#include "profile/accesses.h"
#include "profile/counter_store.h"
#include "profile/heap.h"
#include "profile/kinds.h"
#include "profile/runs.h"
#include "profile/samples.h"

struct profile;

/*
 * With `sums_heap`, heap contexts that have equal stacks become one. Finishing gives a hash its
 * text from `program_names`, which is borrowed and may be null.
 */
struct profile *profile_new(bool sums_heap, const struct name_table *program_names);
void profile_free(struct profile *profile);

/* Finishing may use this many threads. */
void profile_use_threads(struct profile *profile, unsigned threads);

/* Finishing will leave "file:f" as it is, for an old compiler. */
void profile_keep_spellings(struct profile *profile);

/* Before finishing: front-end byte coverage may be added to counts. The sum suits only coverage. */
void profile_mix_bytes(struct profile *profile);

/* Move the content of `other` into `profile`, and free what that had. */
void profile_replace(struct profile *profile, struct profile *other);

/* Forget the records, but not their kinds, and take new ones. */
void profile_reset(struct profile *profile);

/*
 * Start again with the functions of a finished profile, their counts at zero and their slots still
 * valid; no other may be added. Returns false, and does nothing, if finishing has moved functions to other names.
 */
bool profile_clear(struct profile *profile);

/* Put everything in order, and warn if a count overflowed. Fails if kinds do not mix. */
int profile_finish(struct profile *profile, struct report *report);

/* Say what it costs that the inputs of a finished profile came from several releases. */
void profile_warn_of_versions(struct profile *profile, struct report *report);

/* Note the heap stacks of a finished profile that were cold in only some of its inputs. */
void profile_note_partly_cold(const struct profile *profile, struct report *report);

/* Has a record of this family been added? */
bool profile_has(const struct profile *profile, enum family family);

static inline bool profile_has_samples(const struct profile *profile)
{
	return profile_has(profile, FAMILY_SAMPLES);
}

static inline bool profile_has_heap(const struct profile *profile)
{
	return profile_has(profile, FAMILY_HEAP) || profile_has(profile, FAMILY_ACCESSES);
}

/* Give every record of a finished profile to `sink`, in the order of sorted lines. */
int profile_walk(const struct profile *profile, unsigned threads, struct sink *sink,
		 struct report *report);

/* The parts, for those who need them in another order. The stores must be finished. */
const struct kinds *profile_kinds(const struct profile *profile);
const struct name_table *profile_names(const struct profile *profile);
const struct counter_store *profile_counters(const struct profile *profile);
const struct sample_store *profile_samples(const struct profile *profile);
const struct run_store *profile_runs(const struct profile *profile);
const struct heap_store *profile_heap(const struct profile *profile);
const struct access_store *profile_accesses(const struct profile *profile);

#endif

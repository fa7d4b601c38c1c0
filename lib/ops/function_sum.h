/* The sum of a function, by which every tool ranks, selects, compares and normalises. */
#ifndef OPS_FUNCTION_SUM_H
#define OPS_FUNCTION_SUM_H

#include "profile/profile.h"

/* Counts that have their own unit, or come from their own run. A set of parts has a bit for each. */
enum part { PART_COUNTERS, PART_CS_COUNTERS, PART_SAMPLES, PART_HEAP, PARTS };

struct part_kind {
	enum part part;
	const char *noun;
};

/* The part of a set that is compared and named first. For the empty set, counters. */
const struct part_kind *first_part(unsigned parts);

/* The part of a func, sample, line or alloc record; PARTS for any other. */
enum part part_of(const struct record *record);
bool profile_has_part(const struct profile *profile, enum part part);

/* Are the locations of its samples pseudo-probes, and not lines? */
bool profile_has_probes(const struct profile *profile);

/* For --cs: fails unless the profile, which the message calls `what`, has such counters. */
int require_cs_counters(const struct profile *profile, const char *what, struct report *report);

/* All parts, but context-sensitive counters only without plain ones: both count the same work. */
unsigned summed_parts(const struct profile *profile);

/*
 * What a record adds to its function's sum over a set of parts: its counters, its allocations, or
 * the total of a sample that is not inlined. Returns the number of terms, which the record owns.
 */
size_t sum_terms(const struct record *record, unsigned parts, const uint64_t **terms);

#endif

/* Counts that fell below zero, as unsynchronised threads and careless subtraction leave them. */
#ifndef MODEL_WRAPPED_H
#define MODEL_WRAPPED_H

#include "model/record.h"

/* The first count within 2^56 of 2^64 that is neither a saturated sum nor a mark, or 0. */
static inline uint64_t first_wrapped(const uint64_t *counts, size_t length)
{
	for (size_t i = 0; i < length; i++)
		if (counts[i] >> 56 == 0xff && counts[i] < COUNTER_MAX)
			return counts[i];
	return 0;
}

/* The same among all the counts of a record. */
uint64_t first_wrapped_in(const struct record *record);

/* Reports it as a flaw of the file. */
void warn_of_wrapped(struct report *report, const char *file, const struct name *function,
		     uint64_t count);

#endif

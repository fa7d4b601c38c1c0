/*
 * The step after parsing, which makes the counters of all releases and formats alike: static
 * functions are spelled "file;f", a pseudo count becomes a trait, and unknown targets get ranks.
 * A sink that wants counters `as_stored` gets them without it.
 */
#ifndef FORMAT_INSTR_NORMALIZE_H
#define FORMAT_INSTR_NORMALIZE_H

#include "model/counter_batch.h"

/* This changes the batch's arrays, and empties it. With `old_spelling`, the file has "file:f". */
int put_stored_counters(struct sink *sink, struct counter_batch *batch, bool old_spelling,
			struct report *report);

/* Likewise for a temporal trace, whose array of names it changes. */
int put_stored_trace(struct sink *sink, uint64_t weight, struct name *functions, size_t count,
		     bool old_spelling, struct report *report);

#endif

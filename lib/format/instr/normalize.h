/*
 * The step after parsing, which makes the counters of all releases and formats alike: static
 * functions are spelled "file;f", a pseudo count becomes a trait, and unknown targets get ranks.
 * A sink that wants counters `as_stored` gets them without it.
 */
#ifndef FORMAT_INSTR_NORMALIZE_H
#define FORMAT_INSTR_NORMALIZE_H

#include "base/input.h"
#include "model/counter_batch.h"

/* The name as lines spell it; a changed text is in `scratch`. */
struct name normal_name(struct name name, enum spelling spelling, struct arena *scratch);

/* This changes the batch's arrays, and empties it. It warns of counts that have wrapped. */
int put_stored_counters(struct sink *sink, struct counter_batch *batch, enum spelling spelling,
			const struct input *in);

/* Likewise for a temporal trace, whose array of names it changes. */
int put_stored_trace(struct sink *sink, uint64_t weight, struct name *functions, size_t count,
		     enum spelling spelling, struct report *report);

/* Give each name of a table to `sink` as a vtname. */
int put_stored_vtable_names(struct sink *sink, const struct name_table *names,
			    enum spelling spelling, struct report *report);

#endif

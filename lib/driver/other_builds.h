/* What is done about inputs that have build ids, none of which is a given program's. */
#ifndef DRIVER_OTHER_BUILDS_H
#define DRIVER_OTHER_BUILDS_H

#include "driver/inputs.h"
#include "format/build_match.h"

/* Start *match for one of the inputs and return it, or null if ids are of no concern. */
struct build_match *start_build_match(struct build_match *match, const struct inputs *inputs);

/* The inputs that were taken in spite of their ids. Zeroed, it has none. */
struct build_tally {
	struct tallied {
		size_t count, first; /* the latter is a position among the inputs */
	} other, mixed;
};

/* Count an input that has been read. Threads may do this at once. */
void build_tally_add(struct build_tally *tally, size_t input, const struct build_match *match);
void build_tally_note(const struct build_tally *tally, const struct inputs *inputs,
		      struct report *report);

void note_programs_without_id(const struct programs *programs, struct report *report);

/* Say why the input called `name` is of another build. */
void put_other_build(struct buffer *out, const char *name, const struct build_match *match);

#endif

/* Raw profiles without function records, which stayed in the program that wrote them. */
#ifndef FORMAT_INSTR_CORRELATE_H
#define FORMAT_INSTR_CORRELATE_H

#include "format/instr/raw_part.h"
#include "object/programs.h"

/* The records of one program. They are read once, never change, and last as long as it does. */
struct correlation {
	const char *program; /* its path */
	const char *failure; /* why they could not be read, or null */
	size_t count;
	const struct raw_function *functions;
	const struct bytes *names;

	unsigned version; /* of the raw files that it serves, or 0 for any */
	size_t in_file;   /* how many other records those files have themselves */
	const struct correlation *next;
};

/*
 * Give `part` the function records of its program, in place of its own and without them.
 * If no program matches, the failure is of kind `unmatched`. Threads may share `programs`.
 */
int correlate(struct raw_part *part, struct programs *programs, enum failure unmatched,
	      const struct input *in);

#endif

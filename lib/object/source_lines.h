/*
 * Where functions start in the source, from the debug information of programs. Sample and heap
 * profiles count their lines from there. Not for threads. A zeroed struct knows no function.
 */
#ifndef OBJECT_SOURCE_LINES_H
#define OBJECT_SOURCE_LINES_H

#include "base/keyset.h"
#include "model/name.h"
#include "object/programs.h"

#define PROBES_ARE_NO_LINES "the locations in this profile are pseudo probes, not source lines"

struct source_line {
	struct bytes file; /* with the compilation directory; lasts until source_lines_free */
	uint32_t line;
};

struct source_lines {
	struct keyset names;
	ARRAY(struct function_start) starts; /* by the number of the name */
	struct arena paths;
	bool has_lines;                   /* some program gave some function a line */
	struct keyset unknown, ambiguous; /* the hashes that were asked for in vain */
	struct name first_unknown, first_ambiguous;
};

/*
 * Read the programs that were given or found so far. One that has no lines to give gets a note,
 * and damage is a failure. Always free `lines`.
 */
int source_lines_read(struct source_lines *lines, const struct programs *programs,
		      struct report *report);

/*
 * The first line of a function, which may be known only by its hash. These return false if no
 * program has it, or if functions in several places have that name.
 */
bool source_lines_start(struct source_lines *lines, const struct name *function,
			struct source_line *found);

/* Above a function's first line, the offsets of samples wrap at 16 bits, and of heap frames at 32. */
static inline int64_t signed_offset(uint32_t offset)
{
	if (offset > INT32_MAX)
		return offset - (INT64_C(1) << 32);
	return offset > INT16_MAX && offset <= UINT16_MAX ? offset - (INT64_C(1) << 16) : offset;
}

/*
 * The line at an offset of a heap frame or a sample. An offset has no file, so the line is taken
 * to be in the function's own, unless it is above the function's start. The locations of a profile
 * with probes (SAMPLE_PROBE) are not such offsets.
 */
bool source_lines_find(struct source_lines *lines, const struct name *function, uint32_t offset,
		       struct source_line *found);

/* Note the functions that were asked for in vain. */
void source_lines_note(const struct source_lines *lines, struct report *report);
void source_lines_free(struct source_lines *lines);

#endif

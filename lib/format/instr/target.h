/* What to write for which compiler: the version, and what it can hold. */
#ifndef FORMAT_INSTR_TARGET_H
#define FORMAT_INSTR_TARGET_H

#include "format/heap/data.h"
#include "profile/profile.h"

struct target {
	/* What the user asked for. */
	unsigned release; /* or 0, for the compiler that made the profile */
	bool text;        /* LLVM's text, which has no version */
	bool sparse;
	size_t most_traces, longest_trace;
	unsigned threads;
	const struct heap_data *heap; /* to go in the same file, or null */

	/* Set by choose_target. */
	unsigned version;
	uint32_t flags;
	bool keeps_bitmaps;
	bool old_spelling; /* of static functions */

	/* Set by instr_write, and used if the flags say temporal. */
	const struct output_traces *traces;
};

/* Earlier releases would misread a profile with these flags. */
unsigned first_release_with_flags(uint32_t flags);

/* Warns of all that will be left out. Fails if the result would be wrong in silence. */
int choose_target(const struct profile *profile, struct target *target, struct report *report);

#endif

/* The file that counters are written to: its version, and what it can hold. */
#ifndef FORMAT_INSTR_TARGET_H
#define FORMAT_INSTR_TARGET_H

#include "format/heap/data.h"
#include "format/write_options.h"
#include "profile/profile.h"

struct instr_target {
	const struct write_options *options;
	bool text;                    /* LLVM's text, which has no version */
	const struct heap_data *heap; /* to go in the same file, or null */

	/* Set by choose_target. */
	unsigned version;
	uint32_t flags;
	bool keeps_bitmaps;
	bool names_vtable_targets; /* even those that have no vtname record */
	bool old_spelling;         /* of static functions */

	/* Set by instr_write, and used if the flags say temporal. */
	const struct output_traces *traces;
};

/* Earlier releases would misread a profile with these flags. */
unsigned first_release_with_flags(uint32_t flags);

/* Warns of all that will be left out. Fails if the result would be wrong in silence. */
int choose_target(const struct profile *profile, struct instr_target *target,
		  struct report *report);

#endif

/* What a file is, whether it is sound, and which releases of LLVM read it. */
#ifndef DRIVER_CHECK_H
#define DRIVER_CHECK_H

#include "driver/other_builds.h"

enum verdict {
	VERDICT_SOUND,
	VERDICT_EMPTY,
	VERDICT_FLAWED,
	VERDICT_DAMAGED,
	VERDICT_UNREADABLE,
	VERDICT_FOREIGN,
	VERDICTS
};

extern const char *const verdict_words[VERDICTS];

static inline bool verdict_is_bad(enum verdict verdict)
{
	return verdict != VERDICT_SOUND && verdict != VERDICT_EMPTY;
}

/* Append one line about an input: path, family, version, flags, functions, releases, verdict. */
enum verdict check_input(const struct inputs *inputs, size_t number, struct build_tally *tally,
			 struct buffer *line);

#endif

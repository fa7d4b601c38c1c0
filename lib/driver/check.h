/* What a file is, whether it is sound, and which releases of LLVM read it. */
#ifndef DRIVER_CHECK_H
#define DRIVER_CHECK_H

#include "driver/inputs.h"

enum verdict { VERDICT_SOUND, VERDICT_EMPTY, VERDICT_FLAWED, VERDICT_DAMAGED, VERDICT_UNREADABLE };

static inline bool verdict_is_bad(enum verdict verdict)
{
	return verdict != VERDICT_SOUND && verdict != VERDICT_EMPTY;
}

/* Append one line about the file: path, family, version, flags, functions, releases, verdict. */
enum verdict check_input(const struct inputs *inputs, const char *path, struct buffer *line);

#endif

/* What a file is, whether it is sound, and which releases of LLVM read it. */
#ifndef IO_CHECK_H
#define IO_CHECK_H

#include "io/read.h"

enum verdict { VERDICT_SOUND, VERDICT_EMPTY, VERDICT_FLAWED, VERDICT_DAMAGED, VERDICT_UNREADABLE };

/* Append one line about the file: path, family, version, flags, functions, releases, verdict. */
enum verdict check_input(const struct inputs *inputs, const char *path, struct buffer *line);

#endif

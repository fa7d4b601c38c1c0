/* Files that people write with one entry on each line: paths, names, pairs of names. */
#ifndef BASE_LIST_H
#define BASE_LIST_H

#include "base/input.h"

#define NUL_IN_LIST "a NUL byte; entries end in LF or CRLF"

/*
 * Call `take` with each entry, less the blanks around it. Empty lines and # comments are
 * skipped. `take` returns 0, or -1 with a failure reported.
 */
int read_list(const char *path, int (*take)(struct input *in, const char *entry, void *context),
	      void *context, struct report *report);

#endif

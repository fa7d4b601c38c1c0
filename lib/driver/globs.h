/* Shell patterns that choose among the files of directories. With none, every file is chosen. */
#ifndef DRIVER_GLOBS_H
#define DRIVER_GLOBS_H

#include "base/report.h"

struct glob {
	const char *pattern;
	bool matched;
};

typedef ARRAY(struct glob) glob_list;

/*
 * A pattern without a slash is for the base name. One with a slash is for the whole path, or for
 * the part that follows the `directory_len` bytes of the input directory. `globs` may be null.
 */
bool globs_choose(glob_list *globs, const char *path, size_t directory_len);

void globs_note_unmatched(const glob_list *globs, struct report *report);

#endif

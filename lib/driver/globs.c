#include "driver/globs.h"

#include <fnmatch.h>

static bool matches(const char *pattern, const char *path, const char *below)
{
	const char *slash = strrchr(below, '/');

	if (!strchr(pattern, '/'))
		return fnmatch(pattern, slash ? slash + 1 : below, 0) == 0;
	return fnmatch(pattern, below, 0) == 0 || fnmatch(pattern, path, 0) == 0;
}

bool globs_choose(glob_list *globs, const char *path, size_t directory_len)
{
	const char *below = path + directory_len + (path[directory_len] == '/');
	bool chosen = !globs || !globs->count;

	for (size_t i = 0; globs && i < globs->count; i++)
		if (matches(globs->items[i].pattern, path, below))
			chosen = globs->items[i].matched = true;
	return chosen;
}

void globs_note_unmatched(const glob_list *globs, struct report *report)
{
	for (size_t i = 0; i < globs->count; i++)
		if (!globs->items[i].matched)
			report_note(report, "--include '%s' matched no file in a directory",
				    globs->items[i].pattern);
}

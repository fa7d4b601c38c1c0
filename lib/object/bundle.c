#include "object/bundle.h"

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/input.h"

#define DWARF_DIRECTORY "Contents/Resources/DWARF"

/* The Finder leaves .DS_Store, and archives made on macOS ._NAME. */
static int is_visible(const struct dirent *entry)
{
	return entry->d_name[0] != '.';
}

int put_program_path(struct buffer *out, const char *path, struct report *report)
{
	struct dirent **entries;
	struct stat file;

	put_string(out, path);
	if (is_standard_input(path) || stat(path, &file) < 0 || !S_ISDIR(file.st_mode))
		return 0;
	put_format(out, "%s" DWARF_DIRECTORY, path[strlen(path) - 1] == '/' ? "" : "/");
	int count = scandir(buffer_string(out), &entries, is_visible, NULL);

	if (count < 0 && errno == ENOENT)
		return report_fatal(report, "%s: %s, and not a .dSYM bundle", path,
				    strerror(EISDIR));
	if (count < 0)
		return report_fatal(report, "%s: %s", buffer_string(out), strerror(errno));
	if (count == 1)
		put_format(out, "/%s", entries[0]->d_name);
	else
		report_failure(report, FAILURE_FATAL, "%s: %s", buffer_string(out),
			       count ? "several files; name one of them"
				     : "no file of debug information");
	for (int i = 0; i < count; i++)
		free(entries[i]);
	free((void *)entries);
	return count == 1 ? 0 : -1;
}

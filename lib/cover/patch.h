/* The lines that a unified diff adds or changes. */
#ifndef COVER_PATCH_H
#define COVER_PATCH_H

#include "base/arena.h"
#include "base/input.h"
#include "model/name_table.h"

/* A file that the diff leaves in existence, and has hunks for. */
struct patched_file {
	struct bytes path; /* the new one, without the prefix that git gives it */
	/* Without the directories in which it differs from the old one, as in diff -ru OLD NEW. */
	struct bytes short_path;
	ARRAY(uint32_t) lines; /* ascending */
};

/* A zeroed one is empty. No two files have one path. */
struct patch {
	ARRAY(struct patched_file) files;
	/* The last components of the files and directories that it names without their lines. */
	struct name_table omitted;
	struct arena paths;
};

int patch_read(struct patch *patch, const char *path, struct report *report);
/* The same, from an input that has been read whole. */
int patch_parse(struct patch *patch, struct input *in);
void patch_free(struct patch *patch);

bool patch_has_line(const struct patched_file *file, uint32_t line);

#endif

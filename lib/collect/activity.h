/* Telling whether a program is still at work on a file. */
#ifndef COLLECT_ACTIVITY_H
#define COLLECT_ACTIVITY_H

#include "base/keyset.h"
#include "base/system.h"

/*
 * Note the files that visible processes have mapped for writing, as continuous mode does. On an
 * overlay file system nothing else shows them once their descriptors are closed.
 */
void find_mapped_files(struct keyset *mapped);
/* `path` is absolute. */
bool is_mapped(const struct keyset *mapped, const char *path, const struct stat *file);

/* Is it open for writing, or locked? */
enum writers writers_of(const char *path);

/* Is the file at `path` still the one that `before` describes, with the same content? */
bool is_unchanged(const char *path, const struct stat *before);

#endif

/*
 * Which source files a diff speaks of. Its paths start from a directory that it does not name, so
 * that is found first: one for all of them, lest util.c be taken for lib/util.c.
 */
#ifndef COVER_PATCH_MATCH_H
#define COVER_PATCH_MATCH_H

#include "cover/patch.h"
#include "model/name_table.h"

/* Set changes[id] for each of `paths` that the patch has. Fails if two directories fit as well. */
int patch_match(const struct patch *patch, const struct name_table *paths,
		const struct patched_file **changes, struct report *report);

#endif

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

/* If the patch says that the source, or a directory of it, is new or differs, but not how. */
void patch_warn_if_omitted(const struct patch *patch, struct bytes path, struct report *report);

#endif

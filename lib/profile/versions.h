/* What a sum of counters from several LLVM releases must see to. */
#ifndef PROFILE_VERSIONS_H
#define PROFILE_VERSIONS_H

#include "profile/counter_store.h"
#include "profile/kinds.h"

/*
 * Salvaged from LLVM 17 or older, a static function is known by the hash of "file:f", and a sound
 * input calls it "file;f". Join the two, before the store is finished.
 */
void join_old_spellings(struct counter_store *store, struct name_table *names,
			const struct kinds *kinds);

/* Those of the functions that have bitmaps. */
unsigned bitmap_eras_of(const struct counter_store *store);

/* The store is finished. */
void warn_of_changed_hashes(const struct counter_store *store, const struct name_table *names,
			    struct report *report);

#endif

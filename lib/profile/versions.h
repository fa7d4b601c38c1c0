/* What a sum of counters from several LLVM releases must see to. */
#ifndef PROFILE_VERSIONS_H
#define PROFILE_VERSIONS_H

#include "profile/counter_store.h"
#include "profile/kinds.h"

/* Those of the functions that have bitmaps. */
unsigned bitmap_eras_of(const struct counter_store *store);

/* The store is finished. */
void warn_of_changed_hashes(const struct counter_store *store, const struct name_table *names,
			    struct report *report);

#endif

/*
 * MemProf's data access profile: how often static data was used, and what is known
 * to be cold. It is small, so it is kept as records. A zeroed store is empty.
 */
#ifndef PROFILE_ACCESSES_H
#define PROFILE_ACCESSES_H

#include "model/record.h"

struct access_store {
	ARRAY(struct record) records; /* once finished: symbols by name, then literals by hash */
	struct arena arena;
};

void accesses_add(struct access_store *store, const struct record *record);
void accesses_finish(struct access_store *store);

/* The records of a symbol in a finished store or, if its name has no text, those of literals. */
size_t accesses_of(const struct access_store *store, const struct name *symbol,
		   const struct record **first);
void accesses_free(struct access_store *store);

#endif

/*
 * MemProf's data access profile: how often static data was used, and what is known
 * to be cold. It is small, so it is kept as records. A zeroed store is empty.
 */
#ifndef PROFILE_ACCESSES_H
#define PROFILE_ACCESSES_H

#include "model/name_table.h"
#include "model/record.h"

struct access_store {
	ARRAY(struct record) records; /* once finished: symbols by name, then literals by hash */
	struct arena arena;
};

/* The family's row, as profile/families.h describes it. */
void accesses_add(struct access_store *store, struct name_table *names,
		  const struct record *record);
bool accesses_finish(struct access_store *store);
bool accesses_have(const struct access_store *store, const struct name_table *names, name_id name);
int accesses_walk(const struct access_store *store, const struct name_table *names, name_id name,
		  struct sink *sink, struct report *report);
void accesses_free(struct access_store *store);

#endif

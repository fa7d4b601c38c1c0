/* Giving names to hashes. */
#ifndef MODEL_NAMER_H
#define MODEL_NAMER_H

#include "model/name_table.h"
#include "model/record.h"

/* A sink that replaces each hash that `names` knows. Free `scratch` after use. */
struct namer {
	struct sink sink;
	struct sink *next;
	const struct name_table *names;
	struct arena scratch;
};

struct namer namer(const struct name_table *names, struct sink *next);

/* Add a function under each name that a heap or sample profile may have hashed for it. */
void add_linkage_names(struct name_table *names, struct bytes text);

#endif

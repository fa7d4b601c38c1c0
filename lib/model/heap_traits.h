/* What an alloc or callsite line says besides its stack and its columns. */
#ifndef MODEL_HEAP_TRAITS_H
#define MODEL_HEAP_TRAITS_H

#include "base/buffer.h"
#include "model/mib.h"
#include "model/release.h"

enum { NO_MEMPROF = -1 };

struct heap_traits {
	int8_t version;    /* of MemProf, or NO_MEMPROF */
	uint8_t container; /* the indexed version around it, or 0 */
	bool only;         /* it is filed under its own name alone, and implies no call sites */
};

static inline void merge_heap_traits(struct heap_traits *sum, const struct heap_traits *other)
{
	if (sum->version < other->version)
		sum->version = other->version;
	if (sum->container < other->container)
		sum->container = other->container;
}

/* `mib` is null for a call site. Only its fields that have no column are traits. */
void put_heap_traits(struct buffer *out, const struct heap_traits *traits, const struct mib *mib);

/* Returns null, or what is wrong with the trait that it leaves in *culprit. */
const char *parse_heap_traits(struct bytes text, struct heap_traits *traits, struct mib *mib,
			      struct arena *scratch, struct bytes *culprit);

#endif

/* Which MemProf version and schema to write for which compiler. */
#ifndef FORMAT_HEAP_TARGET_H
#define FORMAT_HEAP_TARGET_H

#include "format/heap/data.h"

struct heap_target {
	unsigned release; /* or 0, for the compiler that made the profile */
	int version;      /* or NO_MEMPROF, to choose */
	uint32_t schema;  /* or 0, to keep every field */
};

/*
 * File a finished profile's heap records, and fit them to the target. data->traits then has the
 * version, and the container that suits it. Warns of all that changes. Always free `data`.
 */
int heap_prepare(struct heap_data *data, const struct profile *profile, struct heap_target target,
		 struct report *report);

#endif

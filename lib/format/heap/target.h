/* Which MemProf version and schema to write for which compiler. */
#ifndef FORMAT_HEAP_TARGET_H
#define FORMAT_HEAP_TARGET_H

#include "format/heap/data.h"
#include "format/write_options.h"

/*
 * Make the records of a finished profile that the release can read, and warn of all that changes.
 * data->traits then has the version, and the container that suits it. Always free `data`.
 */
int heap_prepare(struct heap_data *data, const struct profile *profile,
		 const struct write_options *options, struct report *report);

#endif

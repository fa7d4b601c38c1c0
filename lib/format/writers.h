/* The writer of each format: what it refuses, and which options it takes. */
#ifndef FORMAT_WRITERS_H
#define FORMAT_WRITERS_H

#include "base/output.h"
#include "format/write_options.h"
#include "profile/profile.h"

/* Write a finished profile for a compiler. If this fails, nothing has been written. */
typedef int profile_writer(const struct profile *profile, const struct write_options *options,
			   struct output *out, struct report *report);

profile_writer write_indexed, write_proftext, write_yaml, write_extbinary, write_sample_binary,
	write_sample_text, write_gcc;

/* Is there a function that a file would hold? */
bool has_counters_to_write(const struct profile *profile);

#endif

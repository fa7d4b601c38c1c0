/* The writer of each format: what it refuses, and which options it takes. */
#ifndef FORMAT_WRITERS_H
#define FORMAT_WRITERS_H

#include "base/output.h"
#include "profile/profile.h"

struct write_options {
	const struct format *format; /* or null, for the default of the family */
	unsigned release;            /* or 0, for the compiler that made the profile */
	bool sparse, allow_empty;
	bool md5, compress;
	int memprof_version;  /* or NO_MEMPROF */
	uint32_t heap_schema; /* or 0, for every field */
	unsigned threads;
	uint64_t size_limit;               /* of a sample profile, in bytes; or 0, for none */
	size_t most_traces, longest_trace; /* either at 0 keeps no trace */
};

enum { DEFAULT_MOST_TRACES = 100, DEFAULT_LONGEST_TRACE = 10000 };

#define DEFAULT_WRITE_OPTIONS                                                                      \
	{ .memprof_version = NO_MEMPROF,                                                           \
	  .threads = 1,                                                                            \
	  .most_traces = DEFAULT_MOST_TRACES,                                                      \
	  .longest_trace = DEFAULT_LONGEST_TRACE }

/* Write a finished profile for a compiler. If this fails, nothing has been written. */
typedef int profile_writer(const struct profile *profile, const struct write_options *options,
			   struct output *out, struct report *report);

profile_writer write_indexed, write_proftext, write_yaml, write_extbinary, write_sample_binary,
	write_sample_text;

/* Is there a function that a file would hold? */
bool has_counters_to_write(const struct profile *profile);

#endif

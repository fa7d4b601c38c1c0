/* What the user asks of a file that is written for a compiler. */
#ifndef FORMAT_WRITE_OPTIONS_H
#define FORMAT_WRITE_OPTIONS_H

#include "model/heap_traits.h"

struct write_options {
	const struct format *format; /* or null, for the default of the family */
	unsigned release;            /* or 0, for the compiler that made the profile */
	unsigned former_version;     /* indexed; without a release, kept if it holds all; or 0 */
	bool sparse, allow_empty;
	bool only_listed_vtables; /* name those of vtname records, not those of value sites */
	bool md5, compress;
	bool counts_contexts; /* as in struct sample_view */
	bool marks_flat;      /* in sample text, the functions with nothing inlined */
	int memprof_version;  /* or NO_MEMPROF */
	uint32_t heap_schema; /* or 0, for every field */
	bool needs_schema;    /* MemProf version 0, which has every field, is then refused */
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

#endif

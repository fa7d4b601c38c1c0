/* Choosing the writer for a profile. */
#ifndef FORMAT_WRITE_H
#define FORMAT_WRITE_H

#include "base/output.h"
#include "profile/profile.h"

enum encoding {
	ENCODING_DEFAULT,
	ENCODING_INDEXED,
	ENCODING_PROFTEXT,
	ENCODING_YAML,
	ENCODING_EXTBINARY,
	ENCODING_BINARY,
	ENCODING_SAMPLETEXT,
	ENCODINGS
};

/* The words of --format; the default has none. */
extern const char *const encoding_words[ENCODINGS];

struct write_options {
	enum encoding encoding;
	unsigned release; /* or 0, for the compiler that made the profile */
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

bool encoding_is_text(enum encoding encoding);

/* What samples get unless an encoding is asked for. `release` may be 0. */
enum encoding usual_sample_encoding(unsigned release);

/* Write a finished profile for a compiler. If this fails, nothing has been written. */
int write_profile(const struct profile *profile, const struct write_options *options,
		  struct output *out, struct report *report);

#endif

/* Writing a finished sample profile for a compiler. */
#ifndef FORMAT_SAMPLE_WRITE_H
#define FORMAT_SAMPLE_WRITE_H

#include "base/output.h"
#include "profile/profile.h"

enum sample_form { SAMPLE_EXTENSIBLE, SAMPLE_BINARY, SAMPLE_TEXT };

enum { FIRST_EXTENSIBLE_RELEASE = 10 };

/* The first release that knows all these flags. */
unsigned first_release_with_features(unsigned flags);

struct sample_target {
	enum sample_form form;
	unsigned release; /* or 0, for the compiler that made the profile */
	bool md5, compress;
	uint64_t size_limit; /* in bytes, or 0 */
	unsigned threads;
};

/* Warns of all that is left out. Fails, having written nothing, if the result would be wrong. */
int samples_write(const struct profile *profile, struct sample_target target, struct output *out,
		  struct report *report);

#endif

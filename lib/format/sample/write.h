/* Writing a finished sample profile for a compiler. */
#ifndef FORMAT_SAMPLE_WRITE_H
#define FORMAT_SAMPLE_WRITE_H

#include "base/output.h"
#include "format/sample/plan.h"

/* The first release that knows all these flags. */
unsigned first_release_with_sample_flags(unsigned flags);

/* Warns of all that is left out. Fails, having written nothing, if the result would be wrong. */
int samples_write(const struct profile *profile, const struct write_options *options,
		  enum sample_form form, struct output *out, struct report *report);

#endif

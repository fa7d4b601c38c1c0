/* A finished profile as pprof reads it: the message of its profile.proto, in gzip. */
#ifndef OPS_PPROF_H
#define OPS_PPROF_H

#include "model/demangle.h"
#include "object/programs.h"
#include "ops/scores.h"

struct pprof_options {
	enum measure measure;            /* the default sample type */
	const struct programs *programs; /* for source lines */
	struct demangler *demangler;     /* it is run here */
	unsigned threads;
};

/*
 * Append the file to `out`. pprof adds in 63 bits: a sample type that needs more is left out with
 * a warning, or, if it is the default, a failure.
 */
int put_pprof(struct buffer *out, const struct profile *profile,
	      const struct pprof_options *options, struct report *report);

#endif

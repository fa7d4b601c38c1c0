/* The build that samples and heap contexts are held against: names, and the checksums of probes. */
#ifndef FIT_NAMED_H
#define FIT_NAMED_H

#include "fit/build.h"
#include "object/programs.h"

struct naming {
	bool has_probes;   /* the fingerprints are checksums; else they are all zero */
	bool keeps_unique; /* a compiler looks names up with their UNIQUE_MARK */
};

/* Inlined functions are included. Fails if a program has no names, or no probes that are needed. */
int add_named(struct build *build, const program_list *programs, struct naming naming,
	      struct report *report);

#endif

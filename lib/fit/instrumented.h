/* The build that counters are held against: the function records of instrumented programs. */
#ifndef FIT_INSTRUMENTED_H
#define FIT_INSTRUMENTED_H

#include "fit/build.h"
#include "object/programs.h"

/*
 * `flags` are those of the counters, with FLAG_CS only if the second round is to be judged.
 * Fails if a program is not instrumented, or in another way.
 */
int add_instrumented(struct build *build, const program_list *programs, uint32_t flags,
		     struct report *report);

#endif

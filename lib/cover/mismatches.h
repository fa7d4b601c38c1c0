/* Telling the user which functions were left out because the profile is of another build. */
#ifndef COVER_MISMATCHES_H
#define COVER_MISMATCHES_H

#include "cover/scope.h"

/* These two pass over functions whose files are out of scope. */
void warn_of_mismatches(const struct scope *scope, const struct coverage_match *match,
			struct report *report);
void put_mismatch_rows(struct buffer *out, const struct scope *scope,
		       const struct coverage_match *match);

#endif

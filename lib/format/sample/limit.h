/* Fitting a sample profile into a number of bytes, by leaving out its coldest functions. */
#ifndef FORMAT_SAMPLE_LIMIT_H
#define FORMAT_SAMPLE_LIMIT_H

#include "base/output.h"
#include "format/sample/plan.h"

/* Write in the target's form, having shortened the plan to the target's size limit, if any. */
int write_within_limit(struct sample_plan *plan, struct output *out, struct report *report);

#endif

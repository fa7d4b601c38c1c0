/* Writing GCC's AutoFDO files, in version 2. */
#ifndef FORMAT_SAMPLE_GCOV_WRITE_H
#define FORMAT_SAMPLE_GCOV_WRITE_H

#include "base/output.h"
#include "format/sample/plan.h"

/* Refuses what GCC would misread, and adds to `losses` the counts that have no place in the file. */
int sample_gcov_check(const struct sample_plan *plan, struct buffer *losses, struct report *report);

/* The plan has passed that check, and is ordered. */
void sample_gcov_write(const struct sample_plan *plan, struct output *out);

#endif

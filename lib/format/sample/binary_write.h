/* Writing LLVM's raw and extensible binary forms of sample profiles. */
#ifndef FORMAT_SAMPLE_BINARY_WRITE_H
#define FORMAT_SAMPLE_BINARY_WRITE_H

#include "base/output.h"
#include "format/sample/plan.h"

void sample_binary_write(const struct sample_plan *plan, struct output *out);

#endif

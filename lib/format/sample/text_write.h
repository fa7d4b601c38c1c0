/* Writing LLVM's text form of sample profiles. */
#ifndef FORMAT_SAMPLE_TEXT_WRITE_H
#define FORMAT_SAMPLE_TEXT_WRITE_H

#include "base/output.h"
#include "format/sample/plan.h"

/* Fails, before writing anything, if a name would not be read back. */
int sample_text_write(const struct sample_plan *plan, struct output *out, struct report *report);

#endif

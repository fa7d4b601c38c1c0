/* Writing a finished profile for a compiler, in the indexed form or as LLVM's text. */
#ifndef FORMAT_INSTR_WRITE_H
#define FORMAT_INSTR_WRITE_H

#include "base/output.h"
#include "format/instr/target.h"

/* `target` has only its options, `text` and `heap` set. */
int instr_write(const struct profile *profile, struct instr_target target, struct output *out,
		struct report *report);

#endif

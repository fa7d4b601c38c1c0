/* Writing LLVM's text form of counter profiles. */
#ifndef FORMAT_INSTR_PROFTEXT_WRITE_H
#define FORMAT_INSTR_PROFTEXT_WRITE_H

#include "base/output.h"
#include "format/instr/output_func.h"

/* One function, whatever its name. `names` has its targets. */
void proftext_put_function(struct buffer *out, struct bytes name,
			   const struct output_func *function, const struct name_table *names);

/* Fails, before writing anything, if a function's name would not be read back. */
int proftext_write(const struct profile *profile, const struct instr_target *target,
		   struct output *out, struct report *report);

#endif

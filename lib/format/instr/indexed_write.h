/* Writing an indexed counter profile, with its heap records if the target has any. */
#ifndef FORMAT_INSTR_INDEXED_WRITE_H
#define FORMAT_INSTR_INDEXED_WRITE_H

#include "base/output.h"
#include "format/instr/target.h"

int indexed_write(const struct profile *profile, const struct instr_target *target,
		  struct output *out, struct report *report);

#endif

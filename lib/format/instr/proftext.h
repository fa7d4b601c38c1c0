/* LLVM's text form of counter profiles (.proftext): one item on each line. */
#ifndef FORMAT_INSTR_PROFTEXT_H
#define FORMAT_INSTR_PROFTEXT_H

#include "base/input.h"
#include "base/output.h"
#include "format/instr/output_func.h"

#define EXTERNAL_SYMBOL "** External Symbol **"
#define TRACES_HEADER ":temporal_prof_traces"

/* `in` has been read whole. A damaged file gives no records, unless it is being salvaged. */
int proftext_read(struct input *in, struct sink *sink);

/* Only the flags that its headers set. */
int proftext_read_flags(struct input *in, uint32_t *flags);

#endif

/* Reading LLVM's text form of counter profiles. */
#ifndef FORMAT_INSTR_PROFTEXT_READ_H
#define FORMAT_INSTR_PROFTEXT_READ_H

#include "format/reading.h"

/* A damaged file gives no records, unless it is being salvaged. */
int proftext_read(const struct reading *reading);

/* Only the flags that its headers set. `in` has been read whole. */
int proftext_read_flags(struct input *in, uint32_t *flags);

#endif

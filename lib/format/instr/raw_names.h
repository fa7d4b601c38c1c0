/* Finding the name of each function of a raw profile. */
#ifndef FORMAT_INSTR_RAW_NAMES_H
#define FORMAT_INSTR_RAW_NAMES_H

#include "format/instr/raw_layout.h"

/* Give names to a layout that has its functions. Damage is reported, and leaves some as hashes. */
void raw_read_names(struct raw_layout *layout, const struct raw_part *part, unsigned threads,
		    const struct input *in);

#endif

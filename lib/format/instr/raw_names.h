/* Finding the name of each function of a raw profile. */
#ifndef FORMAT_INSTR_RAW_NAMES_H
#define FORMAT_INSTR_RAW_NAMES_H

#include "format/instr/raw_part.h"
#include "model/name_table.h"

/*
 * A new array with the name of each of the part's functions. `packed` is a copy of its section of
 * names, since a mapping is for one thread. Damage is reported, and leaves some names as hashes.
 */
struct name *raw_read_names(const struct raw_part *part, const struct raw_function *functions,
			    struct bytes packed, struct arena *texts, unsigned threads,
			    const struct input *in);

#endif

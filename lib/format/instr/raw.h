/* Raw counter profiles, as instrumented programs write them. `in` has been read whole. */
#ifndef FORMAT_INSTR_RAW_H
#define FORMAT_INSTR_RAW_H

#include "format/instr/raw_layout.h"
#include "profile/profile.h"

/* Give the file's records to `sink`; none if it is damaged, unless it is being salvaged. */
int raw_read(struct input *in, struct raw_cache *cache, struct sink *sink);

/*
 * The fast way to the same sums, with a cache that binds. Returns false, having added and
 * reported nothing, if the file is damaged: raw_read then says how.
 */
bool raw_add(struct input *in, struct raw_cache *cache, struct profile_adder *adder,
	     uint64_t weight);

/* The kind of the warning about a file that LLVM takes for truncated. */
extern const char absent_values_kind[];

#endif

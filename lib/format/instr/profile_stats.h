/* What a finished profile holds, as far as that decides how it can be written. */
#ifndef FORMAT_INSTR_PROFILE_STATS_H
#define FORMAT_INSTR_PROFILE_STATS_H

#include "profile/profile.h"

struct profile_stats {
	uint32_t flags;
	version_id source_version; /* the latest */
	unsigned bitmap_era;
	/* Numbers of functions. */
	size_t functions, hot, warm, with_vtables, with_bitmaps, with_uniformity;
	/* From LLVM 22, front-end hashes are cut to 60 bits. One in 16 looks cut by chance. */
	bool has_uncut_hash;
	uint64_t cut_hashes[2]; /* two different ones, or 0 */
};

/* Also warns of what no file can hold: conflicts, values without counters, nameless functions. */
struct profile_stats profile_stats_of(const struct profile *profile, unsigned threads,
				      struct report *report);

#endif

/* What a finished profile holds, as far as that decides how it can be written. */
#ifndef FORMAT_INSTR_SURVEY_H
#define FORMAT_INSTR_SURVEY_H

#include "profile/profile.h"

struct survey {
	uint32_t flags;
	origin_id origin; /* the latest */
	unsigned bitmap_era;
	/* Numbers of functions. */
	size_t functions, hot, warm, with_vtables, with_bitmaps, with_uniformity;
	/* From LLVM 22, front-end hashes are cut to 60 bits. One in 16 looks cut by chance. */
	bool has_uncut_hash;
	uint64_t cut_hashes[2]; /* two different ones, or 0 */
};

/* Also warns of what no file can hold: rival shapes, orphans, and functions without names. */
struct survey survey_profile(const struct profile *profile, struct report *report);

#endif

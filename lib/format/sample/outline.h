/* What a binary sample profile says of itself, and a sum does not keep. */
#ifndef FORMAT_SAMPLE_OUTLINE_H
#define FORMAT_SAMPLE_OUTLINE_H

#include "profile/sample_view.h"

struct section_entry {
	uint64_t type, flags, offset, size;
};

/* A zeroed outline is empty. */
struct sample_outline {
	ARRAY(struct section_entry) sections; /* only an extensible file has any */
	struct sample_summary summary;        /* as stored, but without its cutoffs */
	ARRAY(struct cutoff) cutoffs;
};

static inline void sample_outline_free(struct sample_outline *outline)
{
	free(outline->sections.items);
	free(outline->cutoffs.items);
}

#endif

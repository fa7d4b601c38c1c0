/*
 * Reading sample profiles. `in` has been read whole. Each reader adds whole functions to
 * a profile as it goes, so after damage the profile has those that came before.
 */
#ifndef FORMAT_SAMPLE_READ_H
#define FORMAT_SAMPLE_READ_H

#include "profile/profile.h"
#include "profile/sample_view.h"

bool sample_binary_has_magic(struct bytes start);
int sample_binary_read(struct input *in, struct profile_adder *adder);

struct section_entry {
	uint64_t type, flags, offset, size;
};

/* What a binary file says of itself, and a profile does not keep. A zeroed one is empty. */
struct sample_outline {
	ARRAY(struct section_entry) sections; /* only an extensible file has any */
	struct sample_summary summary;        /* as stored, but without its cutoffs */
	ARRAY(struct cutoff) cutoffs;
};

/* Read as above, and fill `outline` in. Without an adder, only the table of sections is read. */
int sample_binary_outline(struct input *in, struct profile_adder *adder,
			  struct sample_outline *outline);
void sample_outline_free(struct sample_outline *outline);

/* Is this the first line of LLVM's text, comments aside? */
bool starts_sample_text(struct bytes line);
int sample_text_read(struct input *in, struct profile_adder *adder);

#define GCOV_MAGIC "adcg"
int sample_gcov_read(struct input *in, struct profile_adder *adder);

#endif

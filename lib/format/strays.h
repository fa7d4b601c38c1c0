/* Files that turn up among profiles and are none: what they are, and what to do with them. */
#ifndef FORMAT_STRAYS_H
#define FORMAT_STRAYS_H

#include "base/input.h"

struct stray {
	const char *what, *advice;
};

/* How much of a file binary_stray looks at. */
enum { STRAY_HEADER_SIZE = 265 };

/* What a file that starts like this is, or null. */
const struct stray *binary_stray(struct bytes start);

/*
 * The same from a text's first two lines of content. It is a guess, fit only to explain why a
 * reader has failed. `is_unclaimed` if no format of LLVM's has a start like this.
 */
const struct stray *text_stray(struct bytes first, struct bytes second, bool is_unclaimed);

/* Report it as damage, in place of any damage that is reported already. Returns -1. */
int refuse_stray(const struct input *in, const struct stray *stray);

#endif

/* Whether the build ids of an input are those of the programs that were given. */
#ifndef FORMAT_BUILD_MATCH_H
#define FORMAT_BUILD_MATCH_H

#include "format/format.h"
#include "object/programs.h"

/* A sink for the buildid records of one input. */
struct build_match {
	struct sink sink;
	const struct programs *programs;
	bool decides;            /* an input of another build is not to be read */
	bool has_own, has_other; /* ids that are a program's, and ids that are not */
	struct excerpt other_id; /* the first of the latter, in words */
};

struct build_match build_match(const struct programs *programs, bool decides);

/*
 * Meet the ids of an input that has been read whole, without reading its records. Damage is left
 * for its reader to report. Unless the match decides, this may stop at a program's own id.
 */
void match_build_ids(struct build_match *match, const struct format *format,
		     const struct input *in);

/* Is the input to be left unread? `match` may be null. */
static inline bool is_unwanted_build(const struct build_match *match)
{
	return match && match->decides && match->has_other && !match->has_own;
}

#endif

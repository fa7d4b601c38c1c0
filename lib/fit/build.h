/* The functions of the programs that a profile is held against. A zeroed build has none. */
#ifndef FIT_BUILD_H
#define FIT_BUILD_H

#include "model/name_table.h"

/* What a compiler compares before it uses a function's counts. What it does not compare is 0. */
struct fingerprint {
	uint64_t hash; /* of the control flow, or the checksum of the probes */
	uint64_t counter_count;
};

struct build {
	struct name_table names;
	struct name_table fingerprints; /* each is a key, made of a name's hash and a fingerprint */
};

enum verdict { VERDICT_APPLIES, VERDICT_REHASHED, VERDICT_MISSING };

/* A name may have several fingerprints, as main has in several programs. */
void build_add(struct build *build, struct name name, struct fingerprint fingerprint);
enum verdict build_judge(const struct build *build, const struct name *name,
			 struct fingerprint fingerprint);
void build_free(struct build *build);

#endif

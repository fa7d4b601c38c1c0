/* What llvm-profdata overlap is asked for, whether of counters or of samples. */
#ifndef COMPAT_OVERLAP_REQUEST_H
#define COMPAT_OVERLAP_REQUEST_H

#include "driver/cli.h"

enum { BASE, TEST, SIDES };

struct overlap_request {
	const char *paths[SIDES];
	bool cs; /* the totals are those of the context-sensitive counters */
	/* A function gets details if any of these picks it. */
	const char *function;     /* a part of its name; may be null */
	uint64_t value_cutoff;    /* its largest count in the test profile is at least this */
	double similarity_cutoff; /* of samples: it is less similar than this */
};

static inline bool name_is_requested(const struct overlap_request *request, struct bytes name)
{
	return request->function && *request->function &&
	       bytes_find(name, request->function) < name.len;
}

static inline void put_overlap_heading(struct buffer *out, const struct overlap_request *request)
{
	put_format(out,
		   "Profile overlap information for base_profile: %s and test_profile: %s\n"
		   "Program level:\n",
		   request->paths[BASE], request->paths[TEST]);
}

#endif

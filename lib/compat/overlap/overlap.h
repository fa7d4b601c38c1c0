/* The reports of llvm-profdata overlap. */
#ifndef COMPAT_OVERLAP_OVERLAP_H
#define COMPAT_OVERLAP_OVERLAP_H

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

/* These append to cli->output. They return 0, or -1 with a failure in cli->report. */
int overlap_counters(struct cli *cli, const struct overlap_request *request);
int overlap_samples(struct cli *cli, const struct overlap_request *request);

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

/* Keeping or dropping functions, with all that belongs to them. */
#ifndef OPS_FILTER_H
#define OPS_FILTER_H

#include "ops/selection.h"
#include "profile/profile.h"

struct filter {
	struct sink sink;
	struct sink *next;

	struct selection selection;
	uint32_t types;   /* a bit for each type of record to keep; 0 keeps all */
	bool deep;        /* also where other records mention a function */
	bool leaves_cold; /* all symbols stay */

	/* These need a merged profile. */
	bool by_count;
	uint64_t min_count, top;
	struct fraction hot;

	bool met_contexts;      /* the input had an alloc record, kept or not */
	struct name_table cold; /* what the counts ruled out */
	ARRAY(struct name) kept_names;
	struct profile *held; /* samples wait here while `deep` may still change their totals */
	struct sink *adder;   /* to `held` */
};

/* A filter that keeps everything, for the caller to narrow. */
struct filter filter_for(struct sink *next);

/* Parse a list of types such as "func,icall". */
int filter_add_types(struct filter *filter, const char *list, struct report *report);

/* Judge the functions by their counts, and pass what is left of the profile on. */
int filter_profile(struct filter *filter, const struct profile *profile, unsigned threads,
		   struct report *report);
/* Pass on what was held back. */
int filter_finish(struct filter *filter, struct report *report);
void filter_free(struct filter *filter);

#endif

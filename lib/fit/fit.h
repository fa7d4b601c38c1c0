/* How much of a profile a compiler will use on the source of some programs. */
#ifndef FIT_FIT_H
#define FIT_FIT_H

#include "fit/build.h"
#include "model/demangle.h"
#include "object/programs.h"
#include "profile/profile.h"

/* Sums are doubles, since those of counters can pass 64 bits. */
struct loss {
	struct name name;
	enum verdict verdict;
	double sum;
};

struct fit {
	double total, applied;
	ARRAY(struct loss) losses; /* the largest first; none is zero */
	struct name_table names;   /* owns their texts */
};

/*
 * Judges the first part that the profile has, or with `cs` its context-sensitive counters.
 * Fails if that has no counts, or the programs are of another kind. Always free *fit.
 */
int fit_profile(struct fit *fit, const struct profile *profile, const program_list *programs,
		bool cs, struct report *report);

/* Give the losses the names that the demangler shows. Equal short names with one verdict add up. */
int fit_demangle(struct fit *fit, struct demangler *demangler, struct report *report);
void fit_free(struct fit *fit);

#endif

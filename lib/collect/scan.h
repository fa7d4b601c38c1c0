/* Finding the finished runs in directories, without changing anything there. */
#ifndef COLLECT_SCAN_H
#define COLLECT_SCAN_H

#include "driver/inputs.h"
#include "profile/kinds.h"

struct found_run {
	const char *name; /* as the user would write it */
	char *path;       /* absolute, without links */
	struct stat file;
	bool is_finished;
	bool may_have_writers; /* the system could not tell */
	struct kinds kinds;
	char *objection; /* why it is left, if the user should know */
	bool stops_all;  /* the objection is one to the whole collection */
};

typedef ARRAY(struct found_run) run_list;

/*
 * List those of the sources that are whole, sound, out of use, and of a kind that mixes with
 * `kinds`, which gains theirs. Warn of the others, unless they may yet be finished.
 */
void scan_runs(const struct inputs *inputs, struct kinds *kinds, run_list *runs,
	       struct report *report);
void run_list_free(run_list *runs);

#endif

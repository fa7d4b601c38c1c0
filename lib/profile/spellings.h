/* One name for each static function of an IR-level sum. */
#ifndef PROFILE_SPELLINGS_H
#define PROFILE_SPELLINGS_H

#include "profile/counter_store.h"
#include "profile/runs.h"

/*
 * Readers respell the names that they see, but "file:f" still arrives in lines, and as a hash:
 * of a target, in a trace, or of a salvaged function. Make all these "file;f", before the stores
 * are finished. Returns whether there were any.
 */
bool join_old_spellings(struct counter_store *counters, struct run_store *runs,
			struct name_table *names);

#endif

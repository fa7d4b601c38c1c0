/* Finding the programs that were given in vain: they have no name in common with the inputs. */
#ifndef DRIVER_PROGRAM_USE_H
#define DRIVER_PROGRAM_USE_H

#include "base/keyset.h"
#include "model/name_table.h"
#include "model/record.h"
#include "object/programs.h"

/* Zeroed but for `known`, it has met nothing. Not for threads. */
struct program_use {
	const struct name_table *known; /* the names of all the programs */
	struct keyset shared;           /* the hashes of those that the inputs have too */
	bool has_foreign_names;         /* the inputs have others as well */
};

void program_use_meet_all(struct program_use *use, const struct name_table *names);

/* A sink that meets the names of the records that it passes on. Free `scratch` after use. */
struct use_watcher {
	struct sink sink;
	struct sink *next;
	struct program_use *use;
	struct arena scratch;
};

struct use_watcher use_watcher(struct program_use *use, struct sink *next);

/* Note each program that named nothing, unless no name was met at all. */
void program_use_note(const struct program_use *use, const struct programs *programs,
		      struct report *report);

#endif

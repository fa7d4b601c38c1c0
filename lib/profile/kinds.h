/* The kinds of profile that went into a sum, and which of them must not meet. */
#ifndef PROFILE_KINDS_H
#define PROFILE_KINDS_H

#include "model/record.h"

/* Where a record was read. The name must outlive the profile. */
struct input_pos {
	size_t input; /* its position among the inputs */
	const char *name;
	uint64_t line; /* 0 in a binary file */
};

/* A kind and its earliest position, so that messages do not depend on the threads. */
struct kind {
	uint32_t flags;
	version_id source_version;
	struct input_pos pos;
};

typedef ARRAY(struct kind) kind_list;

/* A zeroed struct has seen nothing. */
struct kinds {
	kind_list counters, samples;
	unsigned bitmap_eras;
	bool mixes_bytes; /* front-end byte coverage may meet counts, as it may for coverage */
	bool warned_of_schemes;
};

void kinds_note_func(struct kinds *kinds, const struct func_traits *traits,
		     const struct input_pos *pos);
void kinds_note_sample(struct kinds *kinds, unsigned flags, const struct input_pos *pos);
void kinds_add(struct kinds *kinds, const struct kinds *more);

/* Are there counters, and all of this level: FLAG_IR, or 0 for the front end? */
bool kinds_have_level(const struct kinds *kinds, uint32_t level);

/* Fails, naming a position of each, if two kinds would make a wrong profile together. */
int kinds_check(struct kinds *kinds, struct report *report);
/* Likewise between two profiles that are to be compared. */
int kinds_check_pair(const struct kinds *a, const struct kinds *b, struct report *report);

/* Warn, once, if front ends of several releases hashed the functions. */
void kinds_warn_of_schemes(struct kinds *kinds, struct report *report);
/* Warn if byte coverage has met counts. */
void kinds_warn_of_bytes(const struct kinds *kinds, struct report *report);
void kinds_free(struct kinds *kinds);

#endif

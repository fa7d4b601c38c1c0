/* The binaries that explain the profiles: given, or found by build id. A zeroed set is empty. */
#ifndef OBJECT_PROGRAMS_H
#define OBJECT_PROGRAMS_H

#include "object/symbolizer.h"

struct program {
	struct object object;
	struct symbolizer symbolizer;
	const struct correlation *correlations; /* a list, cached by correlate() */
};

typedef ARRAY(struct program *) program_list;

struct programs {
	const char *arch;  /* chooses in the universal files that are opened from now on */
	program_list list; /* those given */
	ARRAY(const char *) directories;
	program_list found; /* in the directories, so far */
};

int programs_add(struct programs *programs, const char *path, struct report *report);
/* Look for further ones as PATH/.build-id/xx/rest.debug. `path` must outlast `programs`. */
int programs_add_directory(struct programs *programs, const char *path, struct report *report);
void programs_free(struct programs *programs);

static inline bool programs_are_offered(const struct programs *programs)
{
	return programs->list.count || programs->directories.count;
}

/*
 * May the runs of a given program carry this id, which may be empty? Has a directory a file for it?
 * No lock is needed.
 */
bool programs_include(const struct programs *programs, struct bytes build_id);
bool programs_could_find(const struct programs *programs, struct bytes build_id);

/* A thread holds this one lock while it finds or uses a program of any set. */
void programs_lock(void);
void programs_unlock(void);

/*
 * Set *program to one with the build id, or to null. A stripped program has the id of its
 * debug file, so one that is `useful` is preferred. Fails if a directory has a bad file for the id.
 */
int programs_find(struct programs *programs, struct bytes build_id,
		  bool (*useful)(const struct object *), struct program **program,
		  struct report *report);

/* Is the object a stripped program, which adds nothing to its debug file in the list? */
bool has_debug_file(const program_list *programs, const struct object *object);

/* "build id" and its digits, or "no build id". */
void put_build_id(struct buffer *out, struct bytes id);

/* Fails, saying that `in` was made by the program with `build_id` and what was given instead. */
int refuse_programs(const struct programs *programs, const struct input *in, struct bytes build_id);

/* Whether a clang whose version starts with `version` compiled some of the program. */
bool program_is_from_clang(struct program *program, const char *version);

#endif

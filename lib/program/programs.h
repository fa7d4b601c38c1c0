/* The binaries that the user gave to explain the profiles. A zeroed list is empty. */
#ifndef PROGRAM_PROGRAMS_H
#define PROGRAM_PROGRAMS_H

#include <pthread.h>

#include "program/symbolizer.h"

struct program {
	struct elf elf;
	struct symbolizer symbolizer;
};

struct programs {
	ARRAY(struct program *) list;
	ARRAY(const char *) directories;
	pthread_mutex_t
		lock; /* held by the thread that uses any of them; ready once there is one */
};

int programs_add(struct programs *programs, const char *path, struct report *report);
int programs_add_directory(struct programs *programs, const char *path, struct report *report);
void programs_free(struct programs *programs);

/* Null if none has it. */
struct program *program_with_id(const struct programs *programs, struct bytes build_id);

/* Fails, saying that `in` was made by the program with `build_id` and what was given instead. */
int refuse_programs(const struct programs *programs, const struct input *in, struct bytes build_id);

/* Append every string that may be a function's name: those of symbols and debug information. */
typedef ARRAY(struct bytes) text_list;
int program_strings(struct program *program, text_list *texts, struct report *report);

#endif

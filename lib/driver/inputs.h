/* A tool's inputs: where they are, how to treat them, and the programs that explain them. */
#ifndef DRIVER_INPUTS_H
#define DRIVER_INPUTS_H

#include <stdatomic.h>

#include "base/number.h"
#include "driver/profile_file.h"
#include "driver/sources.h"
#include "model/name_table.h"
#include "object/programs.h"

struct read_options {
	enum damage_policy damaged;
	struct fraction max_loss; /* the share of inputs that may be damaged or empty */
	bool needs_survivor;      /* not all of them may be skipped */
	unsigned threads;
	bool sums_heap; /* a merge adds up heap contexts with equal stacks */
};

struct inputs {
	struct sources sources;
	struct read_options options;
	struct programs *programs;
	struct name_table program_names;
	atomic_size_t *done; /* if given, counts the inputs that have been read */
};

/* Have a binary explain the inputs. */
int inputs_add_program(struct inputs *inputs, const char *path, struct report *report);
/* Look for further ones as PATH/.build-id/xx/rest.debug. `path` must outlast the inputs. */
int inputs_add_debug_directory(struct inputs *inputs, const char *path, struct report *report);
void inputs_free(struct inputs *inputs);

#endif

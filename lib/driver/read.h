/* Reading inputs of any format: one after another into a sink, or all at once into a profile. */
#ifndef DRIVER_READ_H
#define DRIVER_READ_H

#include "base/number.h"
#include "driver/sources.h"
#include "format/format.h"
#include "object/programs.h"
#include "profile/profile.h"

enum damage_policy { DAMAGED_FAIL, DAMAGED_SKIP, DAMAGED_SALVAGE };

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

/* Give the records of each input to `sink`, in order. *place, if given, follows the reading. */
int stream_inputs(const struct inputs *inputs, struct sink *sink, struct input_pos *place,
		  struct report *report);

/* Add all inputs to `profile`, and finish it. Messages come in the order of the inputs. */
int merge_inputs(const struct inputs *inputs, struct profile *profile, struct report *report);

/* Give the records of one input, whose format has been detected, to `sink`. */
void read_opened(const struct inputs *inputs, struct input *in, const struct format *format,
		 struct sink *sink);

#endif

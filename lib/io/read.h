/* Reading inputs of any format: one after another into a sink, or all at once into a profile. */
#ifndef IO_READ_H
#define IO_READ_H

#include "base/number.h"
#include "io/sources.h"
#include "merge/profile.h"

enum damage_policy { DAMAGED_FAIL, DAMAGED_SKIP, DAMAGED_SALVAGE };

struct read_options {
	enum damage_policy damaged;
	struct fraction max_loss; /* the share of inputs that may be damaged or empty */
	unsigned threads;
};

struct inputs {
	struct sources sources;
	struct read_options options;
};

/* Give the records of each input to `sink`, in order. *place, if given, follows the reading. */
int stream_inputs(const struct inputs *inputs, struct sink *sink, struct place *place,
		  struct report *report);

/* Add all inputs to `profile`, and finish it. Messages come in the order of the inputs. */
int merge_inputs(const struct inputs *inputs, struct profile *profile, struct report *report);

#endif

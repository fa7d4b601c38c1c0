/*
 * A sink that holds a stream back, as lines in a temporary file, until a demangler has answered
 * for all its names. A demangler that buffers its output could not be asked as they arrive.
 */
#ifndef OPS_READ_AHEAD_H
#define OPS_READ_AHEAD_H

#include <stdio.h>

#include "lines/print.h"
#include "model/demangle.h"

/* It must not move once it is open. */
struct read_ahead {
	struct sink sink;
	struct demangler *demangler;
	FILE *file;
	struct output out;
	struct line_printer printer;
};

/* Close it if this succeeds. */
int read_ahead_open(struct read_ahead *ahead, struct demangler *demangler, struct report *report);

/* Run the demangler, and give the records to `next`. */
int read_ahead_release(struct read_ahead *ahead, struct sink *next, struct report *report);
void read_ahead_close(struct read_ahead *ahead);

#endif

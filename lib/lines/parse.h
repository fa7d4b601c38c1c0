/* Lines to records. */
#ifndef LINES_PARSE_H
#define LINES_PARSE_H

#include "base/input.h"
#include "model/record.h"

/* Give each line to `sink`, and build ids to `ids` too, if given. An error line is a fatal failure. */
int lines_read(struct input *in, struct sink *sink, struct sink *ids);

/* Give just the build ids of an input that has been read whole. Fails only for an error line. */
int lines_build_ids(struct input *in, struct sink *ids);

/* Does this line have a known type in its second field? */
bool line_has_type(struct bytes line);

#endif

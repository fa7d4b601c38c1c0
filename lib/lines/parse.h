/* Lines to records. */
#ifndef LINES_PARSE_H
#define LINES_PARSE_H

#include "base/input.h"
#include "model/record.h"

/* Give each line of the input to `sink`. An error line is a fatal failure. */
int lines_read(struct input *in, struct sink *sink);

/* Does this line have a known type in its second field? */
bool line_has_type(struct bytes line);

#endif

/* Lists of inputs: one [WEIGHT,]PATH on each line, or plain paths that end in NUL bytes. */
#ifndef DRIVER_PATH_LIST_H
#define DRIVER_PATH_LIST_H

#include "driver/inputs.h"

enum list_form { LIST_OF_LINES, LIST_WITH_NULS };

/* Add the inputs that the file at `path` lists. */
int sources_add_list(struct sources *sources, const char *path, enum list_form form,
		     struct report *report);

/* Append an entry that reads back as `source`. Fails if the form has none. */
int put_listed_source(struct buffer *out, struct source source, enum list_form form,
		      struct report *report);

#endif

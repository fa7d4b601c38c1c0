/*
 * The file that the symbolizer reads in place of a program. Given a symbol table, it would prefer
 * any alias to the name in the debug information, which changes the GUID, so the copy has none.
 * It prints strings as they are, so in the copy another byte stands in for their newlines.
 */
#ifndef OBJECT_DEBUG_COPY_H
#define OBJECT_DEBUG_COPY_H

#include "object/object.h"

/* Returns the descriptor of a sparse file without a name, or -1. *newline is the stand-in. */
int debug_copy(struct object *object, unsigned char *newline, struct report *report);

#endif

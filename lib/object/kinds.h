/* The kinds of program that can be read. */
#ifndef OBJECT_KINDS_H
#define OBJECT_KINDS_H

#include "object/object.h"

/* `arch` chooses in a universal file, and may be null. Call object_close even if it fails. */
int object_open(struct object *object, const char *path, const char *arch, struct report *report);

/* The same, for an object that is zeroed but for `arch` and `in`, which has been read whole. */
int object_read(struct object *object);

bool starts_like_program(struct bytes start);

#endif

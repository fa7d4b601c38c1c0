/* Reading the coverage mappings of a program. */
#ifndef COVERAGE_MAPPING_READ_H
#define COVERAGE_MAPPING_READ_H

#include "coverage/mapping.h"
#include "object/object.h"

/*
 * Append the program's functions: of each name the first, unless that only stands in for an unused
 * function and a real one follows. Fails if the program has no mapping. It must outlast `mappings`.
 */
int mappings_add(struct mappings *mappings, struct object *object, struct report *report);
void mappings_free(struct mappings *mappings);

#endif

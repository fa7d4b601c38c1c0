/* A small subset of the inputs that covers what all of them do. */
#ifndef COVER_MINIMIZE_H
#define COVER_MINIMIZE_H

#include "cover/scope.h"
#include "driver/tool.h"

/* Fails if an input could be read only once. */
int check_rereadable(const struct sources *sources, struct report *report);

/*
 * List the subset in the output. `coverage` has the counts of all inputs, and is left with others.
 * They are read again, without repeating their warnings.
 */
int print_minimized(struct cli *cli, const struct scope *scope, struct coverage *coverage);

#endif

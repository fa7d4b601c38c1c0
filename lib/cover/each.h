/* The coverage of each input alone. */
#ifndef COVER_EACH_H
#define COVER_EACH_H

#include "cover/scope.h"
#include "driver/tool.h"

/* Write the rows that are not zero, input by input, with its path as a last column. */
int cover_each(struct cli *cli, const struct scope *scope);

#endif

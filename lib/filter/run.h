/* prof-filter's pass over its inputs. */
#ifndef FILTER_RUN_H
#define FILTER_RUN_H

#include "driver/tool.h"
#include "ops/class_filter.h"
#include "ops/filter.h"

/*
 * Give the inputs to `filter`, and what that keeps to `by_class` if it has a class to keep. They
 * are streamed, unless the filter judges by counts.
 */
int filter_inputs(struct cli *cli, struct filter *filter, struct class_filter *by_class);

#endif

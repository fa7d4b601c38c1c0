/* Adding the lines of one input to a sum on several threads. */
#ifndef DRIVER_LINE_THREADS_H
#define DRIVER_LINE_THREADS_H

#include "format/reading.h"
#include "model/meter.h"

/*
 * Like lines_read through a meter to an adder, with the same messages and the same `totals`. After a
 * failure the sum may have later lines too, so the input must not be one to salvage.
 */
int add_lines_on_threads(const struct reading *reading, struct meter *totals);

#endif

/* Reading all inputs: one after another into a sink, or all at once into a profile. */
#ifndef DRIVER_READ_H
#define DRIVER_READ_H

#include "driver/inputs.h"
#include "profile/profile.h"

/* Give the records of each input to `sink`, in order. */
int stream_inputs(const struct inputs *inputs, struct sink *sink, struct report *report);

/* The finished sum of all inputs, or null. Messages come in the order of the inputs. */
struct profile *merge_inputs(const struct inputs *inputs, struct report *report);

#endif

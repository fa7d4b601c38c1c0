/* Reading all inputs: one after another into a sink, or all at once into a profile. */
#ifndef DRIVER_READ_H
#define DRIVER_READ_H

#include "driver/inputs.h"
#include "profile/profile.h"

/* Give the records of each input to `sink`, in order. */
int stream_inputs(const struct inputs *inputs, struct sink *sink, struct report *report);

/* The finished sum of all inputs, or null. Messages come in the order of the inputs. */
struct profile *merge_inputs(const struct inputs *inputs, struct report *report);

/* Gets the finished profile of the input at `position`, which lasts only for the call. */
typedef int input_user(const struct profile *profile, size_t position, void *context,
		       struct report *report);

/*
 * Give `use` each input alone, in order, after its warnings; none that is empty or skipped.
 * Consecutive raw runs of one program cost little more than in a sum.
 */
int each_input(const struct inputs *inputs, input_user *use, void *context, struct report *report);

#endif

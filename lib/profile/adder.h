/*
 * The one way into a profile. An adder is a sink for one input on one thread. Whatever it is given,
 * records or batches, reaches the profile through one function for each family, which applies the
 * weight, notes the kinds and holds the lock. Once an adder has had a group of samples, several
 * threads may at once give it more groups of the same names and kind.
 */
#ifndef PROFILE_ADDER_H
#define PROFILE_ADDER_H

#include "profile/profile.h"

/* Close it before the profile is finished. Messages name the input of the report that it is given. */
struct sink *adder_open(struct profile *profile, uint64_t weight);
void adder_close(struct sink *adder);

bool is_adder(const struct sink *sink);

/* Not once it has had heap records: they hold the lock so long that threads would slow them. */
bool adder_suits_threads(const struct sink *adder);

/* One for another thread, with the same profile and weight. */
struct sink *adder_open_another(const struct sink *adder);

/* Replace a finished profile with the finished sum of what `give` passes to `sink`. */
int profile_rebuild(struct profile *profile,
		    int (*give)(const struct profile *old, void *context, struct sink *sink,
				struct report *report),
		    void *context, struct report *report);

#endif

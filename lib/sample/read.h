/*
 * Reading sample profiles. `in` has been read whole. Each reader adds whole functions to
 * a profile as it goes, so after damage the profile has those that came before.
 */
#ifndef SAMPLE_READ_H
#define SAMPLE_READ_H

#include "merge/profile.h"

bool sample_binary_has_magic(struct bytes start);
int sample_binary_read(struct input *in, struct profile_adder *adder);

/* Is this the first line of LLVM's text, comments aside? */
bool starts_sample_text(struct bytes line);
int sample_text_read(struct input *in, struct profile_adder *adder);

#define GCOV_MAGIC "adcg"
int sample_gcov_read(struct input *in, struct profile_adder *adder);

#endif

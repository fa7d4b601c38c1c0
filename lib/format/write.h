/* Choosing the writer for a profile. */
#ifndef FORMAT_WRITE_H
#define FORMAT_WRITE_H

#include "format/format.h"

/* What samples get unless a format is asked for. `release` may be 0. */
const struct format *default_sample_format(unsigned release);

profile_writer write_profile;

#endif

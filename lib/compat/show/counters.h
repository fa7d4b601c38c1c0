/* The report of llvm-profdata show on a counter profile. */
#ifndef COMPAT_SHOW_COUNTERS_H
#define COMPAT_SHOW_COUNTERS_H

#include "compat/show/listing.h"

/* The file is raw, indexed or text. */
int show_counters(struct cli *cli, struct profile_file *file, const struct listing *listing);

#endif

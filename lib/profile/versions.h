/* What a merge of counters from several LLVM releases must see to. */
#ifndef PROFILE_VERSIONS_H
#define PROFILE_VERSIONS_H

#include "profile/profile.h"

/*
 * Salvaged from LLVM 17 or older, a static function is known by the hash of "file:f", and a sound
 * input calls it "file;f". Join the two, before the counters are finished.
 */
void find_old_spellings(struct profile *profile);

/* After they are finished. */
void warn_of_changed_hashes(const struct profile *profile, struct report *report);

#endif

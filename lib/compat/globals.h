/* The options of LLVM's libraries, which every command of llvm-profdata takes. */
#ifndef COMPAT_GLOBALS_H
#define COMPAT_GLOBALS_H

#include "compat/arguments.h"
#include "profile/summary.h"

enum { LAST_PASS = 4 };

struct llvm_globals {
	struct threshold hot, cold;
	bool joins_contexts; /* a summary counts the contexts of a function as one */
	bool flow_sensitive; /* discriminators are, though the file may not say so */
	int last_pass;       /* of those; the bits of later ones are cut */
};

extern const struct llvm_option global_options[];

/* What that table has set. */
const struct llvm_globals *llvm_globals(void);

/* The smallest hot count by these cutoffs. Fails if none has the share that is asked for. */
int find_hot_count(const struct cutoff *cutoffs, size_t count, uint64_t *least,
		   struct report *report);

#endif

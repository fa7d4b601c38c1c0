/* What a file is, whether it is sound, and which releases of LLVM read it. */
#ifndef DRIVER_CHECK_H
#define DRIVER_CHECK_H

#include "driver/other_builds.h"
#include "format/instr/raw_layout.h"

enum verdict {
	VERDICT_SOUND,
	VERDICT_EMPTY,
	VERDICT_FLAWED,
	VERDICT_DAMAGED,
	VERDICT_UNREADABLE,
	VERDICT_FOREIGN,
	VERDICTS
};

extern const char *const verdict_words[VERDICTS];

static inline bool verdict_is_bad(enum verdict verdict)
{
	return verdict != VERDICT_SOUND && verdict != VERDICT_EMPTY;
}

/* What the checks of several inputs share. Threads may use it at once. */
struct check_run {
	const struct inputs *inputs;
	struct build_tally builds;
	struct raw_cache layouts;
	pthread_mutex_t lock;
	ARRAY(struct buffer) spare_buffers; /* fresh memory costs more than reading into it */
};

void check_run_init(struct check_run *run, const struct inputs *inputs);
void check_run_free(struct check_run *run);

/* Append one line about an input: path, family, version, flags, functions, releases, verdict. */
enum verdict check_input(struct check_run *run, size_t number, struct buffer *line);

#endif

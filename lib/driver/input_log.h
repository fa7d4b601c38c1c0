/* What became of each input. Threads finish in any order; this reports in that of the inputs. */
#ifndef DRIVER_INPUT_LOG_H
#define DRIVER_INPUT_LOG_H

#include "driver/read.h"

enum fate { FATE_PENDING, FATE_READ, FATE_EMPTY, FATE_SKIPPED, FATE_SALVAGED, FATE_FAILED, FATES };

struct held_message {
	const char *kind; /* null for a failure */
	char *text;
};

struct outcome {
	enum fate fate;
	ARRAY(struct held_message) messages;
};

struct ledger {
	pthread_mutex_t lock;
	const struct inputs *inputs;
	struct report *report;
	struct outcome *outcomes;
	size_t started, published;
	size_t fates[FATES];
	bool failed;
};

void ledger_init(struct ledger *ledger, const struct inputs *inputs, struct report *report);

/* Before any other is started: the first `count` inputs have been read without a word. */
void ledger_pass(struct ledger *ledger, size_t count);

/* Claim the next input, and get a report for it. Returns false if there is no more to do. */
bool ledger_start(struct ledger *ledger, size_t *input, struct report *report);

/* Judge an input by its report. */
void ledger_record(struct ledger *ledger, size_t input, struct report *report, bool was_empty);

/* The kind of the warning that counts the inputs when any was lost. It belongs last. */
extern const char closing_kind[];

/* Fails if an input did, or too many were lost. Frees the ledger. */
int ledger_close(struct ledger *ledger);

#endif

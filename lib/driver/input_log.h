/* What became of each input. Threads finish in any order; this reports in that of the inputs. */
#ifndef DRIVER_INPUT_LOG_H
#define DRIVER_INPUT_LOG_H

#include <pthread.h>

#include "base/spans.h"
#include "driver/other_builds.h"

enum input_result {
	INPUT_PENDING,
	INPUT_READ,
	INPUT_EMPTY,
	INPUT_SKIPPED,
	INPUT_SALVAGED,
	INPUT_OTHER_BUILD, /* and skipped for that */
	INPUT_FAILED,
	INPUT_RESULTS
};

struct input_status {
	enum input_result result;
	ARRAY(struct warning) warnings; /* with copies of their texts */
	char *failure;
};

struct input_log {
	pthread_mutex_t lock;
	const struct inputs *inputs;
	struct report *report;
	struct input_status *statuses;
	span_list unread;
	size_t published;
	size_t results[INPUT_RESULTS];
	bool failed;
};

/* The first `done` inputs have been read without a word. */
void input_log_init(struct input_log *log, const struct inputs *inputs, size_t done,
		    struct report *report);

/*
 * Claim an input, and get a report for it. Returns false if there is no more to do. Runs of one
 * binary mostly come together, and only one thread can learn its names, so each takes a span of them.
 */
bool input_log_start(struct input_log *log, size_t *span, size_t *input, struct report *report);

/* Fail. Only the inputs before this one will still be claimed, since they are reported first. */
void input_log_fail(struct input_log *log, size_t input);

/* Judge an input by its report and its build ids. */
void input_log_end(struct input_log *log, size_t input, struct report *report,
		   const struct profile_file *file);

/* Give the warnings of all inputs that were judged to another report. */
void input_log_repeat_warnings(const struct input_log *log, struct report *report);

/* Fails if an input did, or too many were lost. Frees the log. */
int input_log_close(struct input_log *log);

#endif

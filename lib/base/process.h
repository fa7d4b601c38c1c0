/* Another program, started without a shell, whose output comes through a pipe. */
#ifndef BASE_PROCESS_H
#define BASE_PROCESS_H

#include <sys/types.h>

#include "base/report.h"

enum { PROCESS_PIPE = -1, PROCESS_EXTRA_FD = 3 };

/* The descriptors that are given here stay the caller's. */
struct command {
	char *const *arguments;   /* null ends them; the first is looked for on PATH */
	char *const *environment; /* null for ours */
	int input;                /* its standard input, or PROCESS_PIPE */
	const int *extra;         /* null, or what it gets as PROCESS_EXTRA_FD */
	bool quiet;               /* discard its standard error */
	bool pipes_errors;        /* or send that through a pipe, which must be read too */
};

/* A zeroed one is not running. */
struct process {
	pid_t id;
	struct excerpt name;
	int output; /* read its standard output here; whoever closes this sets it to -1 */
	int errors; /* the same for its standard error, with pipes_errors */
	/*
	 * With PROCESS_PIPE, write its standard input here. Writing never raises SIGPIPE, as the
	 * other end is held open, so write no more than a pipe holds before reading an answer.
	 */
	int input, held_end;
};

/*
 * Our environment without the entries that start with one of `unwanted`, which null ends, and with
 * `added` unless that is null. Free the array alone.
 */
char **process_environment(const char *const *unwanted, char *added);

/*
 * Threads may call this at once. On failure nothing is left open, the report names the program,
 * and errno is the cause: ENOENT if there is no such program.
 */
int process_start(struct process *process, const struct command *command, struct report *report);

/* Close the pipes and wait. Fails unless the program exits with status 0. */
int process_finish(struct process *process, struct report *report);

/* End the program if it is running, when the rest of its output is not wanted. */
void process_abandon(struct process *process);

#endif

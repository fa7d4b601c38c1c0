#include "driver/progress.h"

#include <poll.h>
#include <pthread.h>
#include <stdio.h>
#include <time.h>
#include <unistd.h>

#include "base/descriptor.h"

enum { TICKS_PER_SECOND = 5, LONGEST_LINE = 128 };

static struct {
	pthread_mutex_t lock;
	const struct cli *cli; /* null once it has stopped */
	size_t inputs;
	int output;
	int shown; /* columns */
} progress = { .lock = PTHREAD_MUTEX_INITIALIZER };

/* A reader that has stopped taking our output is likely a pager, which has the terminal. */
static bool output_is_blocked(void)
{
	struct pollfd output = { .fd = progress.output, .events = POLLOUT };

	return poll(&output, 1, 0) == 0;
}

static void show(unsigned seconds)
{
	size_t done = *progress.cli->inputs.done;
	char line[LONGEST_LINE];

	/* A job in the background must not write over the shell's prompt. */
	if (tcgetpgrp(STDERR_FILENO) > 0 && tcgetpgrp(STDERR_FILENO) != getpgrp())
		return;
	if (output_is_blocked())
		return;
	progress.shown =
		snprintf(line, sizeof line, "\r%s: %zu of %zu input%s read, %u s",
			 progress.cli->tool->name, done < progress.inputs ? done : progress.inputs,
			 progress.inputs, plural(progress.inputs), seconds);
	descriptor_write(STDERR_FILENO, bytes_of_string(line));
}

static void *tick(void *unused)
{
	bool running = true;

	for (unsigned ticks = 1; running; ticks++) {
		nanosleep(&(struct timespec){ 0, 1000000000 / TICKS_PER_SECOND }, NULL);
		pthread_mutex_lock(&progress.lock);
		running = progress.cli != NULL;
		if (running && ticks >= TICKS_PER_SECOND)
			show(ticks / TICKS_PER_SECOND);
		pthread_mutex_unlock(&progress.lock);
	}
	return unused;
}

/* In a pipeline, only the tool that reads the files has anything to tell. */
void progress_start(const struct cli *cli)
{
	const struct sources *sources = &cli->inputs.sources;
	pthread_t thread;
	size_t inputs = sources->list.count + cli->second.list.count;

	if (!isatty(STDERR_FILENO) || progress.cli || !sources->list.count ||
	    (inputs == 1 && is_standard_input(sources->list.items[0].path)))
		return;
	progress.inputs = inputs;
	progress.output = cli->output.fd;
	progress.cli = cli;
	if (pthread_create(&thread, NULL, tick, NULL) == 0)
		pthread_detach(thread);
}

void progress_pause(void)
{
	char blanks[LONGEST_LINE + 1];

	pthread_mutex_lock(&progress.lock);
	if (progress.shown > 0) {
		snprintf(blanks, sizeof blanks, "\r%*s\r", progress.shown - 1, "");
		descriptor_write(STDERR_FILENO, bytes_of_string(blanks));
	}
	progress.shown = 0;
}

void progress_resume(void)
{
	pthread_mutex_unlock(&progress.lock);
}

void progress_stop(void)
{
	progress_pause();
	progress.cli = NULL;
	progress_resume();
}

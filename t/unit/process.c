/* base/process: both kinds of input, each way to fail, and that no descriptor is left open. */
#include "base/process.h"

#include <errno.h>
#include <fcntl.h>
#include <stdio.h>
#include <sys/resource.h>
#include <unistd.h>

enum { FD_LIMIT = 64 };

static int failures;

static void expect(bool holds, const char *what)
{
	if (!holds)
		failures += printf("failed: %s\n", what) > 0;
}

static int open_descriptors(void)
{
	int count = 0;

	for (int fd = 0; fd < FD_LIMIT; fd++)
		count += fcntl(fd, F_GETFD) >= 0;
	return count;
}

static void test_pipeline(void)
{
	char *cat[] = { "cat", NULL }, text[4] = "";
	struct command command = { .arguments = cat, .input = PROCESS_PIPE };
	struct report report = { 0 };
	struct process first, second;

	expect(process_start(&first, &command, &report) == 0, "starting on a pipe");
	command.input = first.output;
	expect(process_start(&second, &command, &report) == 0, "starting on a descriptor");
	expect(write(first.input, "x", 1) == 1 && read(second.output, text, 3) == 1 && *text == 'x',
	       "a byte passes through both");
	expect(process_finish(&first, &report) == 0 && process_finish(&second, &report) == 0,
	       "both end with their input");
}

static void test_failure(char *const *arguments, const char *message)
{
	struct command command = { .arguments = arguments, .input = PROCESS_PIPE };
	struct report report = { 0 };
	struct process process;

	if (process_start(&process, &command, &report) == 0)
		process_finish(&process, &report);
	expect(strstr(report.message, message), message);
}

/* Each limit stops the start at a later descriptor. */
static void test_limits(void)
{
	char *cat[] = { "cat", NULL };
	struct command command = { .arguments = cat, .input = PROCESS_PIPE };
	struct process process = { 0 };
	struct report report = { 0 };
	struct rlimit usual;

	getrlimit(RLIMIT_NOFILE, &usual);
	for (rlim_t most = 5; !process.id && most < FD_LIMIT; most++) {
		setrlimit(RLIMIT_NOFILE, &(struct rlimit){ most, usual.rlim_max });
		process_start(&process, &command, &report);
		setrlimit(RLIMIT_NOFILE, &usual);
	}
	expect(process.id && strstr(report.message, strerror(EMFILE)), "too few descriptors");
	process_abandon(&process);
}

int main(void)
{
	int before = open_descriptors();

	test_pipeline();
	test_failure((char *[]){ "no-such-program", NULL }, "no-such-program");
	test_failure((char *[]){ "sh", "-c", "exit 3", NULL }, "sh exited with status 3");
	test_failure((char *[]){ "sh", "-c", "kill -9 $$", NULL }, "sh was ended by signal 9");
	test_limits();
	expect(open_descriptors() == before, "no descriptor is left open");
	return failures != 0;
}

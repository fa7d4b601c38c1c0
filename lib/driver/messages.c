#include "driver/messages.h"

#include <errno.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <unistd.h>

#include "base/controls.h"
#include "base/descriptor.h"
#include "driver/progress.h"

enum { SHOWN_OF_A_KIND = 10, MOST_KINDS = 64 };

static struct cli *running;

static char closing[MESSAGE_SIZE];

static struct repeats {
	const char *format;
	const char *label;
	size_t count;
	char last[MESSAGE_SIZE];
} kinds[MOST_KINDS];

static void write_text(int fd, const char *text)
{
	descriptor_write(fd, bytes_of_string(text));
}

/* In one write, so that the tools of a pipeline do not mix their messages. */
static PRINTF_LIKE(1) void print_message(const char *format, ...)
{
	char text[4 * MESSAGE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	write_text(STDERR_FILENO, text);
}

/* File names are data too: none may break the line or drive the terminal. */
static void say(const char *prefix, const char *text)
{
	char line[3 * MESSAGE_SIZE + 1];
	struct buffer reworded = { 0 };

	if (running->reword) {
		running->reword(&reworded, text);
		text = buffer_string(&reworded);
	}
	format_shown(line, sizeof line, bytes_of_string(text));
	buffer_free(&reworded);
	progress_pause();
	print_message("%s: %s%s\n", running->tool->name, prefix, line);
	progress_resume();
}

void cli_usage_error(const char *format, ...)
{
	char text[MESSAGE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	say("", text);
	print_message("usage: %s [OPTION ...] %s (see --help)\n", running->tool->name,
		      running->tool->operands);
	output_abandon(&running->output);
	_exit(2);
}

int cli_fail_gate(const char *format, ...)
{
	char text[MESSAGE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	say("", text);
	return 1;
}

void messages_summarise(void)
{
	for (struct repeats *k = kinds; k < kinds + MOST_KINDS && k->format; k++) {
		char prefix[64];

		if (k->count <= SHOWN_OF_A_KIND)
			continue;
		snprintf(prefix, sizeof prefix, "%s%zu more of this kind, the last: ", k->label,
			 k->count - SHOWN_OF_A_KIND);
		say(k->count == SHOWN_OF_A_KIND + 1 ? k->label : prefix, k->last);
		k->count = 0;
	}
	if (closing[0])
		say("", closing);
	closing[0] = 0;
}

/* May another tool be reading the output, and take its early end for success? */
static bool needs_error_line(const struct output *out)
{
	struct stat file;

	if (out->temporary || input_met_output() || fstat(out->fd, &file) < 0)
		return false;
	if (running->encodes)
		return S_ISFIFO(file.st_mode) || S_ISSOCK(file.st_mode);
	return running->tool->writes_lines && !isatty(out->fd);
}

void messages_fail(const char *message)
{
	struct output *out = &running->output;

	output_abandon(out);
	progress_stop();
	/* The reader has gone, and the parent made us ignore the signal that says so. */
	if (out->error == EPIPE)
		return;
	messages_summarise();
	say("", message);
	if (!running->tool->writes_lines || out->temporary || input_met_output())
		out->buffer.len = 0;
	if (needs_error_line(out))
		put_error_line(&out->buffer, message);
	output_flush(out);
}

static void warn(void *context, const struct warning *warning)
{
	const char *text = warning->text;
	struct repeats *k = kinds;

	(void)context;
	if (running->strict && warning->kind != WARNING_NOTE) {
		messages_fail(text);
		_exit(1);
	}
	if (warning->kind == WARNING_INPUT_TOTALS) {
		snprintf(closing, sizeof closing, "%s", text);
		return;
	}
	while (k < kinds + MOST_KINDS - 1 && k->format && strcmp(k->format, warning->format) != 0)
		k++;
	k->format = warning->format;
	k->label = warning->kind == WARNING_NOTE ? "note: " : "warning: ";
	if (++k->count <= SHOWN_OF_A_KIND)
		say(k->label, text);
	else
		snprintf(k->last, sizeof k->last, "%s", text);
}

/*
 * Fail from anywhere, even a signal handler. The output's buffer may hold half a line, and must
 * not grow, so it is passed by.
 */
static noreturn void fail_abruptly(const char *file, const char *cause)
{
	static atomic_flag failing = ATOMIC_FLAG_INIT;
	const struct output *out = &running->output;
	const char *parts[] = { running->tool->name, ": ", file, *file ? ": " : "", cause };

	while (atomic_flag_test_and_set(&failing))
		pause();
	output_abandon(out);
	for (size_t i = 0; i < COUNT_OF(parts); i++)
		write_text(STDERR_FILENO, parts[i]);
	if (needs_error_line(out)) {
		write_text(out->fd, "-\terror\t-\t-\t-\t");
		write_text(out->fd, cause);
	}
	_exit(1);
}

static void fail_for_memory(void)
{
	fail_abruptly("", "out of memory\n");
}

/* Not signal(), which may reset the handler on delivery: a second signal would cut it short. */
static void handle(int number, void (*handler)(int))
{
	struct sigaction action = { .sa_handler = handler };

	sigfillset(&action.sa_mask);
	sigaction(number, &action, NULL);
}

static void end_by_signal(int number)
{
	output_abandon(&running->output);
	handle(number, SIG_DFL);
	raise(number);
}

static void meet_bus_error(int number, siginfo_t *fault, void *context)
{
	const char *name = input_being_mapped();

	(void)context;
	if (input_zero_mapping(fault->si_addr))
		return;
	if (name)
		fail_abruptly(name, INPUT_SHRANK "\n");
	end_by_signal(number);
}

void messages_start(struct cli *cli)
{
	static const int fatal[] = { SIGHUP,  SIGINT,  SIGQUIT, SIGTERM, SIGPIPE,
				     SIGXCPU, SIGALRM, SIGUSR1, SIGUSR2 };
	struct sigaction on_bus_error = { .sa_sigaction = meet_bus_error, .sa_flags = SA_SIGINFO };
	struct sigaction inherited;

	running = cli;
	cli->report.warn = warn;
	memory_on_exhaustion(fail_for_memory);
	handle(SIGXFSZ, SIG_IGN); /* the write fails instead */
	handle(SIGCHLD, SIG_DFL); /* if it is ignored, the status of a child is lost */
	sigfillset(&on_bus_error.sa_mask);
	sigaction(SIGBUS, &on_bus_error, NULL);
	for (size_t i = 0; i < COUNT_OF(fatal); i++)
		if (sigaction(fatal[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
			handle(fatal[i], end_by_signal);
}

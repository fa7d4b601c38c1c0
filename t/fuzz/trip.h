/*
 * What must hold for any bytes at all, for the fuzzers and for the seeded sweep: they are read or
 * refused with a message, and what was accepted survives the trip through lines and a writer.
 */
#ifndef FUZZ_TRIP_H
#define FUZZ_TRIP_H

#include <stdio.h>
#include <unistd.h>

#include "driver/check.h"
#include "driver/read.h"
#include "format/write.h"
#include "lines/parse.h"
#include "lines/print.h"

struct trial {
	struct programs programs;
	struct inputs inputs;
	FILE *file;
	char path[32];
	size_t stored;
	bool warned;
};

static void insist(bool holds, const char *what, const struct report *report)
{
	if (holds)
		return;
	fprintf(stderr, "%s: %s\n", what, report->failure ? report->message : "");
	abort();
}

/* `program`, if given, explains raw heap profiles. */
static void trial_start(struct trial *t, const char *program)
{
	struct report report = { 0 };

	*t = (struct trial){ .inputs = { .options = { .max_loss = { 1, 1 }, .threads = 1 },
					 .programs = &t->programs },
			     .file = tmpfile() };
	insist(t->file != NULL, "no temporary file", &report);
	snprintf(t->path, sizeof t->path, "/dev/fd/%d", fileno(t->file));
	sources_add(&t->inputs.sources, (struct source){ t->path, 1 }, &report);
	insist(!program || programs_add(&t->programs, program, &report) == 0, "no program",
	       &report);
}

static void trial_store(struct trial *t, struct bytes content)
{
	int fd = fileno(t->file);

	if (pwrite(fd, content.data, content.len, 0) != (ssize_t)content.len ||
	    (content.len < t->stored && ftruncate(fd, (off_t)content.len) < 0) ||
	    lseek(fd, 0, SEEK_SET) < 0)
		abort();
	t->stored = content.len;
}

static void trial_warn(void *trial, const struct warning *warning)
{
	(void)warning;
	((struct trial *)trial)->warned = true;
}

/* Merge the bytes into sorted lines. If `encoded` is given, also try to write a file there. */
static int trial_merge(struct trial *t, struct bytes content, struct output *lines,
		       struct output *encoded, struct report *report)
{
	struct write_options options = DEFAULT_WRITE_OPTIONS;
	struct line_printer printer = line_printer(lines, 1);

	*report = (struct report){ .warn = trial_warn, .context = t };
	trial_store(t, content);
	struct profile *profile = merge_inputs(&t->inputs, report);
	int status = profile ? 0 : -1;

	if (status == 0)
		profile_walk(profile, 1, &printer.sink, report);
	if (status == 0 && encoded)
		write_profile(profile, &options, encoded, &(struct report){ 0 });
	insist(status == 0 || report->message[0], "a failure without a message", report);
	profile_free(profile);
	return status;
}

/* Returns whether the bytes were accepted; their sorted lines are then in `direct`. */
static bool trial_run(struct trial *t, struct bytes content, enum damage_policy policy,
		      struct output *direct)
{
	struct output decoded = OUTPUT_TO_MEMORY, again = OUTPUT_TO_MEMORY,
		      encoded = OUTPUT_TO_MEMORY;
	struct line_printer printer = line_printer(&decoded, 1);
	struct report report;

	t->warned = false;
	t->inputs.options.damaged = policy;
	direct->buffer.len = 0;
	bool accepted = trial_merge(t, content, direct, &encoded, &report) == 0;
	bool warned = t->warned;

	if (accepted) {
		trial_store(t, content);
		insist(stream_inputs(&t->inputs, &printer.sink, &report) == 0,
		       "merged, but not decoded", &report);
		t->inputs.options.damaged = DAMAGED_FAIL;
		insist(trial_merge(t, buffer_bytes(&decoded.buffer), &again, NULL, &report) == 0,
		       "its lines are refused", &report);
		insist(bytes_equal(buffer_bytes(&direct->buffer), buffer_bytes(&again.buffer)),
		       "its lines add up to something else", &report);
		insist(trial_merge(t, buffer_bytes(&encoded.buffer), &again, NULL, &report) == 0,
		       "its encoding is refused", &report);
	} else {
		trial_store(t, content);
		struct check_run run;

		check_run_init(&run, &t->inputs);
		check_input(&run, 0, &again.buffer);
		check_run_free(&run);
	}
	t->warned = warned;
	output_free(&decoded);
	output_free(&again);
	output_free(&encoded);
	return accepted;
}

#endif

#include "base/decompress.h"

#include <ctype.h>
#include <errno.h>
#include <fcntl.h>
#include <poll.h>
#include <stdio.h>
#include <unistd.h>

#include "base/compressor.h"
#include "base/descriptor.h"
#include "base/number.h"
#include "base/process.h"
#include "base/system.h"

enum { FREE_SIZE = 1 << 30, MOST_GROWTH = 1000 };
enum { READ_SIZE = 128 << 10, PREVIEW_SIZE = 4096, LONGEST_COMPLAINT = 1024 };

struct job {
	struct input *in; /* its position is how much of the buffer the program has had */
	struct process process;
	struct buffer content, complaint;
	bool (*is_unwanted)(struct bytes start); /* null once it has been asked */
};

static int choose_program(struct input *in)
{
	enum { HEADER_SIZE = 10 };
	struct bytes rest;

	for (uint64_t offset = 0, frame = 1; frame; offset += frame) {
		if (input_fill_to(in, offset + HEADER_SIZE) < 0)
			return -1;
		rest = bytes_after(input_bytes(in), (size_t)min_u64(offset, in->buffer.len));
		frame = skippable_frame_size(rest);
	}
	const char *first = compressor_of(input_bytes(in)), *later = compressor_of(rest);

	in->compressor = later && strcmp(later, "lz4") == 0 ? later : first;
	return 0;
}

static int start(struct job *job)
{
	/* These hold options. The locale is set because we read the program's complaint. */
	static const char *const unwanted[] = { "GZIP=", "XZ_",  "BZIP=",   "BZIP2=",
						"ZSTD_", "LZ4_", "LC_ALL=", NULL };
	struct input *in = job->in;
	char program[8];
	/* By default zstd refuses the large windows of its own --long. */
	char *arguments[] = { program, "-dc",
			      strcmp(in->compressor, "zstd") ? NULL : "--memory=2048MB", NULL };
	char **environment = process_environment(unwanted, "LC_ALL=C");
	struct command command = { .arguments = arguments,
				   .environment = environment,
				   .input = PROCESS_PIPE,
				   .pipes_errors = true };
	struct report attempt = { 0 };

	snprintf(program, sizeof program, "%s", in->compressor);
	int error = process_start(&job->process, &command, &attempt) < 0 ? errno : 0;

	free((void *)environment);
	if (error == ENOENT)
		return report_fatal(in->report, "%s: compressed with %s, which is not on PATH",
				    in->name, program);
	if (error)
		return report_fatal(in->report, "%s: %s", in->name, attempt.message);
	system_widen_pipe(job->process.output);
	return fcntl(job->process.input, F_SETFL, O_NONBLOCK);
}

static int fail_in_transfer(const struct input *in)
{
	return report_fatal(in->report, "%s: %s: %s", in->name, in->compressor, strerror(errno));
}

static void close_end(int *fd)
{
	close(*fd);
	*fd = -1;
}

static int feed(struct job *job)
{
	struct input *in = job->in;

	if (in->position == in->buffer.len) {
		in->position = in->buffer.len = 0;
		int status = input_fill(in);

		if (status == 0)
			close_end(&job->process.input);
		return status;
	}
	ssize_t written = write(job->process.input, in->buffer.data + in->position,
				(size_t)min_u64(in->buffer.len - in->position, READ_SIZE));

	if (written < 0)
		return errno == EAGAIN || errno == EINTR ? 0 : fail_in_transfer(in);
	in->position += (size_t)written;
	return 0;
}

static int drain(const struct job *job, int *fd, struct buffer *buffer)
{
	ssize_t got = descriptor_read(*fd, buffer_reserve(buffer, READ_SIZE), READ_SIZE);

	if (got < 0)
		return fail_in_transfer(job->in);
	if (got == 0)
		close_end(fd);
	buffer->len += (size_t)got;
	return 0;
}

/* Returns 1 when the program has no more to say, 0 if the rest is unwanted, or -1. */
static int exchange(struct job *job)
{
	struct process *p = &job->process;
	uint64_t limit = max_u64(FREE_SIZE, saturating_multiply(job->in->stored_size, MOST_GROWTH));

	while (p->output >= 0 || p->errors >= 0) {
		struct pollfd ends[] = { { p->input, POLLOUT, 0 },
					 { p->output, POLLIN, 0 },
					 { p->errors, POLLIN, 0 } };

		if (poll(ends, COUNT_OF(ends), -1) < 0 && errno != EINTR)
			return fail_in_transfer(job->in);
		if ((ends[0].revents && feed(job) < 0) ||
		    (ends[1].revents && drain(job, &p->output, &job->content) < 0) ||
		    (ends[2].revents && drain(job, &p->errors, &job->complaint) < 0))
			return -1;
		job->complaint.len = (size_t)min_u64(job->complaint.len, LONGEST_COMPLAINT);
		if (job->content.len > limit)
			return damage_in_file(job->in,
					      "decompresses to more than 1 GiB and 1000 times its "
					      "size; if that is right, decompress it first");
		if (job->is_unwanted && job->content.len >= PREVIEW_SIZE) {
			if (job->is_unwanted(buffer_bytes(&job->content)))
				return 0;
			job->is_unwanted = NULL;
		}
	}
	return 1;
}

static bool mentions(struct bytes text, const char *words)
{
	return bytes_find(text, words) < text.len;
}

/* The first line, without the names of the program and of its standard input. */
static struct bytes gist_of(struct bytes complaint, const char *program)
{
	const char *const names[] = { program, "stdin" };
	struct bytes line = bytes_of("", 0);

	while (!line.len && complaint.len)
		bytes_split(&complaint, '\n', &line);
	for (size_t i = 0; i < COUNT_OF(names); i++) {
		if (mentions(line, names[i]))
			line = bytes_after(line, bytes_find(line, names[i]) + strlen(names[i]));
		while (line.len && !isalnum(line.data[0]))
			line = bytes_after(line, 1);
	}
	while (line.len && strchr(" .;", line.data[line.len - 1]))
		line.len--;
	return line;
}

static int finish(struct job *job)
{
	struct input *in = job->in;
	struct bytes gist = gist_of(buffer_bytes(&job->complaint), in->compressor);
	bool took_all = in->position == in->buffer.len && !in->unread;
	struct report ending = { 0 };

	/* bzip2 succeeds when it drops what follows its data, which may be another profile. */
	if (mentions(gist, "trailing garbage") ||
	    (process_finish(&job->process, &ending) == 0 && !took_all))
		report_failure(in->report, FAILURE_DAMAGE, "%s: other data follows that of %s",
			       in->name, in->compressor);
	else if (ending.failure && gist.len)
		report_failure(in->report, FAILURE_DAMAGE, "%s: %s%s failed: %s", in->name,
			       mentions(gist, "nexpected") || mentions(gist, "premature end") ||
					       mentions(gist, "Unfinished")
				       ? "truncated: "
				       : "",
			       in->compressor, excerpt(gist).text);
	else if (ending.failure)
		report_failure(in->report, FAILURE_DAMAGE, "%s: not decompressed: %s", in->name,
			       ending.message);
	else
		return 0;
	return -1;
}

int decompress_input(struct input *in, bool (*is_unwanted)(struct bytes start))
{
	struct job job = { .in = in, .is_unwanted = is_unwanted };

	/* The limit needs the size, which a pipe shows only at its end. */
	if (choose_program(in) < 0 || (!in->unread && input_read_all(in) < 0))
		return -1;
	if (!in->stored_size)
		in->stored_size = in->buffer.len + in->unread;
	int status = start(&job) < 0 ? -1 : exchange(&job);

	if (status > 0)
		status = finish(&job);
	process_abandon(&job.process);
	buffer_free(&job.complaint);
	buffer_free(&in->buffer);
	in->buffer = job.content;
	in->position = 0;
	in->unread = 0;
	in->at_end = true;
	return status;
}

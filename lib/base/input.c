#include "base/input.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdio.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/compressor.h"
#include "base/descriptor.h"
#include "base/number.h"
#include "base/system.h"

enum { READ_SIZE = 128 << 10, LONGEST_LINE = 1 << 30 };

static _Thread_local struct {
	const char *name;
	struct bytes expendable; /* the mapping, if it may turn to zeros */
	volatile sig_atomic_t is_zeroed;
} mapped;

static struct stat output_file;
static atomic_bool met_output;

static bool is_same_file(const struct stat *a, const struct stat *b)
{
	return a->st_dev == b->st_dev && a->st_ino == b->st_ino;
}

void input_exclude_output(const struct stat *file)
{
	output_file = *file;
}

int input_check_not_output(const char *name, const struct stat *file, struct report *report)
{
	if (!S_ISREG(output_file.st_mode) || !is_same_file(file, &output_file) ||
	    file->st_size == 0)
		return 0;
	met_output = true;
	return report_fatal(report, "%s: this input is also the output; to replace it, use -o",
			    name);
}

bool input_met_output(void)
{
	return met_output;
}

static int open_path(const char *path)
{
	bool standard = is_standard_input(path);

	if ((standard || descriptor_named(path) == STDIN_FILENO) &&
	    !descriptor_allows(STDIN_FILENO, O_RDONLY))
		return -1;
	return standard ? fcntl(STDIN_FILENO, F_DUPFD_CLOEXEC, 0)
			: open(path, O_RDONLY | O_CLOEXEC);
}

int input_open(struct input *in, const char *path, struct report *report)
{
	const struct stat *file = &in->opened;

	*in = (struct input){ .name = input_name(path),
			      .report = report,
			      .buffer = { in->buffer.data, 0, in->buffer.capacity } };
	in->fd = open_path(path);
	if ((in->fd < 0 || fstat(in->fd, &in->opened) < 0
		     ? report_fatal(report, "%s: %s", in->name, strerror(errno))
		     : input_check_not_output(in->name, file, report)) < 0) {
		input_close(in);
		return -1;
	}
	if (S_ISREG(file->st_mode)) {
		off_t start = is_standard_input(path) ? lseek(in->fd, 0, SEEK_CUR) : 0;

		in->unread = file->st_size > start ? (uint64_t)(file->st_size - start) : 0;
		in->newline_optional = true;
	} else {
		system_widen_pipe(in->fd);
	}
	return 0;
}

void input_close(struct input *in)
{
	if (in->mapping.data) {
		munmap((void *)in->mapping.data, in->mapping.len);
		mapped.name = NULL;
	}
	if (in->may_shrink) {
		mapped.expendable = bytes_of(NULL, 0);
		mapped.is_zeroed = false;
	}
	in->mapping = bytes_of(NULL, 0);
	if (in->fd >= 0)
		close(in->fd);
	in->fd = -1;
}

void input_free(struct input *in)
{
	buffer_free(&in->buffer);
}

int input_check_unchanged(const struct input *in)
{
	struct stat file;

	if (!S_ISREG(in->opened.st_mode))
		return 0;
	if (in->may_shrink && mapped.is_zeroed)
		return damage_in_file(in, INPUT_SHRANK);
	if (in->fd >= 0 && fstat(in->fd, &file) < 0)
		return report_fatal(in->report, "%s: %s", in->name, strerror(errno));
	/* A mapping may outlive its descriptor. Removing or replacing its file does it no harm. */
	if (in->fd < 0 && (stat(in->name, &file) < 0 || !is_same_file(&file, &in->opened)))
		return 0;
	struct timespec then = system_modified(&in->opened), now = system_modified(&file);

	if (file.st_size < in->opened.st_size)
		return damage_in_file(in, INPUT_SHRANK);
	if (file.st_size > in->opened.st_size || now.tv_sec != then.tv_sec ||
	    now.tv_nsec != then.tv_nsec)
		return damage_in_file(in, "it changed while it was being read");
	return 0;
}

/* Bytes that were read after a change never reach the buffer, so salvage cannot take them. */
static int read_some(struct input *in, size_t size)
{
	if (in->at_end)
		return 0;
	ssize_t got = descriptor_read(in->fd, buffer_reserve(&in->buffer, size), size);

	in->at_end = got <= 0;
	if (got < 0)
		return report_fatal(in->report, "%s: %s", in->name, strerror(errno));
	if (got == 0 && in->unread)
		return damage_in_file(in, INPUT_SHRANK);
	if (got > 0 && input_check_unchanged(in) < 0) {
		in->at_end = true;
		return -1;
	}
	/* A short read that reaches the size of an unchanged file saves asking again. */
	in->at_end |= (uint64_t)got == in->unread && (size_t)got < size;
	in->buffer.len += (size_t)got;
	in->unread -= min_u64((uint64_t)got, in->unread);
	return got > 0;
}

int input_fill(struct input *in)
{
	return read_some(in, READ_SIZE);
}

int input_fill_to(struct input *in, uint64_t size)
{
	while (in->buffer.len < size && !in->at_end)
		if (input_fill(in) < 0)
			return -1;
	return 0;
}

int input_read_all(struct input *in)
{
	int status;

	if (in->at_end)
		return 0;
	if (in->unread > SIZE_MAX / 4)
		return report_fatal(in->report, "%s: too large for this machine", in->name);
	buffer_reserve(&in->buffer, (size_t)in->unread + READ_SIZE);
	do
		status = read_some(in, in->unread ? (size_t)in->unread + 1 : READ_SIZE);
	while (status > 0);
	return status;
}

int input_map_all(struct input *in, size_t smallest)
{
	uint64_t size = in->buffer.len + in->unread;

	if (in->unread == 0 || size < smallest || size > SIZE_MAX / 4 ||
	    lseek(in->fd, 0, SEEK_CUR) != (off_t)in->buffer.len)
		return input_read_all(in);
	void *data = mmap(NULL, (size_t)size, PROT_READ, MAP_PRIVATE, in->fd, 0);

	if (data == MAP_FAILED)
		return input_read_all(in);
	in->mapping = bytes_of(data, (size_t)size);
	mapped.name = in->name;
	if (in->may_shrink)
		mapped.expendable = in->mapping;
	return 0;
}

void input_join(const struct input *in)
{
	mapped.name = in->mapping.data ? in->name : NULL;
}

const char *input_being_mapped(void)
{
	return mapped.name;
}

bool input_zero_mapping(const void *address)
{
	struct bytes mapping = mapped.expendable;

	if ((uintptr_t)address - (uintptr_t)mapping.data >= mapping.len ||
	    !system_map_zeros(mapping.data, mapping.len))
		return false;
	mapped.is_zeroed = true;
	return true;
}

/* POSIX has no advice that is sure to drop pages, but mapping the file over itself does. */
void input_release(const struct input *in)
{
	if (in->mapping.data && mmap((void *)in->mapping.data, in->mapping.len, PROT_READ,
				     MAP_PRIVATE | MAP_FIXED, in->fd, 0) == MAP_FAILED)
		memory_exhausted();
}

int input_read_at(const struct input *in, uint64_t offset, size_t len, struct buffer *buffer)
{
	buffer->len = 0;
	for (buffer_reserve(buffer, len); buffer->len < len;) {
		ssize_t got = pread(in->fd, buffer->data + buffer->len,
				    (size_t)min_u64(len - buffer->len, LARGEST_TRANSFER),
				    (off_t)(offset + buffer->len));

		if (got > 0)
			buffer->len += (size_t)got;
		else if (got == 0 || errno != EINTR)
			return damage_in_file(in, got ? strerror(errno) : INPUT_SHRANK);
	}
	return 0;
}

void input_rewind(struct input *in)
{
	in->position = 0;
	in->line = 0;
}

struct bytes bare_line(struct bytes line)
{
	while (line.len && line.data[line.len - 1] == '\r')
		line.len--;
	return bytes_start_with(line, "\xef\xbb\xbf") ? bytes_after(line, 3) : line;
}

static int take_line(struct input *in, size_t end, size_t next, struct bytes *line)
{
	*line = bare_line(bytes_of(in->buffer.data + in->position, end - in->position));
	in->position = next;
	in->line++;
	return 1;
}

static int take_unended_line(struct input *in, struct bytes *line)
{
	if (in->position == in->buffer.len)
		return 0;
	take_line(in, in->buffer.len, in->buffer.len, line);
	if (in->newline_optional || trim_blanks(*line).len == 0)
		return 1;
	return damage_in_line(in, "truncated: the last line has no newline, so the writer of this "
				  "pipe may have been cut off");
}

int input_line(struct input *in, struct bytes *line)
{
	struct buffer *b = &in->buffer;

	for (size_t searched = in->position;;) {
		const unsigned char *newline =
			searched < b->len ? memchr(b->data + searched, '\n', b->len - searched)
					  : NULL;

		if (newline) {
			size_t end = (size_t)(newline - b->data);

			return take_line(in, end, end + 1, line);
		}
		if (in->at_end)
			return take_unended_line(in, line);
		if (in->position) {
			b->len -= in->position;
			memmove(b->data, b->data + in->position, b->len);
			in->position = 0;
		}
		searched = b->len;
		if (searched > LONGEST_LINE)
			return report_fatal(in->report, "%s:%" PRIu64 ": line longer than 1 GiB",
					    in->name, in->line + 1);
		if (input_fill(in) < 0) {
			in->position = b->len;
			return -1;
		}
	}
}

struct bytes trim_blanks(struct bytes text)
{
	while (text.len && is_blank(text.data[text.len - 1]))
		text.len--;
	while (text.len && is_blank(text.data[0]))
		text = bytes_after(text, 1);
	return text;
}

void report_at_offset(const struct input *in, uint64_t offset, const char *format, ...)
{
	char cause[MESSAGE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof cause, format, arguments);
	va_end(arguments);
	report_failure(in->report, FAILURE_DAMAGE, "%s: offset %" PRIu64 ": %s", in->name, offset,
		       cause);
}

void report_at_line(const struct input *in, const char *format, ...)
{
	char cause[MESSAGE_SIZE];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(cause, sizeof cause, format, arguments);
	va_end(arguments);
	report_failure(in->report, FAILURE_DAMAGE, "%s:%" PRIu64 ": %s", in->name, in->line, cause);
}

static const struct {
	const char *magic;
	const char *cause;
} wrappings[] = {
	{ "PK\3\4", "a zip archive; unpack it with unzip" },
	{ "\xff\xfe", "UTF-16 or UTF-32 text; pipe it through iconv -f UTF-16 -t UTF-8" },
	{ "\xfe\xff", "UTF-16 text; pipe it through iconv -f UTF-16 -t UTF-8" },
};

int refuse_wrapped_input(const struct input *in)
{
	struct bytes start = input_bytes(in);
	const unsigned char *b = start.data;
	const char *program = compressor_of(start);

	if (program) {
		report_failure(in->report, FAILURE_DAMAGE,
			       "%s: compressed with %s; pipe it through %s -dc", in->name, program,
			       program);
		return -1;
	}
	for (size_t i = 0; i < COUNT_OF(wrappings); i++)
		if (bytes_start_with(start, wrappings[i].magic))
			return damage_in_file(in, wrappings[i].cause);
	if (start.len >= 4 && b[0] && !b[1] && b[2] && !b[3])
		return damage_in_file(in,
				      "UTF-16 text; pipe it through iconv -f UTF-16LE -t UTF-8");
	if (start.len >= 4 && !b[0] && b[1] && !b[2] && b[3])
		return damage_in_file(in,
				      "UTF-16 text; pipe it through iconv -f UTF-16BE -t UTF-8");
	return 0;
}

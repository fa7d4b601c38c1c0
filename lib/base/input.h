/* One input, read whole or line by line, and the messages that point into it. */
#ifndef BASE_INPUT_H
#define BASE_INPUT_H

#include <sys/stat.h>

#include "base/buffer.h"
#include "base/report.h"

#define CARRIAGE_RETURN_IN_LINE "carriage return inside a line; lines end in LF or CRLF"
#define INPUT_SHRANK "truncated: it shrank while it was being read"

struct input {
	const char *name; /* the path, or "<stdin>" */
	size_t number;    /* its position among the inputs */
	struct report *report;
	bool salvage;          /* readers go on past damage where they can, and still return -1 */
	bool newline_optional; /* the last line may be unended: true of files, not of pipes */
	uint64_t line;         /* the number of the last line returned */

	/* After decompress_input: the program that it used last, and the size before the first. */
	const char *compressor;
	uint64_t stored_size;

	int fd;
	struct stat opened; /* the file as it was then */
	bool at_end;
	uint64_t unread;      /* what the file's size still promises */
	struct buffer buffer; /* kept from one file to the next */
	size_t position;      /* of the next line in the buffer */
	struct bytes mapping; /* stands in for the buffer, if there is one */
	bool may_shrink;      /* its reader copes if the mapping turns to zeros */
};

static inline bool is_standard_input(const char *path)
{
	return strcmp(path, "-") == 0;
}

/* What messages call the input. */
static inline const char *input_name(const char *path)
{
	return is_standard_input(path) ? "<stdin>" : path;
}

/* Start on `path`. `in` is zeroed or was closed. */
int input_open(struct input *in, const char *path, struct report *report);
void input_close(struct input *in);
void input_free(struct input *in);

/* Reports damage if the input is a file whose size or time has changed since it was opened. */
int input_check_unchanged(const struct input *in);

/*
 * Name the file that the output goes straight into. Once that has content, input_open and
 * input_check_not_output refuse it, and input_met_output tells that they have.
 */
void input_exclude_output(const struct stat *file);
int input_check_not_output(const char *name, const struct stat *file, struct report *report);
bool input_met_output(void);

/* Buffer some more of the input. Returns 1, 0 at its end, or -1. */
int input_fill(struct input *in);

/* Buffer `size` bytes, or all if there are fewer. These two return 0 or -1. */
int input_fill_to(struct input *in, uint64_t size);
int input_read_all(struct input *in);

/*
 * Like input_read_all, for input that is not read by lines. A file of `smallest` bytes or more
 * is mapped, so the thread gets SIGBUS if it shrinks; input_being_mapped then gives its name.
 * A mapping shows later writes, so call input_check_unchanged after using it.
 */
int input_map_all(struct input *in, size_t smallest);
const char *input_being_mapped(void);

/* A thread that helps to read an input, and ends before it is closed, calls this first. */
void input_join(const struct input *in);

/*
 * For the handler of SIGBUS. If the address is in an input that `may_shrink`, its mapping turns to
 * zeros, so that the thread can go on until input_check_unchanged reports the damage.
 */
bool input_zero_mapping(const void *address);

/* Put a part of a file in `buffer`. Threads may do this at once. */
int input_read_at(const struct input *in, uint64_t offset, size_t len, struct buffer *buffer);

/* Give back the memory of a mapping, which stays readable. Call it every few megabytes. */
void input_release(const struct input *in);

/* What is buffered: after input_read_all, the whole input. */
static inline struct bytes input_bytes(const struct input *in)
{
	return in->mapping.data ? in->mapping : buffer_bytes(&in->buffer);
}

/* Go back to the first line; only after input_read_all. */
void input_rewind(struct input *in);

/*
 * The next line, without its LF or CRLF and without a byte order mark, which `cat` can leave
 * on any line. It lasts until the next call. Returns 1, 0 at the end, or -1.
 */
int input_line(struct input *in, struct bytes *line);

/* Blanks are spaces and tabs. */
static inline bool is_blank(unsigned char c)
{
	return c == ' ' || c == '\t';
}

struct bytes trim_blanks(struct bytes text);

/* A line without the mark and the carriage returns that input_line drops. */
struct bytes bare_line(struct bytes line);

void report_at_offset(const struct input *in, uint64_t offset, const char *format, ...)
	PRINTF_LIKE(3);
void report_at_line(const struct input *in, const char *format, ...) PRINTF_LIKE(2);

static inline void report_flaw(const struct input *in, const char *flaw)
{
	report_warning_of(in->report, WARNING_FLAW, "%s: %s", in->name, flaw);
}

/* Expressions worth -1 that report damage: in binary input, on the last line, or anywhere. */
#define damage_at(in, ...) (report_at_offset(in, __VA_ARGS__), -1)
#define damage_in_line(in, ...) (report_at_line(in, __VA_ARGS__), -1)
#define damage_in_file(in, cause)                                                                  \
	(report_failure((in)->report, FAILURE_DAMAGE, "%s: %s", (in)->name, cause), -1)

/* Every reader starts the cause with this word when more bytes might have mended the input. */
static inline bool reports_truncation(const struct report *report)
{
	return report->failure && strstr(report->message, ": truncated");
}

/* After a step of reading returned `status`: may the reader take the next one? */
static inline bool input_may_continue(const struct input *in, int status)
{
	return status >= 0 || (in->salvage && in->report->failure == FAILURE_DAMAGE);
}

/* What a reader that may have gone on past damage returns in the end. */
static inline int input_status(const struct input *in)
{
	return in->report->failure ? -1 : 0;
}

/* Fails, with the command that mends it, if what is buffered is compressed or UTF-16 text. */
int refuse_wrapped_input(const struct input *in);

#endif

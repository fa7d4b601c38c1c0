/* How the library tells its caller what went wrong, and what deserves a warning. */
#ifndef BASE_REPORT_H
#define BASE_REPORT_H

#include "base/buffer.h"

#define PRINTF_LIKE(position) __attribute__((format(printf, position, (position) + 1)))

enum { MESSAGE_SIZE = 2048 };

enum failure {
	FAILURE_NONE,
	FAILURE_DAMAGE, /* an input is bad; the user may choose to go on without it */
	FAILURE_FATAL,
};

enum warning_kind {
	WARNING_PLAIN,
	WARNING_FLAW,          /* the file loses us nothing, but a compiler would stumble over it */
	WARNING_ABSENT_VALUES, /* a raw file has no value data, and LLVM takes it for truncated */
	WARNING_INPUT_TOTALS,  /* how many inputs were lost; it is shown last */
	WARNING_NOTE,          /* only advice: no count was changed or lost, so --strict passes */
};

struct warning {
	enum warning_kind kind;
	const char *format; /* warnings with equal formats are repeats, of which a few are shown */
	const char *text;
};

struct report {
	enum failure failure;
	char message[MESSAGE_SIZE];
	const struct input *input; /* the profile that is being read, or null */
	void (*warn)(void *context, const struct warning *warning); /* null drops them */
	void *context;
};

/* Record a failure, unless one as grave is recorded: the first cause is the useful one. */
void report_failure(struct report *report, enum failure failure, const char *format, ...)
	PRINTF_LIKE(3);
void report_warning_of(struct report *report, enum warning_kind kind, const char *format, ...)
	PRINTF_LIKE(3);
#define report_warning(report, ...) report_warning_of(report, WARNING_PLAIN, __VA_ARGS__)
#define report_note(report, ...) report_warning_of(report, WARNING_NOTE, __VA_ARGS__)

/* An expression worth -1, which is what library functions return on failure. */
#define report_fatal(report, ...) (report_failure(report, FAILURE_FATAL, __VA_ARGS__), -1)

/* Text from an input, made fit for a message: short, and free of control characters. */
struct excerpt {
	char text[256];
};

struct excerpt excerpt(struct bytes text);

/* If `lost`, add "WHAT (COUNT)" to the list of things that a writer leaves out. */
void note_loss(struct buffer *losses, bool lost, size_t count, const char *what);

/* "s" unless the count is 1. */
static inline const char *plural(uint64_t count)
{
	return count == 1 ? "" : "s";
}

#endif

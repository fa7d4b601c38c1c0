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

struct report {
	enum failure failure;
	char message[MESSAGE_SIZE];
	/* Gets each warning; those of one kind have the same `kind` pointer. Null drops them. */
	void (*warn)(void *context, const char *kind, const char *text);
	void *context;
};

/* Record a failure, unless one as grave is recorded: the first cause is the useful one. */
void report_failure(struct report *report, enum failure failure, const char *format, ...)
	PRINTF_LIKE(3);
void report_warning(struct report *report, const char *format, ...) PRINTF_LIKE(2);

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

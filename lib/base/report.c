#include "base/report.h"

#include <stdarg.h>
#include <stdio.h>

#include "base/controls.h"

void report_failure(struct report *report, enum failure failure, const char *format, ...)
{
	va_list arguments;

	if (failure <= report->failure)
		return;
	report->failure = failure;
	va_start(arguments, format);
	vsnprintf(report->message, sizeof report->message, format, arguments);
	va_end(arguments);
}

void report_warning_of(struct report *report, enum warning_kind kind, const char *format, ...)
{
	char text[MESSAGE_SIZE];
	va_list arguments;

	if (!report->warn)
		return;
	va_start(arguments, format);
	vsnprintf(text, sizeof text, format, arguments);
	va_end(arguments);
	report->warn(report->context, &(struct warning){ kind, format, text });
}

struct excerpt excerpt(struct bytes text)
{
	struct excerpt out = { "" };

	if (format_shown(out.text, sizeof out.text - strlen("..."), text).len)
		memcpy(strchr(out.text, '\0'), "...", sizeof "...");
	return out;
}

void note_loss(struct buffer *losses, bool lost, size_t count, const char *what)
{
	if (lost && count)
		put_format(losses, "%s%s (%zu)", losses->len ? ", " : "", what, count);
}

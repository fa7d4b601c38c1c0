#include "ops/read_ahead.h"

#include <errno.h>
#include <unistd.h>

#include "lines/parse.h"

#define FILE_NAME "temporary file"

static int hold_record(struct sink *sink, const struct record *record, struct report *report)
{
	struct read_ahead *ahead = (struct read_ahead *)sink;

	demangler_ask(ahead->demangler, &record->name);
	for (size_t i = 0; i < record->name_count; i++)
		demangler_ask(ahead->demangler, &record->names[i]);
	for (size_t i = 0; i < record->frame_count; i++)
		demangler_ask(ahead->demangler, &record->frames[i].name);
	return sink_put(&ahead->printer.sink, record, report);
}

int read_ahead_open(struct read_ahead *ahead, struct demangler *demangler, struct report *report)
{
	*ahead = (struct read_ahead){ { .put = hold_record }, demangler, .file = tmpfile() };
	if (!ahead->file)
		return report_fatal(report, FILE_NAME ": %s", strerror(errno));
	ahead->out = (struct output){ .name = FILE_NAME, .fd = fileno(ahead->file) };
	ahead->printer = line_printer(&ahead->out, 1);
	return 0;
}

int read_ahead_release(struct read_ahead *ahead, struct sink *next, struct report *report)
{
	struct input in = { .name = FILE_NAME, .report = report, .fd = ahead->out.fd };

	output_flush(&ahead->out);
	if (output_check(&ahead->out, report) < 0 || demangler_run(ahead->demangler, report) < 0)
		return -1;
	if (lseek(in.fd, 0, SEEK_SET) < 0)
		return report_fatal(report, FILE_NAME ": %s", strerror(errno));
	int status = lines_read(&in, next, NULL);

	buffer_free(&in.buffer);
	return status;
}

void read_ahead_close(struct read_ahead *ahead)
{
	buffer_free(&ahead->out.buffer);
	fclose(ahead->file);
}

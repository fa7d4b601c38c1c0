#include "object/debug_copy.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <unistd.h>

#include "base/output.h"

/*
 * The symbolizer passes over a damaged section, and then gives wrong lines. That is plain to see
 * only for .debug_info, without which it knows no address.
 */
static int check_sections(struct object *object, struct report *report)
{
	struct cursor content;

	if (!object->kind->put_moved_header)
		return report_fatal(report, "%s: a raw heap profile needs an ELF program",
				    object->in.name);
	if (!object_has_debug_info(object) || !object->sections[DWARF_LINE].has_content)
		return report_fatal(
			report,
			"%s: no debug information; build it with -gmlt -fdebug-info-for-profiling",
			object->in.name);
	for (size_t id = DWARF_INFO; id <= DWARF_LINE_STR; id++) {
		struct object_section *section = &object->sections[id];

		if (id != DWARF_INFO)
			object_readable(object, section);
		if (section->fault && !section->in_zstd)
			return object_content(object, section, &content, report);
	}
	return 0;
}

/* A byte that the strings lack, if they have a newline; otherwise the newline itself. */
static unsigned char stand_in(struct bytes strings)
{
	if (!memchr(strings.data, '\n', strings.len))
		return '\n';
	for (unsigned char byte = UCHAR_MAX; byte > 0; byte--)
		if (!memchr(strings.data, byte, strings.len))
			return byte;
	return '\n';
}

/* `place` is a part of the object's file. */
static void write_at(struct output *copy, const struct object *object, struct bytes place,
		     struct bytes content)
{
	if (lseek(copy->fd, place.data - input_bytes(&object->in).data, SEEK_SET) < 0)
		copy->error = errno;
	output_write(copy, content);
}

/* The new strings go at the end, since the old ones may be compressed. */
static void replace_newlines(struct output *copy, struct object *object, enum section_id id,
			     unsigned char byte)
{
	struct object_section *section = &object->sections[id];
	struct bytes strings = object_readable(object, section);
	struct buffer text = { 0 };

	if (!memchr(strings.data, '\n', strings.len))
		return;
	off_t end = lseek(copy->fd, 0, SEEK_END);

	if (end < 0)
		copy->error = errno;
	for (size_t i = 0; i < strings.len; i++)
		put_byte(&text, strings.data[i] == '\n' ? byte : strings.data[i]);
	output_write(copy, buffer_bytes(&text));
	text.len = 0;
	object->kind->put_moved_header(object, section, (uint64_t)end, &text);
	write_at(copy, object, section->header, buffer_bytes(&text));
	buffer_free(&text);
}

int debug_copy(struct object *object, unsigned char *newline, struct report *report)
{
	const char *directory = getenv("TMPDIR");
	struct buffer path = { 0 };

	if (check_sections(object, report) < 0)
		return -1;
	put_format(&path, "%s/" OUTPUT_TEMPORARY_PREFIX "XXXXXX",
		   directory && *directory ? directory : "/tmp");
	struct output copy = { .name = buffer_string(&path), .fd = mkstemp((char *)path.data) };

	if (copy.fd < 0 || unlink(copy.name) < 0 || fcntl(copy.fd, F_SETFD, FD_CLOEXEC) < 0 ||
	    ftruncate(copy.fd, (off_t)input_bytes(&object->in).len) < 0)
		copy.error = errno;
	for (size_t i = 0; i < object->debug_ranges.count && !copy.error; i++)
		write_at(&copy, object, object->debug_ranges.items[i],
			 object->debug_ranges.items[i]);
	*newline = stand_in(object_readable(object, &object->sections[DWARF_STR]));
	if (!copy.error) {
		replace_newlines(&copy, object, DWARF_STR, *newline);
		replace_newlines(&copy, object, DWARF_LINE_STR, '?');
	}
	if (output_check(&copy, report) < 0 && copy.fd >= 0)
		close(copy.fd);
	buffer_free(&path);
	return copy.error ? -1 : copy.fd;
}

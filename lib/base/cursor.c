#include "base/cursor.h"

#include <inttypes.h>

uint64_t cursor_long_uleb(struct cursor *c, const char *field)
{
	uint64_t value = 0;

	for (unsigned i = 0; cursor_has(c, i + 1, field); i++) {
		uint64_t byte = c->data[c->pos + i];

		if (i == 9 && byte > 1) {
			c->missing = field;
			c->needed_end = 0;
			break;
		}
		value |= (byte & 0x7f) << 7 * i;
		if (byte < 0x80) {
			c->pos += i + 1;
			return value;
		}
	}
	return 0;
}

struct cursor cursor_at(const struct cursor *c, uint64_t offset, const char *field)
{
	struct cursor moved = { c->data, c->end, c->end, c->big_endian, field, offset };

	if (offset <= c->end) {
		moved.pos = (size_t)offset;
		moved.missing = NULL;
	}
	return moved;
}

void cursor_skip_zeros(struct cursor *c)
{
	while (!c->missing && c->pos < c->end && c->data[c->pos] == 0)
		c->pos++;
}

void cursor_report(const struct cursor *c, const struct input *in)
{
	struct bytes file = input_bytes(in);

	if (c->needed_end == 0)
		report_at_offset(in, c->pos, "%s does not fit in 64 bits", c->missing);
	else if (c->data == file.data && c->end == file.len)
		report_at_offset(in, c->pos,
				 "truncated in %s: %zu bytes found, at least %" PRIu64 " expected",
				 c->missing, file.len, c->needed_end);
	else
		report_at_offset(in, c->pos,
				 "%s would end at %" PRIu64 ", past the section's end at %zu",
				 c->missing, c->needed_end, c->end);
}

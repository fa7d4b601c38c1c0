/* Cutting a line into fields at runs of blanks. */
#ifndef LINES_FIELDS_H
#define LINES_FIELDS_H

#include "base/input.h"
#include "base/lanes.h"

/* The position of the first space or control character, or text.len. */
static inline size_t find_field_end(struct bytes text)
{
	size_t i = 0;

	for (; i + sizeof(lanes) <= text.len; i += sizeof(lanes)) {
		lanes c = load_lanes(text.data + i);
		lanes stops = (lanes)((c >= 0) & (c <= ' '));

		if (any_lane(stops))
			return i + first_lane(stops);
	}
	while (i < text.len && text.data[i] > ' ')
		i++;
	return i;
}

static inline void skip_blanks(struct bytes *rest)
{
	while (rest->len && is_blank(rest->data[0]))
		*rest = bytes_after(*rest, 1);
}

/*
 * Take the next field off *rest. It is empty at the end of the line, and at a control
 * character, which stays in *rest.
 */
static inline struct bytes next_field(struct bytes *rest)
{
	skip_blanks(rest);
	struct bytes field = bytes_of(rest->data, find_field_end(*rest));

	*rest = bytes_after(*rest, field.len);
	return field;
}

#endif

/* Cutting a line into fields at runs of blanks. */
#ifndef LINES_FIELDS_H
#define LINES_FIELDS_H

#include "base/input.h"

/* The position of the first space or control character, or text.len. */
static inline size_t find_field_end(struct bytes text)
{
	const uint64_t ones = 0x0101010101010101;
	size_t i = 0;

	for (; i + 8 <= text.len; i += 8) {
		uint64_t word = load_le64(text.data + i);
		/* The subtraction borrows first in the lowest byte that is below '!'. */
		uint64_t below = (word - ones * '!') & ~word & ones * 0x80;

		if (below)
			return i + (size_t)__builtin_ctzll(below) / 8;
	}
	while (i < text.len && text.data[i] > ' ')
		i++;
	return i;
}

/*
 * Take the next field off *rest. It is empty at the end of the line, and at a control
 * character, which stays in *rest.
 */
static inline struct bytes next_field(struct bytes *rest)
{
	while (rest->len && is_blank(rest->data[0]))
		*rest = bytes_after(*rest, 1);
	struct bytes field = bytes_of(rest->data, find_field_end(*rest));

	*rest = bytes_after(*rest, field.len);
	return field;
}

#endif

/* The steps that the fast parsers share. */
#ifndef LINES_STEPS_H
#define LINES_STEPS_H

#include "base/lanes.h"
#include "model/name.h"

/*
 * Each step returns the position after what it took, or null. Steps of any length start only
 * before a limit that leaves this much text, so those of a fixed size need no checks.
 */
enum { SLACK = 64 };

typedef const unsigned char *position;

static inline bool starts_plain_name(position at)
{
	return *at > '0' || *at == '/' || *at == '.';
}

/* A name of ASCII without escapes, which cannot be a hash, a comment or "-". */
static inline position take_name(position at, position limit, struct name *name)
{
	position start = at;

	if (!starts_plain_name(at))
		return NULL;
	for (; at < limit; at += sizeof(lanes)) {
		lanes c = load_lanes(at);
		lanes stops = (lanes)((c <= ' ') | (c == '%'));

		if (any_lane(stops)) {
			at += first_lane(stops);
			*name = name_of(bytes_of(start, (size_t)(at - start)));
			return at > start ? at : NULL;
		}
	}
	return NULL;
}

/* A given character, and a number too short to overflow. */
static inline position take_marked_number(position at, position limit, int mark, uint64_t *number)
{
	enum { MOST_DIGITS = 19 };
	position start = at + 1;

	if (at >= limit || *at != mark || *start - (unsigned)'0' > 9)
		return NULL;
	uint64_t value = *start - (unsigned)'0';

	for (at = start + 1; *at - (unsigned)'0' <= 9; at++) {
		if (at - start == MOST_DIGITS)
			return NULL;
		value = value * 10 + (*at - (unsigned)'0');
	}
	*number = value;
	return at;
}

static inline position take_number(position at, position limit, uint64_t *number)
{
	return take_marked_number(at, limit, '\t', number);
}

#endif

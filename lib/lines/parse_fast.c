#include "lines/parse_fast.h"

#include "base/index.h"
#include "base/lanes.h"

/*
 * Each step returns the position after what it took, or null. Steps of any length start only
 * before a limit that leaves this much text, so those of a fixed size need no checks.
 */
enum { SLACK = 64 };

typedef const unsigned char *position;

/* A name of ASCII without escapes, which cannot be a hash, a comment or "-". */
static inline position take_name(position at, position limit, struct name *name)
{
	position start = at;

	if (*at <= '0' && *at != '/' && *at != '.')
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

/* A tab, and a number too short to overflow. */
static inline position take_number(position at, position limit, uint64_t *number)
{
	enum { MOST_DIGITS = 19 };
	position start = at + 1;

	if (at >= limit || *at != '\t' || *start - (unsigned)'0' > 9)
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

static inline position take_hash(position at, uint64_t *hash)
{
	uint32_t high;
	uint32_t low;

	if (memcmp(at, "\t0x", 3) != 0 || !read_hex_digits(load_le64(at + 3), &high) ||
	    !read_hex_digits(load_le64(at + 11), &low))
		return NULL;
	*hash = (uint64_t)high << 32 | low;
	return at + 1 + HASH_SIZE;
}

/* A profile has few different traits, so each is parsed once. */
static inline position take_traits(struct usual_lines *run, position at, position limit,
				   struct func_traits *traits)
{
	const uint64_t ones = 0x0101010101010101;
	uint64_t text[4] = { 0 };
	uint64_t below = 0;
	size_t len = 0;

	if (at >= limit || *at != '\t')
		return NULL;
	at++;
	for (size_t i = 0; !below; i++) {
		if (i == COUNT_OF(text))
			return NULL;
		uint64_t word = load_le64(at + 8 * i);

		below = (word - ones * '!') & ~word & ones * 0x80;
		text[i] = word & (below ? ((below & -below) >> 7) - 1 : UINT64_MAX);
		len += below ? (size_t)__builtin_ctzll(below) / 8 : 8;
	}
	struct known_traits *known =
		&run->known[index_tag(text[0] + text[1] + 3 * text[2] + text[3]) /
			    (UINT32_MAX / KNOWN_TRAITS + 1)];

	if (len == 0 || known->text[0] != text[0] || known->text[1] != text[1] ||
	    known->text[2] != text[2] || known->text[3] != text[3]) {
		struct bytes culprit;

		if (parse_func_traits(bytes_of(at, len), traits, &culprit))
			return NULL;
		known->traits = *traits;
		memcpy(known->text, text, sizeof text);
	}
	*traits = known->traits;
	return at + len;
}

static inline position take_func(struct usual_lines *run, position at, position limit,
				 struct record *record, size_t *used)
{
	size_t count = *used;

	at = take_traits(run, at, limit, &record->traits);
	while (at && (*at == '\t' || count == *used))
		at = count < RUN_COUNTERS ? take_number(at, limit, &run->counters[count++]) : NULL;
	record->counters = run->counters + *used;
	record->counter_count = count - *used;
	*used = count;
	return at;
}

static inline position take_value(position at, position limit, struct record *record,
				  struct name *target)
{
	uint64_t site;

	at = take_number(at, limit, &site);
	if (!at || site >= MOST_SITES)
		return NULL;
	record->site = (uint32_t)site;
	at = take_number(at, limit, &record->count);
	if (!at || *at != '\t')
		return NULL;
	if (record->type == RECORD_MEMOP)
		return take_number(at, limit, &record->size);
	record->names = target;
	record->name_count = 1;
	return take_name(at + 1, limit, target);
}

static inline enum record_type usual_type(position at)
{
	if (memcmp(at, "\tfunc", 5) == 0)
		return RECORD_FUNC;
	if (memcmp(at, "\ticall", 6) == 0)
		return RECORD_ICALL;
	return memcmp(at, "\tmemop", 6) == 0 ? RECORD_MEMOP : RECORD_TYPES;
}

static inline position take_line(struct usual_lines *run, position at, position limit, size_t *used)
{
	struct record *record = &run->records[run->count];

	at = take_name(at, limit, &record->name);
	enum record_type type = at ? usual_type(at) : RECORD_TYPES;

	if (type == RECORD_TYPES)
		return NULL;
	/* Clearing all of it for each line would take longer than the rest. */
	record->type = type;
	record->count = record->size = record->site = 0;
	record->traits = (struct func_traits){ 0 };
	record->counters = NULL;
	record->names = NULL;
	record->counter_count = record->name_count = 0;
	at = take_hash(at + (type == RECORD_FUNC ? 5 : 6), &record->hash);
	if (at)
		at = type == RECORD_FUNC ? take_func(run, at, limit, record, used)
					 : take_value(at, limit, record, &run->targets[run->count]);
	return at && *at == '\n' ? at + 1 : NULL;
}

/* Replace the records with those of the usual lines that `text` starts with. Returns their size. */
static size_t take_usual_lines(struct usual_lines *run, struct bytes text)
{
	position at = text.data;
	size_t used = 0;

	for (run->count = 0; text.len > SLACK && run->count < LONGEST_RUN; run->count++) {
		position next = take_line(run, at, text.data + text.len - SLACK, &used);

		if (!next)
			break;
		at = next;
	}
	return (size_t)(at - text.data);
}

int read_usual_lines(struct input *in, struct usual_lines *run, struct sink *sink)
{
	do {
		struct bytes buffered = bytes_of(in->buffer.data, in->buffer.len);

		in->position += take_usual_lines(run, bytes_after(buffered, in->position));
		if (sink->put_run && run->count) {
			in->line += run->count;
			sink->put_run(sink, run->records, run->count);
			continue;
		}
		for (size_t i = 0; i < run->count; i++) {
			in->line++;
			if (sink_put(sink, &run->records[i], in->report) < 0)
				return -1;
		}
	} while (run->count);
	return 0;
}

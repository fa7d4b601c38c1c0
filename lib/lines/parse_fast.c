#include "lines/parse_fast.h"

#include "base/index.h"
#include "lines/steps.h"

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
static inline position take_traits(struct fast_parser *p, position at, position limit,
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
		&p->known[index_tag(text[0] + text[1] + 3 * text[2] + text[3]) /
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

/* These take the rest of a line, and add it to the batch only if all of it is as expected. */
static inline position take_func(struct fast_parser *p, position at, position limit,
				 struct name name)
{
	size_t count = p->counter_count;
	struct func_traits traits;
	uint64_t hash = 0;

	at = take_hash(at, &hash);
	at = at ? take_traits(p, at, limit, &traits) : NULL;
	while (at && (*at == '\t' || count == p->counter_count))
		at = count < FAST_COUNTERS ? take_number(at, limit, &p->counters[count++]) : NULL;
	if (!at || *at != '\n')
		return NULL;
	struct func_counts *func = start_func_counts(&p->batch, name, hash);

	func->traits = traits;
	func->counters = p->counters + p->counter_count;
	func->counter_count = count - p->counter_count;
	p->counter_count = count;
	return at + 1;
}

static inline position take_value(struct fast_parser *p, position at, position limit,
				  struct name name, enum value_kind kind)
{
	struct value *value = &p->values[p->value_count];
	uint64_t hash = 0;
	uint64_t site;

	at = take_hash(at, &hash);
	at = at ? take_number(at, limit, &site) : NULL;
	if (!at || site >= MOST_SITES)
		return NULL;
	*value = (struct value){ .key = p->value_count + 1,
				 .site = (uint16_t)site,
				 .kind = (uint8_t)kind };
	at = take_number(at, limit, &value->count);
	if (!at || *at != '\t')
		return NULL;
	at = kind == VALUE_MEMOP ? take_number(at, limit, &value->key)
				 : take_name(at + 1, limit, &p->targets[p->value_count]);
	if (!at || *at != '\n')
		return NULL;
	struct func_counts *func = p->batch.count ? &p->funcs[p->batch.count - 1] : NULL;

	if (!func || func->hash != hash || !bytes_equal(func->name.text, name.text))
		func = start_func_counts(&p->batch, name, hash);
	if (func->value_count++ == 0)
		func->values = value;
	p->value_count++;
	return at + 1;
}

static inline position take_line(struct fast_parser *p, position at, position limit)
{
	struct name name;

	at = take_name(at, limit, &name);
	if (!at)
		return NULL;
	if (memcmp(at, "\tfunc", 5) == 0)
		return take_func(p, at + 5, limit, name);
	if (memcmp(at, "\ticall", 6) == 0)
		return take_value(p, at + 6, limit, name, VALUE_ICALL);
	return memcmp(at, "\tmemop", 6) == 0 ? take_value(p, at + 6, limit, name, VALUE_MEMOP)
					     : NULL;
}

int parse_fast(struct fast_parser *p, struct input *in, struct sink *sink)
{
	const struct buffer *text = &in->buffer;

	do {
		p->batch = (struct counter_batch){ p->funcs, 0, target_at_position, p->targets,
						   .line = &in->line };
		p->counter_count = p->value_count = 0;
		while (text->len - in->position > SLACK && p->batch.count < NAME_BATCH &&
		       p->value_count < FAST_VALUES) {
			position next = take_line(p, text->data + in->position,
						  text->data + text->len - SLACK);

			if (!next)
				break;
			in->position = (size_t)(next - text->data);
		}
		if (sink_put_counters(sink, &p->batch, in->report) < 0)
			return -1;
	} while (p->batch.count);
	return 0;
}

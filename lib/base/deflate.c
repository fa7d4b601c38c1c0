#include "base/deflate.h"

#include "base/huffman.h"

enum {
	WINDOW = 1 << 15,
	KEY_BYTES = 4, /* hashed to choose a chain */
	MAX_HASH_BITS = 16,
	MAX_PROBES = 128,         /* for one search, which keeps the time linear */
	SHORT_MATCH_REACH = 4096, /* any farther, and three literals are cheaper */
	/* At 31 bits or fewer each, fixed codes win before a stored block could pass 65535 bytes. */
	BLOCK_TOKENS = 1 << 14,
	MAX_LENGTH_CODE_BITS = 7,
};

/* Symbols from `first` on stand for ranges that double after every 2^step_bits of them. */
static inline struct coded code_range(unsigned first, unsigned value, unsigned step_bits)
{
	unsigned extra_bits = 31 - (unsigned)__builtin_clz(value >> step_bits | 1);

	return coded(first + (extra_bits << step_bits) + (value >> extra_bits),
		     value & ((1u << extra_bits) - 1), extra_bits);
}

static inline struct coded code_length(unsigned length)
{
	return length == MAX_MATCH ? coded(LITLEN_SYMBOLS_USED - 1, 0, 0)
				   : code_range(END_OF_BLOCK + 1, length - MIN_MATCH, 2);
}

static inline struct coded code_distance(unsigned distance)
{
	return code_range(0, distance - 1, 1);
}

struct token {
	uint16_t value;    /* a literal, or the length of a match */
	uint16_t distance; /* 0 for a literal */
};

struct block {
	struct bytes plain;
	struct token *tokens;
	size_t token_count;
	uint32_t litlen_counts[LITLEN_SYMBOLS], distance_counts[DISTANCE_SYMBOLS];
	uint32_t extra_bits;
};

static inline void add_literal(struct block *b, unsigned char byte)
{
	b->tokens[b->token_count++] = (struct token){ byte, 0 };
	b->litlen_counts[byte]++;
}

static inline void add_match(struct block *b, struct token match)
{
	struct coded length = code_length(match.value), distance = code_distance(match.distance);

	b->tokens[b->token_count++] = match;
	b->litlen_counts[length.symbol]++;
	b->distance_counts[distance.symbol]++;
	b->extra_bits += (uint32_t)length.extra_bits + distance.extra_bits;
}

struct codes {
	struct prefix_code litlens, distances;
};

static uint32_t tokens_cost(const struct block *b, const struct codes *c)
{
	return huffman_cost(&c->litlens, b->litlen_counts, LITLEN_SYMBOLS_USED) +
	       huffman_cost(&c->distances, b->distance_counts, DISTANCE_SYMBOLS_USED) +
	       b->extra_bits;
}

static void put_tokens(struct bit_writer *writer, const struct block *b, struct codes *c)
{
	struct bit_writer w = *writer; /* a copy stays in registers */

	huffman_assign_words(&c->litlens, LITLEN_SYMBOLS);
	huffman_assign_words(&c->distances, DISTANCE_SYMBOLS);
	for (const struct token *t = b->tokens, *end = t + b->token_count; t < end; t++) {
		if (t->distance == 0) {
			put_coded(&w, &c->litlens, coded(t->value, 0, 0));
			continue;
		}
		put_coded(&w, &c->litlens, code_length(t->value));
		put_coded(&w, &c->distances, code_distance(t->distance));
	}
	put_coded(&w, &c->litlens, coded(END_OF_BLOCK, 0, 0));
	*writer = w;
}

/* How a dynamic block describes its codes. */
struct description {
	unsigned litlens, distances, length_codes; /* how many lengths of each kind it gives */
	struct coded runs[LITLEN_SYMBOLS + DISTANCE_SYMBOLS];
	unsigned run_count;
	struct prefix_code code; /* of the runs */
};

/* Code as many lengths from *at on as one symbol can stand for, and step over them. */
static struct coded take_run(const unsigned char *lengths, unsigned count, unsigned *at)
{
	unsigned start = *at, length = lengths[start], limit = length ? 6 : 138, run = 1;

	while (run < limit && start + run < count && lengths[start + run] == length)
		run++;
	if (run < 3 || (length && (start == 0 || lengths[start - 1] != length))) {
		++*at;
		return coded(length, 0, 0);
	}
	*at += run;
	if (length)
		return coded(REPEAT_LAST, run - 3, 2);
	return run < 11 ? coded(FEW_ZEROS, run - 3, 3) : coded(MANY_ZEROS, run - 11, 7);
}

static unsigned symbols_to_last_word(const struct prefix_code *code, unsigned symbols)
{
	while (code->lengths[symbols - 1] == 0)
		symbols--;
	return symbols;
}

/* Returns the size of the description in bits. */
static uint32_t describe(struct description *d, const struct codes *c)
{
	unsigned char lengths[LITLEN_SYMBOLS + DISTANCE_SYMBOLS];
	uint32_t counts[LENGTH_CODE_SYMBOLS] = { 0 }, bits = 5 + 5 + 4;

	d->litlens = symbols_to_last_word(&c->litlens, LITLEN_SYMBOLS_USED);
	d->distances = symbols_to_last_word(&c->distances, DISTANCE_SYMBOLS_USED);
	memcpy(lengths, c->litlens.lengths, d->litlens);
	memcpy(lengths + d->litlens, c->distances.lengths, d->distances);
	d->run_count = 0;
	for (unsigned at = 0, count = d->litlens + d->distances; at < count;) {
		struct coded run = take_run(lengths, count, &at);

		d->runs[d->run_count++] = run;
		counts[run.symbol]++;
		bits += run.extra_bits;
	}
	huffman_choose_lengths(&d->code, counts, LENGTH_CODE_SYMBOLS, MAX_LENGTH_CODE_BITS);
	d->length_codes = LENGTH_CODE_SYMBOLS;
	while (d->code.lengths[length_code_order[d->length_codes - 1]] == 0)
		d->length_codes--;
	return bits + 3 * d->length_codes + huffman_cost(&d->code, counts, LENGTH_CODE_SYMBOLS);
}

static void put_description(struct bit_writer *w, struct description *d)
{
	put_bits(w, d->litlens - 257, 5);
	put_bits(w, d->distances - 1, 5);
	put_bits(w, d->length_codes - 4, 4);
	for (unsigned i = 0; i < d->length_codes; i++)
		put_bits(w, d->code.lengths[length_code_order[i]], 3);
	huffman_assign_words(&d->code, LENGTH_CODE_SYMBOLS);
	for (unsigned i = 0; i < d->run_count; i++)
		put_coded(w, &d->code, d->runs[i]);
}

static void put_stored(struct bit_writer *w, struct bytes plain)
{
	put_bits(w, 0, -w->count % 8);
	put_bits(w, (uint16_t)plain.len, 16);
	put_bits(w, (uint16_t)~plain.len, 16);
	memcpy(w->next, plain.data, plain.len);
	w->next += plain.len;
}

/* Write the block in the smallest of its three forms. An unfinished byte stays in `w`. */
static void put_block(struct buffer *out, struct bit_writer *w, const struct block *b, bool last)
{
	struct codes fixed, dynamic;
	struct description description;

	fixed_code_lengths(fixed.litlens.lengths, fixed.distances.lengths);
	huffman_choose_lengths(&dynamic.litlens, b->litlen_counts, LITLEN_SYMBOLS, MAX_CODE_BITS);
	huffman_choose_lengths(&dynamic.distances, b->distance_counts, DISTANCE_SYMBOLS,
			       MAX_CODE_BITS);

	uint32_t fixed_bits = tokens_cost(b, &fixed);
	uint32_t dynamic_bits = describe(&description, &dynamic) + tokens_cost(b, &dynamic);
	size_t stored_bits = -(w->count + 3) % 8 + 32 + 8 * b->plain.len;

	w->next = buffer_reserve(out, fixed_bits / 8 + 16);
	put_bits(w, last, 1);
	if (stored_bits < fixed_bits && stored_bits < dynamic_bits) {
		put_bits(w, STORED, 2);
		put_stored(w, b->plain);
	} else if (fixed_bits <= dynamic_bits) {
		put_bits(w, FIXED, 2);
		put_tokens(w, b, &fixed);
	} else {
		put_bits(w, DYNAMIC, 2);
		put_description(w, &description);
		put_tokens(w, b, &dynamic);
	}
	if (last)
		put_bits(w, 0, -w->count % 8);
	buffer_end_at(out, w->next);
}

/*
 * The tables hold stamps: positions shifted so that zero is out of reach. Stamps wrap after
 * 4 GB, which does no harm, since every candidate is checked against the window and the bytes.
 */
struct matcher {
	struct bytes plain;
	size_t indexed; /* the positions before this are in the tables */
	unsigned hash_shift;
	uint32_t *latest, *latest_short; /* by the hash of KEY_BYTES, and of MIN_MATCH bytes */
	uint32_t *earlier;               /* by stamp % WINDOW: the one before with its hash */
};

static inline uint32_t stamp_of(size_t pos)
{
	return (uint32_t)pos + 2 * WINDOW;
}

static inline uint32_t hash_of(const struct matcher *m, uint32_t key)
{
	return key * 0x9e3779b1u >> m->hash_shift;
}

static inline void index_up_to(struct matcher *matcher, size_t end)
{
	const struct matcher m = *matcher; /* a copy stays in registers */

	for (size_t pos = m.indexed; pos < end; pos++) {
		uint32_t key = load_le32(m.plain.data + pos), stamp = stamp_of(pos);
		uint32_t *latest = &m.latest[hash_of(&m, key)];

		m.earlier[stamp % WINDOW] = *latest;
		*latest = m.latest_short[hash_of(&m, key << 8)] = stamp;
	}
	matcher->indexed = end;
}

static inline unsigned shared_length(const unsigned char *a, const unsigned char *b, unsigned limit)
{
	unsigned length = 0;

	for (; length + 8 <= limit; length += 8) {
		uint64_t difference = load_le64(a + length) ^ load_le64(b + length);

		if (difference)
			return length + (unsigned)__builtin_ctzll(difference) / 8;
	}
	while (length < limit && a[length] == b[length])
		length++;
	return length;
}

/*
 * The longest match found at `pos`, or distance 0 if none is longer than `to_beat`.
 * A longer match than the best so far must agree in the byte after it, so the search follows
 * the chain of the key that ends there. Mangled names share their starts far more often.
 */
static inline struct token find_match(struct matcher *m, size_t pos, unsigned to_beat)
{
	const unsigned char *here = m->plain.data + pos;
	size_t left = m->plain.len - pos;
	unsigned limit = left < MAX_MATCH ? (unsigned)left : MAX_MATCH, probes = MAX_PROBES;
	uint32_t reach = pos < WINDOW ? (uint32_t)pos : WINDOW;
	struct token best = { (uint16_t)to_beat, 0 };

	if (left < KEY_BYTES)
		return best;
	index_up_to(m, pos);

	/* This finds the shortest matches, and runs, whose later keys are not yet in any chain. */
	uint32_t nearest = stamp_of(pos) - m->latest_short[hash_of(m, load_le32(here) << 8)];

	if (nearest - 1 < reach) {
		unsigned length = shared_length(here, here - nearest, limit);

		if (length > to_beat && (length > MIN_MATCH || nearest <= SHORT_MATCH_REACH))
			best = (struct token){ (uint16_t)length, (uint16_t)nearest };
	}
	for (uint32_t last_key = ~load_le32(here); best.value < limit;) {
		unsigned offset = best.value < KEY_BYTES ? 0 : best.value + 1u - KEY_BYTES;
		uint32_t key = load_le32(here + offset), stamp = m->latest[hash_of(m, key)];

		/* A run's chain has each of its bytes in turn, and would gain one at a time. */
		if (key == last_key)
			probes /= 4;
		last_key = key;
		for (;; stamp = m->earlier[stamp % WINDOW]) {
			uint32_t distance = stamp_of(pos + offset) - stamp;

			if (distance - 1 >= reach || probes-- == 0)
				return best;
			if (load_le32(here - distance + offset) != key)
				continue;
			unsigned length = shared_length(here, here - distance, limit);

			if (length > best.value) {
				best = (struct token){ (uint16_t)length, (uint16_t)distance };
				break;
			}
		}
	}
	return best;
}

/* Whether a longer match one byte on pays for a literal and for its distance, in rough bits. */
static inline bool worth_waiting(struct token now, struct token next)
{
	return next.distance && 4 * (next.value - now.value) + __builtin_clz(next.distance) -
						__builtin_clz(now.distance) >
					2;
}

/* Whether a match found one byte after `pos` can take in the byte at `pos` too. */
static inline bool starts_earlier(struct bytes plain, size_t pos, struct token next)
{
	return next.distance && next.distance <= pos && next.value < MAX_MATCH &&
	       plain.data[pos] == plain.data[pos - next.distance];
}

/* Turn the bytes from `start` on into one block's tokens. Returns where they end. */
static size_t fill_block(struct block *b, struct matcher *m, size_t start)
{
	size_t pos = start;

	while (pos < m->plain.len && b->token_count < BLOCK_TOKENS) {
		struct token match = find_match(m, pos, MIN_MATCH - 1);

		if (match.distance == 0) {
			add_literal(b, m->plain.data[pos++]);
			continue;
		}
		while (b->token_count + 1 < BLOCK_TOKENS) {
			struct token next = find_match(m, pos + 1, match.value);

			if (starts_earlier(m->plain, pos, next)) {
				match = (struct token){ (uint16_t)(next.value + 1), next.distance };
				break;
			}
			if (!worth_waiting(match, next))
				break;
			add_literal(b, m->plain.data[pos++]);
			match = next;
		}
		add_match(b, match);
		pos += match.value;
	}
	b->plain = pos > start ? bytes_of(m->plain.data + start, pos - start) : bytes_of("", 0);
	b->litlen_counts[END_OF_BLOCK] = 1;
	return pos;
}

static void put_blocks(struct bytes plain, struct buffer *out)
{
	unsigned hash_bits = 10; /* small inputs should not pay for clearing large tables */

	while (hash_bits < MAX_HASH_BITS && plain.len >> (hash_bits - 2) > 0)
		hash_bits++;

	struct matcher m = {
		.plain = plain,
		.hash_shift = 32 - hash_bits,
		.latest = allocate_zeroed((size_t)1 << hash_bits, sizeof *m.latest),
		.latest_short = allocate_zeroed((size_t)1 << hash_bits, sizeof *m.latest_short),
		.earlier = allocate(WINDOW, sizeof *m.earlier),
	};
	struct token *tokens = allocate(BLOCK_TOKENS, sizeof *tokens);
	struct bit_writer w = { 0 };
	size_t pos = 0;

	do {
		struct block block = { .tokens = tokens };

		pos = fill_block(&block, &m, pos);
		put_block(out, &w, &block, pos == plain.len);
	} while (pos < plain.len);
	free(tokens);
	free(m.latest);
	free(m.latest_short);
	free(m.earlier);
}

void deflate_zlib(struct bytes plain, struct buffer *out)
{
	put_string(out, "\x78\xda"); /* deflate, a 32 KB window, best compression */
	put_blocks(plain, out);
	put_le32(out, swap32(adler32(plain.data, plain.len)));
}

static uint32_t gzip_checksum(struct bytes plain)
{
	uint32_t table[256];
	uint32_t crc = UINT32_MAX;

	for (uint32_t byte = 0; byte < COUNT_OF(table); byte++) {
		table[byte] = byte;
		for (int bit = 0; bit < 8; bit++)
			table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xedb88320 : 0);
	}
	for (size_t i = 0; i < plain.len; i++)
		crc = crc >> 8 ^ table[(crc ^ plain.data[i]) & 0xff];
	return ~crc;
}

void deflate_gzip(struct bytes plain, struct buffer *out)
{
	put_string(out, "\x1f\x8b\x08"); /* the magic number, and deflate */
	put_zeros(out, 6);               /* no flags and no time */
	put_byte(out, 0xff);             /* from no system in particular */
	put_blocks(plain, out);
	put_le32(out, gzip_checksum(plain));
	put_le32(out, (uint32_t)plain.len);
}

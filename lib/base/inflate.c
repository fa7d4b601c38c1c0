#include "base/inflate.h"

#include "base/deflate_format.h"
#include "base/number.h"

enum {
	TABLE_BITS = 10,    /* longer codes are rare, and a larger table costs small streams time */
	CHUNK = 16,         /* bytes copied at once */
	STRIDE = 4 * CHUNK, /* bytes copied between tests for the end of a match */
};

static const char cut_short[] = "zlib stream is cut short";
static const char too_long[] = "zlib stream holds more than the stated size";
static const char bad_lengths[] = "zlib stream has invalid code lengths";
static const char bad_code[] = "zlib stream uses an undefined code";

/* Reading past the end yields zeros; overran() judges that later. */
struct bit_reader {
	const unsigned char *data;
	size_t len, pos; /* pos counts the zeros too */
	uint64_t bits;   /* next bit lowest; above `count` are zeros or the bits that follow */
	unsigned count;
};

/* Make at least 56 bits ready: enough for a length and a distance with their extra bits. */
static inline void refill(struct bit_reader *r)
{
	if (r->pos + 8 <= r->len) {
		r->bits |= load_le64(r->data + r->pos) << r->count;
		r->pos += (63 - r->count) / 8;
		r->count |= 56;
		return;
	}
	for (; r->count < 56; r->count += 8, r->pos++)
		if (r->pos < r->len)
			r->bits |= (uint64_t)r->data[r->pos] << r->count;
}

static inline unsigned take_bits(struct bit_reader *r, unsigned count)
{
	unsigned value = (unsigned)r->bits & ((1u << count) - 1);

	r->bits >>= count;
	r->count -= count;
	return value;
}

static bool overran(const struct bit_reader *r)
{
	return r->pos - r->count / 8 > r->len;
}

/* Skip to a byte boundary and take whole bytes. Returns NULL if there are too few. */
static const unsigned char *take_bytes(struct bit_reader *r, size_t count)
{
	size_t start = r->pos - r->count / 8;

	r->pos = start + count;
	r->bits = r->count = 0;
	return overran(r) ? NULL : r->data + start;
}

/*
 * An entry says all about a code, so that decoding takes one look-up:
 *   bits 0-5    the length of the code and its extra bits together
 *   bits 8-11   the length of the code alone
 *   bits 12-15  the flags below; none for a base value, to which the extra bits are added
 *   bits 16-31  the value
 * A symbol's "meaning" is its entry for a code of no length.
 */
enum { LITERAL = 1 << 12, END = 1 << 13, UNDEFINED = 1 << 14, NOT_IN_TABLE = 1 << 15 };

static inline uint32_t base_value(unsigned base, unsigned extra_bits)
{
	return (uint32_t)base << 16 | extra_bits;
}

/* Consume an entry's code and extra bits, and give their value. */
static inline unsigned take_value(struct bit_reader *r, uint32_t entry)
{
	return (entry >> 16) + (take_bits(r, entry & 63) >> (entry >> 8 & 15));
}

enum alphabet { LITLENS, DISTANCES, CODE_LENGTHS };

/* The tables of RFC 1951, 3.2.5: ranges double every four lengths and every two distances. */
static inline uint32_t meaning_of(enum alphabet alphabet, unsigned symbol)
{
	if (alphabet == DISTANCES) {
		if (symbol >= DISTANCE_SYMBOLS_USED)
			return UNDEFINED;
		if (symbol < 2)
			return base_value(1 + symbol, 0);
		return base_value(1 + ((2 + symbol % 2) << (symbol / 2 - 1)), symbol / 2 - 1);
	}
	if (symbol < END_OF_BLOCK)
		return base_value(symbol, 0) | LITERAL;
	if (symbol == END_OF_BLOCK)
		return END;
	if (symbol >= LITLEN_SYMBOLS_USED)
		return UNDEFINED;
	if (symbol == LITLEN_SYMBOLS_USED - 1)
		return base_value(MAX_MATCH, 0);

	unsigned range = symbol - END_OF_BLOCK - 1;

	if (range < 4)
		return base_value(3 + range, 0);
	return base_value(3 + ((4 + range % 4) << (range / 4 - 1)), range / 4 - 1);
}

struct huffman {
	uint32_t table[1 << TABLE_BITS]; /* entries, by the next bits of input & mask */
	uint32_t mask;
	uint16_t counts[MAX_CODE_BITS + 1]; /* codes of each length */
	uint32_t sorted[LITLEN_SYMBOLS];    /* entries, in the order of their codes */
};

/* The table doubles for each length, which repeats the shorter codes wherever they belong. */
static void fill_table(struct huffman *h, unsigned table_bits)
{
	const uint32_t *entry = h->sorted;
	unsigned code = 0;

	h->table[0] = NOT_IN_TABLE;
	for (unsigned bits = 1; bits <= table_bits; bits++, code *= 2) {
		size_t half = (size_t)1 << (bits - 1);

		memcpy(h->table + half, h->table, half * sizeof h->table[0]);
		for (unsigned i = 0; i < h->counts[bits]; i++)
			h->table[reverse_code(code++, bits)] = *entry++;
	}
	h->mask = (1u << table_bits) - 1;
}

/* Returns false unless the lengths make a complete code, a lone one-bit code, or no code. */
static bool build_huffman(struct huffman *h, enum alphabet alphabet, const unsigned char *lengths,
			  unsigned symbols)
{
	unsigned starts[MAX_CODE_BITS + 1], used = 0, longest = 0;
	uint16_t present[LITLEN_SYMBOLS];
	uint32_t filled = 0;

	/* Most bytes never occur in names: drop them first, without a branch. */
	for (unsigned symbol = 0; symbol < symbols; symbol++) {
		present[used] = (uint16_t)symbol;
		used += lengths[symbol] != 0;
	}
	memset(h->counts, 0, sizeof h->counts);
	for (unsigned i = 0; i < used; i++)
		h->counts[lengths[present[i]]]++;
	for (unsigned bits = 1, start = 0; bits <= MAX_CODE_BITS; bits++) {
		starts[bits] = start;
		start += h->counts[bits];
		filled = 2 * filled + h->counts[bits];
		if (h->counts[bits] > 0)
			longest = bits;
	}
	if (filled != 1u << MAX_CODE_BITS && (used > 1 || longest > 1))
		return false;
	for (unsigned i = 0; i < used; i++) {
		unsigned bits = lengths[present[i]];

		h->sorted[starts[bits]++] = meaning_of(alphabet, present[i]) + (bits << 8 | bits);
	}
	fill_table(h, longest < TABLE_BITS ? longest : TABLE_BITS);
	return true;
}

/* Decode bit by bit. At each length, `rank` is the input's position among the codes that long. */
static uint32_t search_entry(const struct huffman *h, uint64_t input)
{
	unsigned rank = 0, shorter = 0;

	for (unsigned bits = 1; bits <= MAX_CODE_BITS; bits++, input >>= 1) {
		rank = 2 * rank + (unsigned)(input & 1);
		if (rank < h->counts[bits])
			return h->sorted[shorter + rank];
		rank -= h->counts[bits];
		shorter += h->counts[bits];
	}
	return UNDEFINED;
}

static inline uint32_t peek_entry(const struct huffman *h, uint64_t input)
{
	uint32_t entry = h->table[input & h->mask];

	return entry & NOT_IN_TABLE ? search_entry(h, input) : entry;
}

struct inflater {
	struct bit_reader in;
	unsigned char *start, *next, *end; /* of the output */
	struct huffman litlens, distances;
	bool codes_are_fixed;
};

static void use_fixed_codes(struct inflater *z)
{
	unsigned char litlens[LITLEN_SYMBOLS], distances[DISTANCE_SYMBOLS];

	if (z->codes_are_fixed)
		return;
	fixed_code_lengths(litlens, distances);
	build_huffman(&z->litlens, LITLENS, litlens, LITLEN_SYMBOLS);
	build_huffman(&z->distances, DISTANCES, distances, DISTANCE_SYMBOLS);
	z->codes_are_fixed = true;
}

/* The lengths are themselves written in a code, which comes first. */
static bool read_code_lengths(struct bit_reader *r, unsigned char *lengths, unsigned count)
{
	unsigned char own_lengths[LENGTH_CODE_SYMBOLS] = { 0 };
	struct huffman code;

	for (unsigned i = 0, given = 4 + take_bits(r, 4); i < given; i++) {
		refill(r);
		own_lengths[length_code_order[i]] = (unsigned char)take_bits(r, 3);
	}
	if (!build_huffman(&code, CODE_LENGTHS, own_lengths, LENGTH_CODE_SYMBOLS))
		return false;
	for (unsigned i = 0; i < count;) {
		refill(r);
		uint32_t entry = peek_entry(&code, r->bits);
		unsigned symbol = take_value(r, entry);

		if (entry & UNDEFINED || (symbol == REPEAT_LAST && i == 0))
			return false;
		if (symbol < REPEAT_LAST) {
			lengths[i++] = (unsigned char)symbol;
			continue;
		}
		unsigned run = symbol == MANY_ZEROS ? 11 + take_bits(r, 7)
						    : 3 + take_bits(r, symbol == FEW_ZEROS ? 3 : 2);

		if (run > count - i)
			return false;
		memset(lengths + i, symbol == REPEAT_LAST ? lengths[i - 1] : 0, run);
		i += run;
	}
	return true;
}

static bool read_dynamic_codes(struct inflater *z)
{
	unsigned char lengths[LITLEN_SYMBOLS + DISTANCE_SYMBOLS] = { 0 };
	unsigned litlens = 257 + take_bits(&z->in, 5);
	unsigned distances = 1 + take_bits(&z->in, 5);

	z->codes_are_fixed = false;
	return litlens <= LITLEN_SYMBOLS_USED && distances <= DISTANCE_SYMBOLS_USED &&
	       read_code_lengths(&z->in, lengths, litlens + distances) &&
	       lengths[END_OF_BLOCK] != 0 &&
	       build_huffman(&z->litlens, LITLENS, lengths, litlens) &&
	       build_huffman(&z->distances, DISTANCES, lengths + litlens, distances);
}

/* May write past the match, but never past `space` bytes. The source may overlap what is written. */
static inline void copy_match(unsigned char *to, size_t distance, size_t length, size_t space)
{
	const unsigned char *from = to - distance;

	if (distance >= CHUNK && space - length >= STRIDE) {
		for (const unsigned char *stop = to + length; to < stop;
		     to += STRIDE, from += STRIDE) {
			memcpy(to, from, CHUNK);
			memcpy(to + CHUNK, from + CHUNK, CHUNK);
			memcpy(to + 2 * CHUNK, from + 2 * CHUNK, CHUNK);
			memcpy(to + 3 * CHUNK, from + 3 * CHUNK, CHUNK);
		}
		return;
	}
	for (size_t i = 0; i < length; i++)
		to[i] = from[i];
}

static const char *inflate_symbols(struct inflater *z)
{
	/* Copies stay in registers; *z would be read again after each byte written. */
	struct bit_reader in = z->in;
	unsigned char *next = z->next, *const start = z->start, *const end = z->end;
	const char *problem = NULL;

	for (;;) {
		refill(&in);
		uint32_t entry = peek_entry(&z->litlens, in.bits);

		if (entry & LITERAL) {
			take_bits(&in, entry & 63);
			if (next == end) {
				problem = too_long;
				break;
			}
			*next++ = (unsigned char)(entry >> 16);
			continue;
		}
		size_t length = take_value(&in, entry);

		if (entry & (END | UNDEFINED)) {
			problem = entry & END ? NULL : bad_code;
			break;
		}
		entry = peek_entry(&z->distances, in.bits);
		size_t distance = take_value(&in, entry);

		if (entry & UNDEFINED)
			problem = bad_code;
		else if (distance > (size_t)(next - start))
			problem = "zlib stream refers to bytes before its start";
		else if (length > (size_t)(end - next))
			problem = too_long;
		if (problem)
			break;
		copy_match(next, distance, length, (size_t)(end - next));
		next += length;
	}
	z->in = in;
	z->next = next;
	return problem;
}

static const char *inflate_stored(struct inflater *z)
{
	const unsigned char *header = take_bytes(&z->in, 4);

	if (!header)
		return cut_short;
	size_t len = load_le16(header);

	if ((len ^ load_le16(header + 2)) != 0xffff)
		return "zlib stream has a damaged stored block length";
	const unsigned char *stored = take_bytes(&z->in, len);

	if (!stored)
		return cut_short;
	if (len > (size_t)(z->end - z->next))
		return too_long;
	memcpy(z->next, stored, len);
	z->next += len;
	return NULL;
}

static const char *inflate_block(struct inflater *z)
{
	switch (take_bits(&z->in, 2)) {
	case STORED:
		return inflate_stored(z);
	case FIXED:
		use_fixed_codes(z);
		return inflate_symbols(z);
	case DYNAMIC:
		return read_dynamic_codes(z) ? inflate_symbols(z) : bad_lengths;
	default:
		return "zlib stream has an unknown block type";
	}
}

static const char *read_header(struct bit_reader *r)
{
	enum { DEFLATE = 8, MAX_WINDOW = 7, HAS_DICTIONARY = 0x20 };
	const unsigned char *header = take_bytes(r, 2);

	if (!header)
		return cut_short;
	if ((header[0] & 15) != DEFLATE || header[0] >> 4 > MAX_WINDOW ||
	    load_be16(header) % 31 != 0)
		return "not a zlib stream";
	return header[1] & HAS_DICTIONARY ? "zlib stream needs a preset dictionary" : NULL;
}

static const char *check_trailer(struct inflater *z)
{
	const unsigned char *checksum = take_bytes(&z->in, 4);

	if (!checksum)
		return cut_short;
	if (z->next != z->end)
		return "zlib stream holds less than the stated size";
	if (load_be32(checksum) != adler32(z->start, (size_t)(z->end - z->start)))
		return "zlib stream fails its checksum";
	return z->in.pos < z->in.len ? "zlib stream is followed by other bytes" : NULL;
}

const char *inflate_zlib(struct bytes packed, unsigned char *out, size_t out_len)
{
	struct inflater z; /* not zeroed: the tables are large */
	unsigned char nowhere = 0;

	z.in = (struct bit_reader){ .data = packed.data, .len = packed.len };
	z.start = z.next = out_len > 0 ? out : &nowhere; /* an empty `out` may be null */
	z.end = z.start + out_len;
	z.codes_are_fixed = false;

	const char *problem = read_header(&z.in);

	for (bool last = false; !last && !problem;) {
		refill(&z.in);
		last = take_bits(&z.in, 1);
		problem = inflate_block(&z);
		if (overran(&z.in))
			return cut_short;
	}
	return problem ? problem : check_trailer(&z);
}

bool inflate_size_possible(uint64_t packed_len, uint64_t plain_len)
{
	return plain_len <= SIZE_MAX / 4 &&
	       plain_len <= saturating_multiply(packed_len, plain_len > 4 << 20 ? 200 : 1032);
}

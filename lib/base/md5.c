#include "base/md5.h"

#include "base/md5_rounds.h"

static size_t padded_blocks(size_t len)
{
	return (len + MD5_LENGTH_SIZE) / MD5_BLOCK + 1;
}

static void add_blocks(uint32_t state[4], const unsigned char *block, size_t count)
{
	for (; count > 0; count--, block += MD5_BLOCK) {
		uint32_t a = state[0], b = state[1], c = state[2], d = state[3];
		uint32_t words[16];

		for (int i = 0; i < 16; i++)
			words[i] = load_le32(block + 4 * i);
		MD5_ROUNDS(a, b, c, d, words);
		state[0] += a;
		state[1] += b;
		state[2] += c;
		state[3] += d;
	}
}

void md5_digest(const void *data, size_t len, unsigned char digest[MD5_SIZE])
{
	uint32_t state[4];
	unsigned char tail[2 * MD5_BLOCK] = { 0 };
	size_t rest = len % MD5_BLOCK;
	size_t tail_blocks = padded_blocks(rest);

	if (rest > 0)
		memcpy(tail, (const unsigned char *)data + (len - rest), rest);
	tail[rest] = MD5_END_MARK;
	store_le64(tail + tail_blocks * MD5_BLOCK - MD5_LENGTH_SIZE, (uint64_t)len * 8);

	memcpy(state, md5_initial, sizeof md5_initial);
	add_blocks(state, data, len / MD5_BLOCK);
	add_blocks(state, tail, tail_blocks);
	for (int i = 0; i < 4; i++)
		store_le32(digest + 4 * i, state[i]);
}

uint64_t md5_hash(const void *data, size_t len)
{
	unsigned char digest[MD5_SIZE];

	md5_digest(data, len, digest);
	return load_le64(digest);
}

/*
 * MD5 of many inputs, one in each vector lane. A group of lanes runs until its longest input
 * ends, so inputs are first sorted by length.
 */
#if defined(__has_builtin) && defined(__BYTE_ORDER__)
#if __has_builtin(__builtin_shufflevector) && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__ &&         \
	(defined(__SSE2__) || defined(__ARM_NEON))
#define HAVE_VECTORS
#endif
#endif

#ifdef HAVE_VECTORS

enum {
	MAX_LANES = 32,
	MIN_LANES = 4,   /* fewer inputs are hashed sooner one by one */
	BATCH = 512,     /* inputs sorted at a time */
	MAX_BLOCKS = 32, /* a longer input would keep the other lanes idle */
};

struct group {
	struct bytes inputs[MAX_LANES]; /* empty in unused lanes */
	uint32_t blocks;                /* of the longest input */
	/*
	 * The last bytes of each input, up to where the fixed padding starts at MD5_BLOCK. So the
	 * padding is written once, and most copies have one size.
	 */
	unsigned char tails[MAX_LANES][3 * MD5_BLOCK];
	uint64_t hashes[MAX_LANES];
};

typedef void group_hasher(struct group *g);

static inline void copy_tail(struct group *g, size_t lane)
{
	struct bytes input = g->inputs[lane];

	if (input.len >= MD5_BLOCK)
		memcpy(g->tails[lane], input.data + input.len - MD5_BLOCK, MD5_BLOCK);
	else if (input.len > 0)
		memcpy(g->tails[lane] + MD5_BLOCK - input.len, input.data, input.len);
}

/* A block of the padded input, with zeros in place of the length. Past the end, all zeros. */
static inline const unsigned char *lane_block(const struct group *g, size_t lane, size_t block)
{
	size_t start = block * MD5_BLOCK, len = g->inputs[lane].len;
	size_t in_tail = start + MD5_BLOCK - len;

	if (start + MD5_BLOCK <= len)
		return g->inputs[lane].data + start;
	return g->tails[lane] + (in_tail < 2 * MD5_BLOCK ? in_tail : 2 * MD5_BLOCK);
}

#define HASH_GROUP hash_group_vector128
#define TARGET
#define WIDTH 4
#define ZIP(n) n, n + 4, n + 1, n + 5
#include "base/md5_lanes.h"

#if defined(__x86_64__) && defined(HAVE_CPU_SUPPORTS)
#define HASH_GROUP hash_group_avx2
#define TARGET __attribute__((target("avx2")))
#define WIDTH 8
#define ZIP(n) n, n + 8, n + 1, n + 9, n + 2, n + 10, n + 3, n + 11
#include "base/md5_lanes.h"

#define HASH_GROUP hash_group_avx512
#define TARGET __attribute__((target("avx512f,avx512vl")))
#define WIDTH 16
#define ZIP(n)                                                                                     \
	n, n + 16, n + 1, n + 17, n + 2, n + 18, n + 3, n + 19, n + 4, n + 20, n + 5, n + 21,      \
		n + 6, n + 22, n + 7, n + 23
#include "base/md5_lanes.h"
#endif

/* 0 for an input too long for a lane, then rising as inputs get shorter. */
static size_t length_rank(size_t len)
{
	return padded_blocks(len) > MAX_BLOCKS ? 0 : MAX_BLOCKS + 1 - padded_blocks(len);
}

/* List the inputs' indexes, longest first. Returns how many are too long for a lane. */
static size_t sort_by_blocks(const struct bytes *inputs, size_t count, uint16_t *order)
{
	uint16_t starts[MAX_BLOCKS + 2] = { 0 };

	for (size_t i = 0; i < count; i++)
		starts[length_rank(inputs[i].len) + 1]++;
	for (size_t rank = 1; rank <= MAX_BLOCKS; rank++)
		starts[rank] = (uint16_t)(starts[rank] + starts[rank - 1]);
	for (size_t i = 0; i < count; i++)
		order[starts[length_rank(inputs[i].len)]++] = (uint16_t)i;
	return starts[0];
}

static void hash_singly(const struct bytes *inputs, const uint16_t *indexes, size_t count,
			uint64_t *hashes)
{
	for (size_t i = 0; i < count; i++)
		hashes[indexes[i]] = md5_hash(inputs[indexes[i]].data, inputs[indexes[i]].len);
}

static void hash_batch(group_hasher *hash_group, size_t lanes, const struct bytes *inputs,
		       size_t count, uint64_t *hashes)
{
	uint16_t order[BATCH];
	size_t too_long = sort_by_blocks(inputs, count, order), next;
	struct group g;

	memset(g.tails, 0, lanes * sizeof g.tails[0]);
	for (size_t lane = 0; lane < lanes; lane++)
		g.tails[lane][MD5_BLOCK] = MD5_END_MARK;

	hash_singly(inputs, order, too_long, hashes);
	for (next = too_long; count - next >= MIN_LANES;) {
		size_t used = count - next < lanes ? count - next : lanes;

		for (size_t lane = 0; lane < lanes; lane++)
			g.inputs[lane] =
				lane < used ? inputs[order[next + lane]] : bytes_of(NULL, 0);
		g.blocks = (uint32_t)padded_blocks(g.inputs[0].len);
		hash_group(&g);
		for (size_t lane = 0; lane < used; lane++)
			hashes[order[next++]] = g.hashes[lane];
	}
	hash_singly(inputs, order + next, count - next, hashes);
}

/* Returns the variant's number of lanes, or 0 if it is not available. */
static size_t find_hasher(enum md5_variant variant, group_hasher **hash_group)
{
#if defined(__x86_64__) && defined(HAVE_CPU_SUPPORTS)
	if (variant == MD5_AVX512) {
		*hash_group = hash_group_avx512;
		return __builtin_cpu_supports("avx512vl") ? 32 : 0;
	}
	if (variant == MD5_AVX2) {
		*hash_group = hash_group_avx2;
		return __builtin_cpu_supports("avx2") ? 16 : 0;
	}
#endif
	*hash_group = hash_group_vector128;
	return variant == MD5_VECTOR128 ? 8 : 0;
}

#endif /* HAVE_VECTORS */

bool md5_hash_many_by(enum md5_variant variant, const struct bytes *inputs, size_t count,
		      uint64_t *hashes)
{
#ifdef HAVE_VECTORS
	group_hasher *hash_group;
	size_t lanes = find_hasher(variant, &hash_group);

	if (lanes > 0) {
		for (size_t i = 0; i < count; i += BATCH)
			hash_batch(hash_group, lanes, inputs + i,
				   count - i < BATCH ? count - i : BATCH, hashes + i);
		return true;
	}
#endif
	if (variant != MD5_SCALAR)
		return false;
	for (size_t i = 0; i < count; i++)
		hashes[i] = md5_hash(inputs[i].data, inputs[i].len);
	return true;
}

void md5_hash_many(const struct bytes *inputs, size_t count, uint64_t *hashes)
{
	enum md5_variant variant = MD5_VARIANTS - 1;

	while (!md5_hash_many_by(variant, inputs, count, hashes))
		variant--;
}

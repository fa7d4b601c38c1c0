/* MD5 of one input. */
#include "base/md5.h"

#include "base/md5_rounds.h"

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

static inline void add_all(uint32_t state[4], const void *data, size_t len)
{
	unsigned char tail[2 * MD5_BLOCK] = { 0 };
	size_t rest = len % MD5_BLOCK;
	size_t tail_blocks = (rest + MD5_LENGTH_SIZE) / MD5_BLOCK + 1;

	if (rest > 0)
		memcpy(tail, (const unsigned char *)data + (len - rest), rest);
	tail[rest] = MD5_END_MARK;
	store_le64(tail + tail_blocks * MD5_BLOCK - MD5_LENGTH_SIZE, (uint64_t)len * 8);

	memcpy(state, md5_initial, sizeof md5_initial);
	add_blocks(state, data, len / MD5_BLOCK);
	add_blocks(state, tail, tail_blocks);
}

uint64_t md5_hash(const void *data, size_t len)
{
	uint32_t state[4];

	add_all(state, data, len);
	return (uint64_t)state[1] << 32 | state[0];
}

void md5_digest(const void *data, size_t len, unsigned char digest[MD5_SIZE])
{
	uint32_t state[4];

	add_all(state, data, len);
	for (int i = 0; i < 4; i++)
		store_le32(digest + 4 * i, state[i]);
}

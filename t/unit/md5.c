/* md5_hash against known digests, and every variant of md5_hash_many against md5_hash. */
#include <stdio.h>
#include <stdlib.h>

#include "base/md5.h"
#include "random.h"

/* Digests are cut to eight bytes, and written in the order md5sum prints them. */
static const struct {
	const char *text;
	uint64_t digest;
} rfc1321[] = {
	{ "", 0xd41d8cd98f00b204 },
	{ "a", 0x0cc175b9c0f1b6a8 },
	{ "abc", 0x900150983cd24fb0 },
	{ "message digest", 0xf96b697d7cb7938d },
	{ "abcdefghijklmnopqrstuvwxyz", 0xc3fcd3d76192e400 },
	{ "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789", 0xd174ab98d277d9f5 },
	{ "12345678901234567890123456789012345678901234567890123456789012345678901234567890",
	  0x57edf4a22be3c955 },
};

/* Around the edges of the padding: head -c LEN /dev/zero | tr '\0' x | md5sum */
static const struct {
	size_t len;
	uint64_t digest;
} runs_of_x[] = {
	{ 55, 0x04364420e25c512f },  { 56, 0x668a72d5ba17f08e },  { 63, 0x7dc2ca208106a2f7 },
	{ 64, 0xc1bb4f81d892b2d5 },  { 65, 0x1bc932052302d074 },  { 119, 0xab347a5f68c8a443 },
	{ 120, 0xfb98667f98096de9 }, { 128, 0xd69cb61a6ee87200 }, { 10000, 0xb567fcb68d855522 },
};

static void require(bool holds, const char *what, size_t len)
{
	if (holds)
		return;
	fprintf(stderr, "md5: %s, at length %zu\n", what, len);
	exit(1);
}

static void test_known_digests(void)
{
	static char xs[10000];

	for (size_t i = 0; i < COUNT_OF(rfc1321); i++) {
		size_t len = strlen(rfc1321[i].text);

		require(swap64(md5_hash(rfc1321[i].text, len)) == rfc1321[i].digest,
			"differs from RFC 1321", len);
	}
	memset(xs, 'x', sizeof xs);
	for (size_t i = 0; i < COUNT_OF(runs_of_x); i++)
		require(swap64(md5_hash(xs, runs_of_x[i].len)) == runs_of_x[i].digest,
			"differs from md5sum", runs_of_x[i].len);
}

/* Allocated at its exact size, so that a sanitizer sees any read outside it. */
static struct bytes random_input(size_t len)
{
	unsigned char *data = len ? malloc(len) : NULL;

	require(data || !len, "out of memory", len);
	for (size_t i = 0; i < len; i++)
		data[i] = (unsigned char)next_random();
	return bytes_of(data, len);
}

enum { MAX_COUNT = 2500 };

/* Variant MD5_VARIANTS stands for md5_hash_many's own choice. */
static void test_variants(const struct bytes *inputs, size_t count)
{
	for (int variant = 0; variant <= MD5_VARIANTS; variant++) {
		uint64_t hashes[MAX_COUNT + 1] = { 0 };
		char what[40];

		if (variant == MD5_VARIANTS)
			md5_hash_many(inputs, count, hashes);
		else if (!md5_hash_many_by((enum md5_variant)variant, inputs, count, hashes))
			continue;
		snprintf(what, sizeof what, "variant %d is wrong", variant);
		for (size_t i = 0; i < count; i++)
			require(hashes[i] == md5_hash(inputs[i].data, inputs[i].len), what,
				inputs[i].len);
		require(hashes[count] == 0, "wrote past the end of a batch", count);
	}
}

int main(void)
{
	static struct bytes inputs[MAX_COUNT];

	test_known_digests();

	/* Every length once, shuffled by a step that shares no factor with the count. */
	for (size_t i = 0; i < MAX_COUNT; i++)
		inputs[i] = random_input(i * 997 % MAX_COUNT);
	test_variants(inputs, MAX_COUNT);
	for (size_t count = 0; count <= 100; count++)
		test_variants(inputs + next_random() % (MAX_COUNT - count), count);
	for (size_t i = 0; i < MAX_COUNT; i++)
		free((void *)inputs[i].data);
	return 0;
}

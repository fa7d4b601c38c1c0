/* inflate_zlib and adler32. Usage: inflate DATA_DIRECTORY */
#include <stdio.h>
#include <stdlib.h>

#include "base/deflate_format.h"
#include "base/inflate.h"
#include "random.h"

/* Made by zlib/generate.py. Their checksums, computed by Python's zlib, vouch for the bytes. */
static const struct fixture {
	const char *name;
	size_t plain_len;
} fixtures[] = {
	{ "empty", 0 },        { "stored", 300 },    { "fixed", 4052 },
	{ "dynamic", 3796 },   { "mixed", 7900 },    { "long-codes", 6763 },
	{ "overlaps", 24424 }, { "lengths", 33964 }, { "distances", 240708 },
	{ "run", 3000000 },
};

#define STREAM(text) { (const unsigned char *)text, sizeof text - 1 }

/* Python's zlib refuses each of these too, except that it lets bytes follow a stream. */
static const struct {
	struct bytes packed;
	size_t plain_len;
	const char *problem;
} damaged[] = {
	{ STREAM("\x78\x9d\x03\0\0\0\0\1"), 0, "not a zlib stream" },
	{ STREAM("\x78\xbb\x03\0\0\0\0\1"), 0, "zlib stream needs a preset dictionary" },
	{ STREAM("\x78\x9c\x07\0\0\0\0\1"), 0, "zlib stream has an unknown block type" },
	{ STREAM("\x78\x9c\x03\0\0\0\0\2"), 0, "zlib stream fails its checksum" },
	{ STREAM("\x78\x9c\x03\0\0\0\0\1\0"), 0, "zlib stream is followed by other bytes" },
	{ STREAM("\x78\x9c\1\0\0\0\0\0\0\0\1"), 0,
	  "zlib stream has a damaged stored block length" },
	{ STREAM("\x78\x9c\x03\x02\0\0\0\0\1"), 3, "zlib stream refers to bytes before its start" },
	{ STREAM("\x78\x9c\x1b\x03\0\0\0\0\1"), 3, "zlib stream uses an undefined code" },
	{ STREAM("\x78\x9c\x03\x3e\0\0\0\0\1"), 3, "zlib stream uses an undefined code" },
	{ STREAM("\x78\x9c\x05\0\x92\x04\0\0\0\1"), 0, "zlib stream has invalid code lengths" },
};

static void require(bool holds, const char *name, const char *what)
{
	if (holds)
		return;
	fprintf(stderr, "inflate: %s: %s\n", name, what);
	exit(1);
}

/* Both buffers have their exact size, so that a sanitizer sees any step outside them. */
static const char *inflate_result(struct bytes packed, size_t plain_len)
{
	unsigned char *in = packed.len ? malloc(packed.len) : NULL;
	unsigned char *out = plain_len ? malloc(plain_len) : NULL;

	require((in || !packed.len) && (out || !plain_len), "malloc", "failed");
	if (in)
		memcpy(in, packed.data, packed.len);
	const char *problem = inflate_zlib(bytes_of(in, packed.len), out, plain_len);

	free(in);
	free(out);
	return problem ? problem : "accepted";
}

static void expect(const char *name, struct bytes packed, size_t plain_len, const char *wanted)
{
	const char *found = inflate_result(packed, plain_len);

	if (strcmp(found, wanted) == 0)
		return;
	fprintf(stderr, "inflate: %s, %zu bytes to %zu: expected \"%s\", found \"%s\"\n", name,
		packed.len, plain_len, wanted, found);
	exit(1);
}

static void sweep_damage(const struct fixture *f, unsigned char *data, size_t len)
{
	for (size_t cut = 0; cut < len; cut++)
		expect(f->name, bytes_of(data, cut), f->plain_len, "zlib stream is cut short");
	for (int trial = 0; len && trial < 2000; trial++) {
		/* Half of the flips go to the start, where the codes are described. */
		size_t at = next_random() % (trial % 2 && len > 64 ? 64 : len);
		unsigned char bit = (unsigned char)(1 << next_random() % 8);

		data[at] ^= bit;
		inflate_result(bytes_of(data, len), f->plain_len);
		data[at] ^= bit;
	}
}

static void test_fixture(const char *directory, const struct fixture *f)
{
	static unsigned char data[1 << 16];
	char path[4096];

	snprintf(path, sizeof path, "%s/zlib/%s.zlib", directory, f->name);
	FILE *file = fopen(path, "rb");

	require(file, path, "cannot open");
	struct bytes packed = bytes_of(data, fread(data, 1, sizeof data, file));

	fclose(file);
	expect(f->name, packed, f->plain_len, "accepted");
	expect(f->name, packed, f->plain_len + 1, "zlib stream holds less than the stated size");
	if (f->plain_len > 0)
		expect(f->name, packed, f->plain_len - 1,
		       "zlib stream holds more than the stated size");
	require(inflate_size_possible(packed.len, f->plain_len), f->name, "size called impossible");
	if (f->plain_len < 100000)
		sweep_damage(f, data, packed.len);
}

static void test_adler32(void)
{
	unsigned char data[2000] = { 0 };
	uint32_t low = 1, high = 0;

	require(adler32("Wikipedia", 9) == 0x11e60398, "adler32", "wrong for a known text");
	for (size_t len = 0; len < sizeof data; len++) {
		require(adler32(data, len) == (high << 16 | low), "adler32",
			"differs from its definition");
		data[len] = (unsigned char)next_random();
		low = (low + data[len]) % 65521;
		high = (high + low) % 65521;
	}
}

static void test_size_limit(void)
{
	require(inflate_size_possible(10, 10320), "size limit", "too low");
	require(!inflate_size_possible(10, 10321), "size limit", "too high");
	require(!inflate_size_possible(10, UINT64_MAX), "size limit", "plain size wraps");
	require(inflate_size_possible(UINT64_C(1) << 63, 1), "size limit", "packed size wraps");
}

int main(int argc, char *argv[])
{
	require(argc == 2, "usage", "inflate DATA_DIRECTORY");
	test_adler32();
	test_size_limit();
	for (size_t i = 0; i < COUNT_OF(damaged); i++)
		expect("damaged stream", damaged[i].packed, damaged[i].plain_len,
		       damaged[i].problem);
	for (size_t i = 0; i < COUNT_OF(fixtures); i++)
		test_fixture(argv[1], &fixtures[i]);
	return 0;
}

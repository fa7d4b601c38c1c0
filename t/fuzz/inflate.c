/* The first two bytes are the plain size to expect. Whatever is given also makes a round trip. */
#include "base/inflate.h"

#include "base/deflate.h"

/* NOLINTNEXTLINE(misc-use-internal-linkage): libFuzzer calls it */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
	if (size < 2)
		return -1;
	unsigned char *plain = allocate(load_le16(data), 1);
	unsigned char *back = allocate(size, 1);
	struct buffer packed = { 0 };

	inflate_zlib(bytes_of(data + 2, size - 2), plain, load_le16(data));
	deflate_zlib(bytes_of(data, size), &packed);
	if (inflate_zlib(buffer_bytes(&packed), back, size) || memcmp(back, data, size) != 0)
		abort();
	buffer_free(&packed);
	free(back);
	free(plain);
	return 0;
}

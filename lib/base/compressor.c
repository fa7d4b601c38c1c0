#include "base/compressor.h"

#include "base/memory.h"

static const struct {
	const char *magic, *program;
} magics[] = {
	{ "\x1f\x8b", "gzip" },         { "\xfd\x37zXZ", "xz" },
	{ "\x28\xb5\x2f\xfd", "zstd" }, { "\x04\x22\x4d\x18", "lz4" },
	{ "\x02\x21\x4c\x18", "lz4" }, /* as lz4 -l writes it */
};

/* The level is followed by the magic number of a block, or of the end. */
static bool is_bzip2(struct bytes start)
{
	return start.len > 4 && bytes_start_with(start, "BZh") && start.data[3] >= '1' &&
	       start.data[3] <= '9' &&
	       (bytes_start_with(bytes_after(start, 4), "1AY&SY") ||
		bytes_start_with(bytes_after(start, 4), "\x17rE8P\x90"));
}

uint64_t skippable_frame_size(struct bytes start)
{
	enum { HEADER_SIZE = 8, MAGIC = 0x184d2a50 };

	return start.len >= HEADER_SIZE && (load_le32(start.data) & ~0xfU) == MAGIC
		       ? HEADER_SIZE + (uint64_t)load_le32(start.data + 4)
		       : 0;
}

const char *compressor_of(struct bytes start)
{
	for (size_t i = 0; i < COUNT_OF(magics); i++)
		if (bytes_start_with(start, magics[i].magic))
			return magics[i].program;
	return is_bzip2(start) ? "bzip2" : skippable_frame_size(start) ? "zstd" : NULL;
}

#include "base/deflate_format.h"

enum {
	MODULUS = 65521,
	COLUMNS = 16,
	ROWS = 16, /* few enough that a column's sum of sums fits 15 bits */
	TILE = ROWS * COLUMNS,
	TILES_PER_REDUCTION = 4096, /* far from overflowing 64 bits */
};

struct sums {
	uint64_t bytes;   /* 1 + every byte so far */
	uint64_t running; /* the sum of `bytes` after each byte */
};

/* Columns are summed apart, in narrow integers and fixed loops, which compilers vectorise. */
static void add_tile(struct sums *s, const unsigned char *tile)
{
	int16_t column[COLUMNS] = { 0 }, running[COLUMNS] = { 0 };
	int32_t total = 0, weighted = 0;

	for (int row = 0; row < ROWS; row++, tile += COLUMNS) {
		for (int i = 0; i < COLUMNS; i++) {
			running[i] = (int16_t)(running[i] + column[i]);
			column[i] = (int16_t)(column[i] + tile[i]);
		}
	}
	for (int i = 0; i < COLUMNS; i++) {
		total += column[i];
		weighted += COLUMNS * running[i] + (int16_t)(COLUMNS - i) * column[i];
	}
	s->running += TILE * s->bytes + (uint32_t)weighted;
	s->bytes += (uint32_t)total;
}

uint32_t adler32(const void *data, size_t len)
{
	const unsigned char *next = data;
	struct sums s = { 1, 0 };

	while (len >= TILE) {
		for (int i = 0; i < TILES_PER_REDUCTION && len >= TILE; i++) {
			add_tile(&s, next);
			next += TILE;
			len -= TILE;
		}
		s.bytes %= MODULUS;
		s.running %= MODULUS;
	}
	for (size_t i = 0; i < len; i++) {
		s.bytes += next[i];
		s.running += s.bytes;
	}
	return (uint32_t)(s.running % MODULUS << 16 | s.bytes % MODULUS);
}

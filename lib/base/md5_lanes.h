/*
 * The vector kernel of md5.c, which includes it once for each instruction set, defining:
 *   HASH_GROUP  the function's name
 *   TARGET      its attributes
 *   WIDTH       the 32-bit words in a register
 *   ZIP(n)      shuffle indexes that interleave half of two registers, from word n on
 * It hashes 2 * WIDTH lanes: every step of MD5 waits for the last, and a second register's work
 * fills the wait.
 */
TARGET static void HASH_GROUP(struct group *g)
{
	typedef uint32_t row __attribute__((vector_size(4 * WIDTH)));
	typedef uint32_t lanes __attribute__((vector_size(8 * WIDTH)));
	lanes state[4], bits, blocks_left;
	union {
		lanes words[16];
		row halves[16][2];
	} in;

	for (size_t lane = 0; lane < 2 * WIDTH; lane++) {
		copy_tail(g, lane);
		bits[lane] = (uint32_t)g->inputs[lane].len * 8;
	}
	blocks_left = (bits / 8 + (uint32_t)MD5_LENGTH_SIZE) / (uint32_t)MD5_BLOCK + 1;
	for (int i = 0; i < 4; i++)
		state[i] = (lanes){ 0 } + md5_initial[i];

	for (uint32_t block = 0; block < g->blocks; block++) {
		/* Transpose, a square at a time, from a block per lane to a vector per word. */
		for (size_t half = 0; half < 2; half++) {
			const unsigned char *sources[WIDTH];

			for (size_t i = 0; i < WIDTH; i++)
				sources[i] = lane_block(g, half * WIDTH + i, block);
			for (size_t word = 0; word < 16; word += WIDTH) {
				row rows[WIDTH], zipped[WIDTH];

#pragma GCC unroll 16
				for (size_t i = 0; i < WIDTH; i++)
					memcpy(&rows[i], sources[i] + 4 * word, sizeof(row));
#pragma GCC unroll 4
				for (size_t span = 1; span < WIDTH; span *= 2) {
#pragma GCC unroll 8
					for (size_t i = 0; i < WIDTH / 2; i++) {
						row x = rows[i], y = rows[i + WIDTH / 2];

						zipped[2 * i] =
							__builtin_shufflevector(x, y, ZIP(0));
						zipped[2 * i + 1] = __builtin_shufflevector(
							x, y, ZIP(WIDTH / 2));
					}
#pragma GCC unroll 16
					for (size_t i = 0; i < WIDTH; i++)
						rows[i] = zipped[i];
				}
#pragma GCC unroll 16
				for (size_t i = 0; i < WIDTH; i++)
					in.halves[word + i][half] = rows[i];
			}
		}

		/* Masks come from sign bits, as gcc compares two-register vectors word by word. */
		blocks_left -= 1;
		lanes running = (blocks_left >> 31) - 1, ending = -((blocks_left - 1) >> 31);
		lanes a = state[0], b = state[1], c = state[2], d = state[3];

		in.words[14] |= bits & ending;
		MD5_ROUNDS(a, b, c, d, in.words);
		state[0] += a & running;
		state[1] += b & running;
		state[2] += c & running;
		state[3] += d & running;
	}
	for (size_t lane = 0; lane < 2 * WIDTH; lane++)
		g->hashes[lane] = (uint64_t)state[1][lane] << 32 | state[0][lane];
}

#undef HASH_GROUP
#undef TARGET
#undef WIDTH
#undef ZIP

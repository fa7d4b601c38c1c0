/* The arithmetic of MD5 (RFC 1321), as macros so that it serves both words and vectors of them. */
#ifndef BASE_MD5_ROUNDS_H
#define BASE_MD5_ROUNDS_H

#include <stdint.h>

enum {
	MD5_BLOCK = 64,
	MD5_END_MARK = 0x80, /* the first byte of padding */
	MD5_LENGTH_SIZE = 8, /* the count of bits that ends the padding */
};

static const uint32_t md5_initial[4] = { 0x67452301, 0xefcdab89, 0x98badcfe, 0x10325476 };

/* floor(2^32 * |sin(step + 1)|) */
static const uint32_t md5_sines[64] = {
	0xd76aa478, 0xe8c7b756, 0x242070db, 0xc1bdceee, 0xf57c0faf, 0x4787c62a, 0xa8304613,
	0xfd469501, 0x698098d8, 0x8b44f7af, 0xffff5bb1, 0x895cd7be, 0x6b901122, 0xfd987193,
	0xa679438e, 0x49b40821, 0xf61e2562, 0xc040b340, 0x265e5a51, 0xe9b6c7aa, 0xd62f105d,
	0x02441453, 0xd8a1e681, 0xe7d3fbc8, 0x21e1cde6, 0xc33707d6, 0xf4d50d87, 0x455a14ed,
	0xa9e3e905, 0xfcefa3f8, 0x676f02d9, 0x8d2a4c8a, 0xfffa3942, 0x8771f681, 0x6d9d6122,
	0xfde5380c, 0xa4beea44, 0x4bdecfa9, 0xf6bb4b60, 0xbebfbc70, 0x289b7ec6, 0xeaa127fa,
	0xd4ef3085, 0x04881d05, 0xd9d4d039, 0xe6db99e5, 0x1fa27cf8, 0xc4ac5665, 0xf4292244,
	0x432aff97, 0xab9423a7, 0xfc93a039, 0x655b59c3, 0x8f0ccc92, 0xffeff47d, 0x85845dd1,
	0x6fa87e4f, 0xfe2ce6e0, 0xa3014314, 0x4e0811a1, 0xf7537e82, 0xbd3af235, 0x2ad7d2bb,
	0xeb86d391,
};

/* Each step waits for b, so b enters as late as it can. Round 1 adds two disjoint halves. */
#define MD5_MIX0(a, b, c, d) (a += d ^ (b & (c ^ d)))
#define MD5_MIX1(a, b, c, d) (a += c & ~d, a += b & d)
#define MD5_MIX2(a, b, c, d) (a += b ^ (c ^ d))
#define MD5_MIX3(a, b, c, d) (a += c ^ (b | ~d))

/* The word of the block that step i takes. */
#define MD5_WORD0(i) (i)
#define MD5_WORD1(i) ((5 * (i) + 1) % 16)
#define MD5_WORD2(i) ((3 * (i) + 5) % 16)
#define MD5_WORD3(i) (7 * (i) % 16)

#define MD5_STEP(round, i, shift, a, b, c, d, words)                                               \
	a += words[MD5_WORD##round(i)] + md5_sines[16 * round + (i)];                              \
	MD5_MIX##round(a, b, c, d);                                                                \
	a = (a << shift | a >> (32 - shift)) + b

#define MD5_FOUR_STEPS(round, i, s0, s1, s2, s3, a, b, c, d, words)                                \
	MD5_STEP(round, i, s0, a, b, c, d, words);                                                 \
	MD5_STEP(round, i + 1, s1, d, a, b, c, words);                                             \
	MD5_STEP(round, i + 2, s2, c, d, a, b, words);                                             \
	MD5_STEP(round, i + 3, s3, b, c, d, a, words)

#define MD5_ROUND(round, ...)                                                                      \
	MD5_FOUR_STEPS(round, 0, __VA_ARGS__);                                                     \
	MD5_FOUR_STEPS(round, 4, __VA_ARGS__);                                                     \
	MD5_FOUR_STEPS(round, 8, __VA_ARGS__);                                                     \
	MD5_FOUR_STEPS(round, 12, __VA_ARGS__)

/* Stir the 16 words of a block into the variables a to d. The caller adds their old values. */
#define MD5_ROUNDS(a, b, c, d, words)                                                              \
	do {                                                                                       \
		MD5_ROUND(0, 7, 12, 17, 22, a, b, c, d, words);                                    \
		MD5_ROUND(1, 5, 9, 14, 20, a, b, c, d, words);                                     \
		MD5_ROUND(2, 4, 11, 16, 23, a, b, c, d, words);                                    \
		MD5_ROUND(3, 6, 10, 15, 21, a, b, c, d, words);                                    \
	} while (0)

#endif

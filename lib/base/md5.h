/* MD5 as LLVM uses it to name functions: the first eight digest bytes, read little-endian. */
#ifndef BASE_MD5_H
#define BASE_MD5_H

#include "base/bytes.h"

enum { MD5_SIZE = 16 };

uint64_t md5_hash(const void *data, size_t len);

/* The whole digest. */
void md5_digest(const void *data, size_t len, unsigned char digest[MD5_SIZE]);

/* hashes[i] = md5_hash(inputs[i]), several times faster given some dozens of inputs. */
void md5_hash_many(const struct bytes *inputs, size_t count, uint64_t *hashes);

/* The ways md5_hash_many can work, slowest first. It takes the fastest that is available. */
enum md5_variant { MD5_SCALAR, MD5_VECTOR128, MD5_AVX2, MD5_AVX512, MD5_VARIANTS };

/* For tests. Returns false, having done nothing, if this build or CPU lacks the variant. */
bool md5_hash_many_by(enum md5_variant variant, const struct bytes *inputs, size_t count,
		      uint64_t *hashes);

#endif

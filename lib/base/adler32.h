/* The checksum that ends a zlib stream (RFC 1950). */
#ifndef BASE_ADLER32_H
#define BASE_ADLER32_H

#include <stddef.h>
#include <stdint.h>

uint32_t adler32(const void *data, size_t len);

#endif

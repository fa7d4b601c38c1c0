/* Compression to zlib streams (RFC 1950 and 1951). The bytes are the same on every host. */
#ifndef BASE_DEFLATE_H
#define BASE_DEFLATE_H

#include "base/buffer.h"

/* Append `plain` to `out` as one zlib stream. */
void deflate_zlib(struct bytes plain, struct buffer *out);

#endif

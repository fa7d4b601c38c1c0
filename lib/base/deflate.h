/* Compression to zlib and gzip (RFC 1950 to 1952). The bytes are the same on every host. */
#ifndef BASE_DEFLATE_H
#define BASE_DEFLATE_H

#include "base/buffer.h"

/* Append `plain` to `out` as one zlib stream. */
void deflate_zlib(struct bytes plain, struct buffer *out);
/* Likewise as a gzip file. */
void deflate_gzip(struct bytes plain, struct buffer *out);

#endif

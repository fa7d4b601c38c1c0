/* Output that several threads make. */
#ifndef BASE_OUTPUT_PIECES_H
#define BASE_OUTPUT_PIECES_H

#include "base/output.h"

/* Write `count` pieces in order, while up to `threads` calls of `put_piece` make them. */
void output_pieces(struct output *out, size_t count, unsigned threads,
		   void (*put_piece)(struct buffer *, size_t piece, const void *context),
		   const void *context);

#endif

/* LLVM leaves rows that tie in the order of a hash table: that of libstdc++, on Linux. */
#ifndef COMPAT_SHOW_SAMPLES_ORDER_H
#define COMPAT_SHOW_SAMPLES_ORDER_H

#include "base/bytes.h"

/* The position of each hash in a walk of a table that got them in this order. Free the result. */
size_t *hash_table_positions(const uint64_t *hashes, size_t count);

#endif

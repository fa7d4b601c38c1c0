/* LLVM leaves rows that tie in the order of a hash table: that of libstdc++, on Linux. */
#ifndef COMPAT_SHOW_SAMPLES_ORDER_H
#define COMPAT_SHOW_SAMPLES_ORDER_H

#include "base/bytes.h"

/* Where a walk of the table meets each hash, if they were put in in this order. Free the result. */
size_t *hash_table_positions(const uint64_t *hashes, size_t count);

#endif

/* GCC's AutoFDO files. Words have 32 bits; a location is an offset and a discriminator of 16 each. */
#ifndef FORMAT_SAMPLE_GCOV_READ_H
#define FORMAT_SAMPLE_GCOV_READ_H

#include "format/reading.h"

#define GCOV_MAGIC "adcg"

/* After damage, the sink has the functions that came before it. */
int sample_gcov_read(const struct reading *reading);

#endif

/* Reading GCC's AutoFDO files, in versions 1, 2 and 407*. */
#ifndef FORMAT_SAMPLE_GCOV_READ_H
#define FORMAT_SAMPLE_GCOV_READ_H

#include "format/reading.h"

/* After damage, the sink has the functions that came before it. */
int sample_gcov_read(const struct reading *reading);

#endif

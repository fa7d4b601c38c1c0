/* LLVM's text: a header for each function, and below it lines whose indentation is their depth. */
#ifndef FORMAT_SAMPLE_TEXT_READ_H
#define FORMAT_SAMPLE_TEXT_READ_H

#include "format/reading.h"

/* Is this the first line of such a text, comments aside? */
bool starts_sample_text(struct bytes line);

/* After damage, the sink has the functions that were whole. */
int sample_text_read(const struct reading *reading);

#endif

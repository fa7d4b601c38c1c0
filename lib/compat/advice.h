/* The library advises the options of the other tools. prof-data says the same with its own. */
#ifndef COMPAT_ADVICE_H
#define COMPAT_ADVICE_H

#include "base/report.h"

/* Put `message` as merge would say it. */
void reword_for_merge(struct buffer *out, const char *message);

/* Likewise for the other commands, which lack those options and so point to merge. */
void reword_for_reports(struct buffer *out, const char *message);

/* The argument of --function is null or empty if there is none. */
void note_unless_matched(const char *function, bool matched, struct report *report);

#endif

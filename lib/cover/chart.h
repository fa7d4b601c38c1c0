/* The report for a terminal: it fits the width, and has colour and bars. */
#ifndef COVER_CHART_H
#define COVER_CHART_H

#include "cover/summary.h"
#include "driver/terminal.h"

void put_summary_chart(struct buffer *out, const struct summary_table *table, bool shows_mcdc,
		       const struct terminal *terminal);

#endif

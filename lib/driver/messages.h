/* The process as the user sees it: warnings, the last words of a failure, and signals. */
#ifndef DRIVER_MESSAGES_H
#define DRIVER_MESSAGES_H

#include <stdnoreturn.h>

#include "driver/tool.h"

/* Route the warnings of cli->report here, and clean up after signals and lack of memory. */
void messages_start(struct cli *cli);

/* Say how many warnings were held back because there were many of their kind. */
void messages_summarise(void);

/* Say why the run failed, here and down the pipe, and leave the old output in place. */
void messages_fail(const char *message);

/* After cli_finish: say why the job, though done, counts as failed. Returns the exit status. */
int cli_fail_gate(const char *format, ...) PRINTF_LIKE(1);

/* Wrong usage: exits with status 2. */
noreturn void cli_usage_error(const char *format, ...) PRINTF_LIKE(1);

#endif

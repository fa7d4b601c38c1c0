/* The process as the user sees it: warnings, the last words of a failure, and signals. */
#ifndef DRIVER_MESSAGES_H
#define DRIVER_MESSAGES_H

#include "driver/cli.h"

/* Route the warnings of cli->report here, and clean up after signals and lack of memory. */
void messages_start(struct cli *cli);

/* Say how many warnings were held back because there were many of their kind. */
void messages_summarise(void);

/* Say why the run failed, here and down the pipe, and leave the old output in place. */
void messages_fail(const char *message);

#endif

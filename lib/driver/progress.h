/* A line on a terminal that shows how far a long run has come. */
#ifndef DRIVER_PROGRESS_H
#define DRIVER_PROGRESS_H

#include "driver/tool.h"

/* Show it from the first second on, if standard error is a terminal and there are files to count. */
void progress_start(const struct cli *cli);

/* Erase it, and keep it away until progress_resume, so that something else can be written. */
void progress_pause(void);
void progress_resume(void);

/* Erase it for good. */
void progress_stop(void);

#endif

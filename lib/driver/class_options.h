/* The options that set the thresholds of the classes of heap contexts. */
#ifndef DRIVER_CLASS_OPTIONS_H
#define DRIVER_CLASS_OPTIONS_H

#include "driver/options.h"

/* Clear of a tool's own keys. */
enum { KEY_COLD_LIFETIME = FIRST_LONG_OPTION + 64, KEY_COLD_DENSITY, KEY_HOT_DENSITY };

/* Rows for a tool's table of options. */
#define OPTION_COLD_LIFETIME                                                                       \
	{ KEY_COLD_LIFETIME, "cold-lifetime", "SECONDS",                                           \
	  "cold blocks live at least this long (default: 200)" }
#define OPTION_COLD_DENSITY                                                                        \
	{ KEY_COLD_DENSITY, "cold-density", "N",                                                   \
	  "cold blocks have under N accesses per byte and second (default: 0.05)" }
#define OPTION_HOT_DENSITY                                                                         \
	{ KEY_HOT_DENSITY, "hot-density", "N",                                                     \
	  "hot blocks have over N accesses per byte and second (default: 1000)" }

static inline bool is_threshold_option(int key)
{
	return key >= KEY_COLD_LIFETIME && key <= KEY_HOT_DENSITY;
}

void take_threshold_option(const struct cli *cli, int key, struct heap_thresholds *thresholds);

#endif

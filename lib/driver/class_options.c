#include "driver/class_options.h"

void take_threshold_option(const struct cli *cli, int key, struct heap_thresholds *thresholds)
{
	struct fraction given;

	if (!parse_fraction(bytes_of_string(cli->argument), &given))
		cli_bad_argument(cli, "a number such as 200 or 0.05");
	double value = (double)given.numerator / (double)given.denominator;

	if (key == KEY_COLD_LIFETIME)
		thresholds->cold_lifetime = (float)(1000 * value);
	else if (key == KEY_COLD_DENSITY)
		thresholds->cold_density = (float)value;
	else
		thresholds->hot_density = (float)value;
}

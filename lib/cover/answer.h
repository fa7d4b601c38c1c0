/* The coverage of the sum of a tool's inputs. */
#ifndef COVER_ANSWER_H
#define COVER_ANSWER_H

#include "cover/scope.h"
#include "driver/tool.h"

/* Fails if the profile has something, but nothing of the programs. */
int check_profile(const struct profile *profile, const struct coverage_match *match,
		  struct report *report);

/* Add the inputs up and write what is requested. If there are gates, this sets `total` for them. */
int cover_sum(struct cli *cli, const struct scope *scope, struct tally total[PARTS]);

#endif

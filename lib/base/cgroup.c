#include "base/cgroup.h"

#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { LONGEST_PATH = 4096 };

/* The first two numbers of a file. What is absent, "max" or -1 gives no number above 0. */
struct setting {
	long long first, second;
};

static struct setting read_setting(const char *directory, const char *name)
{
	struct setting setting = { 0 };
	char path[2 * LONGEST_PATH], text[64], *rest;

	snprintf(path, sizeof path, "%s/%s", directory, name);
	FILE *file = fopen(path, "r");

	if (!file)
		return setting;
	if (fgets(text, sizeof text, file)) {
		setting.first = strtoll(text, &rest, 10);
		setting.second = strtoll(rest, NULL, 10);
	}
	fclose(file);
	return setting;
}

static unsigned group_quota(const char *directory, bool is_v2, unsigned most)
{
	struct setting quota = read_setting(directory, is_v2 ? "cpu.max" : "cpu.cfs_quota_us");

	if (quota.first <= 0)
		return most;
	long long period =
		is_v2 ? quota.second : read_setting(directory, "cpu.cfs_period_us").first;
	long long processors = period > 0 ? (quota.first - 1) / period + 1 : most;

	return processors < most ? (unsigned)processors : most;
}

/* A container may have its own group at the top, and none of the directories that `group` names. */
static unsigned inherited_quota(const char *mount, char *group, bool is_v2, unsigned most)
{
	char directory[LONGEST_PATH];

	for (char *end = strchr(group, 0); end; end = strrchr(group, '/')) {
		*end = 0;
		snprintf(directory, sizeof directory, "%s%s%s", mount, is_v2 ? "" : "/cpu", group);
		most = group_quota(directory, is_v2, most);
	}
	return most;
}

static bool lists_cpu(char *controllers)
{
	char *rest;

	for (char *name = strtok_r(controllers, ",", &rest); name;
	     name = strtok_r(NULL, ",", &rest))
		if (strcmp(name, "cpu") == 0)
			return true;
	return false;
}

/* Each line is ID:CONTROLLERS:GROUP, and version 2 names no controllers. */
unsigned cgroup_processors(const char *membership, const char *mount, unsigned most)
{
	FILE *file = fopen(membership, "r");
	char *line = NULL;
	size_t capacity = 0;

	if (!file)
		return most;
	while (getline(&line, &capacity, file) > 0) {
		char *controllers = strchr(line, ':');
		char *group = controllers ? strchr(++controllers, ':') : NULL;

		if (!group)
			continue;
		*group++ = 0;
		group[strcspn(group, "\n")] = 0;
		bool is_v2 = !*controllers;

		if (is_v2 || lists_cpu(controllers))
			most = inherited_quota(mount, group, is_v2, most);
	}
	free(line);
	fclose(file);
	return most;
}

#include "base/cgroup.h"

#include <limits.h>
#include <stdio.h>

#include "base/buffer.h"
#include "base/number.h"

/* The first two numbers of a file. What is absent, "max" or -1 gives no number above 0. */
struct setting {
	long long first, second;
};

static struct setting read_setting(const char *directory, const char *name)
{
	struct setting setting = { 0 };
	struct buffer path = { 0 };
	char text[64], *rest;

	put_format(&path, "%s/%s", directory, name);
	FILE *file = fopen(buffer_string(&path), "r");

	buffer_free(&path);
	if (!file)
		return setting;
	if (fgets(text, sizeof text, file)) {
		setting.first = strtoll(text, &rest, 10);
		setting.second = strtoll(rest, NULL, 10);
	}
	fclose(file);
	return setting;
}

static uint64_t group_quota(const char *directory, bool is_v2)
{
	struct setting quota = read_setting(directory, is_v2 ? "cpu.max" : "cpu.cfs_quota_us");

	if (quota.first <= 0)
		return UINT_MAX;
	long long period =
		is_v2 ? quota.second : read_setting(directory, "cpu.cfs_period_us").first;

	return period > 0 ? (uint64_t)((quota.first - 1) / period + 1) : UINT_MAX;
}

/* A container may have its own group at the top, and none of the directories that `group` names. */
static uint64_t inherited_quota(const char *mount, char *group, bool is_v2)
{
	struct buffer directory = { 0 };
	uint64_t least = UINT_MAX;

	for (char *end = strchr(group, 0); end; end = strrchr(group, '/')) {
		*end = 0;
		directory.len = 0;
		put_format(&directory, "%s%s%s", mount, is_v2 ? "" : "/cpu", group);
		least = min_u64(least, group_quota(buffer_string(&directory), is_v2));
	}
	buffer_free(&directory);
	return least;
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
unsigned cgroup_processors(const char *membership, const char *mount)
{
	FILE *file = fopen(membership, "r");
	uint64_t least = UINT_MAX;
	char *line = NULL;
	size_t capacity = 0;

	if (!file)
		return UINT_MAX;
	while (getline(&line, &capacity, file) > 0) {
		char *controllers = strchr(line, ':');
		char *group = controllers ? strchr(++controllers, ':') : NULL;

		if (!group)
			continue;
		*group++ = 0;
		group[strcspn(group, "\n")] = 0;
		bool is_v2 = !*controllers;

		if (is_v2 || lists_cpu(controllers))
			least = min_u64(least, inherited_quota(mount, group, is_v2));
	}
	free(line);
	fclose(file);
	return (unsigned)least;
}

/* CPU quotas, read from imitations of /proc/self/cgroup and /sys/fs/cgroup in this directory. */
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/cgroup.h"

static void put_file(const char *path, const char *text)
{
	FILE *file = fopen(path, "w");

	if (!file || fputs(text, file) < 0 || fclose(file) != 0)
		exit(2);
}

static void expect(const char *membership, unsigned wanted)
{
	put_file("membership", membership);
	unsigned found = cgroup_processors("membership", ".", UINT_MAX);

	if (found != wanted)
		printf("%s: %u processors, expected %u\n", membership, found, wanted);
}

int main(void)
{
	if (mkdir("a", 0777) || mkdir("a/b:c", 0777) || mkdir("cpu", 0777) || mkdir("cpu/j", 0777))
		return 2;
	expect("0::/a/b:c\n", UINT_MAX);
	put_file("a/b:c/cpu.max", "max 100000\n");
	expect("0::/a/b:c\n", UINT_MAX);
	put_file("a/cpu.max", "250000 100000\n");
	expect("0::/a/b:c\n", 3);
	put_file("a/b:c/cpu.max", "1000 100000\n");
	expect("0::/a/b:c\n", 1);
	expect("0::/\n", UINT_MAX);

	put_file("cpu/cpu.cfs_quota_us", "-1\n");
	put_file("cpu/cpu.cfs_period_us", "100000\n");
	put_file("cpu/j/cpu.cfs_quota_us", "100000\n");
	put_file("cpu/j/cpu.cfs_period_us", "50000\n");
	expect("3:cpuset:/j\n2:cpuacct:/j\n1:cpu:/\n0::/\n", UINT_MAX);
	expect("4:memory:/\n2:cpuacct,cpu:/j\n0::/\n", 2);

	/* In a container, the group itself is mounted. */
	put_file("cpu/cpu.cfs_quota_us", "400000\n");
	expect("2:cpu,cpuacct:/docker/1f\n", 4);
	put_file("cpu.max", "800000 100000\n");
	expect("0::/\n", 8);

	expect("\nnonsense\n", UINT_MAX);
	return cgroup_processors("absent", ".", 5) != 5;
}

"""usage: spark-submit merge.py LIST OUT [PARTITIONS]

Add up the profiles in LIST, one [WEIGHT,]PATH a line, and leave the sum as lines in OUT/part-*.
Every worker must find the profiles at those paths, and prof-merge on the driver's PATH.
"""

import os
import sys

from pyspark import SparkContext


def merge(spark: SparkContext, inputs: list[str], out: str, partitions: int) -> None:
    # Without checkCode, Spark would take what a failed command had printed for its result.
    options = {"env": {"PATH": os.environ["PATH"]}, "checkCode": True}
    (spark.parallelize(inputs, min(partitions, len(inputs)))
     .pipe("prof-merge -j 1 -f -", **options)
     .keyBy(lambda line: line.partition("\t")[0])
     .repartitionAndSortWithinPartitions(partitions)
     .values()
     .pipe("prof-merge -j 1 --sorted", **options)
     .saveAsTextFile(out))


def main() -> None:
    if len(sys.argv) not in (3, 4):
        sys.exit(__doc__)
    with open(sys.argv[1], encoding="utf-8") as file:
        inputs = [line.rstrip("\n") for line in file if line.strip()]
    if not inputs:
        sys.exit(f"{sys.argv[1]} lists no profiles")
    with SparkContext(appName="prof-merge") as spark:
        merge(spark, inputs, sys.argv[2],
              int(sys.argv[3]) if len(sys.argv) == 4 else spark.defaultParallelism)


if __name__ == "__main__":
    main()

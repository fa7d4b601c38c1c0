#!/usr/bin/env python3
"""Write the streams that t/unit/inflate.c reads, with Python's zlib. Run it in this directory."""
import random
import zlib

rng = random.Random(1)


def write(name, *parts, level=9, strategy=zlib.Z_DEFAULT_STRATEGY):
    packer = zlib.compressobj(level, strategy=strategy)
    stream = b"".join(packer.compress(p) + packer.flush(zlib.Z_SYNC_FLUSH) for p in parts[:-1])
    stream += packer.compress(parts[-1]) + packer.flush()
    with open(name + ".zlib", "wb") as file:
        file.write(stream)
    print(name, sum(map(len, parts)), "bytes")


def skewed():
    """Fibonacci frequencies give the longest codes."""
    data, count, following = bytearray(), 1, 2
    for byte in range(17):
        data += bytes([byte]) * count
        count, following = following, count + following
    rng.shuffle(data)
    return bytes(data)


words = [b"3std", b"6vector", b"9allocator", b"12basic_string", b"4llvm", b"8DenseMap", b"IcE"]
names = b"\1".join(b"_ZN" + b"".join(rng.choices(words, k=12)) + b"Ev" for _ in range(40))
noise = rng.randbytes(300)

write("empty", b"")
write("stored", names[:300], level=0)
write("fixed", names + bytes(range(256)), strategy=zlib.Z_FIXED)
write("dynamic", names)
write("mixed", b"main", names, b"main", noise, names)
write("long-codes", skewed(), strategy=zlib.Z_HUFFMAN_ONLY)
write("overlaps", b"".join(rng.randbytes(period) * (300 // period + 2) for period in range(1, 70)))
write("lengths", noise + b"".join(noise[:n] + rng.randbytes(1) for n in range(258, 2, -1)))
write("distances", b"".join(rng.randbytes(8).ljust(int(1.3**n), b"\0") * 2 for n in range(8, 40)))
write("run", b"\xff" * 3000000)

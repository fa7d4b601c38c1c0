"""usage: mapping.py OUTPUT [NAME=PYTHON]...

Writes an ELF object with the coverage mapping of one function. Each argument replaces a default.
"""
import hashlib
import struct
import sys
import zlib


def uleb(*numbers):
    out = bytearray()
    for n in numbers:
        while n > 127:
            out.append(n & 127 | 128)
            n >>= 7
        out.append(n)
    return bytes(out)


def md5(data):
    return hashlib.md5(data).digest()[:8]


def padded(data):
    return data + bytes(-len(data) % 8)


def elf(sections):
    strings = b"\0" + b"".join(name + b"\0" for name in sections) + b".shstrtab\0"
    body, headers = b"", bytes(64)
    for name, data in {**sections, b".shstrtab": strings}.items():
        headers += struct.pack("<IIQQQQIIQQ", strings.index(name), 3 if data is strings else 1,
                               0, 0, 64 + len(body), len(data), 0, 0, 8, 0)
        body += padded(data)
    count = len(headers) // 64
    return (b"\x7fELF\2\1\1" + bytes(9) +
            struct.pack("<HHIQQQIHHHHHH", 1, 62, 1, 0, 0, 64 + len(body), 0, 64, 0, 0, 64,
                        count, count - 1) + body + headers)


given = {name: eval(value) for name, value in (arg.split("=", 1) for arg in sys.argv[2:])}
files = given.get("files", ["/src", "a.c"])
plain = b"".join(uleb(len(path)) + path.encode() for path in files)
packed = zlib.compress(plain)
table = given.get("table", uleb(len(files), len(plain), len(packed)) + packed)
mapping = uleb(*given.get("mapping", [1, 1, 0, 1, 1, 1, 1, 0, 9]))
size = given.get("size", len(mapping))
with open(sys.argv[1], "wb") as output:
    output.write(elf({
        b"__llvm_covfun": padded(md5(b"f") + struct.pack("<IQ", size, 1) +
                                 given.get("table_hash", md5(table)) + mapping),
        b"__llvm_covmap": padded(struct.pack("<4I", 0, len(table), 0, given.get("version", 7) - 1) +
                                 table),
        b"__llvm_prf_names": given.get("names", b"\1\0f"),
    }))

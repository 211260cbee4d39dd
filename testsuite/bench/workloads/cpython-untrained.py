"""What training leaves out: encodings, Unicode data and binary records."""
import binascii
import struct
import unicodedata


def transcode(text: str) -> int:
    total = 0
    for form in "NFD", "NFKC":
        normal = unicodedata.normalize(form, text)
        for encoding in "utf-7", "utf-16-be", "utf-32", "unicode-escape":
            data = normal.encode(encoding)
            total += binascii.crc_hqx(data[::16], len(data.decode(encoding)))
    return total


def repack(data: bytes) -> int:
    record = struct.Struct(">4H2i3Bxq4s")
    data = data[:len(data) - len(data) % record.size]
    packed = b"".join(record.pack(*row) for row in record.iter_unpack(data))
    return (len(binascii.a2b_base64(binascii.b2a_base64(packed)))
            + len(binascii.a2b_qp(binascii.b2a_qp(packed))))


# Latin, Greek, Cyrillic, kana and Hangul.
scripts = (0x61, 0xE0, 0x3AC, 0x430, 0x304B, 0xAC00)
words = ("".join(chr(scripts[i % 6] + i * j % 23) for j in range(2 + i % 7))
         for i in range(600))
sample = " ".join(words)
print(sum(transcode(sample[i % 50:]) + repack(sample[i % 50:].encode())
          for i in range(900)))
